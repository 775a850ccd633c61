#include "remap/bolt/policy.h"

#include "remap/bolt/constants.h"

#include <math.h>

static float cost_at(const pfk_course *course, uint32_t old, uint32_t new)
{
    const pfk_row *row = &course->rows[old];
    if (!row->count)
        return 0;
    const pfk_state *state = pfk_state_in(row, new);
    return state ? state->cost : row->states[row->best].cost + RESYNC_COST;
}

static float weight_of(const pfk_node *node, const pfk_way *way)
{
    float even = 1 / (float)node->way_count;
    return DISCOUNT_FACTOR *
           (node->count > 0 ? (1 - COLD_SHARE) * (float)way->chance + COLD_SHARE * even : even);
}

/* The ways of a switch ascend. */
static uint32_t way_to(const pfk_way *ways, uint32_t count, uint32_t node)
{
    size_t found = pfk_last_up_to(ways, count, to, node);
    return ways[found].to == node ? (uint32_t)found : PFK_NONE;
}

/* The way of a new node, which has some, that is best to be on at `old`. */
static uint32_t best_way(const pfk_course *course, uint32_t old, const pfk_node *new, float *cost)
{
    const pfk_row *row = &course->rows[old];
    const pfk_way *ways = pfk_ways_of(course->new, new);
    bool by_state = new->way_count > PFK_WIDE_SWITCH;
    uint32_t best = 0;
    *cost = cost_at(course, old, ways->to);
    for (uint32_t i = !by_state; i < (by_state ? row->count : new->way_count); i++) {
        if (by_state && row->states[i].cost >= *cost)
            continue;
        uint32_t way = by_state ? way_to(ways, new->way_count, row->states[i].new) : i;
        float found = way == PFK_NONE ? INFINITY : cost_at(course, old, ways[way].to);
        if (found < *cost) {
            *cost = found;
            best = way;
        }
    }
    return best;
}

static bool is_pair_of_forks(const pfk_node *old, const pfk_node *new)
{
    return old->shape == PFK_SHAPE_FORK && new->shape == PFK_SHAPE_FORK;
}

uint32_t pfk_matching_way(const pfk_course *course, uint32_t old, const pfk_state *state,
                          uint32_t way)
{
    const pfk_node *from = &course->old->nodes.items[old];
    const pfk_node *to = &course->new->nodes.items[state->new];
    float cost;
    if (is_pair_of_forks(from, to))
        return way ^ (state->move == PFK_MATCH_CROSSED);
    return to->way_count ? best_way(course, pfk_ways_of(course->old, from)[way].to, to, &cost)
                         : PFK_NONE;
}

static float dead_end_cost(const pfk_node *old, const pfk_node *new)
{
    return new->is_dead_end && !old->is_dead_end && old->count > 0 ? DEAD_END_COST : 0;
}

static void offer(pfk_state *state, float cost, pfk_move move)
{
    if (cost < state->cost) {
        state->cost = cost;
        state->move = move;
    }
}

/* The cost that follows a match with the latest new switch, which others with its targets share. */
typedef struct switch_memo {
    uint64_t targets;
    float cost;
} switch_memo;

static void offer_match(const pfk_course *course, const pfk_node *old, switch_memo *memo,
                        pfk_state *state)
{
    const pfk_node *new = &course->new->nodes.items[state->new];
    const pfk_way *from = pfk_ways_of(course->old, old);
    const pfk_way *to = pfk_ways_of(course->new, new);
    for (unsigned crossed = 0; is_pair_of_forks(old, new) && crossed < 2; crossed++)
        offer(state,
              state->match + pfk_turn_cost(course->old->builds, old, new, crossed) +
                  weight_of(old, &from[0]) * cost_at(course, from[0].to, to[crossed].to) +
                  weight_of(old, &from[1]) * cost_at(course, from[1].to, to[!crossed].to),
              crossed ? PFK_MATCH_CROSSED : PFK_MATCH);
    if (is_pair_of_forks(old, new))
        return;
    if (new->targets && new->targets == memo->targets) {
        offer(state, state->match + memo->cost, PFK_MATCH);
        return;
    }
    float cost = state->match;
    for (size_t i = 0; i < old->way_count; i++) {
        float next = cost_at(course, from[i].to, PFK_NONE);
        if (new->way_count)
            best_way(course, from[i].to, new, &next);
        cost += weight_of(old, &from[i]) * next;
    }
    if (new->targets)
        *memo = (switch_memo){new->targets, cost - state->match};
    offer(state, cost, PFK_MATCH);
}

/* The best of the moves that leave the old node. */
static void choose_step(const pfk_course *course, const pfk_node *old, float skip,
                        switch_memo *memo, pfk_state *state)
{
    const pfk_way *ways = pfk_ways_of(course->old, old);
    state->cost = INFINITY;
    if (pfk_is_unlisted_call(course->old->builds, old, &course->new->nodes.items[state->new]))
        skip = UNLISTED_CALL_COST;
    if (state->match < PFK_NO_MATCH)
        offer_match(course, old, memo, state);
    for (size_t i = 0; i < old->way_count; i++)
        skip += weight_of(old, &ways[i]) * cost_at(course, ways[i].to, state->new);
    if (old->is_in_loop && !course->new->nodes.items[state->new].is_in_loop)
        skip += IDLING_COST;
    offer(state, skip, PFK_SKIP_OLD);
    if (old->splice && course->old->frames.items[old->splice].entries > 0)
        offer(state, INLINING_COST + cost_at(course, pfk_inside(course->old, old), state->new),
              PFK_ENTER_OLD);
}

/* Whether it is better to move on in the new graph alone. */
static bool improve_by_skipping(const pfk_course *course, uint32_t old, pfk_state *state)
{
    const pfk_node *new = &course->new->nodes.items[state->new];
    float before = state->cost;
    float dead_end = dead_end_cost(&course->old->nodes.items[old], new);
    if (new->way_count) {
        float cost;
        uint32_t way = best_way(course, old, new, &cost);
        offer(state, cost + pfk_skip_cost(new) + dead_end, PFK_SKIP_NEW);
        state->way = state->cost < before ? way : state->way;
    }
    if (new->splice)
        offer(state, INLINING_COST + dead_end + cost_at(course, old, pfk_inside(course->new, new)),
              PFK_ENTER_NEW);
    return state->cost < before;
}

/* From 0, for all but a fork that takes both ways, to 1 if it takes them equally often. */
static float evenness(const pfk_graph *graph, const pfk_node *node)
{
    const pfk_way *ways = pfk_ways_of(graph, node);
    return node->shape == PFK_SHAPE_FORK ? 2 * (float)PFK_MIN(ways[0].chance, ways[1].chance) : 0;
}

/* Gives the largest change of a cost, leaving aside what all of them share. */
static float sweep_row(const pfk_course *course, uint32_t old)
{
    pfk_row *row = &course->rows[old];
    const pfk_node *node = &course->old->nodes.items[old];
    pfk_state before[PFK_ROW_INDEX_SIZE];
    pfk_state after[PFK_ROW_INDEX_SIZE];
    const uint32_t count = row->count;
    float skip = pfk_skip_cost(node) + LOST_CHOICE_COST * evenness(course->old, node);
    float best_before = row->states[row->best].cost;
    uint32_t best = 0;
    float least = INFINITY;
    switch_memo memo = {0};
    for (uint32_t i = 0; i < count; i++) {
        before[i] = after[i] = row->states[i];
        choose_step(course, node, skip, &memo, &after[i]);
        after[i].cost += dead_end_cost(node, &course->new->nodes.items[after[i].new]);
        best = after[i].cost < least ? i : best;
        least = fminf(least, after[i].cost);
    }
    row->best = best;
    for (uint32_t i = 0; i < count; i++) {
        row->states[i] = after[i];
        offer(&row->states[i], least + RESYNC_COST, PFK_LEAP);
    }
    for (bool improved = true; improved;) {
        improved = false;
        for (uint32_t i = 0; i < count; i++)
            improved |= improve_by_skipping(course, old, &row->states[i]);
    }
    float change = 0;
    for (uint32_t i = 0; i < count; i++)
        change = fmaxf(change, fabsf(row->states[i].cost - least - (before[i].cost - best_before)));
    return change;
}

void pfk_steer(pfk_course *course)
{
    float change = INFINITY;
    for (int sweep = 0; sweep < MAX_ITERATIONS && change > CONVERGED; sweep++) {
        change = 0;
        for (size_t i = 0; i < course->old_order.count; i++)
            if (course->rows[course->old_order.items[i]].count)
                change = fmaxf(change, sweep_row(course, course->old_order.items[i]));
    }
}
