#include "remap/bolt/remap.h"
#include "model/sample/attributes.h"
#include "remap/fit.h"
#include "remap/match/pairing.h"
#include "remap/report.h"
#include "remap/sample/onto.h"
#include "remap/sample/share.h"
#include "remap/sample/transfer.h"

static bool match_and_transfer(pfk_profile *profile, pfk_version *new,
                               const pfk_remap_options *options, bool fresh,
                               pfk_remap_report *report)
{
    const pfk_program *program = new->program;
    pfk_scheme scheme = pfk_scheme_of(profile);
    pfk_location mask = pfk_location_mask(profile, program, options->old_program);
    pfk_match match = {.old = {options->old_program, scheme, mask}, .new = *new};
    pfk_planner_init(&match.planner, scheme,
                     (pfk_premises){.compiled = !program->sampled,
                                    .across_calls = true,
                                    .has_strays = pfk_has_strays(profile),
                                    .fresh = fresh});
    bool ok = pfk_survey(&match.old, profile) && pfk_prepare_version(&match.new, scheme, mask);
    if (ok)
        pfk_link_twins(&match.old, &match.new);
    match.planner.given.wary = match.new.kinship == PFK_NEAR_BUILD;
    ok = ok && pfk_pair_functions(&match.old, &match.new, options->threads) &&
         pfk_share_out(&match, profile) && pfk_transfer(&match, profile, options->threads) &&
         pfk_make_report(&match, profile, report);
    *new = match.new;
    match.new = (pfk_version){0};
    pfk_match_free(&match);
    return ok;
}

static bool remap(pfk_profile *profile, pfk_version *new, pfk_remap_options options,
                  pfk_remap_report *report)
{
    bool fits;
    if (!pfk_check_fit(profile, new->program, &fits))
        return false;
    if (fits && options.old_program) {
        /* If it fits both versions, they may still differ in what their locations mean. */
        bool fits_old;
        if (!pfk_check_fit(profile, options.old_program, &fits_old))
            return false;
        options.old_program = fits_old ? options.old_program : NULL;
    }
    bool fresh = fits && !options.old_program;
    if (!fresh || options.full_report)
        return match_and_transfer(profile, new, &options, fresh, report);
    if (report) {
        pfk_u128 samples = pfk_profile_samples(profile);
        *report = (pfk_remap_report){.samples.unchanged = (uint64_t)PFK_MIN(samples, UINT64_MAX)};
    }
    return pfk_spread_attributes(profile, options.threads);
}

bool pfk_remap_onto(pfk_profile *profile, pfk_version *new, const pfk_remap_options *options,
                    pfk_remap_report *report, pfk_error *err)
{
    if (profile->flags & PFK_FLOW)
        return pfk_remap_flow(profile, new->program, options, report, err);
    return pfk_check_scheme(profile, new->program, "program", err) &&
           (!options->old_program ||
            pfk_check_scheme(profile, options->old_program, "old program", err)) &&
           (remap(profile, new, *options, report) || pfk_fail_memory(err));
}

bool pfk_remap(pfk_profile *profile, const pfk_program *program, const pfk_remap_options *options,
               pfk_remap_report *report, pfk_error *err)
{
    pfk_remap_options given = options ? *options : (pfk_remap_options){0};
    pfk_version new = {program};
    bool ok = pfk_remap_onto(profile, &new, &given, report, err);
    pfk_version_free(&new);
    return ok;
}
