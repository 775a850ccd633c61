/*
 * Comparing two versions of one function as `llvm-profdata overlap` does. They are split into
 * units, each with a count on either side: the lines of the function and of the inlinees that both
 * have, and each whole inlinee that one lacks. A line is any location with a count.
 */
#ifndef PFK_MODEL_MEASURE_UNITS_H
#define PFK_MODEL_MEASURE_UNITS_H

#include "model/measure/stacks.h"

#include <profkit/compare.h>

#include <math.h>

enum pfk_side {
    PFK_BASE,
    PFK_TEST,
    PFK_SIDES
};

/* Of the lines in a function or an inlinee. */
typedef struct pfk_line_totals {
    pfk_u128 samples;
    uint64_t max, hot;
} pfk_line_totals;

/* One of the two profiles, with the variants of each function added up. */
typedef struct pfk_overlap_side {
    const pfk_profile *profile;
    uint64_t hot_from;
    /*
     * Of the test: it may be of another build. Without inline trees, a function that has under half
     * of each side's samples at common locations is then compared by the ranks of its counts.
     */
    bool may_differ;
    pfk_ids contexts; /* by function */
    /* A family keeps the sums in a profile that replaces the one above, or else in a flat list. */
    pfk_profile *joined;
    pfk_located_counts lines;
    PFK_VEC(size_t) starts; /* by function, and one more: its first line */
} pfk_overlap_side;

/* What units add up to. */
typedef struct pfk_unit_sums {
    pfk_u128 lower, higher;     /* of each unit's two counts */
    pfk_u128 unique[PFK_SIDES]; /* where the other side has nothing */
    pfk_common hot_lines;
} pfk_unit_sums;

typedef struct pfk_function_pair {
    const pfk_overlap_side *sides;
    const uint32_t *base_names; /* by the test's name id; see name_map.h */
    size_t functions[PFK_SIDES];
    double samples[PFK_SIDES]; /* 1 instead of 0, so that 0 out of 0 is 0 */
    pfk_unit_sums sums;
    double distance; /* the sum of the units' differences in share, from 0 to 2 */
} pfk_function_pair;

typedef struct pfk_node_pair {
    uint32_t at[PFK_SIDES];
} pfk_node_pair;

/* One thread's, for walking two inline trees. Zero it to start. */
typedef struct pfk_unit_scratch {
    uint32_t *waiting; /* by base name: the inlinee at the current call site that has it, or 0 */
    pfk_ids ends[PFK_SIDES];
    PFK_VEC(pfk_node_pair) pairs;
    PFK_VEC(pfk_sort_item) counts[PFK_SIDES]; /* for comparing by rank instead */
} pfk_unit_scratch;

static inline void pfk_count_common(pfk_common *common, bool in_base, bool in_test, uint64_t count)
{
    common->both += count * (in_base & in_test);
    common->only_base += count * (in_base & !in_test);
    common->only_test += count * (in_test & !in_base);
}

/* Add the unit of a line. On a side that lacks it, its count is 0. */
static inline void pfk_add_line_unit(pfk_function_pair *pair, uint64_t base, uint64_t test,
                                     bool is_in_both)
{
    pair->sums.lower += PFK_MIN(base, test);
    pair->sums.higher += PFK_MAX(base, test);
    pfk_count_common(&pair->sums.hot_lines, base >= pair->sides[PFK_BASE].hot_from,
                     test >= pair->sides[PFK_TEST].hot_from, 1);
    pair->distance +=
        fabs((double)base / pair->samples[PFK_BASE] - (double)test / pair->samples[PFK_TEST]);
    if (!is_in_both) {
        pair->sums.unique[PFK_BASE] += base;
        pair->sums.unique[PFK_TEST] += test;
    }
}

/* Add the unit of a whole that only `side` has. The other's 0 is hot if its threshold is 0. */
static inline void pfk_add_unique_unit(pfk_unit_sums *sums, const pfk_overlap_side *sides,
                                       enum pfk_side side, pfk_line_totals totals)
{
    sums->higher += totals.samples;
    sums->unique[side] += totals.samples;
    pfk_count_common(&sums->hot_lines, side == PFK_BASE || !sides[PFK_BASE].hot_from,
                     side == PFK_TEST || !sides[PFK_TEST].hot_from, totals.hot);
}

#endif
