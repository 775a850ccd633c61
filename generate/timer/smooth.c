/*
 * Keeping few timer samples from doing harm. Most code that runs then has none,
 * and LLVM takes a count of 0 for cold. So a function of which the samples say too little
 * is left out, and is compiled as without a profile. The others get additive smoothing: each block
 * has a small count, and what a few more samples spread evenly over its function would give it.
 *
 * The figures were fitted to Lua. Smoothing made its sparsest profiles by line worse, so those only
 * lose functions. Code from GCC, for which nothing was fitted, is left alone.
 */
#include "generate/timer/timing.h"

static const double prior_samples = 4, least_count = 16;
static const double dense_samples = 4000; /* in the whole profile; smoothing has faded out there */
static const double fewest_to_smooth_lines = 400;

typedef struct extent {
    double samples, length;
    bool is_counted; /* some block has a count */
} extent;

static extent extent_of(const pfk_timed_function *timed)
{
    extent sum = {0};
    for (uint32_t b = 0; b < timed->block_count; b++) {
        sum.length += timed->blocks[b].length;
        sum.is_counted |= timed->blocks[b].flow.count >= 1;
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

void pfk_smooth_counts(pfk_timed_function *binary_functions, size_t count, bool by_probe)
{
    double samples = 0;
    extent densest = {0, 1};
    size_t always_kept = 0; /* so that the profile is not empty */
    bool kept_is_described = false;
    for (size_t i = 0; i < count; i++) {
        extent own = extent_of(&binary_functions[i]);
        samples += own.samples;
        /* Code without debug information, such as a stub of the PLT, may get no profile at all. */
        bool is_described = binary_functions[i].binary_function->subprogram;
        if (is_described != kept_is_described
                ? is_described
                : own.samples * densest.length > densest.samples * own.length) {
            kept_is_described = is_described;
            densest = own;
            always_kept = i;
        }
    }
    for (size_t i = 0; samples < dense_samples && i < count; i++) {
        pfk_timed_function *timed = &binary_functions[i];
        extent own = extent_of(timed);
        const pfk_binary_function *code = timed->binary_function;
        if (!by_probe && code->unit && code->unit->gcc_version)
            continue;
        bool is_scant = says_too_little(own, samples);
        if (is_scant && (i != always_kept || own.samples <= 0)) {
            *timed = (pfk_timed_function){timed->binary_function};
            continue;
        }
        /* If the solver gave the densest function no count, smoothing keeps it in the profile. */
        bool would_vanish = i == always_kept && (is_scant || !own.is_counted);
        if (!by_probe && samples < fewest_to_smooth_lines && !would_vanish)
            continue;
        double prior = (1 - samples / dense_samples) *
                       (prior_samples * PFK_COUNT_PER_SAMPLE / own.length + least_count);
        for (uint32_t b = 0; b < timed->block_count; b++)
            timed->blocks[b].flow.count += prior;
        timed->entries += prior;
    }
}
