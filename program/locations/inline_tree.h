/* One function's inline tree, in which DWARF's scopes and the probes' nodes meet. */
#ifndef PFK_PROGRAM_LOCATIONS_INLINE_TREE_H
#define PFK_PROGRAM_LOCATIONS_INLINE_TREE_H

#include "program/elf/symbol_index.h"

/* Where an instruction came from. */
typedef struct pfk_origin {
    uint32_t scope, instance; /* both 0 in a binary function without DWARF */
    const pfk_line_row *row;  /* may be NULL */
} pfk_origin;

/* Zero it to start. One thread reuses it from function to function. */
typedef struct pfk_inline_tree {
    const pfk_symbol_index *symbol_index;
    PFK_VEC(pfk_instance) instances; /* the function first, and each after its parent */
    /* Of the latest binary function. */
    PFK_VEC(pfk_origin) origins; /* by instruction */
    pfk_ids scope_instances;     /* by scope */

    pfk_ids calls; /* a hash table of the indices of inlined instances, at most half full */
    struct pfk_node_instance *node_instances;
    PFK_VEC(pfk_range) runs;
    PFK_VEC(pfk_sort_item) run_order, span_order;
    pfk_ids stack;
} pfk_inline_tree;

/* All of these are false only for lack of memory. */

PFK_NODISCARD bool pfk_tree_begin(pfk_inline_tree *tree, const pfk_symbol_index *symbol_index,
                                  uint32_t name);

/* Add one of the function's binary functions, and find the origins of its code. */
PFK_NODISCARD bool pfk_tree_add(pfk_inline_tree *tree, const pfk_binary_function *binary_function,
                                const pfk_instructions *code);

/* The instance of a probe node, added if new. One that lost its context is inlined at probe 0. */
PFK_NODISCARD bool pfk_instance_of_node(pfk_inline_tree *tree, uint32_t node, uint32_t *instance);

PFK_NODISCARD bool pfk_tree_finish(pfk_inline_tree *tree, pfk_arena *arena,
                                   pfk_program_function *function);

void pfk_tree_free(pfk_inline_tree *tree);

/* What a profile calls a line of a function. */
pfk_location pfk_line_location(const pfk_unit *unit, const pfk_scope *scope, uint32_t line,
                               uint32_t discriminator);

#endif
