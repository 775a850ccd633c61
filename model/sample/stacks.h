/*
 * A profile as stacks with samples: a context's frames, then the inlinees down to one node. What
 * PFK_COUNTED_IN_BASE marks is left out, since the base has it. Sums saturate.
 */
#ifndef PFK_MODEL_SAMPLE_STACKS_H
#define PFK_MODEL_SAMPLE_STACKS_H

#include "model/sample/profile.h"

typedef struct pfk_stack {
    pfk_frames frames; /* the last is the node's */
    size_t first_new;  /* the frames before this one name the same nodes as in the stack before */
    const pfk_function *function;
    const pfk_record *node, *end; /* between them lie its own lines and their call targets */
    uint64_t self;                /* the sum of those lines' counts */
} pfk_stack;

/* Return false to stop. */
typedef bool pfk_stack_visitor(void *context, const pfk_stack *stack);

/*
 * Visit each node in pre-order, taking the functions at the indices `order`, or as they lie if it
 * is NULL. False if a visit was, or for lack of memory.
 */
PFK_NODISCARD bool pfk_visit_stacks(const pfk_profile *profile, const uint32_t *order,
                                    pfk_stack_visitor *visit, void *context);

/* The stacks of one profile, or of two side by side, as one tree that ignores call sites. */

enum {
    PFK_TREE_SIDES = 2
};

typedef struct pfk_numbered_profile {
    const pfk_profile *profile;
    const uint32_t *numbers; /* by name id: what the tree calls it, below UINT32_MAX */
} pfk_numbered_profile;

typedef struct pfk_stack_node {
    uint32_t number, depth; /* the outermost frames have depth 0 */
    uint64_t self[PFK_TREE_SIDES], total[PFK_TREE_SIDES];
} pfk_stack_node;

typedef PFK_VEC(pfk_stack_node) pfk_stack_tree;

/*
 * Fill an empty `tree` with the nodes that have samples in or below them, in pre-order, siblings by
 * number. False for lack of memory. Free its items either way.
 */
PFK_NODISCARD bool pfk_stack_tree_of(const pfk_numbered_profile *sides, size_t side_count,
                                     pfk_stack_tree *tree);

#endif
