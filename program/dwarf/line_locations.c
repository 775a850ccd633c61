/* Locations by line: each instruction has one, and so has each inlined call. */
#include "program/locations/locations.h"

/*
 * The compiler interleaves the lines of a block, so only the first occurrence of each counts there.
 * Line 0 stands for no line in particular, and stays out of the graph.
 */
static bool pass(pfk_locator *locator, pfk_occurrence occurrence, uint32_t line)
{
    const pfk_cfg *cfg = &locator->cfg;
    uint32_t block = cfg->roles.items[occurrence.instruction].block;
    uint64_t copy = (locator->blocks_seen + block) << 32 | occurrence.instance;
    pfk_found_site *found = &locator->table.sites.items[occurrence.site];
    if (!line || cfg->blocks.items[block].is_filler || found->last_block == copy + 1)
        return true;
    found->last_block = copy + 1;
    return pfk_vec_push(&locator->graph.occurrences, occurrence);
}

/* `sites` gets, for each scope but the first, the site of its call. */
static bool locate_inlined_calls(pfk_locator *locator, uint32_t *sites)
{
    const pfk_scope *scopes = pfk_scopes_of(locator->binary_function);
    for (size_t i = 1; i < pfk_inlining_of(locator->binary_function)->scope_count; i++) {
        const pfk_scope *scope = &scopes[i];
        sites[i] =
            pfk_locate(locator, PFK_BY_LINE, locator->tree.scope_instances.items[scope->parent],
                       pfk_line_location(locator->binary_function->unit, &scopes[scope->parent],
                                         scope->call_line, scope->call_discriminator));
        if (!sites[i] || !pfk_note_call(locator, sites[i], PFK_SITE_CALL, scope->function.name))
            return false;
        pfk_note_inlined_call(locator, sites[i], scope);
    }
    return true;
}

/* An inlined call is passed at its first instruction, and then leaves `pending`. */
static bool pass_inlined_calls(pfk_locator *locator, uint32_t instruction, uint32_t *pending)
{
    const pfk_scope *scopes = pfk_scopes_of(locator->binary_function);
    for (uint32_t i = locator->tree.origins.items[instruction].scope; pending[i];
         i = scopes[i].parent) {
        uint32_t caller = locator->tree.scope_instances.items[scopes[i].parent];
        if (!pass(locator, (pfk_occurrence){instruction, caller, pending[i]}, scopes[i].call_line))
            return false;
        pending[i] = 0;
    }
    return true;
}

static uint32_t locate_origin(pfk_locator *locator, const pfk_origin *origin)
{
    pfk_line_row row = origin->row ? *origin->row : (pfk_line_row){0};
    return pfk_locate(locator, PFK_BY_LINE, origin->instance,
                      pfk_line_location(locator->binary_function->unit,
                                        &pfk_scopes_of(locator->binary_function)[origin->scope],
                                        row.line, row.discriminator));
}

bool pfk_locate_lines(pfk_locator *locator)
{
    if (!locator->binary_function->unit || locator->binary_function->lacks_lines)
        return true;
    uint32_t *pending =
        pfk_zeroed_scratch(locator, pfk_inlining_of(locator->binary_function)->scope_count);
    if (!pending || !locate_inlined_calls(locator, pending))
        return false;
    uint32_t site = 0;
    for (uint32_t i = 0; i < locator->cfg.code.count; i++) {
        const pfk_origin *origin = &locator->tree.origins.items[i];
        const pfk_cfg_role *role = &locator->cfg.roles.items[i];
        if (!i || origin->row != origin[-1].row || origin->scope != origin[-1].scope)
            site = locate_origin(locator, origin);
        if (!site || !pfk_note_call(locator, site, role->kind, role->callee) ||
            !pass_inlined_calls(locator, i, pending) ||
            !pass(locator, (pfk_occurrence){i, origin->instance, site},
                  origin->row ? origin->row->line : 0))
            return false;
        pfk_note_instruction(locator, site, i);
    }
    locator->blocks_seen += locator->cfg.blocks.count;
    return pfk_connect_occurrences(locator);
}
