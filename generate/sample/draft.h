/* A profile that is being filled in any order. Its nodes are contexts, or else inlinees. */
#ifndef PFK_GENERATE_SAMPLE_DRAFT_H
#define PFK_GENERATE_SAMPLE_DRAFT_H

#include "model/sample/profile.h"
#include "model/trie.h"

typedef struct pfk_draft_node {
    uint64_t total, head; /* the total leaves out inlinees */
    pfk_meta meta;
    /* Room for a root and a head, then lines and call targets by key and name id. */
    pfk_record *records;
    uint32_t count, capacity;
    bool exists;
} pfk_draft_node;

enum {
    PFK_FIRST_LINE = 2
};

/*
 * Zero it to start. When memory runs out, `failed` is set and stays set; what is then said of node
 * 0 is ignored.
 */
typedef struct pfk_draft {
    pfk_trie trie;
    PFK_VEC(pfk_draft_node) nodes; /* by node */
    bool failed;
    pfk_draft_node ignored;
} pfk_draft;

void pfk_draft_free(pfk_draft *draft);

static inline uint32_t pfk_draft_child(pfk_draft *draft, uint32_t parent, pfk_location site,
                                       uint32_t name)
{
    uint32_t child = pfk_trie_child(&draft->trie, parent, site, name);
    draft->failed |= !child;
    return child;
}

/* These make what they are asked for exist. What they return is valid until the next call. */
pfk_draft_node *pfk_draft_node_at(pfk_draft *draft, uint32_t node);
uint64_t *pfk_line_count(pfk_draft *draft, uint32_t node, pfk_location location);

/* Make room for this many more lines, which saves growing step by step. */
void pfk_expect_lines(pfk_draft *draft, uint32_t node, size_t count);

void pfk_add_call_target(pfk_draft *draft, uint32_t node, pfk_location location, uint32_t callee,
                         uint64_t count);

/* Add to a line and to the total. */
void pfk_add_samples(pfk_draft *draft, uint32_t node, pfk_location location, uint64_t count);

/* Lift each line to the sum of its call targets: in contexts and top-level functions. */
void pfk_raise_lines(pfk_draft *draft, bool has_contexts);

/* Make each total the sum of its lines. */
void pfk_sum_lines(pfk_draft *draft);

/*
 * Fill an empty profile, whose flags are set. `loose` is empty, or NULL. The draft is then only fit
 * to be freed.
 */
PFK_NODISCARD bool pfk_finish_draft(pfk_draft *draft, pfk_profile *profile,
                                    pfk_loose_contexts *loose, pfk_error *err);

#endif
