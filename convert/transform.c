/* The start and end of every transform, and the messages about what it dropped. */
#include "convert/transform.h"

#include "convert/carry.h"
#include "convert/families.h"
#include "model/change.h"
#include "model/scale.h"

/* Also gives `*options` its defaults. */
static bool check_finished(const pfk_profile *profile, const pfk_transform_options **options,
                           pfk_error *err)
{
    static const pfk_transform_options defaults;
    if (!*options)
        *options = &defaults;
    return !pfk_needs_rounding(profile) ||
           pfk_fail(err, PFK_E_ARGUMENT,
                    "a partial merge cannot be transformed; finish the merge first");
}

static bool spread_attributes(pfk_profile *profile, unsigned threads, pfk_error *err)
{
    const pfk_family_transforms *own = pfk_transforms_of(profile);
    return !own->spread_attributes || own->spread_attributes(profile, threads) ||
           pfk_fail_memory(err);
}

bool pfk_begin_transform(pfk_profile *profile, const pfk_transform_options **options,
                         pfk_error *err)
{
    return check_finished(profile, options, err) &&
           spread_attributes(profile, (*options)->threads, err);
}

static bool finalize_profile(pfk_profile *profile, const pfk_transform_options *options,
                             pfk_error *err)
{
    pfk_remap_statistics remapped = {0};
    if (!check_finished(profile, &options, err) ||
        !pfk_transforms_of(profile)->join_variants(profile, &options->versions, options->threads,
                                                   &remapped, err))
        return false;
    pfk_report_remap_statistics(&remapped, &options->warnings);
    pfk_report_saturation(profile, NULL, &options->warnings);
    return spread_attributes(profile, options->threads, err);
}

bool pfk_finalize_profile(pfk_profile *profile, const pfk_transform_options *options,
                          pfk_error *err)
{
    pfk_transaction change;
    return pfk_begin_change(&change, profile, err) &&
           pfk_end_change(&change, finalize_profile(profile, options, err));
}

pfk_function_totals pfk_total_functions(const pfk_profile *profile)
{
    pfk_function_totals totals = {pfk_profile_function_count(profile)};
    for (size_t i = 0; i < totals.functions; i++)
        totals.samples += pfk_function_header_at(profile, i).total;
    return totals;
}

void pfk_report_dropped(const pfk_profile *profile, pfk_function_totals before,
                        pfk_function_totals kept, const char *what,
                        const pfk_transform_options *options)
{
    if (kept.functions < before.functions)
        pfk_warn(
            &options->warnings, PFK_E_LOSS, NULL, 0,
            "%s dropped %zu of %zu %s%s, with %.3g%% of the samples", what,
            before.functions - kept.functions, before.functions,
            profile->flags & PFK_CONTEXTS ? "context" : "function", pfk_plural(before.functions),
            before.samples ? 100 * (double)(before.samples - kept.samples) / (double)before.samples
                           : 0);
}

void pfk_drop_functions(pfk_profile *profile, const bool *dropped, const char *what,
                        const pfk_transform_options *options)
{
    pfk_function_totals before = pfk_total_functions(profile);
    profile->family->drop_functions(profile, dropped);
    pfk_report_dropped(profile, before, pfk_total_functions(profile), what, options);
}
