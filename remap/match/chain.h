/* The best order-preserving match of two sequences, given the candidate pairs and their scores. */
#ifndef PFK_REMAP_MATCH_CHAIN_H
#define PFK_REMAP_MATCH_CHAIN_H

#include "model/pool.h"

/* A possible match. */
typedef struct pfk_candidate {
    uint32_t old, new; /* indices into the two sequences */
    float score;
    uint64_t shift; /* how far the item has moved; candidates with equal shifts must not cross */
} pfk_candidate;

/* Zero it to start. */
typedef struct pfk_chainer {
    PFK_VEC(struct pfk_chain_end) ends;
    pfk_ids best_before, best_by_shift;
    pfk_ids chain; /* the result: indices of candidates, ascending */
} pfk_chainer;

/*
 * Choose candidates that ascend in both sequences, for the highest sum of scores. Each change of
 * shift, which starts at 0, costs `jump_cost`. `candidates` ascend by `old`. Of equal chains the
 * earliest wins. Takes time n log n and memory n in the candidates. False for lack of memory.
 */
PFK_NODISCARD bool pfk_best_chain(pfk_chainer *chainer, const pfk_candidate *candidates,
                                  size_t count, size_t new_count, float jump_cost);

void pfk_chainer_free(pfk_chainer *chainer);

#endif
