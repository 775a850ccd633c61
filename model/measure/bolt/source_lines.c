/* A place becomes an address, and the source map gives its inlined copy and its line. */
#include "model/measure/bolt/source_lines.h"

#include "model/bolt/fit.h"

const pfk_address_row *pfk_row_of_offset(const pfk_source_map *map,
                                         const pfk_machine_function *code, uint64_t offset)
{
    const pfk_address_row *row =
        code && offset < code->size ? pfk_address_row_at(map, code->address + offset) : NULL;
    return row && row->copy ? row : NULL;
}

/* A row as the out-of-line code sees it. All 0 for NULL. */
static pfk_address_row outermost(const pfk_source_map *map, const pfk_address_row *row)
{
    pfk_address_row outer = row ? *row : (pfk_address_row){0};
    for (const pfk_code_copy *copy;
         outer.copy && (copy = pfk_code_copy_at(map, outer.copy))->caller;)
        outer = (pfk_address_row){outer.address, copy->caller, copy->call_line};
    return outer;
}

uint32_t pfk_source_of_machine_code(const pfk_source_map *map, const pfk_machine_function *code)
{
    uint32_t copy = outermost(map, pfk_row_of_offset(map, code, 0)).copy;
    return copy ? pfk_code_copy_at(map, copy)->function : 0;
}

/* Blocks that are numbered depth first would have to be renumbered, and get no lines. */
bool pfk_find_bolt_sources(pfk_source_lines *lines)
{
    const pfk_profile *profile = lines->profile;
    for (size_t i = 0; !(profile->flags & PFK_DEPTH_FIRST) && i < profile->bolt->functions.count;
         i++) {
        const pfk_bolt_body *body = &profile->bolt->functions.items[i];
        const pfk_machine_function *code =
            pfk_machine_function_named(lines->program, profile->pool, body->name);
        if (code && !pfk_is_stale_bolt_function(code, profile->flags, body))
            lines->functions[body->name] = pfk_source_of_machine_code(lines->map, code);
    }
    return true;
}

uint32_t pfk_line_of_bolt_place(const pfk_source_lines *lines, uint32_t name, uint64_t place)
{
    const pfk_machine_function *code =
        pfk_machine_function_named(lines->program, lines->profile->pool, name);
    if (lines->profile->flags & PFK_BLOCKS)
        place = place < code->block_count ? code->blocks[place].last : UINT64_MAX;
    return outermost(lines->map, pfk_row_of_offset(lines->map, code, place)).line;
}
