/* Scaling and rounding the counts of a sample profile. */
#include "model/sample/rewriting/scale.h"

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

/*
 * Remove the call targets, vtables and inlinees whose counts have just rounded to nothing, which
 * their fractions show. A line stays, since 0 says that it is cold. False if nothing is left.
 */
static bool remove_decayed(pfk_function *function)
{
    enum {
        HAS_COUNT = 1,
        HAD_FRACTION = 2
    };
    /* Backwards, a node comes after its subtree, whose state is then gathered one level below. */
    uint8_t states[PFK_DEPTHS] = {0};
    uint64_t *is_gone = function->fractions;
    for (size_t i = function->count; i--;) {
        const pfk_record *record = &function->records[i];
        size_t depth = pfk_depth_of(record);
        unsigned state = states[depth + 1] | (record->count ? HAS_COUNT : 0) |
                         (function->fractions[i] ? HAD_FRACTION : 0);
        states[depth + 1] = 0;
        states[depth] |= (uint8_t)state;
        is_gone[i] = state == HAD_FRACTION && record->name;
    }
    size_t kept = 0;
    for (size_t i = 0; i < function->count;) {
        if (is_gone[i])
            i += pfk_subtree_size(&function->records[i], pfk_end(function));
        else
            function->records[kept++] = function->records[i++];
    }
    function->count = (uint32_t)kept;
    return kept;
}

void pfk_round_samples(pfk_profile *profile, const pfk_rounding *rounding)
{
    pfk_functions *functions = &profile->sample->functions;
    size_t kept = 0;
    for (size_t i = 0; i < functions->count; i++) {
        pfk_function function = functions->items[i];
        const uint64_t *fractions = function.fractions;
        bool has_decayed = false;
        for (size_t j = 0; (fractions || rounding->scales_back) && j < function.count; j++) {
            uint64_t *count = &function.records[j].count, fraction = fractions ? fractions[j] : 0;
            profile->saturated |= !pfk_round_count(count, fraction, rounding);
            has_decayed |= !*count && fraction;
        }
        if (has_decayed && rounding->decays && !remove_decayed(&function))
            continue;
        function.fractions = NULL;
        functions->items[kept++] = function;
    }
    functions->count = kept;
}

bool pfk_samples_have_fractions(const pfk_profile *profile)
{
    for (size_t i = 0; i < profile->sample->functions.count; i++)
        if (profile->sample->functions.items[i].fractions)
            return true;
    return false;
}
