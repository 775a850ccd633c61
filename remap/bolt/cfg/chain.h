/*
 * The Markov chain that the policy leaves: its states are the pairs of nodes that can be reached,
 * and the expected number of visits to a pair is the count that the new node gets from the old.
 *
 * The visits are found by a fixed number of Gauss-Seidel rounds. Each round rescales an old node's
 * states to its known count, so a loop that ran a million times converges as fast as any other.
 */
#ifndef PFK_REMAP_BOLT_CFG_CHAIN_H
#define PFK_REMAP_BOLT_CFG_CHAIN_H

#include "remap/bolt/cfg/policy.h"

/* A state that the chain reaches. */
typedef struct pfk_chain_state {
    uint32_t old;
    pfk_pair_state state;
    uint32_t first_transition, transition_count;
    double count;
    double entering;          /* from outside the function */
    double inflow, returning; /* scratch */
} pfk_chain_state;

/* From one state to the next. */
typedef struct pfk_transition {
    uint32_t visit;
    uint32_t old_edge, new_edge; /* indices into the graphs' lists, or PFK_NONE */
    double probability;
} pfk_transition;

/* One thread reuses it from pair to pair. */
typedef struct pfk_chain {
    pfk_anchor_graph old, new;
    PFK_VEC(pfk_chain_state) visits;
    PFK_VEC(pfk_transition) transitions;
    PFK_VEC(double) shares; /* by old frame: the part of its function's profile that passes here */
    /* Scratch. */
    pfk_row_maker maker;
    pfk_policy policy;
    pfk_table seen;
    PFK_VEC(pfk_sort_item) order;
} pfk_chain;

void pfk_chain_init(pfk_chain *chain, const pfk_build_pair *builds);
void pfk_chain_free(pfk_chain *chain);

/*
 * Find the policy for the two graphs as they are, and fill in the visits. False for lack of memory.
 */
PFK_NODISCARD bool pfk_solve_chain(pfk_chain *chain);

static inline bool pfk_is_match(pfk_action action)
{
    return action == PFK_MATCH || action == PFK_MATCH_CROSSED;
}

static inline bool pfk_leaves_old_node(pfk_action action)
{
    return action <= PFK_ENTER_OLD;
}

#endif
