#include "model/sample/scale.h"

/* A number in 128.128 fixed point, lowest limb first. */
typedef struct factor {
    uint64_t limbs[4];
} factor;

/*
 * Inexact steps round up, by 2^-64 at most. So a sum that should be a whole number or a half never
 * falls just short of it.
 */

/* dividend * 2^shift / divisor, where `shift` is at most 64. */
static factor divide(pfk_u128 dividend, unsigned shift, pfk_u128 divisor)
{
    factor quotient = {0};
    pfk_u128 remainder = 0;
    for (int bit = 255 + (int)shift; bit >= 0; bit--) {
        int source = bit - 128 - (int)shift;
        bool carry = remainder >> 127;
        remainder = remainder << 1 | (source >= 0 ? dividend >> source & 1 : 0);
        if (!carry && remainder < divisor)
            continue;
        remainder -= divisor;
        if (bit > 255)
            return (factor){{UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX}};
        quotient.limbs[bit / 64] |= 1ULL << bit % 64;
    }
    for (size_t i = 0; remainder && i < 4 && !++quotient.limbs[i];)
        i++;
    return quotient;
}

/* Multiply a 64.64 count, saturating. False if it did. */
static inline bool multiply(uint64_t *count, uint64_t *fraction, const factor *by)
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

static void multiply_function(pfk_profile *profile, const pfk_function *function, const factor *by)
{
    bool fits = true;
    for (size_t i = 0; i < function->count; i++)
        fits &= multiply(&function->records[i].count, &function->fractions[i], by);
    profile->saturated |= !fits;
}

static void multiply_whole(pfk_profile *profile, const pfk_function *function, uint64_t by)
{
    for (pfk_record *record = function->records; record < pfk_end(function); record++) {
        if (__builtin_mul_overflow(record->count, by, &record->count)) {
            record->count = UINT64_MAX;
            profile->saturated = true;
        }
    }
}

bool pfk_scale(pfk_profile *profile, pfk_u128 weight, pfk_u128 divisor)
{
    bool is_whole = divisor == 1 && !(uint64_t)weight;
    if (is_whole && weight >> 64 == 1)
        return true;
    /* `weight` counts in 2^-64, so its quotient is one limb too high. */
    factor high = divide(weight, 0, divisor);
    factor by = {{high.limbs[1], high.limbs[2], high.limbs[3], 0}};
    for (size_t i = 0; high.limbs[0] && i < 4 && !++by.limbs[i];)
        i++;
    for (size_t i = 0; i < profile->functions.count; i++) {
        pfk_function *function = &profile->functions.items[i];
        if (is_whole && !function->fractions) {
            multiply_whole(profile, function, (uint64_t)(weight >> 64));
            continue;
        }
        if (!function->fractions) {
            size_t size = function->count * sizeof *function->fractions;
            function->fractions = pfk_arena_allocate(&profile->arena, size);
            if (!function->fractions)
                return false;
            memset(function->fractions, 0, size);
        }
        multiply_function(profile, function, &by);
    }
    return true;
}

void pfk_round_counts(pfk_profile *profile)
{
    struct pfk_normalization undo = profile->merge.normalization;
    factor by = undo.weight ? divide(undo.samples, 64, undo.weight) : (factor){0};
    profile->merge = (struct pfk_merge_state){0};
    for (size_t i = 0; i < profile->functions.count; i++) {
        pfk_function *function = &profile->functions.items[i];
        for (size_t j = 0; (function->fractions || undo.weight) && j < function->count; j++) {
            uint64_t *count = &function->records[j].count;
            uint64_t fraction = function->fractions ? function->fractions[j] : 0;
            if (undo.weight && !multiply(count, &fraction, &by))
                profile->saturated = true;
            pfk_add_to(count, fraction >> 63);
        }
        function->fractions = NULL;
    }
}

bool pfk_needs_rounding(const pfk_profile *profile)
{
    bool needs = profile->merge.normalization.weight;
    for (size_t i = 0; !needs && i < profile->functions.count; i++)
        needs = profile->functions.items[i].fractions;
    return needs;
}
