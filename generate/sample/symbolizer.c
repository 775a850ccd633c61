/* Interns inline stacks in a trie, and keeps an index from each address to its location. */
#include "generate/sample/symbolizer.h"

enum {
    NO_LOCATION = 1 /* in `known`; so is item 0, for when memory runs out */
};

bool pfk_symbolizer_begin(pfk_symbolizer *symbolizer, pfk_code_map *map)
{
    *symbolizer = (pfk_symbolizer){map, .by_pc = calloc((size_t)map->end + 1, sizeof(uint32_t)),
                                   .first_clones = pfk_allocate_zeroed(
                                       map->symbol_index->name_end, sizeof(pfk_binary_function *))};
    return symbolizer->by_pc && symbolizer->first_clones &&
           pfk_vec_push(&symbolizer->known, (pfk_debug_location){0}) &&
           pfk_vec_push(&symbolizer->known, (pfk_debug_location){0});
}

void pfk_symbolizer_free(pfk_symbolizer *symbolizer)
{
    pfk_trie_free(&symbolizer->scopes);
    free(symbolizer->by_pc);
    free(symbolizer->known.items);
    free((void *)symbolizer->first_clones);
    free(symbolizer->copies.entries);
    pfk_tree_free(&symbolizer->tree);
    free(symbolizer->code.items);
    free(symbolizer->scope_nodes.items);
    free(symbolizer->scope_copies.items);
}

static pfk_location stored_location(const pfk_unit *unit, const pfk_scope *scope, uint32_t line,
                                    uint32_t discriminator)
{
    pfk_location location = pfk_line_location(unit, scope, line, discriminator);
    return unit->encoding == PFK_LLVM_PREFIX_ENCODING
               ? pfk_location_at(pfk_line_of(location), discriminator)
               : location | PFK_IS_DECODED;
}

/* The number of the copy that `id` tells apart within the copy `enclosing`. */
static uint32_t number_copy(pfk_symbolizer *symbolizer, uint32_t enclosing, uint64_t id)
{
    if (!id)
        return enclosing;
    uint64_t *number = pfk_table_at(&symbolizer->copies, id, enclosing);
    if (!number) {
        symbolizer->map->failed = true;
        return 0;
    }
    return (uint32_t)(*number = *number ? *number : symbolizer->copies.count);
}

/*
 * A clone is a copy, and is numbered above the copy ids of discriminators. An outlined part is
 * none: a line that it shares with its caller runs in both each time.
 */
static uint32_t copy_of_clone(pfk_symbolizer *symbolizer,
                              const pfk_binary_function *binary_function)
{
    if (binary_function->is_outlined)
        return 0;
    const pfk_binary_function **first = &symbolizer->first_clones[binary_function->name];
    *first = *first ? *first : binary_function;
    uint32_t index =
        (uint32_t)(binary_function - symbolizer->map->symbol_index->binary_functions.items);
    return binary_function == *first ? 0 : number_copy(symbolizer, 0, pfk_pair(1, index));
}

static bool add_scopes(pfk_symbolizer *symbolizer, const pfk_binary_function *binary_function)
{
    const pfk_scope *scopes = pfk_scopes_of(binary_function);
    size_t count = pfk_inlining_of(binary_function)->scope_count;
    if (!pfk_vec_reserve(&symbolizer->scope_nodes, count) ||
        !pfk_vec_reserve(&symbolizer->scope_copies, count))
        return false;
    uint32_t *nodes = symbolizer->scope_nodes.items;
    uint32_t *copies = symbolizer->scope_copies.items;
    nodes[0] = pfk_trie_child(&symbolizer->scopes, 0, 0, binary_function->name);
    copies[0] = copy_of_clone(symbolizer, binary_function);
    for (size_t i = 1; nodes[0] && i < count; i++) {
        const pfk_scope *call = &scopes[i];
        pfk_location site = stored_location(binary_function->unit, &scopes[call->parent],
                                            call->call_line, call->call_discriminator);
        nodes[i] =
            pfk_trie_child(&symbolizer->scopes, nodes[call->parent], site, call->function.name);
        copies[i] = number_copy(
            symbolizer, copies[call->parent],
            pfk_decode_discriminator(binary_function->unit->encoding, call->call_discriminator)
                .copy);
        if (!nodes[i])
            return false;
    }
    return nodes[0];
}

static pfk_debug_location debug_location_of(pfk_symbolizer *symbolizer,
                                            const pfk_binary_function *binary_function,
                                            const pfk_origin *origin)
{
    pfk_line_row row = origin->row ? *origin->row : (pfk_line_row){0};
    pfk_discriminator decoded =
        pfk_decode_discriminator(binary_function->unit->encoding, row.discriminator);
    return (pfk_debug_location){
        .scope = symbolizer->scope_nodes.items[origin->scope],
        .copy =
            number_copy(symbolizer, symbolizer->scope_copies.items[origin->scope], decoded.copy),
        .location =
            stored_location(binary_function->unit, &pfk_scopes_of(binary_function)[origin->scope],
                            row.line, row.discriminator),
        .factor = decoded.factor,
        .line = row.line,
    };
}

static bool symbolize_range(pfk_symbolizer *symbolizer, const pfk_sort_item *range)
{
    const pfk_code_map *map = symbolizer->map;
    const pfk_binary_function *binary_function = pfk_binary_function_of(map, range);
    pfk_range pcs = pfk_pcs_of(map, range);
    pfk_instructions *code = &symbolizer->code;
    code->count = 0;
    if (!pfk_decode(&map->symbol_index->image, range->key, map->origin + pcs.end, code) ||
        !pfk_tree_begin(&symbolizer->tree, map->symbol_index, binary_function->name) ||
        !pfk_tree_add(&symbolizer->tree, binary_function, code) ||
        !add_scopes(symbolizer, binary_function) ||
        !pfk_vec_reserve(&symbolizer->known, code->count))
        return false;
    for (size_t i = 0, pc = pcs.start; i < code->count; i++) {
        const pfk_origin *origin = &symbolizer->tree.origins.items[i];
        if (!i || origin->row != origin[-1].row || origin->scope != origin[-1].scope)
            symbolizer->known.items[symbolizer->known.count++] =
                debug_location_of(symbolizer, binary_function, origin);
        for (size_t left = code->items[i].size; left--;)
            symbolizer->by_pc[pc++] = (uint32_t)symbolizer->known.count - 1;
    }
    return true;
}

static bool can_be_counted(const pfk_code_map *map, const pfk_binary_function *binary_function)
{
    return map->by_probe || !binary_function->lacks_lines;
}

void pfk_symbolize_range_at(pfk_symbolizer *symbolizer, pfk_pc pc)
{
    pfk_code_map *map = symbolizer->map;
    const pfk_sort_item *range = pfk_function_range_at(map, pc);
    if (range && pfk_binary_function_of(map, range)->unit &&
        can_be_counted(map, pfk_binary_function_of(map, range)) && !map->failed &&
        !symbolizer->by_pc[pfk_pcs_of(map, range).start] && !symbolize_range(symbolizer, range))
        map->failed = true;
    if (!symbolizer->by_pc[pc])
        symbolizer->by_pc[pc] = NO_LOCATION;
}

bool pfk_append_inline_stack(const pfk_symbolizer *symbolizer, pfk_debug_location debug_location,
                             pfk_frame_list *frames)
{
    size_t first = frames->count;
    if (!pfk_trie_path(&symbolizer->scopes, debug_location.scope, frames))
        return false;
    for (size_t i = first; i < frames->count; i++) {
        pfk_frame *frame = &frames->items[i];
        pfk_location location = pfk_profile_location(
            i + 1 < frames->count ? pfk_frame_location(frame) : debug_location.location);
        *frame = (pfk_frame){frame->name, pfk_line_of(location), pfk_discriminator_of(location)};
    }
    return true;
}

const pfk_binary_function *pfk_binary_function_at(const pfk_code_map *map, pfk_pc pc)
{
    const pfk_sort_item *range = pfk_function_range_at(map, pc);
    return range ? pfk_binary_function_of(map, range) : NULL;
}

uint32_t pfk_function_at(const pfk_code_map *map, pfk_pc pc)
{
    const pfk_binary_function *binary_function = pfk_binary_function_at(map, pc);
    return binary_function ? binary_function->name : 0;
}

const pfk_binary_function *pfk_function_entered_at(pfk_code_map *map, pfk_pc pc)
{
    const pfk_binary_function *binary_function =
        pfk_mark_at(map, pc) & PFK_IN_PROLOGUE ? pfk_binary_function_at(map, pc) : NULL;
    return binary_function && binary_function->entry == map->origin + pc &&
                   can_be_counted(map, binary_function)
               ? binary_function
               : NULL;
}

uint32_t pfk_callee_at(pfk_code_map *map, pfk_pc pc)
{
    const pfk_binary_function *binary_function = pfk_function_entered_at(map, pc);
    return binary_function && !binary_function->is_outlined ? binary_function->name : 0;
}
