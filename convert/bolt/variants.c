/* Joins the versions of each function by remapping, repeated until no conflict is left. */
#include "convert/bolt/variants.h"

#include "remap/bolt/versions.h"

/* An ELF file has none of BOLT's hashes, so it can only say which version is current. */
static bool resolve_versions(pfk_profile *profile, const pfk_version_policy *policy,
                             unsigned threads, pfk_remap_statistics *remapped, pfk_error *err)
{
    const pfk_program *program = policy->program;
    pfk_remap_report report;
    if ((program && program->profile_flags &&
         !pfk_remap_by_policy(profile, policy, threads, remapped, err)) ||
        !pfk_remap_bolt_variants(profile, program, threads, &report, err))
        return false;
    pfk_add_remap_report(remapped, report.functions.stale, &report);
    return true;
}

bool pfk_join_bolt_variants(pfk_profile *profile, const pfk_version_policy *policy,
                            unsigned threads, pfk_remap_statistics *remapped, pfk_error *err)
{
    /* Following a rename can bring further variants together. */
    bool conflicts = true;
    for (pfk_version_policy choice = *policy; conflicts;
         choice = (pfk_version_policy){.heaviest = true})
        if (!pfk_check_policy(profile, &choice, &conflicts, err) ||
            (conflicts && !resolve_versions(profile, &choice, threads, remapped, err)))
            return false;
    return true;
}
