/*
 * Where instructions came from in the source. A function is looked into when it is first asked
 * about.
 */
#ifndef PFK_GENERATE_SAMPLE_SYMBOLIZER_H
#define PFK_GENERATE_SAMPLE_SYMBOLIZER_H

#include "generate/count/code_map.h"
#include "model/sample/trie.h"
#include "program/dwarf/discriminators.h"
#include "program/locations/inline_tree.h"

typedef struct pfk_place {
    uint32_t scope;        /* a node of `scopes`; 0 if the debug information has none */
    pfk_location location; /* with its discriminator as stored */
} pfk_place;

/* For one thread. When memory runs out, answers are empty and the map's `failed` is set. */
typedef struct pfk_places {
    pfk_code_map *map;
    pfk_trie scopes;   /* functions and their inlined calls, with discriminators as stored */
    uint32_t *by_spot; /* an index into `known`, or 0 */
    PFK_VEC(pfk_place) known;
    bool *is_entry; /* by index in the map's ranges */
    pfk_inline_tree tree;
    pfk_instructions code;
    pfk_ids scope_nodes;
} pfk_places;

/* Free them whatever this returns. False for lack of memory. */
PFK_NODISCARD bool pfk_places_begin(pfk_places *places, pfk_code_map *map);
void pfk_places_free(pfk_places *places);

void pfk_find_places(pfk_places *places, pfk_spot spot);

static inline pfk_place pfk_place_at(pfk_places *places, pfk_spot spot)
{
    if (pfk_unlikely(!places->by_spot[spot]))
        pfk_find_places(places, spot);
    return places->known.items[places->by_spot[spot]];
}

/* A stored location, as a profile has it. */
static inline pfk_location pfk_profile_location(const pfk_places *places, pfk_location stored)
{
    if (places->map->catalog->image.fs_discriminators)
        return stored;
    return pfk_location_at(pfk_line_of(stored), pfk_base_of(pfk_discriminator_of(stored)));
}

/* Append the frames of a place, as a profile has them. False for lack of memory. */
PFK_NODISCARD bool pfk_append_place(const pfk_places *places, pfk_place place,
                                    pfk_frame_list *frames);

/* The name of the function that holds a spot, or 0. */
uint32_t pfk_function_at(const pfk_code_map *map, pfk_spot spot);

/* The name of the function that a branch to a spot enters, or 0. */
uint32_t pfk_callee_at(const pfk_places *places, pfk_spot spot);

#endif
