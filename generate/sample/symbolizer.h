/*
 * The symbolizer gives each instruction its inline stack and source location. It decodes a range of
 * a function when it is first asked about an address in it.
 */
#ifndef PFK_GENERATE_SAMPLE_SYMBOLIZER_H
#define PFK_GENERATE_SAMPLE_SYMBOLIZER_H

#include "generate/count/code_map.h"
#include "model/trie.h"
#include "program/locations/inline_tree.h"

/*
 * A stored location keeps LLVM's prefix-encoded discriminator whole, because llvm-profgen tells
 * contexts and sizes apart by it. In any other encoding it has the base discriminator, and this
 * bit.
 */
#define PFK_IS_DECODED (1ULL << 48)

typedef struct pfk_debug_location {
    uint32_t scope; /* a node of `scopes`; 0 if the debug information has none */
    /*
     * Which copy of the location this is, where a function was cloned or a loop unrolled. 0 for the
     * first. The counts of different copies add up.
     */
    uint32_t copy;
    pfk_location location; /* stored */
    uint32_t factor;       /* see pfk_discriminator */
    uint32_t line;         /* in its source file */
} pfk_debug_location;

/* For one thread. When memory runs out, answers are empty and the map's `failed` is set. */
typedef struct pfk_symbolizer {
    pfk_code_map *map;
    pfk_trie scopes; /* functions and their inlined calls, at stored locations */
    uint32_t *by_pc; /* an index into `known`, or 0 */
    PFK_VEC(pfk_debug_location) known;
    const pfk_binary_function **first_clones; /* by name: the clone that was symbolized first */
    pfk_table copies; /* by the enclosing copy, and a binary function or a copy id: the number of a
                         copy */
    pfk_inline_tree tree;
    pfk_instructions code;
    pfk_ids scope_nodes, scope_copies;
} pfk_symbolizer;

/* Free them whatever this returns. False for lack of memory. */
PFK_NODISCARD bool pfk_symbolizer_begin(pfk_symbolizer *symbolizer, pfk_code_map *map);
void pfk_symbolizer_free(pfk_symbolizer *symbolizer);

void pfk_symbolize_range_at(pfk_symbolizer *symbolizer, pfk_pc pc);

static inline pfk_debug_location pfk_debug_location_at(pfk_symbolizer *symbolizer, pfk_pc pc)
{
    if (pfk_unlikely(!symbolizer->by_pc[pc]))
        pfk_symbolize_range_at(symbolizer, pc);
    return symbolizer->known.items[symbolizer->by_pc[pc]];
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

/* Append the frames of a debug location, as a profile has them. False for lack of memory. */
PFK_NODISCARD bool pfk_append_inline_stack(const pfk_symbolizer *symbolizer,
                                           pfk_debug_location debug_location,
                                           pfk_frame_list *frames);

/* The binary function that holds a pc, or NULL. */
const pfk_binary_function *pfk_binary_function_at(const pfk_code_map *map, pfk_pc pc);

/* Its name, or 0. */
uint32_t pfk_function_at(const pfk_code_map *map, pfk_pc pc);

/* The binary function that a branch to a pc enters, or NULL. */
const pfk_binary_function *pfk_function_entered_at(pfk_code_map *map, pfk_pc pc);

/* Its name; 0 if there is none, or if it is only an outlined part of a function. */
uint32_t pfk_callee_at(pfk_code_map *map, pfk_pc pc);

#endif
