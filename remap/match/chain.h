/* The best order-preserving match of two lists, given which items may match and how well. */
#ifndef PFK_REMAP_MATCH_CHAIN_H
#define PFK_REMAP_MATCH_CHAIN_H

#include "model/sample/tree.h"

/* A possible match. */
typedef struct pfk_link {
    uint32_t old, new; /* indices into the two lists */
    float score;
    uint64_t shift; /* how far the item has moved; links with equal shifts must not cross */
} pfk_link;

/* Zero it to start. */
typedef struct pfk_chainer {
    PFK_VEC(struct pfk_chain_end) ends;
    pfk_ids best_before, best_by_shift;
    pfk_ids chain; /* the result: indices of links, ascending */
} pfk_chainer;

/*
 * Choose links that ascend in both lists, for the highest sum of scores. Each change of shift,
 * which starts at 0, costs `jump_cost`. `links` ascend by `old`. Of equal chains the earliest wins.
 * Takes time n log n and memory n in the links. False for lack of memory.
 */
PFK_NODISCARD bool pfk_best_chain(pfk_chainer *chainer, const pfk_link *links, size_t count,
                                  size_t new_count, float jump_cost);

void pfk_chainer_free(pfk_chainer *chainer);

#endif
