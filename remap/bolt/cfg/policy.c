/* Value iteration for the Markov decision process that policy.h describes. */
#include "remap/bolt/cfg/policy.h"

#include "remap/bolt/constants.h"

#include <math.h>

static float cost_at(const pfk_policy *policy, uint32_t old, uint32_t new)
{
    const pfk_candidate_row *row = &policy->rows[old];
    if (!row->count)
        return 0;
    const pfk_pair_state *state = pfk_state_in(row, new);
    return state ? state->cost : row->states[row->best].cost + RESYNC_COST;
}

static float weight_of(const pfk_graph_node *node, const pfk_graph_edge *edge)
{
    float even = 1 / (float)node->edge_count;
    return DISCOUNT_FACTOR * (node->count > 0
                                  ? (1 - COLD_SHARE) * (float)edge->probability + COLD_SHARE * even
                                  : even);
}

/* The edges of a switch ascend by target. */
static uint32_t edge_to(const pfk_graph_edge *edges, uint32_t count, uint32_t node)
{
    size_t found = pfk_last_up_to(edges, count, to, node);
    return edges[found].to == node ? (uint32_t)found : PFK_NONE;
}

/* The cheapest edge of a new node, which has some, given that the old graph is at `old`. */
static uint32_t best_edge(const pfk_policy *policy, uint32_t old, const pfk_graph_node *new,
                          float *cost)
{
    const pfk_candidate_row *row = &policy->rows[old];
    const pfk_graph_edge *edges = pfk_edges_of(policy->new, new);
    bool by_state = new->edge_count > PFK_WIDE_SWITCH;
    uint32_t best = 0;
    *cost = cost_at(policy, old, edges->to);
    for (uint32_t i = !by_state; i < (by_state ? row->count : new->edge_count); i++) {
        if (by_state && row->states[i].cost >= *cost)
            continue;
        uint32_t edge = by_state ? edge_to(edges, new->edge_count, row->states[i].new) : i;
        float found = edge == PFK_NONE ? INFINITY : cost_at(policy, old, edges[edge].to);
        if (found < *cost) {
            *cost = found;
            best = edge;
        }
    }
    return best;
}

static bool are_both_branches(const pfk_graph_node *old, const pfk_graph_node *new)
{
    return old->shape == PFK_SHAPE_BRANCH && new->shape == PFK_SHAPE_BRANCH;
}

/*
 * In a wide switch, an edited case often resembles another case more than its old self. So
 * the same entry of a jump table of the same size wins, unless its code is far worse than `cost`.
 */
static uint32_t same_case_edge(const pfk_policy *policy, uint32_t old, const pfk_graph_node *new,
                               float cost)
{
    const pfk_candidate_row *row = &policy->rows[old];
    uint32_t case_key = policy->old->nodes.items[old].case_key;
    for (uint32_t i = 0; case_key && new->edge_count > PFK_WIDE_SWITCH && i < row->count; i++) {
        const pfk_pair_state *state = &row->states[i];
        if (policy->new->nodes.items[state->new].case_key == case_key &&
            state->cost < cost + SAME_CASE_MARGIN)
            return edge_to(pfk_edges_of(policy->new, new), new->edge_count, state->new);
    }
    return PFK_NONE;
}

uint32_t pfk_matching_edge(const pfk_policy *policy, uint32_t old, const pfk_pair_state *state,
                           uint32_t edge)
{
    const pfk_graph_node *from = &policy->old->nodes.items[old];
    const pfk_graph_node *to = &policy->new->nodes.items[state->new];
    float cost;
    if (are_both_branches(from, to))
        return edge ^ (state->action == PFK_MATCH_CROSSED);
    if (!to->edge_count)
        return PFK_NONE;
    uint32_t target = pfk_edges_of(policy->old, from)[edge].to;
    uint32_t best = best_edge(policy, target, to, &cost);
    uint32_t same_case = same_case_edge(policy, target, to, cost);
    return same_case != PFK_NONE ? same_case : best;
}

static float dead_end_cost(const pfk_graph_node *old, const pfk_graph_node *new)
{
    return new->is_dead_end && !old->is_dead_end && old->count > 0 ? DEAD_END_COST : 0;
}

static void offer(pfk_pair_state *state, float cost, pfk_action action)
{
    if (cost < state->cost) {
        state->cost = cost;
        state->action = action;
    }
}

/* The cost that follows a match with the latest new switch, which others with its targets share. */
typedef struct switch_memo {
    uint64_t targets;
    float cost;
} switch_memo;

static void offer_match(const pfk_policy *policy, const pfk_graph_node *old, switch_memo *memo,
                        pfk_pair_state *state)
{
    const pfk_graph_node *new = &policy->new->nodes.items[state->new];
    const pfk_graph_edge *from = pfk_edges_of(policy->old, old);
    const pfk_graph_edge *to = pfk_edges_of(policy->new, new);
    for (unsigned crossed = 0; are_both_branches(old, new) && crossed < 2; crossed++)
        offer(state,
              state->match + pfk_orientation_cost(policy->old->builds, old, new, crossed) +
                  weight_of(old, &from[0]) * cost_at(policy, from[0].to, to[crossed].to) +
                  weight_of(old, &from[1]) * cost_at(policy, from[1].to, to[!crossed].to),
              crossed ? PFK_MATCH_CROSSED : PFK_MATCH);
    if (are_both_branches(old, new))
        return;
    if (new->targets && new->targets == memo->targets) {
        offer(state, state->match + memo->cost, PFK_MATCH);
        return;
    }
    float cost = state->match;
    for (size_t i = 0; i < old->edge_count; i++) {
        float next = cost_at(policy, from[i].to, PFK_NONE);
        if (new->edge_count)
            best_edge(policy, from[i].to, new, &next);
        cost += weight_of(old, &from[i]) * next;
    }
    if (new->targets)
        *memo = (switch_memo){new->targets, cost - state->match};
    offer(state, cost, PFK_MATCH);
}

/* Choose the best of the actions that leave the old node. */
static void choose_old_action(const pfk_policy *policy, const pfk_graph_node *old, float skip,
                              switch_memo *memo, pfk_pair_state *state)
{
    const pfk_graph_edge *edges = pfk_edges_of(policy->old, old);
    state->cost = INFINITY;
    if (pfk_is_unlisted_call(policy->old->builds, old, &policy->new->nodes.items[state->new]))
        skip = UNLISTED_CALL_COST;
    if (state->match < PFK_NO_MATCH)
        offer_match(policy, old, memo, state);
    for (size_t i = 0; i < old->edge_count; i++)
        skip += weight_of(old, &edges[i]) * cost_at(policy, edges[i].to, state->new);
    if (old->is_in_loop && !policy->new->nodes.items[state->new].is_in_loop)
        skip += IDLING_COST;
    offer(state, skip, PFK_SKIP_OLD);
    if (old->callee_frame && policy->old->frames.items[old->callee_frame].entries > 0)
        offer(state,
              INLINING_COST + cost_at(policy, pfk_callee_entry(policy->old, old), state->new),
              PFK_ENTER_OLD);
}

/* Whether it is better to move on in the new graph alone. */
static bool improve_by_skipping(const pfk_policy *policy, uint32_t old, pfk_pair_state *state)
{
    const pfk_graph_node *new = &policy->new->nodes.items[state->new];
    float before = state->cost;
    float dead_end = dead_end_cost(&policy->old->nodes.items[old], new);
    if (new->edge_count) {
        float cost;
        uint32_t edge = best_edge(policy, old, new, &cost);
        offer(state, cost + pfk_skip_cost(new) + dead_end, PFK_SKIP_NEW);
        state->edge = state->cost < before ? edge : state->edge;
    }
    if (new->callee_frame)
        offer(state,
              INLINING_COST + dead_end + cost_at(policy, old, pfk_callee_entry(policy->new, new)),
              PFK_ENTER_NEW);
    return state->cost < before;
}

/*
 * 1 for a branch that takes both edges equally often, falling to 0 if it takes only one. 0 for
 * other nodes.
 */
static float evenness(const pfk_anchor_graph *graph, const pfk_graph_node *node)
{
    const pfk_graph_edge *edges = pfk_edges_of(graph, node);
    return node->shape == PFK_SHAPE_BRANCH
               ? 2 * (float)PFK_MIN(edges[0].probability, edges[1].probability)
               : 0;
}

/*
 * One Bellman update of the states of an old node. Gives the largest change of a cost, relative to
 * the row's best.
 */
static float update_row(const pfk_policy *policy, uint32_t old)
{
    pfk_candidate_row *row = &policy->rows[old];
    const pfk_graph_node *node = &policy->old->nodes.items[old];
    pfk_pair_state before[PFK_ROW_INDEX_SIZE];
    pfk_pair_state after[PFK_ROW_INDEX_SIZE];
    const uint32_t count = row->count;
    float skip = pfk_skip_cost(node) + LOST_CHOICE_COST * evenness(policy->old, node);
    float best_before = row->states[row->best].cost;
    uint32_t best = 0;
    float least = INFINITY;
    switch_memo memo = {0};
    for (uint32_t i = 0; i < count; i++) {
        before[i] = after[i] = row->states[i];
        choose_old_action(policy, node, skip, &memo, &after[i]);
        after[i].cost += dead_end_cost(node, &policy->new->nodes.items[after[i].new]);
        best = after[i].cost < least ? i : best;
        least = fminf(least, after[i].cost);
    }
    row->best = best;
    for (uint32_t i = 0; i < count; i++) {
        row->states[i] = after[i];
        offer(&row->states[i], least + RESYNC_COST, PFK_RESYNC);
    }
    for (bool improved = true; improved;) {
        improved = false;
        for (uint32_t i = 0; i < count; i++)
            improved |= improve_by_skipping(policy, old, &row->states[i]);
    }
    float change = 0;
    for (uint32_t i = 0; i < count; i++)
        change = fmaxf(change, fabsf(row->states[i].cost - least - (before[i].cost - best_before)));
    return change;
}

void pfk_find_policy(pfk_policy *policy)
{
    float change = INFINITY;
    for (int iteration = 0; iteration < MAX_ITERATIONS && change > CONVERGED; iteration++) {
        change = 0;
        for (size_t i = 0; i < policy->old_order.count; i++)
            if (policy->rows[policy->old_order.items[i]].count)
                change = fmaxf(change, update_row(policy, policy->old_order.items[i]));
    }
}
