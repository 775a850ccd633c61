/*
 * The states of the decision process in policy.h: for each old node that ran or is near one that
 * did, a row of the new nodes that it may correspond to. A small new graph is in each row whole. In
 * a large one, seeds are found by the sequence alignment and by hashed keys, and a breadth-first
 * search adds their neighbours.
 */
#ifndef PFK_REMAP_BOLT_CFG_CANDIDATES_H
#define PFK_REMAP_BOLT_CFG_CANDIDATES_H

#include "remap/bolt/cfg/costs.h"
#include "remap/match/align.h"

/* What to do in a state. */
typedef enum pfk_action {
    PFK_MATCH,
    PFK_MATCH_CROSSED, /* two branches, of which one has its condition inverted */
    PFK_SKIP_OLD,
    PFK_ENTER_OLD,
    PFK_SKIP_NEW,
    PFK_ENTER_NEW,
    PFK_RESYNC, /* give up the new node, and go on from the best state of the row */
} pfk_action;

typedef struct pfk_pair_state {
    uint32_t new;
    float match; /* the cost of the two nodes */
    float cost;  /* expected, from here on */
    pfk_action action;
    uint32_t edge; /* the edge by which the new node is skipped */
} pfk_pair_state;

enum {
    PFK_ROW_INDEX_SIZE = 256
};

typedef struct pfk_candidate_row {
    pfk_pair_state *states; /* in the post-order of the new graph */
    uint8_t *index;         /* a hash table: one more than a state's index, or 0 */
    uint32_t count;         /* 0 if the old node is far from all that ran */
    uint32_t best;
} pfk_candidate_row;

/* Zero it to start, and give the aligner its scheme. Keep the post-order of the new graph in it. */
typedef struct pfk_row_maker {
    pfk_aligner aligner;
    pfk_ids new_order;
    pfk_arena arena;
} pfk_row_maker;

void pfk_row_maker_free(pfk_row_maker *maker);

/*
 * By old node, with only `new` and `match` set in the states; they last until the next call. A row
 * has a bounded length, so time and memory are near linear. NULL for lack of memory.
 */
pfk_candidate_row *pfk_make_rows(pfk_row_maker *maker, const pfk_anchor_graph *old,
                                 const pfk_anchor_graph *new);

/* NULL if a row that has states lacks this one. */
static inline pfk_pair_state *pfk_state_in(const pfk_candidate_row *row, uint32_t new)
{
    for (uint32_t slot = new;; slot++) {
        uint8_t found = row->index[slot % PFK_ROW_INDEX_SIZE];
        if (!found || row->states[found - 1].new == new)
            return found ? &row->states[found - 1] : NULL;
    }
}

#endif
