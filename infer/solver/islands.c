/*
 * An island has flow that the outside does not reach. Each gets one more unit, on the best route
 * from an entry to it and on to an exit. The routes are found once for all islands, which keeps the
 * time near linear however many there are.
 */
#include "infer/solver/network.h"

/* A node's shortest route from the outside (PFK_FORTH) or to it (PFK_BACK). */
typedef struct route {
    uint64_t length; /* 0 until one is found */
    uint32_t arc;    /* the one at this node */
    uint32_t units;  /* to send along all of it */
    bool used;
} route;

typedef struct joiner {
    pfk_network *net;
    bool *reached; /* from the outside, over arcs with flow */
    uint32_t *stack;
    route *routes[2];
    uint32_t *by_length[2];
    size_t route_count[2];
} joiner;

static void reach_from(joiner *j, uint32_t start)
{
    size_t height = 0;
    if (!j->reached[start])
        j->stack[height++] = start;
    j->reached[start] = true;
    while (height) {
        uint32_t node = j->stack[--height];
        pfk_each_arc (arc, j->net, node, PFK_FORTH) {
            uint32_t head = j->net->arcs[arc].end[PFK_FORTH];
            if (j->net->arcs[arc].flow && !j->reached[head]) {
                j->reached[head] = true;
                j->stack[height++] = head;
            }
        }
    }
}

/* As in LLVM, a route has the fewest unlikely edges, then cold ones, then the hottest others. */
static uint64_t length_of(const pfk_network *net, uint32_t index)
{
    const pfk_arc *arc = &net->arcs[index];
    uint64_t unit = 10000, cold = 2 * unit * (net->block_count + 1);
    if (arc->unlikely)
        return cold << 10;
    if (index < net->block_count)
        return 0;
    return arc->flow ? unit + unit / (uint64_t)PFK_MIN(arc->flow, UINT64_MAX) : cold;
}

/* Dijkstra's algorithm. */
static bool find_routes(joiner *j, unsigned direction)
{
    const pfk_network *net = j->net;
    pfk_heap heap = {0};
    if (!pfk_take_scratch(net, j->routes[direction], net->node_count) ||
        !pfk_take_scratch(net, j->by_length[direction], net->node_count) ||
        !pfk_take_scratch(net, heap.items, net->arc_count))
        return false;
    route *routes = j->routes[direction];
    routes[pfk_outside(net)] = (route){.length = 1, .used = true};
    pfk_heap_push(&heap, (pfk_sort_item){1, pfk_outside(net)});
    while (heap.count) {
        pfk_sort_item nearest = pfk_heap_pop(&heap);
        if (nearest.key != routes[nearest.value].length)
            continue;
        j->by_length[direction][j->route_count[direction]++] = (uint32_t)nearest.value;
        pfk_each_arc (arc, net, nearest.value, direction) {
            uint32_t next = net->arcs[arc].end[direction];
            uint64_t length = nearest.key + PFK_MIN(length_of(net, arc), ~nearest.key);
            if (routes[next].length && routes[next].length <= length)
                continue;
            routes[next] = (route){length, arc};
            pfk_heap_push(&heap, (pfk_sort_item){length, next});
        }
    }
    return true;
}

static void use_route(joiner *j, unsigned direction, uint32_t node)
{
    route *routes = j->routes[direction];
    routes[node].units++;
    for (; !routes[node].used; node = j->net->arcs[routes[node].arc].end[!direction]) {
        routes[node].used = true;
        reach_from(j, node);
    }
}

static void send_units(joiner *j, unsigned direction)
{
    for (size_t i = j->route_count[direction]; i > 1; i--) {
        const route *own = &j->routes[direction][j->by_length[direction][i - 1]];
        pfk_arc *arc = &j->net->arcs[own->arc];
        arc->flow += own->units;
        j->routes[direction][arc->end[!direction]].units += own->units;
    }
}

bool pfk_join_islands(pfk_network *net)
{
    joiner j = {net};
    if (!pfk_take_scratch(net, j.reached, net->node_count) ||
        !pfk_take_scratch(net, j.stack, net->node_count))
        return false;
    reach_from(&j, pfk_outside(net));
    for (uint32_t block = 0; block < net->block_count; block++) {
        uint32_t node = net->arcs[block].end[PFK_BACK];
        if (!net->arcs[block].flow || j.reached[node])
            continue;
        if (!j.routes[PFK_FORTH] && !(find_routes(&j, PFK_FORTH) && find_routes(&j, PFK_BACK)))
            return false;
        use_route(&j, PFK_FORTH, node);
        use_route(&j, PFK_BACK, node);
    }
    send_units(&j, PFK_FORTH);
    send_units(&j, PFK_BACK);
    return true;
}
