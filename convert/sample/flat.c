/* The flat layout: one profile for each function, without contexts or inlinees. */
#include "convert/sample/transform.h"
#include "model/change.h"
#include "model/sample/rewriting/flatten.h"

static bool flatten_contexts(pfk_profile *profile, const pfk_transform_options *options)
{
    size_t marked = 0;
    for (size_t i = 0; i < profile->sample->functions.count; i++)
        marked += pfk_has_inlining_attributes(profile->pool,
                                              pfk_root(&profile->sample->functions.items[i]));
    pfk_report_lost_inlining(marked, "flattening", options);
    return pfk_flatten_contexts(profile, options->threads);
}

static bool flatten_profile(pfk_profile *profile, const pfk_transform_options *options,
                            pfk_error *err)
{
    if (!pfk_begin_transform(profile, &options, err))
        return false;
    if (profile->family != &pfk_sample_family)
        return true;
    bool ok = profile->flags & PFK_CONTEXTS ? flatten_contexts(profile, options)
                                            : pfk_flatten(profile, options->threads);
    return ok ? pfk_finalize_profile(profile, options, err) : pfk_fail_memory(err);
}

bool pfk_flatten_profile(pfk_profile *profile, const pfk_transform_options *options, pfk_error *err)
{
    pfk_transaction change;
    return pfk_begin_change(&change, profile, err) &&
           pfk_end_change(&change, flatten_profile(profile, options, err));
}

void pfk_report_lost_inlining(size_t contexts, const char *what,
                              const pfk_transform_options *options)
{
    if (contexts)
        pfk_warn(&options->warnings, PFK_E_LOSS, NULL, 0,
                 "%s dropped the was-inlined and should-inline attributes of %zu context%s", what,
                 contexts, pfk_plural(contexts));
}
