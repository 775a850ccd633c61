#include "remap/sample/follow.h"

#include "model/bolt/fit.h"
#include "model/sample/listing.h"
#include "model/sample/rewrite.h"
#include "remap/bolt/builds.h"
#include "remap/fit.h"
#include "remap/sample/identity.h"

static bool lacks_a_function(const pfk_program *program, const pfk_pool *pool,
                             const pfk_usage *usage)
{
    for (uint32_t name = 1; name < usage->name_end; name++)
        if (usage->roles[name] & (PFK_AS_KEY | PFK_AS_INLINEE) &&
            !pfk_program_name(program, pool, name))
            return true;
    return false;
}

/* Fill `renamed`, by the profile's name ids. */
static bool find_renames(pfk_profile *profile, pfk_version *new, unsigned threads,
                         uint32_t *renamed, pfk_carried *carried, pfk_error *err)
{
    pfk_version old;
    bool ok = pfk_match_sample_functions(profile, NULL, &old, new, threads, err);
    for (size_t i = 0; ok && i < old.symbol_count; i++) {
        const pfk_symbol *symbol = &old.symbols[i];
        if (!symbol->profile_name || !symbol->partner || symbol->partner == symbol->twin)
            continue;
        renamed[symbol->profile_name] =
            pfk_import_name(profile->pool, symbol->partner->pool, symbol->partner->name);
        ok = renamed[symbol->profile_name] || pfk_fail_memory(err);
        if (pfk_name_is_guid(symbol->partner->pool, symbol->partner->name))
            profile->flags |= PFK_MD5;
        carried->functions += symbol->profiled;
    }
    pfk_unlink_versions(&old);
    pfk_version_free(&old);
    return ok;
}

static bool find_machine_renames(const pfk_builds *builds, uint32_t *renamed, pfk_carried *carried)
{
    for (uint32_t name = 1; name < builds->old.name_end; name++) {
        const pfk_symbol *symbol = pfk_profiled_symbol(builds, name);
        if (!symbol || !symbol->partner || symbol->twin)
            continue;
        renamed[name] = pfk_new_name(builds, symbol->partner);
        if (!renamed[name])
            return false;
        carried->functions += symbol->profiled;
    }
    return true;
}

static bool follow_machine_renames(pfk_profile *profile, const pfk_program *program,
                                   unsigned threads, pfk_carried *carried, pfk_error *err)
{
    pfk_misfits misfits;
    if (!pfk_count_misfits(profile, program, &misfits))
        return pfk_fail_memory(err);
    if (!misfits.unknown && !misfits.stale)
        return true;
    pfk_builds builds;
    bool is_paired = pfk_pair_builds(&builds, profile, NULL, program, threads, err);
    uint32_t *renamed =
        pfk_allocate_zeroed(pfk_interner_end(&profile->pool->names), sizeof *renamed);
    bool ok = is_paired && renamed && find_machine_renames(&builds, renamed, carried);
    pfk_builds_free(&builds);
    for (size_t i = 0; ok && i < profile->bolt->functions.count; i++)
        if (renamed[profile->bolt->functions.items[i].name])
            pfk_add_to(&carried->renamed, profile->bolt->functions.items[i].total);
    ok = ok && profile->family->rename(profile, renamed, threads);
    free(renamed);
    return is_paired && (ok || pfk_fail_memory(err));
}

bool pfk_follow_renames(pfk_profile *profile, pfk_version *new, unsigned threads,
                        pfk_carried *carried, pfk_error *err)
{
    if (profile->flags & PFK_BOLT)
        return pfk_check_belongs(profile, new->program, threads, err) &&
               follow_machine_renames(profile, new->program, threads, carried, err);
    if (!pfk_check_scheme(profile, new->program, "program", err))
        return false;
    pfk_usage usage;
    if (!pfk_usage_of(profile, &usage))
        return pfk_fail_memory(err);
    bool is_stale = lacks_a_function(new->program, profile->pool, &usage);
    uint32_t *renamed = is_stale ? pfk_allocate_zeroed(usage.name_end, sizeof *renamed) : NULL;
    pfk_usage_free(&usage);
    if (!is_stale)
        return true;
    bool ok = (renamed || pfk_fail_memory(err)) &&
              find_renames(profile, new, threads, renamed, carried, err) &&
              ((pfk_count_only_renamed(profile, new->program, renamed, &carried->renamed) &&
                pfk_rename(profile, renamed, threads)) ||
               pfk_fail_memory(err));
    free(renamed);
    return ok;
}
