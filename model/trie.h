/* A tree of calls, in which a node is found by its parent, its call site and its name. */
#ifndef PFK_MODEL_TRIE_H
#define PFK_MODEL_TRIE_H

#include "base/memory/table.h"
#include "model/pool.h"

typedef struct pfk_trie_node {
    pfk_location site; /* in the parent; 0 in a child of the root */
    uint32_t parent, name;
} pfk_trie_node;

/* Zero it to start. Node 0 is the root. Until one is moved, each node comes after its parent. */
typedef struct pfk_trie {
    PFK_VEC(pfk_trie_node) nodes;
    pfk_table children;
    PFK_VEC(uint32_t) latest; /* the nodes of the latest descent, which the next tends to share */
} pfk_trie;

void pfk_trie_free(pfk_trie *trie);

/* The length of an array indexed by node. */
static inline size_t pfk_trie_end(const pfk_trie *trie)
{
    return PFK_MAX(trie->nodes.count, 1);
}

/* 0 if there is no such child. No name is 0. */
static inline uint32_t pfk_trie_find(const pfk_trie *trie, uint32_t parent, pfk_location site,
                                     uint32_t name)
{
    const uint64_t *child = pfk_table_find(&trie->children, pfk_pair(parent, name), site);
    return child ? (uint32_t)*child : 0;
}

/* The child, added if new; 0 for lack of memory. */
uint32_t pfk_trie_child(pfk_trie *trie, uint32_t parent, pfk_location site, uint32_t name);

/* Make a node one that its parent no longer finds. */
void pfk_trie_detach(pfk_trie *trie, uint32_t node);

/* Put a detached node, with all below it, in a free place. False for lack of memory. */
PFK_NODISCARD bool pfk_trie_attach(pfk_trie *trie, uint32_t node, uint32_t parent,
                                   pfk_location site);

typedef PFK_VEC(pfk_frame) pfk_frame_list;

/* Append the frames from the root down to `node`. False for lack of memory. */
PFK_NODISCARD bool pfk_trie_path(const pfk_trie *trie, uint32_t node, pfk_frame_list *frames);

/* The node of a context of one frame or more, added if new; 0 for lack of memory. */
uint32_t pfk_trie_descend(pfk_trie *trie, const pfk_frame *frames, size_t count);

/* The context of a node, interned; 0 for lack of memory. */
uint32_t pfk_trie_context(const pfk_trie *trie, uint32_t node, pfk_pool *pool,
                          pfk_frame_list *scratch);

/* Contexts that are not interned yet, which would take memory for every frame of each. */
typedef struct pfk_loose_contexts {
    pfk_trie trie;
    PFK_VEC(uint32_t) nodes; /* by function of a profile, where each has a plain name meanwhile */
} pfk_loose_contexts;

/* LLVM visits the children of a node in ascending order of this. */
static inline uint64_t pfk_llvm_child_order(uint64_t guid, pfk_location site)
{
    return guid + 33 * (site << 32 | site >> 32);
}

#endif
