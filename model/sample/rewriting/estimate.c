/* Estimating the entry count of every node of an inline tree. */
#include "model/sample/rewriting/estimate.h"

/* The lowest location among the children of a node that were seen so far, and its count. */
struct pfk_entry_evidence {
    pfk_location location;
    uint64_t count;
};

#define NO_EVIDENCE ((struct pfk_entry_evidence){UINT64_MAX, 0})

/* Backwards, so that a node comes after its children, and their inlinees before their lines. */
const uint64_t *pfk_entry_estimates(pfk_estimator *estimator, const pfk_record *records,
                                    size_t count)
{
    if (!estimator->by_depth)
        estimator->by_depth = pfk_allocate(PFK_DEPTHS, sizeof *estimator->by_depth);
    if (!estimator->by_depth || !pfk_vec_reserve(&estimator->estimates, count))
        return NULL;
    struct pfk_entry_evidence *by_depth = estimator->by_depth;
    size_t ready = pfk_depth_of(records); /* depths from here on are not yet initialised */
    for (size_t i = count; i--;) {
        const pfk_record *record = &records[i];
        size_t depth = pfk_depth_of(record);
        pfk_location location = pfk_location_of(record);
        while (ready <= depth + 1)
            by_depth[ready++] = NO_EVIDENCE;
        struct pfk_entry_evidence *parent = &by_depth[depth];
        if (pfk_is_node(record)) {
            uint64_t estimate = PFK_MAX(by_depth[depth + 1].count, record->count > 0);
            by_depth[depth + 1] = NO_EVIDENCE;
            estimator->estimates.items[i] = estimate;
            parent->count =
                pfk_saturating_add(estimate, location == parent->location ? parent->count : 0);
            parent->location = location;
        } else if (pfk_is_line(record) && location < parent->location) {
            *parent = (struct pfk_entry_evidence){location, record->count};
        }
    }
    return estimator->estimates.items;
}

void pfk_estimator_free(pfk_estimator *estimator)
{
    free(estimator->estimates.items);
    free(estimator->by_depth);
    *estimator = (pfk_estimator){0};
}
