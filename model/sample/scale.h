/*
 * Scaling counts. Integer weights work on the counts alone. Any other gives each count a fraction:
 * sums are then exact in 64.64 fixed point, hence the same in any order, and are rounded once.
 */
#ifndef PFK_MODEL_SAMPLE_SCALE_H
#define PFK_MODEL_SAMPLE_SCALE_H

#include "model/profile.h"

static inline pfk_u128 pfk_saturating_add_wide(pfk_u128 a, pfk_u128 b)
{
    return a + b < a ? ~(pfk_u128)0 : a + b;
}

/* Multiply every count by `weight`, in 64.64, over `divisor` > 0. False for lack of memory. */
PFK_NODISCARD bool pfk_scale(pfk_profile *profile, pfk_u128 weight, pfk_u128 divisor);

/* Finish a merge's counts: undo any normalisation, and round to the nearest; a half goes up. */
void pfk_round_counts(pfk_profile *profile);

/* Whether any count is not yet whole, or not yet scaled back. */
bool pfk_needs_rounding(const pfk_profile *profile);

#endif
