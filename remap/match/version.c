#include "remap/match/version.h"

enum {
    BASE_DISCRIMINATOR_MASK = 0xff,
    FEWEST_TO_TELL = 20, /* functions or calls */
};

pfk_location pfk_location_mask(const pfk_profile *profile, const pfk_program *program,
                               const pfk_program *other)
{
    if (pfk_scheme_of(profile) == PFK_BY_PROBE)
        return pfk_location_at(PFK_MAX_LINE, 0);
    bool is_fs = profile->flags & PFK_FS_DISCRIMINATORS;
    bool agree = (!program || program->fs_discriminators == is_fs) &&
                 (!other || other->fs_discriminators == is_fs);
    return pfk_location_at(PFK_MAX_LINE, agree ? UINT32_MAX : BASE_DISCRIMINATOR_MASK);
}

pfk_symbol *pfk_symbol_named(const pfk_version *version, const pfk_pool *pool, uint32_t name)
{
    return version->program
               ? version->by_program_name[pfk_program_name(version->program, pool, name)]
               : NULL;
}

void pfk_spell_symbol(pfk_symbol *symbol, const pfk_pool *pool, uint32_t name)
{
    if (pfk_name_is_guid(symbol->pool, symbol->name)) {
        symbol->pool = pool;
        symbol->name = name;
    }
}

void pfk_make_main(pfk_outline *outline)
{
    pfk_outline **link = &outline->symbol->outline;
    while (*link != outline)
        link = &(*link)->next;
    *link = outline->next;
    outline->next = outline->symbol->outline;
    outline->symbol->outline = outline;
}

void pfk_version_free(pfk_version *version)
{
    free(version->symbols);
    free(version->by_program_name);
    free(version->by_profile_name);
    free(version->feature_uses.entries);
    free(version->feature_index.items);
    pfk_arena_free(&version->arena);
}

bool pfk_prepare_version(pfk_version *new, pfk_scheme scheme, pfk_location mask)
{
    if (!new->symbols || new->scheme != scheme || new->mask != mask || new->is_respelled) {
        pfk_version_free(new);
        *new = (pfk_version){new->program, scheme, mask};
        return pfk_survey(new, NULL);
    }
    new->is_reused = true;
    return true;
}

void pfk_unlink_versions(const pfk_version *old)
{
    for (size_t i = 0; i < old->symbol_count; i++) {
        pfk_symbol *new = old->symbols[i].partner;
        if (new) {
            new->twin = new->partner = NULL;
            new->profile_name = 0;
        }
    }
}

/*
 * Builds are near if a good part of the functions have twins, and nine in ten of the calls that
 * both show at one location are the same.
 */
static pfk_kinship kinship_with_profile(const pfk_version *old)
{
    size_t twins = 0;
    size_t compared = 0;
    size_t agreeing = 0;
    for (const pfk_symbol *symbol = old->symbols; symbol < old->symbols + old->symbol_count;
         symbol++) {
        const pfk_outline *outline = symbol->outline;
        twins += symbol->twin != NULL;
        for (size_t i = 0; symbol->twin && i < outline->spot_count; i++) {
            const pfk_spot *spot = &outline->spots[i];
            const pfk_spot *same = pfk_spot_at(symbol->twin->outline, spot->location);
            if (spot->call_count != 1 || !same || !same->call_count)
                continue;
            compared++;
            agreeing += pfk_call_to(symbol->twin->outline, same,
                                    outline->calls[spot->first_call].callee->twin) != NULL;
        }
    }
    if (8 * twins < old->symbol_count && old->symbol_count >= FEWEST_TO_TELL)
        return PFK_OTHER_BUILD;
    if (compared < FEWEST_TO_TELL)
        return PFK_UNTOLD_BUILD;
    return 10 * agreeing >= 9 * compared ? PFK_NEAR_BUILD : PFK_OTHER_BUILD;
}

pfk_kinship pfk_kinship_of(const pfk_version *old, const pfk_version *new)
{
    return new->program->sampled ? kinship_with_profile(old) : PFK_OTHER_BUILD;
}

void pfk_link_twins(pfk_version *old, pfk_version *new)
{
    for (pfk_symbol *symbol = old->symbols; symbol < old->symbols + old->symbol_count; symbol++) {
        pfk_symbol *twin = pfk_symbol_named(new, symbol->pool, symbol->name);
        if (!twin || twin->twin)
            continue;
        symbol->twin = symbol->partner = twin;
        twin->twin = twin->partner = symbol;
        twin->profile_name = symbol->profile_name;
        if (pfk_name_is_guid(twin->pool, twin->name) &&
            !pfk_name_is_guid(symbol->pool, symbol->name)) {
            new->is_respelled = true;
            new->traits = NULL;
            new->is_reused = false;
        }
        pfk_spell_symbol(symbol, twin->pool, twin->name);
        pfk_spell_symbol(twin, symbol->pool, symbol->name);
    }
    new->kinship = pfk_kinship_of(old, new);
}

pfk_outline *pfk_outline_with(const pfk_symbol *symbol, uint64_t checksum)
{
    size_t low = 0;
    for (size_t high = symbol->checksum_count; low < high;) {
        size_t middle = (low + high) / 2;
        if (symbol->by_checksum[middle]->checksum == checksum)
            return symbol->by_checksum[middle];
        if (symbol->by_checksum[middle]->checksum < checksum)
            low = middle + 1;
        else
            high = middle;
    }
    return symbol->outline;
}

const pfk_spot *pfk_spot_at(const pfk_outline *outline, pfk_location location)
{
    if (!outline->spot_count)
        return NULL;
    const pfk_spot *found =
        outline->spots + pfk_last_up_to(outline->spots, outline->spot_count, location, location);
    return found->location == location ? found : NULL;
}

const pfk_call *pfk_call_to(const pfk_outline *outline, const pfk_spot *spot,
                            const pfk_symbol *callee)
{
    size_t low = spot->first_call;
    for (size_t high = low + spot->call_count; callee && low < high;) {
        size_t middle = (low + high) / 2;
        if (outline->calls[middle].callee == callee)
            return &outline->calls[middle];
        if (outline->calls[middle].callee < callee)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}
