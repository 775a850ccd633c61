/*
 * Evens out ties between optimal flows. The simplex method ends at a vertex, which would make one
 * of two equally likely arms cold. An arc's room is how far its flow can change at the same unit
 * cost, and flow can move for free around any cycle of arcs that have room. This sends flow around
 * each such cycle until it has as much room backwards as forwards.
 *
 * The cycles are the fundamental cycles of a spanning forest. Where k of them draw on one arc, each
 * takes a (k+1)th of its room, so that the arms of a switch come out even in one round.
 */
#include "infer/solver/network.h"

#include <string.h>

/* A round can give room to cycles that had none. Further rounds change almost nothing. */
enum {
    MAX_ROUNDS = 3
};

typedef struct forest_node {
    uint32_t root, depth; /* the depth is 0 until the node is reached */
    uint32_t step_up;
} forest_node;

typedef struct evener {
    pfk_network *net;
    forest_node *forest;
    pfk_heap heap;
    uint32_t offered;
    uint32_t *claims; /* by step: the cycles that are yet to draw on its room */
    uint32_t *chosen; /* a step for each cycle that is off centre */
    /* The cycle that was traced last, and its least room each way. */
    uint32_t *steps;
    size_t length;
    pfk_amount room[2];
} evener;

/*
 * The forest takes the arcs with the most room both ways first, as they block the fewest cycles.
 * Those with room one way only are followed that way and depth first, so that a step back to an
 * ancestor closes a cycle that is open all around.
 */
static void offer_steps(evener *e, uint32_t node)
{
    for (unsigned direction = 0; direction < 2; direction++) {
        pfk_each_arc (index, e->net, node, direction) {
            const pfk_arc *arc = &e->net->arcs[index];
            if (!arc->room[direction] || e->forest[arc->end[direction]].depth)
                continue;
            pfk_amount width = PFK_MIN(arc->room[0], arc->room[1]);
            uint64_t rank = width ? (uint64_t)PFK_MIN(width, INT64_MAX) + UINT32_MAX : ++e->offered;
            pfk_heap_push(&e->heap, (pfk_sort_item){~rank, pfk_directed_arc(index, direction)});
        }
    }
}

static void grow_tree(evener *e, uint32_t root)
{
    e->forest[root] = (forest_node){root, 1, PFK_NONE};
    offer_steps(e, root);
    while (e->heap.count) {
        uint32_t step = (uint32_t)pfk_heap_pop(&e->heap).value;
        uint32_t node = pfk_step_end(e->net, step), parent = pfk_step_end(e->net, step ^ 1);
        if (e->forest[node].depth)
            continue;
        e->forest[node] = (forest_node){root, e->forest[parent].depth + 1, step ^ 1};
        offer_steps(e, node);
    }
}

static void grow_forest(evener *e)
{
    memset(e->forest, 0, e->net->node_count * sizeof *e->forest);
    e->offered = 0;
    for (uint32_t node = 0; node < e->net->node_count; node++)
        if (!e->forest[node].depth)
            grow_tree(e, node);
}

static bool closes_cycle(const evener *e, uint32_t index)
{
    const pfk_arc *arc = &e->net->arcs[index];
    const forest_node *tail = &e->forest[arc->end[0]], *head = &e->forest[arc->end[1]];
    return (arc->room[0] || arc->room[1]) && tail->root == head->root &&
           tail->step_up / 2 != index && head->step_up / 2 != index;
}

/* False, and soon, if the cycle that starts with `step` is blocked both ways. */
static bool trace_cycle(evener *e, uint32_t step)
{
    uint32_t down = pfk_step_end(e->net, step ^ 1), up = pfk_step_end(e->net, step);
    e->length = 0;
    e->room[PFK_BACK] = e->room[PFK_FORTH] = PFK_UNBOUNDED;
    for (;;) {
        e->steps[e->length++] = step;
        e->room[PFK_FORTH] = PFK_MIN(e->room[PFK_FORTH], pfk_step_room(e->net, step));
        e->room[PFK_BACK] = PFK_MIN(e->room[PFK_BACK], pfk_step_room(e->net, step ^ 1));
        if (!e->room[PFK_FORTH] && !e->room[PFK_BACK])
            return false;
        if (down == up)
            return true;
        bool going_down = e->forest[down].depth > e->forest[up].depth;
        uint32_t *node = going_down ? &down : &up;
        step = e->forest[*node].step_up ^ going_down;
        *node = pfk_step_end(e->net, e->forest[*node].step_up);
    }
}

/* A loop of unknown blocks has no middle. Nothing speaks for flow around it, so it stays cold. */
static bool is_unbounded(const evener *e)
{
    return PFK_MAX(e->room[PFK_BACK], e->room[PFK_FORTH]) > PFK_UNBOUNDED / 2;
}

static size_t choose_cycles(evener *e)
{
    size_t count = 0;
    memset(e->claims, 0, e->net->arc_count * sizeof *e->claims * 2);
    for (uint32_t arc = 0; arc < e->net->arc_count; arc++) {
        if (!closes_cycle(e, arc) || !trace_cycle(e, pfk_directed_arc(arc, PFK_FORTH)) ||
            is_unbounded(e))
            continue;
        unsigned direction = e->room[PFK_FORTH] > e->room[PFK_BACK];
        if (e->room[direction] - e->room[!direction] < 2)
            continue;
        e->chosen[count++] = pfk_directed_arc(arc, direction);
        for (size_t i = 0; i < e->length; i++)
            e->claims[e->steps[i] ^ !direction]++;
    }
    return count;
}

static void centre_cycle(evener *e, uint32_t first_step)
{
    if (!trace_cycle(e, first_step))
        return;
    pfk_amount behind = e->room[PFK_BACK];
    pfk_amount amount = e->room[PFK_FORTH] > behind ? e->room[PFK_FORTH] : 0;
    for (size_t i = 0; i < e->length; i++) {
        pfk_amount sharers = (pfk_amount)e->claims[e->steps[i]]-- + 1;
        pfk_amount spare = pfk_step_room(e->net, e->steps[i]) - behind;
        if (spare < PFK_UNBOUNDED / 2 && spare < amount * sharers)
            amount = spare / sharers;
    }
    for (size_t i = 0; amount && i < e->length; i++)
        pfk_step_send(e->net, e->steps[i], amount);
}

bool pfk_even_ties(pfk_network *net)
{
    evener e = {net};
    if (!pfk_take_scratch(net, e.forest, net->node_count) ||
        !pfk_take_scratch(net, e.heap.items, net->arc_count) ||
        !pfk_take_scratch(net, e.claims, 2 * net->arc_count) ||
        !pfk_take_scratch(net, e.chosen, net->arc_count) ||
        !pfk_take_scratch(net, e.steps, net->node_count))
        return false;
    size_t count = 1;
    for (unsigned round = 0; count && round < MAX_ROUNDS; round++) {
        grow_forest(&e);
        count = choose_cycles(&e);
        for (size_t i = 0; i < count; i++)
            centre_cycle(&e, e.chosen[i]);
    }
    return true;
}
