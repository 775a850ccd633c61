#include "model/sample/scale.h"

bool pfk_scale_samples(pfk_profile *profile, const pfk_scaling *scaling)
{
    const pfk_functions *functions = &profile->sample->functions;
    const pfk_scaling by = *scaling;
    bool fits = true;
    for (size_t i = 0; i < functions->count; i++) {
        pfk_function *function = &functions->items[i];
        if (!by.whole && !function->fractions) {
            size_t size = function->count * sizeof *function->fractions;
            function->fractions = pfk_arena_allocate(&profile->arena, size);
            if (!function->fractions)
                return false;
            memset(function->fractions, 0, size);
        }
        const pfk_function own = *function;
        for (size_t j = 0; !own.fractions && j < own.count; j++)
            fits &= pfk_scale_count(&own.records[j].count, NULL, &by);
        for (size_t j = 0; own.fractions && j < own.count; j++)
            fits &= pfk_scale_count(&own.records[j].count, &own.fractions[j], &by);
    }
    profile->saturated |= !fits;
    return true;
}

void pfk_round_samples(pfk_profile *profile, const pfk_rounding *rounding)
{
    const pfk_functions *functions = &profile->sample->functions;
    for (size_t i = 0; i < functions->count; i++) {
        pfk_function *function = &functions->items[i];
        const uint64_t *fractions = function->fractions;
        for (size_t j = 0; (fractions || rounding->scales_back) && j < function->count; j++)
            if (!pfk_round_count(&function->records[j].count, fractions ? fractions[j] : 0,
                                 rounding))
                profile->saturated = true;
        function->fractions = NULL;
    }
}

bool pfk_samples_have_fractions(const pfk_profile *profile)
{
    for (size_t i = 0; i < profile->sample->functions.count; i++)
        if (profile->sample->functions.items[i].fractions)
            return true;
    return false;
}
