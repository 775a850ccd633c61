/* The steps of a sample profile's remap, in order. One that fits already skips them. */
#include "remap/sample/remap.h"

#include "base/error.h"
#include "model/sample/attributes.h"
#include "model/sample/gcov_notes.h"
#include "remap/sample/fit.h"
#include "remap/sample/identity.h"
#include "remap/sample/lost_calls.h"
#include "remap/sample/planning/edits.h"
#include "remap/sample/share.h"
#include "remap/sample/statistics.h"
#include "remap/sample/transfer.h"

static bool match_and_transfer(pfk_profile *profile, pfk_code_version *new,
                               const pfk_remap_options *options, bool fresh,
                               pfk_remap_report *report, pfk_error *err)
{
    pfk_remapping remapping = {
        .new = *new, .keeps_missing = options->keep_missing, .changes = options->changes};
    bool ok = pfk_match_sample_functions(profile, options->old_program, &remapping.old,
                                         &remapping.new, options->threads, err) &&
              pfk_check_version_limit(&remapping, err);
    pfk_planner_init(
        &remapping.planner, pfk_scheme_of(profile),
        (pfk_plan_assumptions){.compiled = !new->program->sampled,
                               .across_calls = true,
                               .has_unwind_errors = pfk_has_unwind_errors(profile),
                               .expects_noise = remapping.new.relation == PFK_SIMILAR_BUILD,
                               .fresh = fresh});
    ok = ok && ((pfk_find_hidden_functions(&remapping) &&
                 pfk_plan_matches(&remapping.planner, &remapping.old,
                                  pfk_thread_count(options->threads)) &&
                 pfk_find_callees_without_new_callers(&remapping) &&
                 pfk_share_among_callers(&remapping, profile) &&
                 pfk_transfer(&remapping, profile, options->threads) &&
                 pfk_make_report(&remapping, profile, report)) ||
                pfk_fail_memory(err));
    pfk_unlink_versions(&remapping.old);
    *new = remapping.new;
    remapping.new = (pfk_code_version){0};
    pfk_remapping_free(&remapping);
    return ok;
}

/* When it optimises, clang adds blocks that end the lifetimes of variables, and those get probes.
 */
static bool check_optimised(const pfk_profile *profile, const pfk_program *new,
                            const pfk_program *old, pfk_error *err)
{
    return pfk_scheme_of(profile) != PFK_BY_PROBE || !new->is_unoptimised || new->allow_mismatch ||
           (old && old->is_unoptimised) ||
           pfk_fail_with(
               err, PFK_REMEDY_ALLOW_MISMATCH, PFK_E_MISMATCH,
               "the program was compiled without optimisation, so it has other probes and "
               "checksums than the build that will use the profile; compile it with that "
               "build's -O level. Its LLVM IR is enough");
}

static bool remap(pfk_profile *profile, pfk_code_version *new, pfk_remap_options options,
                  pfk_remap_report *report, pfk_error *err)
{
    pfk_mark_for_gcc(profile, new->program->gcc_version);
    bool fits;
    if (!pfk_check_fit(profile, new->program, &fits))
        return pfk_fail_memory(err);
    if (!fits && !check_optimised(profile, new->program, options.old_program, err))
        return false;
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
        *report = (pfk_remap_report){.samples.unchanged = (uint64_t)PFK_MIN(samples, UINT64_MAX),
                                     .changes = options.changes};
    }
    return pfk_spread_attributes(profile, options.threads) || pfk_fail_memory(err);
}

bool pfk_remap_samples(pfk_profile *profile, pfk_code_version *new,
                       const pfk_remap_options *options, pfk_remap_report *report, pfk_error *err)
{
    const pfk_program *old = options->old_program;
    return pfk_check_scheme(profile, new->program, "program", err) &&
           (!old || (pfk_check_scheme(profile, old, "old program", err) &&
                     pfk_check_old_program(profile, old, new->program, err))) &&
           remap(profile, new, *options, report, err);
}
