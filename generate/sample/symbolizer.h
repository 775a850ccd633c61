/*
 * Where instructions came from in the source. A function is looked into when it is first asked
 * about.
 */
#ifndef PFK_GENERATE_SAMPLE_SYMBOLIZER_H
#define PFK_GENERATE_SAMPLE_SYMBOLIZER_H

#include "generate/count/code_map.h"
#include "model/sample/trie.h"
#include "program/locations/inline_tree.h"

/*
 * A stored location keeps LLVM's prefix-encoded discriminator whole, because llvm-profgen tells
 * contexts and sizes apart by it. In any other encoding it has the base discriminator, and this
 * bit.
 */
#define PFK_IS_DECODED (1ULL << 48)

typedef struct pfk_place {
    uint32_t scope; /* a node of `scopes`; 0 if the debug information has none */
    /*
     * Which copy of the location this is, where a function was cloned or a loop unrolled. 0 for the
     * first. The counts of different copies add up.
     */
    uint32_t copy;
    pfk_location location; /* stored */
    uint32_t factor;       /* see pfk_discriminator */
    uint32_t line;         /* in its source file */
} pfk_place;

/* For one thread. When memory runs out, answers are empty and the map's `failed` is set. */
typedef struct pfk_places {
    pfk_code_map *map;
    pfk_trie scopes; /* functions and their inlined calls, at stored locations */
    uint32_t *by_pc; /* an index into `known`, or 0 */
    PFK_VEC(pfk_place) known;
    const pfk_routine **first_routines; /* by name: the one that was looked into first */
    pfk_table copies; /* by the enclosing copy, and a routine or a copy id: the number of a copy */
    pfk_inline_tree tree;
    pfk_instructions code;
    pfk_ids scope_nodes, scope_copies;
} pfk_places;

/* Free them whatever this returns. False for lack of memory. */
PFK_NODISCARD bool pfk_places_begin(pfk_places *places, pfk_code_map *map);
void pfk_places_free(pfk_places *places);

void pfk_find_places(pfk_places *places, pfk_pc pc);

static inline pfk_place pfk_place_at(pfk_places *places, pfk_pc pc)
{
    if (pfk_unlikely(!places->by_pc[pc]))
        pfk_find_places(places, pc);
    return places->known.items[places->by_pc[pc]];
}

/* A stored location, as a profile has it. */
static inline pfk_location pfk_profile_location(pfk_location stored)
{
    if (stored & PFK_IS_DECODED)
        return stored & ~PFK_IS_DECODED;
    return pfk_location_at(
        pfk_line_of(stored),
        pfk_decode_discriminator(PFK_LLVM_PREFIX_ENCODING, pfk_discriminator_of(stored)).base);
}

/* Append the frames of a place, as a profile has them. False for lack of memory. */
PFK_NODISCARD bool pfk_append_place(const pfk_places *places, pfk_place place,
                                    pfk_frame_list *frames);

/* The name of the function that holds a pc, or 0. */
uint32_t pfk_function_at(const pfk_code_map *map, pfk_pc pc);

/* The routine that a branch to a pc enters, or NULL. */
const pfk_routine *pfk_routine_entered_at(pfk_code_map *map, pfk_pc pc);

/* Its name; 0 if there is none, or if it is only an outlined part of a function. */
uint32_t pfk_callee_at(pfk_code_map *map, pfk_pc pc);

#endif
