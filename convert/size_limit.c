/* Dropping the coldest functions until a profile's file is small enough. */

#include "convert/transform.h"
#include "formats/format.h"
#include "model/change.h"

#include <inttypes.h>

static bool measure(const pfk_profile *profile, const pfk_write_options *write, uint64_t *size,
                    pfk_error *err)
{
    *size = 0;
    pfk_output output = pfk_output_counting(size);
    return pfk_write_to(profile, &output, write, err);
}

/* Bring `part`, a copy of the profile, from what `gone` marks down to what `dropped` does. */
static void shrink(pfk_profile *part, size_t count, const bool *dropped, bool *gone, bool *marks)
{
    for (size_t i = 0, place = 0; i < count; i++) {
        if (!gone[i])
            marks[place++] = dropped[i];
        gone[i] = dropped[i];
    }
    part->family->drop_functions(part, marks);
}

/* LLVM's steps, so that the same functions are left. They may leave fewer than would fit. */
static bool choose(const pfk_profile *profile, uint64_t size, uint64_t limit,
                   const pfk_write_options *write, bool *dropped, pfk_error *err)
{
    size_t all = pfk_profile_function_count(profile);
    pfk_profile *part = pfk_profile_clone(profile);
    uint32_t *ranking = pfk_functions_by_total(profile);
    bool *scratch = pfk_allocate_zeroed(all, 2 * sizeof *scratch);
    bool ok = (part && ranking && scratch) || pfk_fail_memory(err);
    for (size_t count = all; ok && size > limit;) {
        double share = (double)limit / (double)size;
        size_t kept = pfk_nearest_count((double)count * share * share);
        if (count <= 1 || !kept) {
            ok = pfk_fail(err, PFK_E_LIMIT,
                          "too much profile data: a size limit of %" PRIu64 " bytes leaves no "
                          "function; with %zu the output has %" PRIu64 " bytes",
                          limit, count, size);
            break;
        }
        do
            dropped[ranking[--count]] = true;
        while (count > kept);
        shrink(part, all, dropped, scratch, scratch + all);
        ok = measure(part, write, &size, err);
    }
    free(scratch);
    free(ranking);
    pfk_profile_free(part);
    return ok;
}

static bool limit_size(pfk_profile *profile, uint64_t limit, const pfk_write_options *write,
                       const pfk_transform_options *options, pfk_error *err)
{
    if (!pfk_begin_transform(profile, &options, err))
        return false;
    pfk_write_options quietly = write ? *write : (pfk_write_options){0};
    quietly.format = pfk_write_format(profile->flags, NULL, &quietly);
    quietly.warnings = (pfk_warnings){0};
    bool *dropped = pfk_allocate_zeroed(pfk_profile_function_count(profile), sizeof *dropped);
    uint64_t size;
    bool ok = (dropped || pfk_fail_memory(err)) && measure(profile, &quietly, &size, err) &&
              (size <= limit || choose(profile, size, limit, &quietly, dropped, err));
    if (ok)
        pfk_drop_functions(profile, dropped, "the size limit", options);
    free(dropped);
    return ok;
}

bool pfk_limit_size(pfk_profile *profile, uint64_t limit, const pfk_write_options *write,
                    const pfk_transform_options *options, pfk_error *err)
{
    pfk_transaction change;
    return pfk_begin_change(&change, profile, err) &&
           pfk_end_change(&change, limit_size(profile, limit, write, options, err));
}
