/* Working out the factors by which a family scales and rounds its counts, by long division. */
#include "model/scale.h"

/* dividend * 2^shift / divisor, where `shift` is at most 64. */
static pfk_factor divide(pfk_u128 dividend, unsigned shift, pfk_u128 divisor)
{
    pfk_factor quotient = {0};
    pfk_u128 remainder = 0;
    for (int bit = 255 + (int)shift; bit >= 0; bit--) {
        int source = bit - 128 - (int)shift;
        bool carry = remainder >> 127;
        remainder = remainder << 1 | (source >= 0 ? dividend >> source & 1 : 0);
        if (!carry && remainder < divisor)
            continue;
        remainder -= divisor;
        if (bit > 255)
            return (pfk_factor){{UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX}};
        quotient.limbs[bit / 64] |= 1ULL << bit % 64;
    }
    for (size_t i = 0; remainder && i < 4 && !++quotient.limbs[i];)
        i++;
    return quotient;
}

static pfk_factor factor_of(pfk_u128 weight, pfk_u128 divisor)
{
    /* `weight` counts in 2^-64, so its quotient is one limb too high. */
    pfk_factor high = divide(weight, 0, divisor);
    pfk_factor by = {{high.limbs[1], high.limbs[2], high.limbs[3], 0}};
    for (size_t i = 0; high.limbs[0] && i < 4 && !++by.limbs[i];)
        i++;
    return by;
}

bool pfk_scale(pfk_profile *profile, pfk_u128 weight, pfk_u128 divisor)
{
    uint64_t whole = divisor == 1 && !(uint64_t)weight ? (uint64_t)(weight >> 64) : 0;
    return whole == 1 ||
           profile->family->scale(profile, &(pfk_scaling){factor_of(weight, divisor), whole});
}

bool pfk_is_decayed_count(const pfk_rounding *rounding, uint64_t count, pfk_u128 sum)
{
    if (rounding->scales_back) {
        uint64_t fraction = 0;
        count++;
        return pfk_multiply_count(&count, &fraction, &rounding->total_factor) &&
               ((pfk_u128)count << 64 | fraction) == sum;
    }
    /* The sum falls short of count + 1 by that many times what the weight falls short of 1. */
    uint64_t shortfall = -(uint64_t)sum;
    return shortfall % (count + 1) == 0 &&
           pfk_table_find(&rounding->decay_weights, -(shortfall / (count + 1)), 0);
}

static bool find_decay_weights(const pfk_provenance *provenance, pfk_rounding *rounding)
{
    for (size_t i = 0; i < provenance->count; i++) {
        pfk_weight weight = provenance->rows[i].weight;
        if (weight.whole || !weight.fraction || provenance->rows[i].skipped)
            continue;
        rounding->decays = true;
        rounding->largest_stuck = PFK_MAX(rounding->largest_stuck, (1ULL << 63) / -weight.fraction);
        if (!pfk_table_at(&rounding->decay_weights, weight.fraction, 0))
            return false;
    }
    return true;
}

/* A normalised running total takes in the samples of every day, so it soon has nearly all. */
static void find_normalized_total(const struct pfk_merge_state *merge, pfk_rounding *rounding)
{
    for (size_t i = 0; i < merge->provenance.count; i++) {
        const pfk_input_record *row = &merge->provenance.rows[i];
        if (row->skipped || (pfk_u128)row->samples * 10 / 9 <= merge->normalization.samples)
            continue;
        pfk_u128 weight = (pfk_u128)row->weight.whole << 64 | row->weight.fraction;
        double kept = (double)weight / (double)merge->normalization.weight *
                      ((double)merge->normalization.samples / (double)row->samples);
        if (kept >= 1)
            continue;
        rounding->decays = true;
        rounding->total_factor = factor_of(weight, row->samples);
        rounding->largest_stuck = (uint64_t)(1 / (1 - kept));
    }
}

bool pfk_round_counts(pfk_profile *profile)
{
    struct pfk_normalization undo = profile->merge.normalization;
    pfk_rounding rounding = {.scales_back = undo.weight};
    if (undo.weight) {
        rounding.factor = divide(undo.samples, 64, undo.weight);
        find_normalized_total(&profile->merge, &rounding);
    }
    bool ok = undo.weight || find_decay_weights(&profile->merge.provenance, &rounding);
    if (ok) {
        profile->merge = (struct pfk_merge_state){0};
        profile->family->round(profile, &rounding);
    }
    free(rounding.decay_weights.entries);
    return ok;
}

bool pfk_needs_rounding(const pfk_profile *profile)
{
    return profile->merge.normalization.weight || profile->family->has_fractions(profile);
}
