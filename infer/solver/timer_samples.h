/*
 * From timer samples to execution counts. A timer hits a block in proportion to its count times its
 * length, so samples over length estimate the count, and min-cost flow then reconciles the
 * estimates. The policies differ in the scale and in the length. generate/timer weighs instructions
 * by how long they take. infer/bolt counts them, as llvm-bolt does, so that its results are on
 * BOLT's scale.
 */
#ifndef PFK_INFER_SOLVER_TIMER_SAMPLES_H
#define PFK_INFER_SOLVER_TIMER_SAMPLES_H

static inline double pfk_count_from_samples(double samples, double length, double count_per_sample)
{
    return samples * count_per_sample / length;
}

#endif
