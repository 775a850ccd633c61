/*
 * Comparing two versions of one function as LLVM does. They are split into units, each with a
 * count on either side: the lines of the nodes that both have, and whole inlinees that one lacks.
 */
#ifndef PFK_VIEW_COMPARE_UNITS_H
#define PFK_VIEW_COMPARE_UNITS_H

#include "model/sample/profile.h"

#include <profkit/compare.h>

enum pfk_side {
    PFK_BASE,
    PFK_TEST,
    PFK_SIDES
};

/* Of the lines in a subtree. */
typedef struct pfk_line_totals {
    pfk_u128 samples;
    uint64_t max, hot;
} pfk_line_totals;

pfk_line_totals pfk_total_lines(const pfk_record *record, const pfk_record *end, uint64_t hot_from);

/* What units add up to. */
typedef struct pfk_unit_sums {
    pfk_u128 lower, higher;     /* of each unit's two counts */
    pfk_u128 unique[PFK_SIDES]; /* where the other side has nothing */
    pfk_common hot_lines;
} pfk_unit_sums;

static inline void pfk_count_common(pfk_common *common, bool in_base, bool in_test, uint64_t count)
{
    common->both += count * (in_base & in_test);
    common->only_base += count * (in_base & !in_test);
    common->only_test += count * (in_test & !in_base);
}

/* Add the unit of something that only `side` has. */
void pfk_add_unique_unit(pfk_unit_sums *sums, const uint64_t hot_from[PFK_SIDES],
                         enum pfk_side side, pfk_line_totals totals);

typedef struct pfk_node_pair {
    uint32_t at[PFK_SIDES];
} pfk_node_pair;

/* One thread's. Set the first three members and zero the rest. */
typedef struct pfk_unit_splitter {
    const uint32_t *twin_names; /* see twins.h */
    uint32_t base_name_end;
    uint64_t hot_from[PFK_SIDES];
    uint32_t *waiting; /* by base name: the inlinee at the current call site that has it, or 0 */
    pfk_ids ends[PFK_SIDES];
    PFK_VEC(pfk_node_pair) pairs;
} pfk_unit_splitter;

/*
 * Set `sums` from the units of two functions without copies, which have these `samples`.
 * `distance` is the sum of the differences in share, from 0 to 2. False for lack of memory.
 */
PFK_NODISCARD bool pfk_split_into_units(pfk_unit_splitter *splitter,
                                        const pfk_function *const functions[PFK_SIDES],
                                        const pfk_u128 samples[PFK_SIDES], pfk_unit_sums *sums,
                                        double *distance);

void pfk_unit_splitter_free(pfk_unit_splitter *splitter);

#endif
