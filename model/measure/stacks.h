/*
 * A profile of any family as stacks with samples: a context's frames, then the inlinees down to one
 * function. A copy whose samples are also in its function's base profile is left out. Sums
 * saturate.
 */
#ifndef PFK_MODEL_MEASURE_STACKS_H
#define PFK_MODEL_MEASURE_STACKS_H

#include "model/profile.h"

/* A location's own count, with a `callee` of 0, is followed by those of the calls from there. */
typedef struct pfk_located_count {
    pfk_location location; /* below 2^62; only the family knows what it means */
    uint64_t count;
    uint32_t callee;
} pfk_located_count;

typedef PFK_VEC(pfk_located_count) pfk_located_counts;

typedef struct pfk_stack {
    pfk_frames frames;
    size_t first_new; /* the frames before this one are the same as in the stack before */
    uint64_t self;    /* the sum of the last frame's own counts */
    uint64_t head;    /* its entries, unless it is inlined */
    const pfk_located_count *counts; /* of the last frame, if the walk asks for them */
    size_t count;
    size_t function; /* the index of the top-level function */
} pfk_stack;

typedef struct pfk_stack_walk {
    bool (*visit)(void *context, const pfk_stack *stack); /* false stops the walk */
    void *context;
    bool with_counts;
    bool in_order; /* take the functions by name or context, and not as they lie in memory */
} pfk_stack_walk;

/* Visit each function, and its inlinees in pre-order. False if a visit was, or for lack of memory.
 */
PFK_NODISCARD bool pfk_visit_stacks(const pfk_profile *profile, const pfk_stack_walk *walk);

/* Fill an empty list with the names in frames, in name order. False for lack of memory. */
PFK_NODISCARD bool pfk_stack_names(const pfk_profile *profile, bool with_callees, pfk_ids *names);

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
