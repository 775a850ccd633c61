#include "remap/follow.h"

#include "model/listing.h"
#include "model/rewrite.h"
#include "remap/fit.h"
#include "remap/pairing.h"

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
                         uint32_t *renamed, pfk_carried *carried)
{
    pfk_scheme scheme = pfk_scheme_of(profile);
    pfk_location mask = pfk_location_mask(profile, new->program, NULL);
    pfk_version old = {NULL, scheme, mask};
    bool ok = pfk_survey(&old, profile) && pfk_prepare_version(new, scheme, mask);
    if (ok)
        pfk_link_twins(&old, new);
    ok = ok && pfk_pair_functions(&old, new, threads);
    for (size_t i = 0; ok && i < old.symbol_count; i++) {
        const pfk_symbol *symbol = &old.symbols[i];
        if (!symbol->profile_name || !symbol->partner || symbol->partner == symbol->twin)
            continue;
        renamed[symbol->profile_name] =
            pfk_import_name(profile->pool, symbol->partner->pool, symbol->partner->name);
        ok = renamed[symbol->profile_name];
        if (pfk_name_is_guid(symbol->partner->pool, symbol->partner->name))
            profile->flags |= PFK_MD5;
        carried->functions += symbol->profiled;
    }
    pfk_version_free(&old);
    return ok;
}

/* A node's lines come right after it. */
static void count_renamed(const pfk_profile *profile, const uint32_t *renamed, pfk_carried *carried)
{
    for (size_t i = 0; i < profile->functions.count; i++) {
        const pfk_function *function = &profile->functions.items[i];
        bool is_renamed = false;
        for (const pfk_record *record = function->records; record < pfk_end(function); record++) {
            if (pfk_is_node(record))
                is_renamed = renamed[record->name];
            else if (is_renamed && pfk_is_line(record))
                pfk_add_to(&carried->renamed, record->count);
        }
    }
}

bool pfk_follow_renames(pfk_profile *profile, pfk_version *new, unsigned threads,
                        pfk_carried *carried, pfk_error *err)
{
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
    bool ok = renamed && find_renames(profile, new, threads, renamed, carried);
    if (ok)
        count_renamed(profile, renamed, carried);
    ok = ok && pfk_rename(profile, renamed, threads);
    free(renamed);
    return ok || pfk_fail_memory(err);
}
