/*
 * Additive smoothing. A compiler takes a count of 0 for cold, but among few samples most code that
 * runs has none. So every block gets a small count, and what a few more samples spread evenly over
 * its function would give it. The figures were fitted to Lua and checked on SQLite.
 */
#include "generate/timer/timing.h"

static const double prior_samples = 4, least_count = 16;
static const double dense_samples = 4000; /* in the whole profile; smoothing has faded out there */
/* Under this many in all, a function with fewer than that many is compiled better without any. */
static const double scant_samples = 100, telling_samples = 3;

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

void pfk_smooth_counts(pfk_timed_function *routines, size_t count)
{
    double samples = 0;
    extent densest = {0, 1};
    size_t always_kept = 0; /* so that the profile is not empty */
    for (size_t i = 0; i < count; i++) {
        extent own = extent_of(&routines[i]);
        samples += own.samples;
        if (own.samples * densest.length > densest.samples * own.length) {
            densest = own;
            always_kept = i;
        }
    }
    for (size_t i = 0; samples < dense_samples && i < count; i++) {
        pfk_timed_function *timed = &routines[i];
        extent own = extent_of(timed);
        if (own.samples <= 0 ||
            (samples < scant_samples && own.samples < telling_samples && i != always_kept)) {
            *timed = (pfk_timed_function){timed->routine};
            continue;
        }
        double prior = (1 - samples / dense_samples) *
                       (prior_samples * PFK_COUNT_PER_SAMPLE / own.length + least_count);
        for (uint32_t b = 0; b < timed->block_count; b++)
            timed->blocks[b].flow.count += prior;
        timed->entries += prior;
    }
}
