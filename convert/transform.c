#include "convert/transform.h"

#include "convert/sample/finalize.h"
#include "model/sample/attributes.h"
#include "model/sample/scale.h"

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

bool pfk_begin_transform(pfk_profile *profile, const pfk_transform_options **options,
                         pfk_error *err)
{
    return check_finished(profile, options, err) &&
           (pfk_spread_attributes(profile, (*options)->threads) || pfk_fail_memory(err));
}

bool pfk_settle_profile(pfk_profile *profile, const pfk_transform_options *options, pfk_error *err)
{
    return check_finished(profile, &options, err) &&
           pfk_settle(profile, &options->versions, options->threads, &options->warnings, err);
}

void pfk_drop_functions(pfk_profile *profile, const bool *dropped, const char *what,
                        const pfk_transform_options *options)
{
    pfk_functions *functions = &profile->sample->functions;
    size_t count = functions->count;
    pfk_u128 all = 0;
    pfk_u128 lost = 0;
    functions->count = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t total = pfk_root(&functions->items[i])->count;
        all += total;
        if (dropped[i])
            lost += total;
        else
            functions->items[functions->count++] = functions->items[i];
    }
    if (functions->count < count)
        pfk_warn(&options->warnings, PFK_E_LOSS, NULL, 0,
                 "%s dropped %zu of %zu %s%s, with %.3g%% of the samples", what,
                 count - functions->count, count,
                 profile->flags & PFK_CONTEXTS ? "context" : "function", pfk_plural(count),
                 all ? 100 * (double)lost / (double)all : 0);
}

void pfk_report_lost_inlining(size_t contexts, const char *what,
                              const pfk_transform_options *options)
{
    if (contexts)
        pfk_warn(&options->warnings, PFK_E_LOSS, NULL, 0,
                 "%s dropped the was-inlined and should-inline attributes of %zu context%s", what,
                 contexts, pfk_plural(contexts));
}
