/* Locations by line: each instruction has one, and so has each inlined call. */
#include "program/locations/locations.h"

/*
 * The compiler interleaves the lines of a block, so only the first passage of each counts there.
 * Line 0 stands for no line in particular, and stays out of the graph.
 */
static bool pass(pfk_locator *locator, pfk_passage passage, uint32_t line)
{
    const pfk_cfg *cfg = &locator->cfg;
    uint32_t block = cfg->roles.items[passage.instruction].block;
    uint64_t place = (locator->blocks_seen + block) << 32 | passage.instance;
    pfk_found_site *found = &locator->table.sites.items[passage.site];
    if (!line || cfg->blocks.items[block].is_filler || found->last_place == place + 1)
        return true;
    found->last_place = place + 1;
    return pfk_vec_push(&locator->graph.passages, passage);
}

/* `sites` gets, for each scope but the first, the site of its call. */
static bool locate_inlined_calls(pfk_locator *locator, uint32_t *sites)
{
    const pfk_scope *scopes = pfk_scopes_of(locator->routine);
    for (size_t i = 1; i < locator->routine->subprogram->scope_count; i++) {
        const pfk_scope *scope = &scopes[i];
        sites[i] =
            pfk_locate(locator, PFK_BY_LINE, locator->tree.scope_instances.items[scope->parent],
                       pfk_line_location(locator->routine->unit, &scopes[scope->parent],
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
    const pfk_scope *scopes = pfk_scopes_of(locator->routine);
    for (uint32_t i = locator->tree.origins.items[instruction].scope; pending[i];
         i = scopes[i].parent) {
        uint32_t caller = locator->tree.scope_instances.items[scopes[i].parent];
        if (!pass(locator, (pfk_passage){instruction, caller, pending[i]}, scopes[i].call_line))
            return false;
        pending[i] = 0;
    }
    return true;
}

static uint32_t locate_origin(pfk_locator *locator, const pfk_origin *origin)
{
    pfk_line_row row = origin->row ? *origin->row : (pfk_line_row){0};
    return pfk_locate(locator, PFK_BY_LINE, origin->instance,
                      pfk_line_location(locator->routine->unit,
                                        &pfk_scopes_of(locator->routine)[origin->scope], row.line,
                                        row.discriminator));
}

bool pfk_locate_lines(pfk_locator *locator)
{
    if (!locator->routine->unit || locator->routine->lacks_lines)
        return true;
    uint32_t *pending = pfk_zeroed_scratch(locator, locator->routine->subprogram->scope_count);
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
            !pass(locator, (pfk_passage){i, origin->instance, site},
                  origin->row ? origin->row->line : 0))
            return false;
        pfk_note_instruction(locator, site, i);
    }
    locator->blocks_seen += locator->cfg.blocks.count;
    return pfk_connect_passages(locator);
}
