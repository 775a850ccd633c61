/*
 * Matches two CFGs as a Markov decision process, solved by value iteration.
 *
 * A state is a pair of an old node and a new one. The old node moves at random, by the profile's
 * branch probabilities. An action says what the new node does meanwhile, and has a cost (costs.h).
 * The policy gives each state the action with the least expected discounted cost. One old node can
 * so correspond to several new ones, so unrolling, peeling and tail duplication need no rules.
 */
#ifndef PFK_REMAP_BOLT_CFG_POLICY_H
#define PFK_REMAP_BOLT_CFG_POLICY_H

#include "remap/bolt/cfg/candidates.h"

typedef struct pfk_policy {
    const pfk_anchor_graph *old, *new;
    pfk_candidate_row *rows; /* by old node */
    pfk_ids old_order;       /* its post-order */
} pfk_policy;

/* Set the cost and the action of every state. No cycle of actions stays at one old node. */
void pfk_find_policy(pfk_policy *policy);

/* Which edge the new node of a matched state takes if the old one takes `edge`; or PFK_NONE. */
uint32_t pfk_matching_edge(const pfk_policy *policy, uint32_t old, const pfk_pair_state *state,
                           uint32_t edge);

#endif
