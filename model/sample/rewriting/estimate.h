/*
 * LLVM's estimate of how often a function was entered, for inlinees, which store no head count.
 * It is the count at the lowest location, or, if that has inlinees (they win a tie), the sum of
 * their estimates. If that is 0 while the total is not, it is 1.
 */
#ifndef PFK_MODEL_SAMPLE_REWRITING_ESTIMATE_H
#define PFK_MODEL_SAMPLE_REWRITING_ESTIMATE_H

#include "model/sample/tree.h"

/* Zero it to start. */
typedef struct pfk_estimator {
    PFK_VEC(uint64_t) estimates;
    struct pfk_entry_evidence *by_depth;
} pfk_estimator;

/*
 * Estimate all the nodes of a canonical subtree, in linear time. Item i of the result is set if
 * `records[i]` is a node, and is valid until the next call. NULL for lack of memory.
 */
const uint64_t *pfk_entry_estimates(pfk_estimator *estimator, const pfk_record *records,
                                    size_t count);

void pfk_estimator_free(pfk_estimator *estimator);

#endif
