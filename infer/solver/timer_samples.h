/*
 * From timer samples to execution counts. A timer hits a block in proportion to its count times its
 * length, so samples over length estimate the count, and min-cost flow then reconciles the
 * estimates. The policies differ in the scale and in the length. generate/timer weighs instructions
 * by how long they take. infer/bolt counts them, as llvm-bolt does, so that its results are on
 * BOLT's scale.
 */
#ifndef PFK_INFER_SOLVER_TIMER_SAMPLES_H
#define PFK_INFER_SOLVER_TIMER_SAMPLES_H

#include "model/count.h"

/* The count of a block of one instruction that was sampled once, in llvm-bolt. */
#define PFK_BOLT_COUNT_PER_SAMPLE 1000

static inline double pfk_count_from_samples(double samples, double length, double count_per_sample)
{
    return samples * count_per_sample / length;
}

/* The fewest samples that give a count. */
static inline uint64_t pfk_samples_for_count(uint64_t count, uint64_t length,
                                             uint64_t count_per_sample)
{
    pfk_u128 samples = ((pfk_u128)count * length + count_per_sample - 1) / count_per_sample;
    return (uint64_t)PFK_MIN(samples, UINT64_MAX);
}

#endif
