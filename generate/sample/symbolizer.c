#include "generate/sample/symbolizer.h"

enum {
    NO_PLACE = 1 /* in `known`; so is item 0, for when memory runs out */
};

bool pfk_places_begin(pfk_places *places, pfk_code_map *map)
{
    *places = (pfk_places){map, .by_pc = calloc((size_t)map->end + 1, sizeof(uint32_t)),
                           .first_routines =
                               pfk_allocate_zeroed(map->catalog->name_end, sizeof(pfk_routine *))};
    return places->by_pc && places->first_routines &&
           pfk_vec_push(&places->known, (pfk_place){0}) &&
           pfk_vec_push(&places->known, (pfk_place){0});
}

void pfk_places_free(pfk_places *places)
{
    pfk_trie_free(&places->scopes);
    free(places->by_pc);
    free(places->known.items);
    free((void *)places->first_routines);
    free(places->copies.entries);
    pfk_tree_free(&places->tree);
    free(places->code.items);
    free(places->scope_nodes.items);
    free(places->scope_copies.items);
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
static uint32_t number_copy(pfk_places *places, uint32_t enclosing, uint64_t id)
{
    if (!id)
        return enclosing;
    uint64_t *number = pfk_table_at(&places->copies, id, enclosing);
    if (!number) {
        places->map->failed = true;
        return 0;
    }
    return (uint32_t)(*number = *number ? *number : places->copies.count);
}

/*
 * A clone is a copy, and is numbered above the copy ids of discriminators. An outlined part is
 * none: a line that it shares with its caller runs in both each time.
 */
static uint32_t copy_of_routine(pfk_places *places, const pfk_routine *routine)
{
    if (routine->is_outlined)
        return 0;
    const pfk_routine **first = &places->first_routines[routine->name];
    *first = *first ? *first : routine;
    uint32_t index = (uint32_t)(routine - places->map->catalog->routines.items);
    return routine == *first ? 0 : number_copy(places, 0, pfk_pair(1, index));
}

static bool add_scopes(pfk_places *places, const pfk_routine *routine)
{
    const pfk_scope *scopes = pfk_scopes_of(routine);
    size_t count = routine->subprogram->scope_count;
    if (!pfk_vec_reserve(&places->scope_nodes, count) ||
        !pfk_vec_reserve(&places->scope_copies, count))
        return false;
    uint32_t *nodes = places->scope_nodes.items;
    uint32_t *copies = places->scope_copies.items;
    nodes[0] = pfk_trie_child(&places->scopes, 0, 0, routine->name);
    copies[0] = copy_of_routine(places, routine);
    for (size_t i = 1; nodes[0] && i < count; i++) {
        const pfk_scope *call = &scopes[i];
        pfk_location site = stored_location(routine->unit, &scopes[call->parent], call->call_line,
                                            call->call_discriminator);
        nodes[i] = pfk_trie_child(&places->scopes, nodes[call->parent], site, call->function.name);
        copies[i] = number_copy(
            places, copies[call->parent],
            pfk_decode_discriminator(routine->unit->encoding, call->call_discriminator).copy);
        if (!nodes[i])
            return false;
    }
    return nodes[0];
}

static pfk_place place_of(pfk_places *places, const pfk_routine *routine, const pfk_origin *origin)
{
    pfk_line_row row = origin->row ? *origin->row : (pfk_line_row){0};
    pfk_discriminator decoded =
        pfk_decode_discriminator(routine->unit->encoding, row.discriminator);
    return (pfk_place){
        .scope = places->scope_nodes.items[origin->scope],
        .copy = number_copy(places, places->scope_copies.items[origin->scope], decoded.copy),
        .location = stored_location(routine->unit, &pfk_scopes_of(routine)[origin->scope], row.line,
                                    row.discriminator),
        .factor = decoded.factor,
        .line = row.line,
    };
}

static bool place_range(pfk_places *places, const pfk_sort_item *range)
{
    const pfk_code_map *map = places->map;
    const pfk_routine *routine = pfk_routine_of(map, range);
    pfk_range pcs = pfk_pcs_of(map, range);
    pfk_instructions *code = &places->code;
    code->count = 0;
    if (!pfk_decode(&map->catalog->image, range->key, map->origin + pcs.end, code) ||
        !pfk_tree_begin(&places->tree, map->catalog, routine->name) ||
        !pfk_tree_add(&places->tree, routine, code) || !add_scopes(places, routine) ||
        !pfk_vec_reserve(&places->known, code->count))
        return false;
    for (size_t i = 0, pc = pcs.start; i < code->count; i++) {
        const pfk_origin *origin = &places->tree.origins.items[i];
        if (!i || origin->row != origin[-1].row || origin->scope != origin[-1].scope)
            places->known.items[places->known.count++] = place_of(places, routine, origin);
        for (size_t left = code->items[i].size; left--;)
            places->by_pc[pc++] = (uint32_t)places->known.count - 1;
    }
    return true;
}

static bool can_be_counted(const pfk_code_map *map, const pfk_routine *routine)
{
    return map->by_probe || !routine->lacks_lines;
}

void pfk_find_places(pfk_places *places, pfk_pc pc)
{
    pfk_code_map *map = places->map;
    const pfk_sort_item *range = pfk_function_range_at(map, pc);
    if (range && pfk_routine_of(map, range)->unit &&
        can_be_counted(map, pfk_routine_of(map, range)) && !map->failed &&
        !places->by_pc[pfk_pcs_of(map, range).start] && !place_range(places, range))
        map->failed = true;
    if (!places->by_pc[pc])
        places->by_pc[pc] = NO_PLACE;
}

bool pfk_append_place(const pfk_places *places, pfk_place place, pfk_frame_list *frames)
{
    size_t first = frames->count;
    if (!pfk_trie_path(&places->scopes, place.scope, frames))
        return false;
    for (size_t i = first; i < frames->count; i++) {
        pfk_frame *frame = &frames->items[i];
        pfk_location location = pfk_profile_location(
            i + 1 < frames->count ? pfk_frame_location(frame) : place.location);
        *frame = (pfk_frame){frame->name, pfk_line_of(location), pfk_discriminator_of(location)};
    }
    return true;
}

uint32_t pfk_function_at(const pfk_code_map *map, pfk_pc pc)
{
    const pfk_sort_item *range = pfk_function_range_at(map, pc);
    return range ? pfk_routine_of(map, range)->name : 0;
}

const pfk_routine *pfk_routine_entered_at(pfk_code_map *map, pfk_pc pc)
{
    const pfk_sort_item *range =
        pfk_mark_at(map, pc) & PFK_IN_PROLOGUE ? pfk_function_range_at(map, pc) : NULL;
    const pfk_routine *routine = range ? pfk_routine_of(map, range) : NULL;
    return routine && routine->entry == map->origin + pc && can_be_counted(map, routine) ? routine
                                                                                         : NULL;
}

uint32_t pfk_callee_at(pfk_code_map *map, pfk_pc pc)
{
    const pfk_routine *routine = pfk_routine_entered_at(map, pc);
    return routine && !routine->is_outlined ? routine->name : 0;
}
