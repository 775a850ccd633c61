/*
 * Scaling counts, in any family. Whole weights work on the counts alone. Any other weight gives
 * each count a fraction, in units of 2^-64: sums are then exact in 64.64 fixed point, hence the
 * same in any order, and are rounded once.
 *
 * Inexact steps round up, by 2^-64 at most. So a sum that should be a whole number or a half never
 * falls just short of it.
 */
#ifndef PFK_MODEL_SCALE_H
#define PFK_MODEL_SCALE_H

#include "base/memory/table.h"
#include "model/profile.h"

/* Multiply every count by `weight`, in 64.64, over `divisor` > 0. False for lack of memory. */
PFK_NODISCARD bool pfk_scale(pfk_profile *profile, pfk_u128 weight, pfk_u128 divisor);

/*
 * Finish a merge's counts: undo any normalisation, and round to the nearest; a half goes up.
 *
 * That alone would hold a decaying total at small counts for ever, since 0.9 * 5 rounds back to 5.
 * So a sum goes down instead if it is exactly the count that it would round up to, times the weight
 * of an input in the provenance. A count to which anything was added is never such a sum. When
 * normalising, that input is the one with over nine tenths of the samples, if there is one. False
 * for lack of memory.
 */
PFK_NODISCARD bool pfk_round_counts(pfk_profile *profile);

/* Whether any count is not yet whole, or not yet scaled back. */
bool pfk_needs_rounding(const pfk_profile *profile);

/* The rest is for a family's `scale` and `round`. What returns bool is false if it saturated. */

/* A number in 128.128 fixed point, lowest limb first. */
typedef struct pfk_factor {
    uint64_t limbs[4];
} pfk_factor;

typedef struct pfk_scaling {
    pfk_factor factor;
    uint64_t whole; /* the factor if it is a whole number, which needs no fractions; else 0 */
} pfk_scaling;

typedef struct pfk_rounding {
    bool scales_back; /* then even the counts without a fraction change */
    pfk_factor factor;
    /* Some input has a weight below 1. A function whose counts all round to 0 is then removed. */
    bool decays;
    pfk_table decay_weights; /* their fractions, as major keys */
    pfk_factor
        total_factor;       /* in their place if `scales_back`: what normalised the running total */
    uint64_t largest_stuck; /* none of them rounds a larger count back to itself */
} pfk_rounding;

/* Whether `sum`, in 64.64 and not yet scaled back, is `count` + 1 times one of the weights. */
bool pfk_is_decayed_count(const pfk_rounding *rounding, uint64_t count, pfk_u128 sum);

static inline bool pfk_multiply_count(uint64_t *count, uint64_t *fraction, const pfk_factor *by)
{
    uint64_t product[6] = {0}; /* 192.192 */
    for (size_t i = *fraction ? 0 : 1; i < 2; i++) {
        uint64_t carry = 0;
        for (size_t j = 0; j < 4; j++) {
            pfk_u128 sum =
                (pfk_u128)(i ? *count : *fraction) * by->limbs[j] + product[i + j] + carry;
            product[i + j] = (uint64_t)sum;
            carry = (uint64_t)(sum >> 64);
        }
        product[i + 4] = carry;
    }
    pfk_u128 result = ((pfk_u128)product[3] << 64 | product[2]) + ((product[1] | product[0]) != 0);
    bool fits = !(product[5] | product[4]);
    bool at_limit = !fits || product[3] == UINT64_MAX || result >> 64 == UINT64_MAX;
    *count = at_limit ? UINT64_MAX : (uint64_t)(result >> 64);
    *fraction = at_limit ? 0 : (uint64_t)result;
    return fits;
}

/* `fraction` may be NULL if the factor is whole. */
__attribute__((nonnull(1))) static inline bool pfk_scale_count(uint64_t *count, uint64_t *fraction,
                                                               const pfk_scaling *by)
{
    if (fraction)
        return pfk_multiply_count(count, fraction, &by->factor);
    bool overflows = __builtin_mul_overflow(*count, by->whole, count);
    *count |= -(uint64_t)overflows;
    return !overflows;
}

static inline bool pfk_round_count(uint64_t *count, uint64_t fraction, const pfk_rounding *rounding)
{
    pfk_u128 sum = (pfk_u128)*count << 64 | fraction;
    bool fits = !rounding->scales_back || pfk_multiply_count(count, &fraction, &rounding->factor);
    bool goes_up = fraction >> 63;
    if (*count < rounding->largest_stuck && goes_up)
        goes_up = !pfk_is_decayed_count(rounding, *count, sum);
    pfk_add_to(count, goes_up);
    return fits;
}

#endif
