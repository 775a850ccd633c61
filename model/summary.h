/*
 * LLVM's profile summary, for any family: a histogram of counts, from which the cutoffs follow.
 * Small counts are bucketed and the others radix-sorted.
 */
#ifndef PFK_MODEL_SUMMARY_H
#define PFK_MODEL_SUMMARY_H

#include "base/memory/sort.h"
#include "model/profile.h"

enum {
    PFK_SMALL_COUNTS = 1024
};

/* Zero it to start, and free() the items of `large` to finish. */
typedef struct pfk_histogram {
    uint64_t small[PFK_SMALL_COUNTS]; /* how often each small count occurs */
    PFK_VEC(pfk_sort_item) large;     /* to sort by inverted count; the value is how often */
    uint64_t max_head, functions;
    const uint32_t
        *cutoffs; /* up to PFK_MAX_CUTOFFS, rising; with a count of 0, LLVM's usual ones */
    size_t cutoff_count;
} pfk_histogram;

/* These are false for lack of memory. */

PFK_NODISCARD static inline bool pfk_histogram_add(pfk_histogram *histogram, uint64_t count)
{
    if (count >= PFK_SMALL_COUNTS)
        return pfk_vec_push(&histogram->large, (pfk_sort_item){~count, 1});
    histogram->small[count]++;
    return true;
}

PFK_NODISCARD bool pfk_histogram_join(pfk_histogram *histogram, const pfk_histogram *other);

/* Nothing can be added to the histogram afterwards. */
PFK_NODISCARD bool pfk_summarize(pfk_histogram *histogram, pfk_summary *summary);

#endif
