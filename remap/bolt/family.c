/*
 * BOLT's row in the table of remappers, with its steps of merging onto a program. An ELF file has
 * none of BOLT's hashes, so YAML is only renamed at first; the sum then has the hashes to remap by.
 */
#include "base/error.h"
#include "model/bolt/fit.h"
#include "remap/bolt/builds.h"
#include "remap/bolt/identity.h"
#include "remap/bolt/remap.h"
#include "remap/bolt/versions.h"
#include "remap/families.h"
#include "remap/report.h"

static bool list_program(const pfk_program *program, pfk_ids *names)
{
    for (size_t i = 0; i < program->machine_functions.count; i++)
        if (!pfk_vec_push(names, program->machine_functions.items[i].name))
            return false;
    return true;
}

static pfk_alignment alignment_for(const pfk_profile *input, const pfk_program *program)
{
    if (!(input->flags & PFK_BLOCKS))
        return PFK_ALIGN_ALL;
    if (pfk_compare_build_ids(input, program) == PFK_SAME_BUILD_ID)
        return PFK_ALIGN_NOTHING;
    return program->profile_flags ? PFK_ALIGN_ALL : PFK_ALIGN_NAMES;
}

static bool find_renames(const pfk_build_pair *builds, uint32_t *renamed,
                         pfk_remap_statistics *statistics)
{
    for (uint32_t name = 1; name < builds->old.name_end; name++) {
        const pfk_version_symbol *symbol = pfk_profiled_symbol(builds, name);
        if (!symbol || !symbol->match || symbol->same_name)
            continue;
        renamed[name] = pfk_new_name(builds, symbol->match);
        if (!renamed[name])
            return false;
        statistics->functions += symbol->profiled;
    }
    return true;
}

static bool follow_renames(pfk_profile *profile, pfk_code_version *new, unsigned threads,
                           pfk_remap_statistics *statistics, pfk_error *err)
{
    const pfk_program *program = new->program;
    if (!pfk_check_belongs(profile, program, threads, err))
        return false;
    pfk_misfits misfits;
    if (!pfk_count_misfits(profile, program, &misfits))
        return pfk_fail_memory(err);
    if (!misfits.unknown && !misfits.stale)
        return true;
    pfk_build_pair builds;
    bool is_paired = pfk_match_builds(&builds, profile, NULL, program, threads, err);
    uint32_t *renamed =
        pfk_allocate_zeroed(pfk_interner_end(&profile->pool->names), sizeof *renamed);
    bool ok = is_paired && renamed && find_renames(&builds, renamed, statistics);
    pfk_build_pair_free(&builds);
    for (size_t i = 0; ok && i < profile->bolt->functions.count; i++)
        if (renamed[profile->bolt->functions.items[i].name])
            pfk_add_to(&statistics->renamed, profile->bolt->functions.items[i].total);
    ok = ok && profile->family->rename(profile, renamed, threads);
    free(renamed);
    return is_paired && (ok || pfk_fail_memory(err));
}

static bool check_sum(const pfk_profile *sum, const pfk_version_policy *policy, bool was_remapped,
                      const pfk_warnings *warnings, pfk_error *err)
{
    if (!(sum->flags & PFK_BLOCKS))
        return pfk_warn_of_missing_functions(sum, policy, was_remapped, warnings, err);
    /* Within one build, a profile merely lacks what did not run. */
    return (policy->program->profile_flags && !was_remapped) ||
           pfk_check_kept_versions(sum, policy->program, policy->allow_loss, warnings, err);
}

const pfk_remapper pfk_bolt_remapper = {
    .remap = pfk_remap_bolt,
    .list_functions = pfk_list_bolt_functions,
    .list_program = list_program,
    .match_and_check = pfk_match_and_check_bolt,
    .check_fit = pfk_check_bolt_fit,
    .alignment_for = alignment_for,
    .follow_renames = follow_renames,
    .check_sum = check_sum,
};
