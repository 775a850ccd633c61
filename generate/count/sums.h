/* Adding up counters, each with its weight. The sums are exact, and so the same in any order. */
#ifndef PFK_GENERATE_COUNT_SUMS_H
#define PFK_GENERATE_COUNT_SUMS_H

#include "generate/count/dispatch.h"

#define PFK_UNIT_WEIGHT ((pfk_u128)1 << 64)

/* All of these are false only for lack of memory. */

/* `keys` gives the new second half of each key; with NULL it stays. */
PFK_NODISCARD bool pfk_add_table(pfk_table *sum, const pfk_table *part, const uint32_t *keys);

/*
 * Add what `part` counted, times a weight in 64.64 fixed point, and free it. The statistics are not
 * weighted. A part that is itself a weighted sum takes PFK_UNIT_WEIGHT.
 */
PFK_NODISCARD bool pfk_absorb_counter(pfk_counter *sum, pfk_counter *part, pfk_u128 weight);
PFK_NODISCARD bool pfk_absorb_counter_set(pfk_counter_set *sum, pfk_counter_set *part,
                                          pfk_u128 weight);

/* Round a complete sum to whole counts. */
PFK_NODISCARD bool pfk_round_counter(pfk_counter *sum);

#endif
