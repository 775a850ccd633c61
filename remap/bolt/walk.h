/* Walking an old function and a new one together, as often as the profile says that the old ran. */
#ifndef PFK_REMAP_BOLT_WALK_H
#define PFK_REMAP_BOLT_WALK_H

#include "remap/bolt/policy.h"

/* A state that the walk comes to. */
typedef struct pfk_visit {
    uint32_t old;
    pfk_state state;
    uint32_t first_onward, onward_count;
    double count;
    double entering;          /* from outside the function */
    double inflow, returning; /* scratch */
} pfk_visit;

/* From a visit to the next. */
typedef struct pfk_onward {
    uint32_t visit;
    uint32_t old_way, new_way; /* indices into the graphs' lists, or PFK_NONE */
    double chance;
} pfk_onward;

/* One thread reuses it from pair to pair. */
typedef struct pfk_walk {
    pfk_graph old, new;
    PFK_VEC(pfk_visit) visits;
    PFK_VEC(pfk_onward) onwards;
    PFK_VEC(double) shares; /* by old frame: the part of its function's profile that passes here */
    /* Scratch. */
    pfk_row_maker maker;
    pfk_course course;
    pfk_table seen;
    PFK_VEC(pfk_sort_item) order;
} pfk_walk;

void pfk_walk_init(pfk_walk *walk, const pfk_builds *builds);
void pfk_walk_free(pfk_walk *walk);

/* Fill in the visits of the two graphs as they are. False for lack of memory. */
PFK_NODISCARD bool pfk_take_walk(pfk_walk *walk);

static inline bool pfk_is_match(pfk_move move)
{
    return move == PFK_MATCH || move == PFK_MATCH_CROSSED;
}

static inline bool pfk_leaves_old_node(pfk_move move)
{
    return move <= PFK_ENTER_OLD;
}

#endif
