/*
 * A control-flow graph as a circulation, and the steps that solve it. Block b is the arc b, from
 * the node 2b to the node 2b+1. Edges are the next arcs. The last node is the outside, with an arc
 * to each entry and one from each exit.
 */
#ifndef PFK_INFER_SOLVER_NETWORK_H
#define PFK_INFER_SOLVER_NETWORK_H

#include "base/memory/sort.h"
#include "infer/solver/flow.h"

/* Wide enough for any sum of counts. An arena aligns to 8 only. */
__extension__ typedef unsigned __int128 pfk_amount __attribute__((aligned(8)));

/* Far above any flow, and it stays so when one is subtracted. */
#define PFK_UNBOUNDED ((pfk_amount)1 << 126)

/* No node, or no arc. */
#define PFK_NONE UINT32_MAX

/* Which way an arc is followed. It indexes the pairs below. */
enum {
    PFK_BACK,
    PFK_FORTH,
};

typedef struct pfk_arc {
    uint32_t end[2]; /* where following it each way leads: its tail, its head */
    /* How far its flow may fall and rise while the cost per unit stays the same. */
    pfk_amount room[2];
    pfk_amount flow;
    uint64_t weight;
    pfk_flow_cost cost;
    uint32_t next[2]; /* among the arcs that can be followed that way from the same node */
    bool known, unlikely;
} pfk_arc;

typedef struct pfk_network {
    pfk_arc *arcs;        /* with space for one more per node */
    uint32_t (*first)[2]; /* by node and way: the start of a list */
    uint32_t block_count, node_count, arc_count;
    pfk_arena *scratch;
} pfk_network;

static inline uint32_t pfk_outside(const pfk_network *net)
{
    return net->node_count - 1;
}

/* Loop over the arcs that lead from `node` (PFK_FORTH) or to it (PFK_BACK), in their order. */
#define pfk_each_arc(arc, net, node, direction)                                                    \
    for (uint32_t arc = (net)->first[node][direction]; (arc) != PFK_NONE;                          \
         (arc) = (net)->arcs[arc].next[direction])

/* An arc and a way to follow it, in one number. `step ^ 1` is the way back. */
static inline uint32_t pfk_directed_arc(uint32_t arc, unsigned direction)
{
    return 2 * arc + direction;
}

static inline uint32_t pfk_step_end(const pfk_network *net, uint32_t step)
{
    return net->arcs[step / 2].end[step % 2];
}

static inline pfk_amount pfk_step_room(const pfk_network *net, uint32_t step)
{
    return net->arcs[step / 2].room[step % 2];
}

static inline void pfk_step_send(pfk_network *net, uint32_t step, pfk_amount amount)
{
    pfk_arc *arc = &net->arcs[step / 2];
    arc->room[step % 2] -= amount;
    arc->room[step % 2 ^ 1] += amount;
    arc->flow += step % 2 == PFK_FORTH ? amount : -amount;
}

/* Point `pointer` at `count` zeroed items of the network's scratch. False for lack of memory. */
#define pfk_take_scratch(net, pointer, count)                                                      \
    (((pointer) = pfk_network_scratch(net, (size_t)(count) * sizeof(__typeof__(*(pointer))))) !=   \
     NULL)

void *pfk_network_scratch(const pfk_network *net, size_t size);

/* Gives the least key first, and of equal ones the least value. The user provides the space. */
typedef struct pfk_heap {
    pfk_sort_item *items;
    size_t count;
} pfk_heap;

void pfk_heap_push(pfk_heap *heap, pfk_sort_item item);
pfk_sort_item pfk_heap_pop(pfk_heap *heap);

/* The steps, in order. Each is false only for lack of memory. */

/* Find a cheapest circulation. Any other that stays within the rooms is then as cheap. */
PFK_NODISCARD bool pfk_minimize_cost(pfk_network *net);

/* Move the flows towards the middle of their rooms. */
PFK_NODISCARD bool pfk_even_ties(pfk_network *net);

/* See pfk_flow_options. These do not keep the rooms up to date. */
PFK_NODISCARD bool pfk_join_islands(pfk_network *net);
PFK_NODISCARD bool pfk_share_unknown(pfk_network *net);

#endif
