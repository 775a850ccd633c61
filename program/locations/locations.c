/* What finding locations by line and by probe have in common. */
#include "program/locations/locations.h"

uint32_t pfk_locate(pfk_locator *locator, pfk_scheme scheme, uint32_t instance,
                    pfk_location location)
{
    return pfk_find_site(&locator->table, scheme, locator->tree.instances.items[instance].name,
                         location);
}

bool pfk_note_call(pfk_locator *locator, uint32_t site, pfk_site_kind kind, uint32_t callee)
{
    pfk_site *call = &locator->table.sites.items[site].site;
    call->kind = PFK_MAX(call->kind, kind);
    return !callee || pfk_note_callee(&locator->table, site, callee);
}

/* Out-of-line code comes first, because no caller's constants have changed it. */
static pfk_copy_rank rank_of(const pfk_locator *locator, uint32_t instance)
{
    uint64_t binary_function =
        (uint64_t)(locator->binary_function - locator->symbol_index->binary_functions.items);
    return (uint64_t)(instance != 0) << 63 | binary_function << 32 | instance;
}

void pfk_note_inlined_call(pfk_locator *locator, uint32_t site, const pfk_scope *scope)
{
    if (!site) /* it is not known, and the table may still be empty */
        return;
    pfk_note_position(&locator->table.sites.items[site],
                      rank_of(locator, locator->tree.scope_instances.items[scope->parent]),
                      scope->call_line, scope->call_column);
}

void pfk_note_instruction(pfk_locator *locator, uint32_t site, size_t instruction)
{
    if (!site)
        return;
    const pfk_instruction *code = &locator->cfg.code.items[instruction];
    const pfk_origin *origin = &locator->tree.origins.items[instruction];
    pfk_found_site *found = &locator->table.sites.items[site];
    pfk_copy_rank copy = rank_of(locator, origin->instance);
    if (origin->row && code->effect != PFK_PADS)
        pfk_note_position(found, copy, origin->row->line, origin->row->column);
    uint64_t hash = pfk_hash_instruction(&locator->symbol_index->image, code);
    if (hash)
        pfk_note_code(found, copy, hash);
}

uint32_t *pfk_zeroed_scratch(pfk_locator *locator, size_t count)
{
    if (!pfk_vec_reserve(&locator->scratch, count))
        return NULL;
    return memset(locator->scratch.items, 0, count * sizeof(uint32_t));
}

bool pfk_connect_occurrences(pfk_locator *locator)
{
    return pfk_connect_sites(&locator->graph, &locator->table, &locator->cfg,
                             locator->tree.instances.items, locator->tree.instances.count);
}
