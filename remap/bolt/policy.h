/*
 * Choosing the moves of a walk through both graphs at once. The old graph is walked at random, by
 * the profile's chances, and the new one is steered so that the expected cost is least.
 */
#ifndef PFK_REMAP_BOLT_POLICY_H
#define PFK_REMAP_BOLT_POLICY_H

#include "remap/bolt/rows.h"

typedef struct pfk_course {
    const pfk_graph *old, *new;
    pfk_row *rows;     /* by old node */
    pfk_ids old_order; /* its post-order */
} pfk_course;

/* Set the cost and the move of every state. No cycle of moves stays at one old node. */
void pfk_steer(pfk_course *course);

/* Which way the new node of a matched state takes, if the old one takes `way`; or PFK_NONE. */
uint32_t pfk_matching_way(const pfk_course *course, uint32_t old, const pfk_state *state,
                          uint32_t way);

#endif
