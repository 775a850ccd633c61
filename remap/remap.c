#include "remap/bolt/remap.h"
#include "model/sample/attributes.h"
#include "remap/fit.h"
#include "remap/report.h"
#include "remap/sample/identity.h"
#include "remap/sample/onto.h"
#include "remap/sample/share.h"
#include "remap/sample/transfer.h"

static bool match_and_transfer(pfk_profile *profile, pfk_version *new,
                               const pfk_remap_options *options, bool fresh,
                               pfk_remap_report *report, pfk_error *err)
{
    pfk_match match = {.new = *new, .keeps_missing = options->keep_missing};
    bool ok = pfk_match_sample_functions(profile, options->old_program, &match.old, &match.new,
                                         options->threads, err) &&
              pfk_check_version_limit(&match, err);
    pfk_planner_init(&match.planner, pfk_scheme_of(profile),
                     (pfk_premises){.compiled = !new->program->sampled,
                                    .across_calls = true,
                                    .has_strays = pfk_has_strays(profile),
                                    .wary = match.new.kinship == PFK_NEAR_BUILD,
                                    .fresh = fresh});
    ok =
        ok && ((pfk_share_out(&match, profile) && pfk_transfer(&match, profile, options->threads) &&
                pfk_make_report(&match, profile, report)) ||
               pfk_fail_memory(err));
    pfk_unlink_versions(&match.old);
    *new = match.new;
    match.new = (pfk_version){0};
    pfk_match_free(&match);
    return ok;
}

static bool remap(pfk_profile *profile, pfk_version *new, pfk_remap_options options,
                  pfk_remap_report *report, pfk_error *err)
{
    bool fits;
    if (!pfk_check_fit(profile, new->program, &fits))
        return pfk_fail_memory(err);
    if (fits && options.old_program) {
        /* If it fits both versions, they may still differ in what their locations mean. */
        bool fits_old;
        if (!pfk_check_fit(profile, options.old_program, &fits_old))
            return pfk_fail_memory(err);
        options.old_program = fits_old ? options.old_program : NULL;
    }
    bool fresh = fits && !options.old_program;
    if (!fresh || options.full_report)
        return match_and_transfer(profile, new, &options, fresh, report, err);
    if (report) {
        pfk_u128 samples = pfk_profile_samples(profile);
        *report = (pfk_remap_report){.samples.unchanged = (uint64_t)PFK_MIN(samples, UINT64_MAX)};
    }
    return pfk_spread_attributes(profile, options.threads) || pfk_fail_memory(err);
}

bool pfk_remap_onto(pfk_profile *profile, pfk_version *new, const pfk_remap_options *options,
                    pfk_remap_report *report, pfk_error *err)
{
    const pfk_program *old = options->old_program;
    if (profile->flags & PFK_BOLT)
        return (!old || pfk_check_old_program(profile, old, new->program, err)) &&
               pfk_check_belongs(profile, new->program, options->threads, err) &&
               pfk_remap_flow(profile, new->program, options, report, err);
    return pfk_check_scheme(profile, new->program, "program", err) &&
           (!old || (pfk_check_scheme(profile, old, "old program", err) &&
                     pfk_check_old_program(profile, old, new->program, err))) &&
           remap(profile, new, *options, report, err);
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
