/* Sums over all the records of one of BOLT's profiles. */
#ifndef PFK_MODEL_BOLT_TOTALS_H
#define PFK_MODEL_BOLT_TOTALS_H

#include "model/bolt/profile.h"

static inline bool pfk_is_by_offsets(uint32_t flags)
{
    return (flags & (PFK_BOLT | PFK_BLOCKS)) == PFK_BOLT;
}

enum {
    PFK_BOLT_KINDS = PFK_BOLT_ACCESS + 1
};

typedef struct pfk_bolt_totals {
    struct pfk_bolt_total {
        uint64_t places; /* whose count is not 0 */
        pfk_u128 count, mispredictions;
    } of[PFK_BOLT_KINDS];
} pfk_bolt_totals;

/* False for lack of memory. */
PFK_NODISCARD bool pfk_total_bolt_counts(const pfk_profile *profile, pfk_bolt_totals *totals);

/*
 * A profile by offsets has no head counts: a function is entered by the calls of others. This adds
 * those up by (callee, offset in it), and does nothing for other profiles. False for lack of
 * memory.
 */
PFK_NODISCARD bool pfk_count_arrivals(const pfk_profile *profile, pfk_table *arrivals);

static inline uint64_t pfk_arrivals_at(const pfk_table *arrivals, uint32_t name, uint64_t offset)
{
    const uint64_t *count = pfk_table_find(arrivals, name, offset);
    return count ? *count : 0;
}

/* The family's `summarize`. */
PFK_NODISCARD bool pfk_summarize_bolt(const pfk_profile *profile, bool per_context,
                                      unsigned threads, pfk_summary *summary);

#endif
