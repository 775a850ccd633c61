/*
 * A region is the unknown blocks that follow one known block, its source. If it has no cycle and
 * all its flow ends at one place, its sink, any split inside it is as good as any other, and each
 * branch is given an even one. The outside counts as a known block, numbered after the last.
 */
#include "infer/solver/network.h"

/* A block that this many regions have met is shared out well enough. This keeps the time linear. */
enum {
    MAX_VISITS = 16
};

typedef struct member {
    uint32_t region;  /* one more than the source that met it last */
    uint32_t waiting; /* for this many of its predecessors in the region */
    uint32_t visits;
} member;

typedef struct region {
    pfk_network *net;
    uint32_t source, sink;
    member *members;  /* by block */
    uint32_t *blocks; /* the source first */
    size_t count;
} region;

static bool is_known(const pfk_network *net, uint32_t block)
{
    return block == net->block_count || net->arcs[block].known;
}

static uint32_t target_of(const pfk_network *net, uint32_t edge)
{
    return net->arcs[edge].end[PFK_FORTH] / 2;
}

static bool takes_part(const region *r, uint32_t block, uint32_t edge)
{
    const pfk_network *net = r->net;
    uint32_t target = target_of(net, edge);
    if (net->arcs[edge].unlikely && !net->arcs[edge].flow)
        return false;
    if (target == r->sink || !is_known(net, target))
        return true;
    return block != r->source && (target == net->block_count || net->arcs[target].flow);
}

/* Loop over the edges of `block` that take part. */
#define each_edge(edge, r, block)                                                                  \
    pfk_each_arc (edge, (r)->net, 2 * (block) + 1, PFK_FORTH)                                      \
        if (takes_part(r, block, edge))

/* False if there is no region, or its flow has no one place to go. */
static bool find_region(region *r)
{
    r->sink = PFK_NONE;
    r->count = 0;
    r->blocks[r->count++] = r->source;
    for (size_t i = 0; i < r->count; i++) {
        bool has_edges = false;
        each_edge (edge, r, r->blocks[i]) {
            uint32_t target = target_of(r->net, edge);
            has_edges = true;
            if (is_known(r->net, target)) {
                if (target == r->source || (r->sink != PFK_NONE && r->sink != target))
                    return false;
                r->sink = target;
            } else if (r->members[target].region == r->source + 1) {
                r->members[target].waiting++;
            } else {
                if (r->members[target].visits == MAX_VISITS)
                    return false;
                r->members[target] = (member){r->source + 1, 1, r->members[target].visits + 1};
                r->blocks[r->count++] = target;
            }
        }
        if (!has_edges)
            return false;
    }
    return true;
}

/* Put each block after its predecessors. False if there is a cycle. */
static bool order_region(region *r)
{
    size_t ordered = 1;
    for (size_t i = 0; i < ordered; i++) {
        each_edge (edge, r, r->blocks[i]) {
            uint32_t target = target_of(r->net, edge);
            if (target != r->sink && !--r->members[target].waiting)
                r->blocks[ordered++] = target;
        }
    }
    return ordered == r->count;
}

static void share_out(const region *r, uint32_t block, pfk_amount flow)
{
    uint32_t edges = 0;
    each_edge (edge, r, block)
        edges++;
    pfk_amount share = edges > 1 ? (flow + edges - 1) / edges : flow;
    each_edge (edge, r, block) {
        r->net->arcs[edge].flow = PFK_MIN(share, flow);
        flow -= r->net->arcs[edge].flow;
    }
}

static void share_region(const region *r)
{
    pfk_arc *arcs = r->net->arcs;
    pfk_amount leaving = 0;
    each_edge (edge, r, r->source)
        leaving += arcs[edge].flow;
    share_out(r, r->source, leaving);
    for (size_t i = 1; i < r->count; i++) {
        uint32_t block = r->blocks[i];
        arcs[block].flow = 0;
        pfk_each_arc (edge, r->net, arcs[block].end[PFK_BACK], PFK_BACK)
            arcs[block].flow += arcs[edge].flow;
        share_out(r, block, arcs[block].flow);
    }
}

bool pfk_share_unknown(pfk_network *net)
{
    region r = {net};
    if (!pfk_take_scratch(net, r.members, net->block_count) ||
        !pfk_take_scratch(net, r.blocks, net->block_count))
        return false;
    for (; r.source < net->block_count; r.source++)
        if (net->arcs[r.source].known && net->arcs[r.source].flow && find_region(&r) &&
            order_region(&r))
            share_region(&r);
    return true;
}
