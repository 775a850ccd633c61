/*
 * Remapping inside a merge or transform: choosing the target version, and summing the statistics.
 */
#include "convert/carry.h"

#include "remap/families.h"

#include <inttypes.h>

void pfk_add_remap_statistics(pfk_remap_statistics *sum, const pfk_remap_statistics *more)
{
    pfk_add_to(&sum->functions, more->functions);
    pfk_add_to(&sum->moved, more->moved);
    pfk_add_to(&sum->renamed, more->renamed);
    pfk_add_to(&sum->dropped, more->dropped);
}

void pfk_add_remap_report(pfk_remap_statistics *remapped, uint64_t functions,
                          const pfk_remap_report *report)
{
    const pfk_remapped_samples *samples = &report->samples;
    pfk_add_remap_statistics(
        remapped,
        &(pfk_remap_statistics){functions, samples->moved, samples->renamed,
                                pfk_saturating_add(samples->dropped, report->dropped_accesses)});
}

void pfk_report_remap_statistics(const pfk_remap_statistics *remapped, const pfk_warnings *warnings)
{
    if (remapped->functions || remapped->moved || remapped->renamed || remapped->dropped)
        pfk_warn(warnings, PFK_E_VERSIONS, NULL, 0,
                 "carried over %" PRIu64 " function%s from other versions of the code: %" PRIu64
                 " sample%s moved, %" PRIu64 " renamed, %" PRIu64
                 " dropped because they fit nowhere, and the rest added where they were",
                 remapped->functions, pfk_plural(remapped->functions), remapped->moved,
                 pfk_plural(remapped->moved), remapped->renamed, remapped->dropped);
}

bool pfk_remap_input(pfk_profile *profile, pfk_code_version *new, bool allow_loss, unsigned threads,
                     pfk_remap_statistics *remapped, pfk_error *err)
{
    pfk_remap_options options = {threads, .keep_missing = !allow_loss, .allow_loss = allow_loss};
    pfk_remap_report report;
    if (!pfk_remapper_of(profile)->remap(profile, new, &options, &report, err))
        return false;
    pfk_add_remap_report(remapped, report.functions.stale + report.functions.renamed, &report);
    return true;
}

bool pfk_remap_by_policy(pfk_profile *profile, const pfk_version_policy *policy, unsigned threads,
                         pfk_remap_statistics *remapped, pfk_error *err)
{
    pfk_code_version new = {policy->program};
    bool ok = pfk_remap_input(profile, &new, policy->allow_loss, threads, remapped, err);
    pfk_code_version_free(&new);
    return ok;
}

bool pfk_check_policy(const pfk_profile *profile, const pfk_version_policy *policy, bool *conflicts,
                      pfk_error *err)
{
    *conflicts = !pfk_check_one_version(profile, "the inputs do not say which is current", err);
    if (*conflicts && err->code == PFK_E_VERSIONS)
        err->remedy = PFK_REMEDY_CHOOSE_VERSION;
    return !*conflicts || (err->code == PFK_E_VERSIONS && (policy->program || policy->heaviest));
}
