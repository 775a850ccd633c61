/* For each old node that matters, the new nodes that a walk may be at meanwhile. */
#ifndef PFK_REMAP_BOLT_ROWS_H
#define PFK_REMAP_BOLT_ROWS_H

#include "remap/bolt/costs.h"
#include "remap/match/align.h"

/* What a walk does next. */
typedef enum pfk_move {
    PFK_MATCH,
    PFK_MATCH_CROSSED, /* two forks, the taken way of each with the other's fall-through */
    PFK_SKIP_OLD,
    PFK_ENTER_OLD,
    PFK_SKIP_NEW,
    PFK_ENTER_NEW,
    PFK_LEAP, /* to the best state of the row */
} pfk_move;

typedef struct pfk_state {
    uint32_t new;
    float match; /* the cost of the two nodes */
    float cost;  /* of the walk from here on */
    pfk_move move;
    uint32_t way; /* which of its ways the new node is skipped by */
} pfk_state;

enum {
    PFK_ROW_INDEX_SIZE = 256
};

typedef struct pfk_row {
    pfk_state *states; /* in the post-order of the new graph */
    uint8_t *index;    /* a hash table: one more than a state's index, or 0 */
    uint32_t count;    /* 0 if the old node is far from all that ran */
    uint32_t best;
} pfk_row;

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
pfk_row *pfk_make_rows(pfk_row_maker *maker, const pfk_graph *old, const pfk_graph *new);

/* NULL if a row that has states lacks this one. */
static inline pfk_state *pfk_state_in(const pfk_row *row, uint32_t new)
{
    for (uint32_t slot = new;; slot++) {
        uint8_t found = row->index[slot % PFK_ROW_INDEX_SIZE];
        if (!found || row->states[found - 1].new == new)
            return found ? &row->states[found - 1] : NULL;
    }
}

#endif
