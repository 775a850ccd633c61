/* The contexts of a profile as a tree, in which they can be moved to the top and added up. */
#ifndef PFK_CONVERT_SAMPLE_PREINLINE_CONTEXT_TREE_H
#define PFK_CONVERT_SAMPLE_PREINLINE_CONTEXT_TREE_H

#include "base/memory/sort.h"
#include "model/sample/rewriting/estimate.h"
#include "model/sample/sum.h"
#include "model/trie.h"

/* The samples of one context. They keep their identity when they move. */
typedef struct pfk_context {
    pfk_sum sum; /* its root has no meta; the records are the profile's while the capacity is 0 */
    pfk_meta meta;
    uint32_t node; /* 0 once it was added to another */
    bool is_inlined;
    bool in_base; /* its function's own profile counts it already */
} pfk_context;

typedef struct pfk_context_links {
    pfk_context *context; /* or NULL */
    uint32_t first_child, previous, next;
} pfk_context_links;

typedef struct pfk_context_move {
    uint32_t node, new_parent;
} pfk_context_move;

typedef struct pfk_context_tree {
    pfk_profile *profile;
    pfk_trie trie;
    pfk_context_links *links; /* by node */
    pfk_context *contexts;    /* by function of the profile */
    size_t context_count;
    uint64_t *guids; /* by name id; see pfk_cached_guid() */
    pfk_workspace work;
    pfk_estimator estimator;
    /* Scratch space. */
    PFK_VEC(pfk_sort_item) child_order;
    PFK_VEC(pfk_context_move) moves;
} pfk_context_tree;

/* Those that return bool are false only for lack of memory. */

/*
 * The profile has one variant of each function, and is of no use until pfk_store_contexts(). The
 * trie of `loose`, which may be NULL, is taken over. Free the tree whatever this returns.
 */
PFK_NODISCARD bool pfk_load_contexts(pfk_context_tree *tree, pfk_profile *profile,
                                     pfk_loose_contexts *loose);
PFK_NODISCARD bool pfk_store_contexts(pfk_context_tree *tree);
void pfk_context_tree_free(pfk_context_tree *tree);

/* Append the children of a node, in LLVM's order. */
PFK_NODISCARD bool pfk_list_children(pfk_context_tree *tree, uint32_t node, pfk_ids *children);

/* How often a node's parent calls it; 0 unless both have samples. */
PFK_NODISCARD bool pfk_call_weight(pfk_context_tree *tree, uint32_t node, uint64_t *weight);

/* Make its records canonical. */
PFK_NODISCARD bool pfk_finish_context(pfk_context_tree *tree, pfk_context *context);

/* Add a node, with all below it, to the top-level node of its function. */
PFK_NODISCARD bool pfk_promote(pfk_context_tree *tree, uint32_t node);

#endif
