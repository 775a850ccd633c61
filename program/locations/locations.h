/* Finding the locations that a binary function has code for, by line and by probe. */
#ifndef PFK_PROGRAM_LOCATIONS_LOCATIONS_H
#define PFK_PROGRAM_LOCATIONS_LOCATIONS_H

#include "program/locations/inline_tree.h"
#include "program/locations/site_graph.h"

/* One thread's. `flow` and `tree` have to be those of the binary function. */
typedef struct pfk_locator {
    const pfk_symbol_index *symbol_index;
    const pfk_binary_function *binary_function;
    pfk_cfg cfg;
    pfk_inline_tree tree;
    pfk_site_table table;
    pfk_site_graph graph;
    PFK_VEC(pfk_occurrence) probes;
    pfk_ids scratch;
    uint64_t blocks_seen; /* in earlier binary functions */
} pfk_locator;

/* All that return bool are false only for lack of memory. */

PFK_NODISCARD bool pfk_locate_lines(pfk_locator *locator);
PFK_NODISCARD bool pfk_locate_probes(pfk_locator *locator);

/* What those two share. */

/* The site of an instance's function; 0 for lack of memory. */
uint32_t pfk_locate(pfk_locator *locator, pfk_scheme scheme, uint32_t instance,
                    pfk_location location);

/* `callee` may be 0. */
PFK_NODISCARD bool pfk_note_call(pfk_locator *locator, uint32_t site, pfk_site_kind kind,
                                 uint32_t callee);

/* Give a site the source position of an inlined call. */
void pfk_note_inlined_call(pfk_locator *locator, uint32_t site, const pfk_scope *scope);

/* Add an instruction to the fingerprint of a site. */
void pfk_note_instruction(pfk_locator *locator, uint32_t site, size_t instruction);

/* `count` zeros in `scratch`, or NULL. */
uint32_t *pfk_zeroed_scratch(pfk_locator *locator, size_t count);

PFK_NODISCARD bool pfk_connect_occurrences(pfk_locator *locator);

#endif
