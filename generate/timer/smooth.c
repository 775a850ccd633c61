/*
 * Keeping few timer samples from doing harm in a probe profile. Most code that runs then has none,
 * and LLVM takes a probe's count of 0 for cold. So a function of which the samples say too little
 * is left out, and is compiled as without a profile. The others get additive smoothing: each block
 * has a small count, and what a few more samples spread evenly over its function would give it.
 *
 * The figures were fitted to Lua. Profiles by line did no harm there, and either step made them
 * worse.
 */
#include "generate/timer/timing.h"

static const double prior_samples = 4, least_count = 16;
static const double dense_samples = 4000; /* in the whole profile; smoothing has faded out there */

typedef struct extent {
    double samples, length;
} extent;

static extent extent_of(const pfk_timed_function *timed)
{
    extent sum = {0};
    for (uint32_t b = 0; b < timed->block_count; b++) {
        sum.length += timed->blocks[b].length;
        for (uint32_t i = 0; i < timed->blocks[b].sampled_count; i++)
            sum.samples += timed->blocks[b].sampled[i].samples;
    }
    return sum;
}

/* Whether the compiler's own guesses are better than what so few samples say of a function. */
static bool says_too_little(extent function, double all_samples)
{
    const double most_length_per_sample = 50, stray_samples = 2, scant_samples = 100;
    return function.samples <= 0 ||
           (all_samples < PFK_ENOUGH_TIMER_SAMPLES &&
            function.length > most_length_per_sample * function.samples) ||
           (all_samples < scant_samples && function.samples <= stray_samples);
}

void pfk_smooth_counts(pfk_timed_function *binary_functions, size_t count)
{
    double samples = 0;
    extent densest = {0, 1};
    size_t always_kept = 0; /* so that the profile is not empty */
    for (size_t i = 0; i < count; i++) {
        extent own = extent_of(&binary_functions[i]);
        samples += own.samples;
        if (own.samples * densest.length > densest.samples * own.length) {
            densest = own;
            always_kept = i;
        }
    }
    for (size_t i = 0; samples < dense_samples && i < count; i++) {
        pfk_timed_function *timed = &binary_functions[i];
        extent own = extent_of(timed);
        if (says_too_little(own, samples) && (i != always_kept || own.samples <= 0)) {
            *timed = (pfk_timed_function){timed->binary_function};
            continue;
        }
        double prior = (1 - samples / dense_samples) *
                       (prior_samples * PFK_COUNT_PER_SAMPLE / own.length + least_count);
        for (uint32_t b = 0; b < timed->block_count; b++)
            timed->blocks[b].flow.count += prior;
        timed->entries += prior;
    }
}
