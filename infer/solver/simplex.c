/*
 * Primal network simplex (Ahuja, Magnanti and Orlin, "Network Flows", chapter 11), for arcs whose
 * cost has two slopes: -lower up to the weight, +raise from there on. An arc outside the spanning
 * tree rests at 0 or at its weight; one inside it moves along one slope.
 *
 * Every arc starts at its weight. What that leaves over or short at a node travels to or from an
 * extra root, on arcs so dear that they end up empty.
 */
#include "infer/solver/network.h"

#include <math.h>

typedef struct tree_node {
    uint32_t parent, step_up; /* the step that leads to the parent */
    uint32_t size;            /* of its subtree */
    uint32_t first_child, next_sibling, previous_sibling;
} tree_node;

/* All that the search for an entering arc reads, kept small. */
typedef struct offer {
    uint32_t tail, head;
    int64_t cost[2]; /* of sending a unit each way */
} offer;

typedef struct simplex {
    pfk_network *net;
    tree_node *tree;
    uint64_t *potential; /* only differences matter, so they may wrap */
    offer *offers;
    uint32_t root;
    uint32_t next_offer, offers_per_search;
} simplex;

/* More than any path costs, and small enough to add a potential to. */
#define FORBIDDEN (INT64_MAX / 2)

static void attach(tree_node *tree, uint32_t node, uint32_t parent, uint32_t step_up)
{
    uint32_t sibling = tree[parent].first_child;
    tree[node].parent = parent;
    tree[node].step_up = step_up;
    tree[node].previous_sibling = PFK_NONE;
    tree[node].next_sibling = sibling;
    if (sibling != PFK_NONE)
        tree[sibling].previous_sibling = node;
    tree[parent].first_child = node;
}

static void detach(tree_node *tree, uint32_t node)
{
    uint32_t previous = tree[node].previous_sibling, next = tree[node].next_sibling;
    if (previous != PFK_NONE)
        tree[previous].next_sibling = next;
    else
        tree[tree[node].parent].first_child = next;
    if (next != PFK_NONE)
        tree[next].previous_sibling = previous;
}

static void shift_potentials(simplex *s, uint32_t top, uint64_t shift)
{
    const tree_node *tree = s->tree;
    for (uint32_t node = top;;) {
        s->potential[node] += shift;
        if (tree[node].first_child != PFK_NONE) {
            node = tree[node].first_child;
            continue;
        }
        while (node != top && tree[node].next_sibling == PFK_NONE)
            node = tree[node].parent;
        if (node == top)
            return;
        node = tree[node].next_sibling;
    }
}

static void rest_outside_tree(simplex *s, uint32_t index)
{
    const pfk_arc *arc = &s->net->arcs[index];
    if (index >= s->net->arc_count) /* once empty, an arc of the root is not needed again */
        return;
    s->offers[index] = (offer){arc->end[PFK_BACK],
                               arc->end[PFK_FORTH],
                               {arc->flow ? arc->cost.lower : FORBIDDEN,
                                arc->flow < arc->weight ? -arc->cost.lower : arc->cost.raise}};
}

/* Give an arc the rooms of the slopes that it may use. */
static void set_rooms(pfk_arc *arc, bool below_weight, bool above_weight)
{
    arc->room[PFK_BACK] = arc->flow - (below_weight ? 0 : arc->weight);
    arc->room[PFK_FORTH] = (above_weight ? PFK_UNBOUNDED : arc->weight) - arc->flow;
}

/* Put a resting arc on the slope that lies this way. */
static void start_moving(simplex *s, uint32_t step)
{
    pfk_arc *arc = &s->net->arcs[step / 2];
    bool above = step % 2 == PFK_FORTH && arc->flow == arc->weight;
    set_rooms(arc, !above, above);
    int64_t *cost = s->offers[step / 2].cost;
    cost[step % 2 ^ 1] = -cost[step % 2];
}

/*
 * If the only arc that can take up a node's surplus or shortfall is free, and its other end hangs
 * nowhere yet, hang the node from that end. That spares a pivot.
 */
static void hang_from_neighbour(simplex *s, uint32_t node, unsigned way_up, pfk_amount amount)
{
    uint32_t index = s->net->first[node][way_up];
    if (index == PFK_NONE)
        return;
    pfk_arc *arc = &s->net->arcs[index];
    uint32_t parent = arc->end[way_up];
    if (arc->next[way_up] != PFK_NONE || arc->cost.raise || arc->weight ||
        s->tree[parent].parent != PFK_NONE)
        return;
    start_moving(s, pfk_directed_arc(index, PFK_FORTH));
    pfk_step_send(s->net, pfk_directed_arc(index, PFK_FORTH), amount);
    attach(s->tree, node, parent, pfk_directed_arc(index, way_up));
    s->tree[parent].size += s->tree[node].size;
}

/* How far the flows into and out of a node differ, and which way the difference has to go. */
static pfk_amount imbalance(const pfk_network *net, uint32_t node, unsigned *direction)
{
    pfk_amount sums[2] = {0};
    for (unsigned side = 0; side < 2; side++)
        pfk_each_arc (arc, net, node, side)
            sums[side] += net->arcs[arc].flow;
    *direction = sums[PFK_BACK] >= sums[PFK_FORTH] ? PFK_FORTH : PFK_BACK;
    return sums[!*direction] - sums[*direction];
}

/* From every node there is room towards the root. Pivots keep that so, which prevents cycling. */
static void plant_tree(simplex *s)
{
    pfk_network *net = s->net;
    unsigned way_up;
    for (uint32_t node = 0; node <= s->root; node++)
        s->tree[node] = (tree_node){PFK_NONE, PFK_NONE, 1, PFK_NONE, PFK_NONE};
    s->tree[s->root].size += net->node_count;
    for (uint32_t node = 0; node < net->node_count; node++) {
        pfk_amount amount = imbalance(net, node, &way_up);
        hang_from_neighbour(s, node, way_up, amount);
    }
    uint64_t dear = (uint64_t)PFK_UNLIKELY_COST * net->node_count;
    for (uint32_t node = 0; node < net->node_count; node++) {
        if (s->tree[node].parent != PFK_NONE)
            continue;
        pfk_arc *spare = &net->arcs[net->arc_count + node];
        *spare = (pfk_arc){.flow = imbalance(net, node, &way_up)};
        set_rooms(spare, false, true);
        shift_potentials(s, node, way_up == PFK_FORTH ? -dear : dear);
        attach(s->tree, node, s->root, pfk_directed_arc(net->arc_count + node, way_up));
    }
}

static int64_t potential_drop(const simplex *s, const offer *arc)
{
    return (int64_t)(s->potential[arc->tail] - s->potential[arc->head]);
}

/* The most profitable step in the next batch of arcs that has any; or PFK_NONE. */
static uint32_t find_entering(simplex *s, int64_t *reduced_cost)
{
    uint32_t best = PFK_NONE, count = s->net->arc_count;
    int64_t least = 0;
    for (uint32_t seen = 0; best == PFK_NONE && seen < count;) {
        uint32_t start = s->next_offer, end = PFK_MIN(start + s->offers_per_search, count);
        for (uint32_t arc = start; arc < end; arc++) {
            int64_t drop = potential_drop(s, &s->offers[arc]);
            int64_t forth = s->offers[arc].cost[PFK_FORTH] + drop;
            int64_t back = s->offers[arc].cost[PFK_BACK] - drop;
            if (PFK_MIN(forth, back) < least) {
                least = PFK_MIN(forth, back);
                best = pfk_directed_arc(arc, forth < back);
            }
        }
        seen += end - start;
        s->next_offer = end < count ? end : 0;
    }
    *reduced_cost = least;
    return best;
}

/* Flow runs from `apex` down the tree to `start`, over the entering arc to `end`, and up again. */
typedef struct cycle {
    uint32_t start, end, apex;
    pfk_amount room;
    uint32_t blocked;  /* the node below the arc that leaves the tree; PFK_NONE: the entering arc */
    bool blocked_down; /* on the way down */
} cycle;

/* Of the arcs with the least room, the last from the apex on is the one that leaves. */
static cycle trace_cycle(const simplex *s, uint32_t entering)
{
    const pfk_network *net = s->net;
    uint32_t down = pfk_step_end(net, entering ^ 1), up = pfk_step_end(net, entering);
    cycle c = {down, up, .room = pfk_step_room(net, entering), .blocked = PFK_NONE};
    while (down != up) {
        bool going_down = s->tree[down].size < s->tree[up].size;
        uint32_t *node = going_down ? &down : &up;
        pfk_amount room = pfk_step_room(net, s->tree[*node].step_up ^ going_down);
        if (room < c.room + !going_down) {
            c.room = room;
            c.blocked = *node;
            c.blocked_down = going_down;
        }
        *node = s->tree[*node].parent;
    }
    c.apex = up;
    return c;
}

static void send_around(simplex *s, const cycle *c, uint32_t entering)
{
    pfk_step_send(s->net, entering, c->room);
    for (uint32_t node = c->start; node != c->apex; node = s->tree[node].parent)
        pfk_step_send(s->net, s->tree[node].step_up ^ 1, c->room);
    for (uint32_t node = c->end; node != c->apex; node = s->tree[node].parent)
        pfk_step_send(s->net, s->tree[node].step_up, c->room);
}

/* Cut off the subtree of the blocked node, and hang it up again by the step `step_up`. */
static void rehang(simplex *s, const cycle *c, uint32_t step_up, uint64_t shift)
{
    tree_node *tree = s->tree;
    uint32_t moved = tree[c->blocked].size;
    uint32_t node = pfk_step_end(s->net, step_up ^ 1), parent = pfk_step_end(s->net, step_up);
    for (uint32_t above = tree[c->blocked].parent; above != c->apex; above = tree[above].parent)
        tree[above].size -= moved;
    for (uint32_t above = parent; above != c->apex; above = tree[above].parent)
        tree[above].size += moved;

    detach(tree, c->blocked);
    if (moved <= s->root / 2)
        shift_potentials(s, c->blocked, shift);
    else
        shift_potentials(s, s->root, -shift);

    for (uint32_t left_below = 0; parent != c->blocked;) {
        tree_node old = tree[node];
        if (node != c->blocked)
            detach(tree, node);
        attach(tree, node, parent, step_up);
        tree[node].size = moved - left_below;
        left_below = old.size;
        step_up = old.step_up ^ 1;
        parent = node;
        node = old.parent;
    }
}

static void pivot(simplex *s, uint32_t entering, int64_t reduced_cost)
{
    start_moving(s, entering);
    cycle c = trace_cycle(s, entering);
    if (c.room)
        send_around(s, &c, entering);
    rest_outside_tree(s, (c.blocked == PFK_NONE ? entering : s->tree[c.blocked].step_up) / 2);
    if (c.blocked != PFK_NONE)
        rehang(s, &c, entering ^ !c.blocked_down,
               (uint64_t)(c.blocked_down ? -reduced_cost : reduced_cost));
}

/* By complementary slackness, the cheapest flows are those that use only slopes of no reduced cost.
 */
static void set_free_rooms(const simplex *s)
{
    for (uint32_t index = 0; index < s->net->arc_count; index++) {
        pfk_arc *arc = &s->net->arcs[index];
        int64_t drop = potential_drop(s, &s->offers[index]);
        bool below = drop == arc->cost.lower, above = drop == -arc->cost.raise;
        if (below || above)
            set_rooms(arc, below, above);
        else
            arc->room[PFK_BACK] = arc->room[PFK_FORTH] = 0;
    }
}

bool pfk_minimize_cost(pfk_network *net)
{
    simplex s = {net, .root = net->node_count};
    s.offers_per_search = 10 + (uint32_t)(sqrt(net->arc_count) / 4);
    if (!pfk_take_scratch(net, s.tree, net->node_count + 1) ||
        !pfk_take_scratch(net, s.potential, net->node_count + 1) ||
        !pfk_take_scratch(net, s.offers, net->arc_count))
        return false;
    for (uint32_t arc = 0; arc < net->arc_count; arc++) {
        net->arcs[arc].flow = net->arcs[arc].weight;
        rest_outside_tree(&s, arc);
    }
    plant_tree(&s);
    int64_t reduced_cost;
    for (uint32_t step; (step = find_entering(&s, &reduced_cost)) != PFK_NONE;)
        pivot(&s, step, reduced_cost);
    set_free_rooms(&s);
    return true;
}
