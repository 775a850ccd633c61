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

/* Keep the functions whose rank is below `kept`. `ranks` is by function, and shrinks with them. */
static void keep_hottest(pfk_profile *profile, size_t kept, pfk_ids *ranks, bool *dropped)
{
    for (size_t i = 0; i < ranks->count; i++)
        dropped[i] = ranks->items[i] >= kept;
    profile->family->drop_functions(profile, dropped);
    pfk_vec_drop_marked(ranks, dropped);
}

/* LLVM's steps, so that the same functions are left. They may leave fewer than would fit. */
static bool shrink(pfk_profile *profile, uint64_t size, uint64_t limit,
                   const pfk_write_options *write, pfk_error *err)
{
    size_t count = pfk_profile_function_count(profile);
    uint32_t *order = pfk_functions_by_total(profile);
    pfk_ids ranks = {pfk_allocate(count, sizeof(uint32_t)), count};
    bool *dropped = pfk_allocate(count, sizeof *dropped);
    bool ok = (order && ranks.items && dropped) || pfk_fail_memory(err);
    for (uint32_t i = 0; ok && i < count; i++)
        ranks.items[order[i]] = i;
    while (ok && size > limit) {
        double share = (double)limit / (double)size;
        size_t kept = pfk_nearest_count((double)count * share * share);
        if (count <= 1 || !kept) {
            ok = pfk_fail(err, PFK_E_LIMIT,
                          "too much profile data: a size limit of %" PRIu64 " bytes leaves no "
                          "function; with %zu the output has %" PRIu64 " bytes",
                          limit, count, size);
            break;
        }
        count = PFK_MIN(kept, count - 1);
        keep_hottest(profile, count, &ranks, dropped);
        ok = measure(profile, write, &size, err);
    }
    free(dropped);
    free(ranks.items);
    free(order);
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
    pfk_function_totals before = pfk_total_functions(profile);
    uint64_t size;
    bool ok = measure(profile, &quietly, &size, err) &&
              (size <= limit || shrink(profile, size, limit, &quietly, err));
    if (ok)
        pfk_report_dropped(profile, before, pfk_total_functions(profile), "the size limit",
                           options);
    return ok;
}

bool pfk_limit_size(pfk_profile *profile, uint64_t limit, const pfk_write_options *write,
                    const pfk_transform_options *options, pfk_error *err)
{
    pfk_transaction change;
    return pfk_begin_change(&change, profile, err) &&
           pfk_end_change(&change, limit_size(profile, limit, write, options, err));
}
