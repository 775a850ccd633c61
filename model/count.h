/* Arithmetic on counts, which saturate instead of wrapping. */
#ifndef PFK_MODEL_COUNT_H
#define PFK_MODEL_COUNT_H

#include "base/memory/memory.h"

static inline uint64_t pfk_saturating_add(uint64_t a, uint64_t b)
{
    return a + b < a ? UINT64_MAX : a + b;
}

static inline void pfk_add_to(uint64_t *sum, uint64_t count)
{
    *sum = pfk_saturating_add(*sum, count);
}

static inline uint64_t pfk_saturating_multiply(uint64_t a, uint64_t b)
{
    return __builtin_mul_overflow(a, b, &a) ? UINT64_MAX : a;
}

/* The count nearest to an estimate; a half goes up. What is negative or not a number gives 0. */
static inline uint64_t pfk_nearest_count(double estimate)
{
    return estimate >= 0x1p64 ? UINT64_MAX : estimate > 0 ? (uint64_t)(estimate + 0.5) : 0;
}

static inline pfk_u128 pfk_saturating_add_wide(pfk_u128 a, pfk_u128 b)
{
    return a + b < a ? ~(pfk_u128)0 : a + b;
}

/* Add one 64.64 count to another. `sum_fraction` may be NULL if `fraction` is 0. False if it
 * saturated. */
__attribute__((nonnull(1))) static inline bool pfk_add_count(uint64_t *sum, uint64_t *sum_fraction,
                                                             uint64_t count, uint64_t fraction)
{
    bool carry = sum_fraction && __builtin_add_overflow(*sum_fraction, fraction, sum_fraction);
    pfk_u128 whole = (pfk_u128)*sum + count + carry;
    *sum = (uint64_t)(whole < UINT64_MAX ? whole : UINT64_MAX);
    if (sum_fraction && whole >= UINT64_MAX)
        *sum_fraction = 0; /* so that what saturated is the same in any order */
    return whole <= UINT64_MAX;
}

#endif
