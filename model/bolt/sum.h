/*
 * Adding up the functions of BOLT's profiles, by a two-way merge of their sorted records. Variants
 * that differ in hash or number of blocks stay apart.
 */
#ifndef PFK_MODEL_BOLT_SUM_H
#define PFK_MODEL_BOLT_SUM_H

#include "model/bolt/profile.h"

/* Add up the functions of `profile` that repeat. False for lack of memory. */
PFK_NODISCARD bool pfk_fold_bolt_repeats(pfk_profile *profile);

/* The family's sum of whole profiles; see model/family.h. It is sharded by name. */
void *pfk_bolt_sum_new(pfk_pool *pool, unsigned workers);
PFK_NODISCARD bool pfk_bolt_sum_add(void *sum, unsigned worker, size_t index, pfk_profile *input);
PFK_NODISCARD bool pfk_bolt_sum_finish(void *sum, pfk_profile *result, unsigned threads);
void pfk_bolt_sum_free(void *sum);

#endif
