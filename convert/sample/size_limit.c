#include "convert/transform.h"
#include "formats/format.h"

#include <inttypes.h>
#include <math.h>

/* The size of the profile with only the functions that `dropped` does not mark. */
static bool measure(const pfk_profile *profile, const bool *dropped, const pfk_write_options *write,
                    uint64_t *size, pfk_error *err)
{
    pfk_profile part = *profile;
    part.sample = &(pfk_sample_profile){.symbols = profile->sample->symbols};
    if (!pfk_vec_reserve(&part.sample->functions, profile->sample->functions.count))
        return pfk_fail_memory(err);
    for (size_t i = 0; i < profile->sample->functions.count; i++)
        if (!dropped[i])
            part.sample->functions.items[part.sample->functions.count++] =
                profile->sample->functions.items[i];
    *size = 0;
    pfk_output output = pfk_output_counting(size);
    bool ok = pfk_write_to(&part, &output, write, err);
    free(part.sample->functions.items);
    return ok;
}

static bool list_functions(const pfk_profile *profile, pfk_listing *listing, pfk_error *err)
{
    pfk_usage usage;
    if (!pfk_usage_of(profile, &usage))
        return pfk_fail_memory(err);
    bool ok = pfk_listing_of(profile, &usage, PFK_AS_KEY, listing);
    pfk_usage_free(&usage);
    return ok || pfk_fail_memory(err);
}

/* LLVM's steps, so that the same functions are left. They may leave fewer than would fit. */
static bool choose(const pfk_profile *profile, uint64_t limit, const pfk_write_options *write,
                   bool *dropped, pfk_error *err)
{
    pfk_listing listing = {0};
    size_t count = profile->sample->functions.count;
    uint64_t size;
    bool ok = measure(profile, dropped, write, &size, err) &&
              (size <= limit || list_functions(profile, &listing, err));
    while (ok && size > limit) {
        double share = (double)limit / (double)size;
        size_t kept = (size_t)round((double)count * share * share);
        if (count <= 1 || !kept) {
            ok = pfk_fail(err, PFK_E_LIMIT,
                          "too much profile data: a size limit of %" PRIu64 " bytes leaves no "
                          "function; with %zu the output has %" PRIu64 " bytes",
                          limit, count, size);
            break;
        }
        do
            dropped[listing.by_total[--count]] = true;
        while (count > kept);
        ok = measure(profile, dropped, write, &size, err);
    }
    pfk_listing_free(&listing);
    return ok;
}

bool pfk_limit_size(pfk_profile *profile, uint64_t limit, const pfk_write_options *write,
                    const pfk_transform_options *options, pfk_error *err)
{
    if (!pfk_begin_transform(profile, &options, err))
        return false;
    pfk_write_options quietly = write ? *write : (pfk_write_options){0};
    quietly.format = pfk_write_format(profile->flags, NULL, &quietly);
    quietly.warnings = (pfk_warnings){0};
    bool *dropped = pfk_allocate_zeroed(profile->sample->functions.count, sizeof *dropped);
    bool ok = dropped ? choose(profile, limit, &quietly, dropped, err) : pfk_fail_memory(err);
    if (ok)
        pfk_drop_functions(profile, dropped, "the size limit", options);
    free(dropped);
    return ok;
}
