/* Finds the expected visits of the policy's Markov chain, by Gauss-Seidel iteration. */
#include "remap/bolt/cfg/chain.h"

#include "remap/bolt/constants.h"

/*
 * The probability of resuming after an inlined call. It only counts if the callee has no known
 * exit.
 */
#define LAST_RESORT 1e-30

void pfk_chain_init(pfk_chain *chain, const pfk_build_pair *builds)
{
    *chain = (pfk_chain){{builds, &builds->old},
                         {builds, &builds->new},
                         .maker.aligner.scheme = PFK_BY_MACHINE_BLOCK};
}

void pfk_chain_free(pfk_chain *chain)
{
    pfk_anchor_graph_free(&chain->old);
    pfk_anchor_graph_free(&chain->new);
    free(chain->visits.items);
    free(chain->transitions.items);
    free(chain->shares.items);
    pfk_row_maker_free(&chain->maker);
    free(chain->policy.old_order.items);
    free(chain->seen.entries);
    free(chain->order.items);
}

/* The state of two nodes, added if new. A new node outside the row, or none, gives a resync. */
static bool find_visit(pfk_chain *chain, uint32_t old, uint32_t new, uint32_t *visit)
{
    const pfk_pair_state *state = pfk_state_in(&chain->policy.rows[old], new);
    new = state ? new : PFK_NONE;
    uint64_t *known = pfk_table_at(&chain->seen, (uint64_t)old + 1, new);
    if (!known)
        return false;
    if (!*known) {
        pfk_chain_state added = {old, state ? *state : (pfk_pair_state){new, .action = PFK_RESYNC}};
        if (!pfk_vec_push(&chain->visits, added))
            return false;
        *known = chain->visits.count;
    }
    *visit = (uint32_t)*known - 1;
    return true;
}

static bool add_transition(pfk_chain *chain, uint32_t old, uint32_t new, pfk_transition transition)
{
    return transition.probability <= 0 || !chain->policy.rows[old].count ||
           (find_visit(chain, old, new, &transition.visit) &&
            pfk_vec_push(&chain->transitions, transition));
}

static bool leave_old_node(pfk_chain *chain, uint32_t old, const pfk_pair_state *state)
{
    const pfk_graph_node *node = &chain->old.nodes.items[old];
    for (uint32_t i = 0; i < node->edge_count; i++) {
        const pfk_graph_edge *edge = &pfk_edges_of(&chain->old, node)[i];
        pfk_transition transition = {0, node->first_edge + i, PFK_NONE, edge->probability};
        uint32_t new = state->new;
        if (pfk_is_match(state->action) && edge->probability > 0) {
            uint32_t taken = pfk_matching_edge(&chain->policy, old, state, i);
            if (taken != PFK_NONE)
                transition.new_edge = chain->new.nodes.items[new].first_edge + taken;
            new = taken == PFK_NONE ? PFK_NONE : chain->new.edges.items[transition.new_edge].to;
        }
        if (!add_transition(chain, edge->to, new, transition))
            return false;
    }
    return true;
}

static bool add_transitions(pfk_chain *chain, uint32_t old, pfk_pair_state state)
{
    const pfk_candidate_row *row = &chain->policy.rows[old];
    pfk_transition always = {0, PFK_NONE, PFK_NONE, 1};
    switch (state.action) {
    case PFK_RESYNC:
        return add_transition(chain, old, row->states[row->best].new, always);
    case PFK_ENTER_OLD:
        return add_transition(chain, pfk_callee_entry(&chain->old, &chain->old.nodes.items[old]),
                              state.new, always) &&
               add_transition(chain, old + 1, PFK_NONE,
                              (pfk_transition){0, PFK_NONE, PFK_NONE, LAST_RESORT});
    case PFK_ENTER_NEW:
        return add_transition(
            chain, old, pfk_callee_entry(&chain->new, &chain->new.nodes.items[state.new]), always);
    case PFK_SKIP_NEW:
        always.new_edge = chain->new.nodes.items[state.new].first_edge + state.edge;
        return add_transition(chain, old, chain->new.edges.items[always.new_edge].to, always);
    default:
        return leave_old_node(chain, old, &state);
    }
}

/*
 * Where control enters other than at the start, as at a landing pad, the chain begins with a
 * resync.
 */
static bool list_visits(pfk_chain *chain)
{
    free(chain->seen.entries);
    chain->seen = (pfk_table){0};
    chain->visits.count = chain->transitions.count = 0;
    const pfk_graph_node *nodes = chain->old.nodes.items;
    for (uint32_t i = 0, visit; i < chain->old.nodes.count && !nodes[i].frame; i++) {
        if (nodes[i].entering < 1 || !chain->policy.rows[i].count)
            continue;
        if (!find_visit(chain, i, i ? PFK_NONE : 0, &visit))
            return false;
        chain->visits.items[visit].entering = nodes[i].entering;
    }
    for (size_t i = 0; i < chain->visits.count; i++) {
        uint32_t first = (uint32_t)chain->transitions.count;
        if (!add_transitions(chain, chain->visits.items[i].old, chain->visits.items[i].state))
            return false;
        chain->visits.items[i].first_transition = first;
        chain->visits.items[i].transition_count = (uint32_t)chain->transitions.count - first;
    }
    return true;
}

static int compare_visits(const void *a, const void *b, void *visits)
{
    const pfk_sort_item *first = a;
    const pfk_sort_item *second = b;
    const pfk_pair_state *one = &((const pfk_chain_state *)visits)[first->value].state;
    const pfk_pair_state *other = &((const pfk_chain_state *)visits)[second->value].state;
    if (first->key != second->key)
        return first->key < second->key ? -1 : 1;
    if ((one->new == PFK_NONE) != (other->new == PFK_NONE))
        return one->new == PFK_NONE ? -1 : 1;
    if (one->cost != other->cost)
        return one->cost > other->cost ? -1 : 1;
    return first->value < second->value ? -1 : 1;
}

/*
 * By old node in reverse post-order, and then by falling cost, which each action at one old node
 * lowers.
 */
static bool order_visits(pfk_chain *chain)
{
    const pfk_ids *post_order = &chain->policy.old_order;
    uint32_t *rank = pfk_allocate(post_order->count, sizeof *rank);
    chain->order.count = 0;
    bool ok = rank && pfk_vec_reserve(&chain->order, chain->visits.count);
    for (size_t i = 0; ok && i < post_order->count; i++)
        rank[post_order->items[i]] = (uint32_t)(post_order->count - i);
    for (size_t i = 0; ok && i < chain->visits.count; i++)
        chain->order.items[chain->order.count++] =
            (pfk_sort_item){rank[chain->visits.items[i].old], i};
    if (ok)
        qsort_r(chain->order.items, chain->order.count, sizeof(pfk_sort_item), compare_visits,
                chain->visits.items);
    free(rank);
    return ok;
}

/* Divide an old node's known count among its states, by their inflows, and pass it on. */
static void share_count(pfk_chain *chain, const pfk_sort_item *first, const pfk_sort_item *end)
{
    pfk_chain_state *visits = chain->visits.items;
    uint32_t old = visits[first->value].old;
    const pfk_graph_node *node = &chain->old.nodes.items[old];
    double inflow = 0;
    for (const pfk_sort_item *item = first; item < end; item++) {
        pfk_chain_state *visit = &visits[item->value];
        visit->count = visit->inflow + visit->entering;
        inflow += visit->count;
    }
    double scale = inflow > 0 ? node->count * chain->shares.items[node->frame] / inflow : 0;
    for (const pfk_sort_item *item = first; item < end; item++) {
        visits[item->value].count *= scale;
        visits[item->value].inflow = 0;
    }
    if (node->callee_frame)
        chain->shares.items[node->callee_frame] = 0;
    for (const pfk_sort_item *item = first; item < end; item++) {
        const pfk_chain_state *visit = &visits[item->value];
        const pfk_transition *transitions = chain->transitions.items + visit->first_transition;
        for (size_t i = 0; i < visit->transition_count; i++) {
            pfk_chain_state *next = &visits[transitions[i].visit];
            *(pfk_leaves_old_node(visit->state.action) ? &next->inflow : &next->count) +=
                visit->count * transitions[i].probability;
        }
        if (visit->state.action == PFK_ENTER_OLD)
            chain->shares.items[node->callee_frame] +=
                visit->count /
                PFK_MAX(chain->old.frames.items[node->callee_frame].entries, node->count);
    }
}

/* What comes round a loop is averaged over two rounds, or the copies of a body would take turns. */
static void count_visits(pfk_chain *chain)
{
    const pfk_sort_item *end = chain->order.items + chain->order.count;
    for (int round = 0; round < CHAIN_ROUNDS; round++) {
        for (const pfk_sort_item *first = chain->order.items, *next = first; first < end;
             first = next) {
            while (next < end && next->key == first->key)
                next++;
            share_count(chain, first, next);
        }
        for (size_t i = 0; i < chain->visits.count; i++) {
            pfk_chain_state *visit = &chain->visits.items[i];
            visit->returning = visit->inflow = (visit->inflow + visit->returning) / 2;
        }
    }
}

bool pfk_solve_chain(pfk_chain *chain)
{
    pfk_policy *policy = &chain->policy;
    policy->old = &chain->old;
    policy->new = &chain->new;
    if (!pfk_order_graph(&chain->old, &policy->old_order) ||
        !pfk_order_graph(&chain->new, &chain->maker.new_order))
        return false;
    policy->rows = pfk_make_rows(&chain->maker, &chain->old, &chain->new);
    if (!policy->rows)
        return false;
    pfk_find_policy(policy);
    chain->shares.count = 0;
    for (size_t i = 0; i < chain->old.frames.count; i++)
        if (!pfk_vec_push(&chain->shares, !i))
            return false;
    if (!list_visits(chain) || !order_visits(chain))
        return false;
    count_visits(chain);
    return true;
}
