#include "generate/sample/symbolizer.h"

enum {
    NO_PLACE = 1 /* in `known`; so is item 0, for when memory runs out */
};

static const char *after_suffix(const char *at, const char *suffix)
{
    return strncmp(at, suffix, strlen(suffix)) ? at : strchrnul(at + strlen(suffix), '.');
}

/* A compiler looks up "f.part.0" and "f.llvm.7" as "f", but not "f.cold" or "f.isra.0". */
static bool goes_by(const char *symbol, const pfk_interned *name)
{
    return !strncmp(symbol, name->bytes, name->size) && strlen(symbol) >= name->size &&
           !*after_suffix(after_suffix(symbol + name->size, ".part."), ".llvm.");
}

static bool find_entries(pfk_places *places)
{
    const pfk_code_map *map = places->map;
    const pfk_catalog *catalog = map->catalog;
    uint32_t *range_counts = pfk_allocate_zeroed(catalog->name_end, sizeof *range_counts);
    if (!range_counts)
        return false;
    for (size_t i = 0; i < map->ranges.count; i++)
        range_counts[pfk_routine_of(map, &map->ranges.items[i])->name]++;
    for (size_t i = 0; i < catalog->image.symbols.count; i++) {
        const pfk_symbol *symbol = &catalog->image.symbols.items[i];
        const pfk_sort_item *range = pfk_function_range_at(map, pfk_spot_of(map, symbol->address));
        const pfk_routine *routine = range ? pfk_routine_of(map, range) : NULL;
        if (routine &&
            (range_counts[routine->name] == 1 || (map->by_probe && routine->entry == range->key) ||
             goes_by(symbol->name, pfk_name_entry(catalog->pool, routine->name))))
            places->is_entry[range - map->ranges.items] = true;
    }
    free(range_counts);
    return true;
}

bool pfk_places_begin(pfk_places *places, pfk_code_map *map)
{
    *places = (pfk_places){map, .by_spot = calloc((size_t)map->end + 1, sizeof(uint32_t)),
                           .is_entry = pfk_allocate_zeroed(map->ranges.count, sizeof(bool))};
    return places->by_spot && places->is_entry && pfk_vec_push(&places->known, (pfk_place){0}) &&
           pfk_vec_push(&places->known, (pfk_place){0}) && find_entries(places);
}

void pfk_places_free(pfk_places *places)
{
    pfk_trie_free(&places->scopes);
    free(places->by_spot);
    free(places->known.items);
    free(places->is_entry);
    pfk_tree_free(&places->tree);
    free(places->code.items);
    free(places->scope_nodes.items);
}

static pfk_location stored_location(const pfk_scope *scope, uint32_t line, uint32_t discriminator)
{
    return pfk_location_at((line - scope->function.line) & PFK_MAX_LINE, discriminator);
}

static bool add_scopes(pfk_places *places, const pfk_routine *routine)
{
    const pfk_scope *scopes = pfk_scopes_of(routine);
    if (!pfk_vec_reserve(&places->scope_nodes, routine->subprogram->scope_count))
        return false;
    uint32_t *nodes = places->scope_nodes.items;
    for (size_t i = 0; i < routine->subprogram->scope_count; i++) {
        const pfk_scope *scope = &scopes[i];
        pfk_location site =
            i ? stored_location(&scopes[scope->parent], scope->call_line, scope->call_discriminator)
              : 0;
        if (!(nodes[i] = pfk_trie_child(&places->scopes, i ? nodes[scope->parent] : 0, site,
                                        scope->function.name)))
            return false;
    }
    return true;
}

static bool place_range(pfk_places *places, const pfk_sort_item *range)
{
    const pfk_code_map *map = places->map;
    const pfk_routine *routine = pfk_routine_of(map, range);
    pfk_range spots = pfk_spots_of(map, range);
    pfk_instructions *code = &places->code;
    code->count = 0;
    if (!pfk_decode(&map->catalog->image, range->key, map->origin + spots.end, code) ||
        !pfk_tree_begin(&places->tree, map->catalog, routine->name) ||
        !pfk_tree_add(&places->tree, routine, code) || !add_scopes(places, routine) ||
        !pfk_vec_reserve(&places->known, code->count))
        return false;
    for (size_t i = 0, spot = spots.start; i < code->count; i++) {
        const pfk_origin *origin = &places->tree.origins.items[i];
        pfk_line_row row = origin->row ? *origin->row : (pfk_line_row){0};
        if (!i || origin->row != origin[-1].row || origin->scope != origin[-1].scope)
            places->known.items[places->known.count++] =
                (pfk_place){places->scope_nodes.items[origin->scope],
                            stored_location(&pfk_scopes_of(routine)[origin->scope], row.line,
                                            row.discriminator)};
        for (size_t left = code->items[i].size; left--;)
            places->by_spot[spot++] = (uint32_t)places->known.count - 1;
    }
    return true;
}

void pfk_find_places(pfk_places *places, pfk_spot spot)
{
    pfk_code_map *map = places->map;
    const pfk_sort_item *range = pfk_function_range_at(map, spot);
    if (range && pfk_routine_of(map, range)->unit && !map->failed &&
        !places->by_spot[pfk_spots_of(map, range).start] && !place_range(places, range))
        map->failed = true;
    if (!places->by_spot[spot])
        places->by_spot[spot] = NO_PLACE;
}

bool pfk_append_place(const pfk_places *places, pfk_place place, pfk_frame_list *frames)
{
    size_t first = frames->count;
    if (!pfk_trie_path(&places->scopes, place.scope, frames))
        return false;
    for (size_t i = first; i < frames->count; i++) {
        pfk_frame *frame = &frames->items[i];
        pfk_location location = pfk_profile_location(
            places, i + 1 < frames->count ? pfk_frame_location(frame) : place.location);
        *frame = (pfk_frame){frame->name, pfk_line_of(location), pfk_discriminator_of(location)};
    }
    return true;
}

uint32_t pfk_function_at(const pfk_code_map *map, pfk_spot spot)
{
    const pfk_sort_item *range = pfk_function_range_at(map, spot);
    return range ? pfk_routine_of(map, range)->name : 0;
}

uint32_t pfk_callee_at(const pfk_places *places, pfk_spot spot)
{
    pfk_code_map *map = places->map;
    const pfk_sort_item *range =
        pfk_mark_at(map, spot) & PFK_IN_PROLOGUE ? pfk_function_range_at(map, spot) : NULL;
    if (!range || range->key != map->origin + spot || !places->is_entry[range - map->ranges.items])
        return 0;
    const pfk_routine *routine = pfk_routine_of(map, range);
    return map->by_probe ? routine->name : pfk_scopes_of(routine)->function.name;
}
