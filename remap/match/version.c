/* Looking things up in a version of the code, and matching the functions that kept their names. */
#include "remap/match/version.h"

#include "remap/match/tuning.h"

pfk_version_symbol *pfk_add_version_symbol(pfk_code_version *version, const pfk_pool *pool,
                                           uint32_t name, bool with_variant)
{
    pfk_version_symbol *symbol = &version->symbols[version->symbol_count++];
    *symbol = (pfk_version_symbol){pool, name};
    if (!with_variant)
        return symbol;
    symbol->variant = pfk_arena_allocate(&version->arena, sizeof *symbol->variant);
    if (!symbol->variant)
        return NULL;
    *symbol->variant = (pfk_variant){symbol, .index = version->variant_count++};
    return symbol;
}

pfk_version_symbol *pfk_symbol_named(const pfk_code_version *version, const pfk_pool *pool,
                                     uint32_t name)
{
    return version->program
               ? version->by_program_name[pfk_program_name(version->program, pool, name)]
               : NULL;
}

void pfk_spell_symbol(pfk_version_symbol *symbol, const pfk_pool *pool, uint32_t name)
{
    if (pfk_name_is_guid(symbol->pool, symbol->name)) {
        symbol->pool = pool;
        symbol->name = name;
    }
}

void pfk_make_primary(pfk_variant *variant)
{
    pfk_variant **pointer = &variant->symbol->variant;
    while (*pointer != variant)
        pointer = &(*pointer)->next;
    *pointer = variant->next;
    variant->next = variant->symbol->variant;
    variant->symbol->variant = variant;
}

void pfk_code_version_free(pfk_code_version *version)
{
    free(version->symbols);
    free(version->by_program_name);
    free(version->by_profile_name);
    free(version->feature_uses.entries);
    free(version->feature_index.items);
    pfk_arena_free(&version->arena);
}

void pfk_unlink_versions(const pfk_code_version *old)
{
    for (size_t i = 0; i < old->symbol_count; i++) {
        pfk_version_symbol *new = old->symbols[i].match;
        if (new) {
            new->same_name = new->match = NULL;
            new->profile_name = 0;
        }
    }
}

/* Builds are similar if they share enough names, and agree on the calls that both sampled. */
static pfk_build_relation relation_to_profile(const pfk_code_version *old)
{
    size_t same_names = 0;
    size_t compared = 0;
    size_t agreeing = 0;
    for (const pfk_version_symbol *symbol = old->symbols; symbol < old->symbols + old->symbol_count;
         symbol++) {
        const pfk_variant *variant = symbol->variant;
        same_names += symbol->same_name != NULL;
        for (size_t i = 0; symbol->same_name && i < variant->anchor_count; i++) {
            const pfk_anchor *anchor = &variant->anchors[i];
            const pfk_anchor *same = pfk_anchor_at(symbol->same_name->variant, anchor->location);
            if (anchor->call_count != 1 || !same || !same->call_count)
                continue;
            compared++;
            agreeing += pfk_call_to(symbol->same_name->variant, same,
                                    variant->calls[anchor->first_call].callee->same_name) != NULL;
        }
    }
    if (SAME_NAME_ONE_IN * same_names < old->symbol_count && old->symbol_count >= MIN_TO_COMPARE)
        return PFK_DIFFERENT_BUILD;
    if (compared < MIN_TO_COMPARE)
        return PFK_UNKNOWN_BUILD;
    return 100 * agreeing >= AGREEING_CALL_PERCENT * compared ? PFK_SIMILAR_BUILD
                                                              : PFK_DIFFERENT_BUILD;
}

pfk_build_relation pfk_relation_between(const pfk_code_version *old, const pfk_code_version *new)
{
    return new->program->sampled ? relation_to_profile(old) : PFK_DIFFERENT_BUILD;
}

void pfk_match_same_names(pfk_code_version *old, pfk_code_version *new)
{
    for (pfk_version_symbol *symbol = old->symbols; symbol < old->symbols + old->symbol_count;
         symbol++) {
        pfk_version_symbol *same_name = pfk_symbol_named(new, symbol->pool, symbol->name);
        if (!same_name || same_name->same_name)
            continue;
        symbol->same_name = symbol->match = same_name;
        same_name->same_name = same_name->match = symbol;
        same_name->profile_name = symbol->profile_name;
        if (pfk_name_is_guid(same_name->pool, same_name->name) &&
            !pfk_name_is_guid(symbol->pool, symbol->name)) {
            new->is_respelled = true;
            new->features = NULL;
            new->is_reused = false;
        }
        pfk_spell_symbol(symbol, same_name->pool, same_name->name);
        pfk_spell_symbol(same_name, symbol->pool, symbol->name);
    }
    new->relation = pfk_relation_between(old, new);
}

void pfk_list_matches(const pfk_code_version *old, const pfk_program *new, uint32_t *matches)
{
    for (const pfk_version_symbol *symbol = old->symbols; symbol < old->symbols + old->symbol_count;
         symbol++)
        if (symbol->profile_name && symbol->match)
            matches[symbol->profile_name] =
                pfk_program_name(new, symbol->match->pool, symbol->match->name);
}

pfk_variant *pfk_variant_with(const pfk_version_symbol *symbol, uint64_t checksum)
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
    return symbol->variant;
}

const pfk_anchor *pfk_anchor_at(const pfk_variant *variant, pfk_location location)
{
    if (!variant->anchor_count)
        return NULL;
    const pfk_anchor *found =
        variant->anchors +
        pfk_last_up_to(variant->anchors, variant->anchor_count, location, location);
    return found->location == location ? found : NULL;
}

const pfk_call *pfk_call_to(const pfk_variant *variant, const pfk_anchor *anchor,
                            const pfk_version_symbol *callee)
{
    size_t low = anchor->first_call;
    for (size_t high = low + anchor->call_count; callee && low < high;) {
        size_t middle = (low + high) / 2;
        if (variant->calls[middle].callee == callee)
            return &variant->calls[middle];
        if (variant->calls[middle].callee < callee)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}
