/*
 * Builds the circulation of a control-flow graph, runs the steps of network.h on it, and reads the
 * counts back.
 */
#include "infer/solver/network.h"

const pfk_flow_options pfk_compiler_flow = {
    .block = {10, 20},
    .zero_block = {11},
    .entry_block = {40, 10},
    .edge = {10, 20},
    .join_islands = true,
    .share_unknown = true,
};

static pfk_flow_cost block_cost(const pfk_flow_block *block, const pfk_flow_options *options)
{
    if (block->cost.raise || block->cost.lower)
        return block->cost;
    if (!block->count.known)
        return options->unknown_block;
    if (block->is_entry)
        return options->entry_block;
    return block->count.weight ? options->block : options->zero_block;
}

static pfk_flow_cost edge_cost(const pfk_flow_edge *edge, const pfk_flow_options *options)
{
    if (edge->count.known)
        return options->edge;
    return edge->to == edge->from + 1 ? options->unknown_fall_through : options->unknown_edge;
}

static void add_arc(pfk_network *net, uint32_t tail, uint32_t head, pfk_flow_count count,
                    pfk_flow_cost cost)
{
    net->arcs[net->arc_count++] = (pfk_arc){
        .end = {tail, head},
        .weight = count.known ? count.weight : 0,
        .cost = count.unlikely ? (pfk_flow_cost){PFK_UNLIKELY_COST, PFK_UNLIKELY_COST} : cost,
        .known = count.known,
        .unlikely = count.unlikely,
    };
}

static void add_arcs(pfk_network *net, const pfk_flow_graph *graph, const pfk_flow_options *options)
{
    for (uint32_t b = 0; b < net->block_count; b++)
        add_arc(net, 2 * b, 2 * b + 1, graph->blocks[b].count,
                block_cost(&graph->blocks[b], options));
    for (size_t e = 0; e < graph->edge_count; e++) {
        const pfk_flow_edge *edge = &graph->edges[e];
        add_arc(net, 2 * edge->from + 1, 2 * edge->to, edge->count, edge_cost(edge, options));
    }
    for (uint32_t b = 0; b < net->block_count; b++) {
        if (graph->blocks[b].is_entry)
            add_arc(net, pfk_outside(net), 2 * b, (pfk_flow_count){0}, (pfk_flow_cost){0});
        if (graph->blocks[b].is_exit)
            add_arc(net, 2 * b + 1, pfk_outside(net), (pfk_flow_count){0}, (pfk_flow_cost){0});
    }
}

static void list_arcs(pfk_network *net)
{
    for (uint32_t node = 0; node < net->node_count; node++)
        net->first[node][PFK_BACK] = net->first[node][PFK_FORTH] = PFK_NONE;
    for (uint32_t index = net->arc_count; index--;) {
        pfk_arc *arc = &net->arcs[index];
        for (unsigned direction = 0; direction < 2; direction++) {
            uint32_t *first = &net->first[arc->end[!direction]][direction];
            arc->next[direction] = *first;
            *first = index;
        }
    }
}

static bool build_network(pfk_network *net, const pfk_flow_graph *graph,
                          const pfk_flow_options *options)
{
    size_t nodes = 2 * graph->block_count + 1;
    size_t arcs = graph->block_count + graph->edge_count;
    for (size_t b = 0; b < graph->block_count; b++)
        arcs += (size_t)graph->blocks[b].is_entry + graph->blocks[b].is_exit;
    if (arcs + nodes >= PFK_NONE / 2) /* steps would not fit their numbers */
        return false;
    net->block_count = (uint32_t)graph->block_count;
    net->node_count = (uint32_t)nodes;
    net->arcs = pfk_arena_allocate(net->scratch, (arcs + nodes) * sizeof *net->arcs);
    if (!net->arcs || !pfk_take_scratch(net, net->first, nodes))
        return false;
    add_arcs(net, graph, options);
    list_arcs(net);
    return true;
}

static pfk_flow_count *count_of_arc(const pfk_flow_graph *graph, size_t arc)
{
    return arc < graph->block_count ? &graph->blocks[arc].count
                                    : &graph->edges[arc - graph->block_count].count;
}

/* Set the bit `direction` of each node that the outside reaches that way. */
static void mark_reached(const pfk_network *net, unsigned direction, uint8_t *reached,
                         uint32_t *stack)
{
    size_t height = 0;
    stack[height++] = pfk_outside(net);
    reached[pfk_outside(net)] |= (uint8_t)(1 << direction);
    while (height) {
        uint32_t node = stack[--height];
        pfk_each_arc (arc, net, node, direction) {
            uint32_t next = net->arcs[arc].end[direction];
            if (!(reached[next] >> direction & 1)) {
                reached[next] |= (uint8_t)(1 << direction);
                stack[height++] = next;
            }
        }
    }
}

/* What is on no path loses its weight, and is unlikely so that no later step gives it flow. */
static bool close_dead_arcs(pfk_network *net, const pfk_flow_graph *graph)
{
    uint8_t *reached;
    uint32_t *stack;
    if (!pfk_take_scratch(net, reached, net->node_count) ||
        !pfk_take_scratch(net, stack, net->node_count))
        return false;
    mark_reached(net, PFK_FORTH, reached, stack);
    mark_reached(net, PFK_BACK, reached, stack);
    for (size_t index = 0; index < graph->block_count + graph->edge_count; index++) {
        pfk_arc *arc = &net->arcs[index];
        bool on_path = (reached[arc->end[0]] & reached[arc->end[1]]) == 3;
        count_of_arc(graph, index)->on_path = on_path;
        if (!on_path) {
            arc->weight = 0;
            arc->unlikely = true;
            arc->cost.raise = PFK_UNLIKELY_COST;
        }
    }
    return true;
}

/* A function that has samples was entered, even if the samples missed that. */
static void insist_on_entry(pfk_network *net, const pfk_flow_graph *graph)
{
    bool sampled = false;
    for (uint32_t arc = 0; arc < net->arc_count; arc++)
        sampled |= net->arcs[arc].weight > 0;
    pfk_arc *cold_entry = NULL;
    for (uint32_t b = 0; sampled && b < net->block_count; b++) {
        const pfk_flow_block *block = &graph->blocks[b];
        if (!block->is_entry || !block->count.on_path)
            continue;
        if (!block->count.known || block->count.weight)
            return;
        cold_entry = cold_entry ? cold_entry : &net->arcs[b];
    }
    if (cold_entry)
        cold_entry->weight = 1;
}

bool pfk_infer_flow(pfk_flow_graph *graph, const pfk_flow_options *options, pfk_arena *scratch)
{
    pfk_arena_recycle(scratch);
    pfk_network net = {.scratch = scratch};
    if (!build_network(&net, graph, options) || !close_dead_arcs(&net, graph))
        return false;
    insist_on_entry(&net, graph);
    if (!pfk_minimize_cost(&net) || !pfk_even_ties(&net) ||
        (options->join_islands && !pfk_join_islands(&net)) ||
        (options->share_unknown && !pfk_share_unknown(&net)))
        return false;
    graph->saturated = false;
    for (size_t arc = 0; arc < graph->block_count + graph->edge_count; arc++) {
        pfk_amount flow = net.arcs[arc].flow;
        count_of_arc(graph, arc)->flow = (uint64_t)PFK_MIN(flow, UINT64_MAX);
        graph->saturated |= flow > UINT64_MAX;
    }
    return true;
}
