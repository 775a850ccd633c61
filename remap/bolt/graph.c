#include "remap/bolt/graph.h"

void pfk_graph_free(pfk_graph *graph)
{
    free(graph->frames.items);
    free(graph->inline_tree.items);
    free(graph->nodes.items);
    free(graph->ways.items);
    free(graph->records.items);
    pfk_arena_free(&graph->arena);
    free(graph->stops.items);
    free(graph->block_starts.items);
    pfk_machine_flow_free(&graph->flow);
    pfk_name_parser_free(&graph->parser);
    free(graph->bases.entries);
}

static pfk_graph_frame *newest(const pfk_graph *graph)
{
    return &graph->frames.items[graph->frames.count - 1];
}

static bool find_base(pfk_graph *graph, const pfk_pool *pool, uint32_t name, uint32_t *base)
{
    uint64_t *known = pfk_table_at(&graph->bases, 1, name);
    if (known && !*known) {
        const pfk_interned *entry = pfk_name_entry(pool, name);
        pfk_name_parts parts;
        if (!pfk_parse_name(&graph->parser, entry->bytes, entry->size, &graph->arena, &parts))
            return false;
        *known = parts.base | 1;
    }
    *base = known ? (uint32_t)*known : 0;
    return known;
}

static bool add_nodes(pfk_graph *graph, const pfk_machine_symbol *code)
{
    pfk_graph_frame *frame = newest(graph);
    graph->block_starts.count = 0;
    for (size_t i = 0; i < graph->stops.count; i++) {
        pfk_stop stop = graph->stops.items[i];
        const pfk_anchor *spot = &frame->variant->anchors[i];
        pfk_node node = {
            stop, .frame = (uint32_t)graph->frames.count - 1,
            .callee = spot->call_count ? frame->variant->calls[spot->first_call].callee : NULL,
            .block = &code->machine->blocks[stop.block], .mark = pfk_mark_at(code->machine, stop)};
        bool starts_block = stop.block == graph->block_starts.count;
        node.is_dead_end = starts_block ? pfk_is_dead_end(code->program, code->machine, node.block)
                                        : graph->nodes.items[graph->nodes.count - 1].is_dead_end;
        frame->has_gaps |= node.block->is_unknown || node.block->has_open_jump;
        for (size_t k = 0; node.mark && k < 2 && node.mark->source[k].function; k++)
            if (!find_base(graph, code->program->pool, node.mark->source[k].function,
                           &node.functions[k]))
                return false;
        if ((starts_block && !pfk_vec_push(&graph->block_starts, (uint32_t)graph->nodes.count)) ||
            !pfk_vec_push(&graph->nodes, node))
            return false;
    }
    return pfk_vec_push(&graph->block_starts, (uint32_t)graph->nodes.count);
}

static bool add_way(pfk_graph *graph, uint32_t to, uint32_t edge)
{
    return pfk_vec_push(&graph->ways, (pfk_way){to, edge, 1});
}

/* A profile does not say how a block without successors ends. */
static bool may_return(const pfk_machine_function *function, const pfk_machine_block *block)
{
    if (block->is_unknown || !function->size)
        return !block->is_unknown;
    const pfk_machine_transfer *last = pfk_machine_transfer_at(function, block->last);
    return last && (last->kind == PFK_TRANSFER_RETURN || last->kind == PFK_TRANSFER_TAIL_CALL);
}

static bool is_conditional_call(const pfk_machine_function *function, const pfk_node *node)
{
    return node->stop.call != PFK_NONE && function->transfers[node->stop.call].is_conditional;
}

static bool add_ways_from_end(pfk_graph *graph, uint32_t index)
{
    const pfk_graph_frame *frame = newest(graph);
    const pfk_node *node = &graph->nodes.items[index];
    const pfk_machine_block *block = node->block;
    bool follows_tail_call = index > frame->first_node && node[-1].block == block &&
                             is_conditional_call(frame->machine, node - 1);
    bool ok = index + 1 == graph->block_starts.items[node->stop.block + 1] ||
              add_way(graph, index + 1, PFK_NONE);
    for (uint32_t i = 0; ok && !follows_tail_call && i < block->successor_count; i++) {
        uint32_t edge = block->first_successor + i;
        ok = add_way(graph, graph->block_starts.items[frame->machine->successors[edge]], edge);
    }
    bool returns =
        follows_tail_call || (!block->successor_count && may_return(frame->machine, block));
    return ok && (!returns || !node->frame || add_way(graph, frame->call + 1, PFK_NONE));
}

static pfk_shape shape_of(const pfk_node *node)
{
    if (node->stop.call != PFK_NONE)
        return PFK_SHAPE_CALL;
    if (!node->way_count)
        return node->block->is_unknown ? PFK_SHAPE_UNKNOWN : PFK_SHAPE_EXIT;
    return node->way_count == 1   ? PFK_SHAPE_STRAIGHT
           : node->way_count == 2 ? PFK_SHAPE_FORK
                                  : PFK_SHAPE_SWITCH;
}

/* The last node of a block of the newest frame. */
static pfk_node *end_of_block(const pfk_graph *graph, uint32_t block)
{
    return &graph->nodes.items[graph->block_starts.items[block + 1] - 1];
}

static bool add_ways(pfk_graph *graph)
{
    for (uint32_t i = newest(graph)->first_node; i < graph->nodes.count; i++) {
        pfk_node *node = &graph->nodes.items[i];
        if (node->stop.call == PFK_NONE && node->block->list_owner) {
            const pfk_node *owner = end_of_block(graph, node->block->list_owner - 1);
            node->first_way = owner->first_way;
            node->way_count = owner->way_count;
            node->targets = owner->targets;
            node->shape = PFK_SHAPE_SWITCH;
            continue;
        }
        node->first_way = (uint32_t)graph->ways.count;
        if (!(node->stop.call == PFK_NONE ? add_ways_from_end(graph, i)
                                          : add_way(graph, i + 1, PFK_NONE)))
            return false;
        node->way_count = (uint32_t)graph->ways.count - node->first_way;
        node->shape = shape_of(node);
        for (uint32_t k = 0; node->shape == PFK_SHAPE_SWITCH && k < node->way_count; k++)
            node->targets = pfk_mix(node->targets + 1, pfk_ways_of(graph, node)[k].to) | 1;
    }
    return true;
}

static void count_node(pfk_graph *graph, pfk_node *node)
{
    const pfk_machine_flow *flow = &graph->flow;
    const pfk_machine_transfer *transfers = flow->function->transfers;
    bool starts_block = node == &graph->nodes.items[graph->block_starts.items[node->stop.block]];
    node->count = (double)flow->blocks.items[node->stop.block].count.flow;
    if (node->stop.call != PFK_NONE)
        node->count = (double)pfk_call_flow(flow, &transfers[node->stop.call]);
    else if (!starts_block && is_conditional_call(flow->function, node - 1))
        node->count = node[-1].count;
    node->entering = starts_block ? node->count : 0;
    if (node->way_count > PFK_WIDE_SWITCH && !flow->tail_edges.items[node->stop.block])
        node->way_count = 0; /* see add_taken_way() */
    for (uint32_t i = 0; i < node->way_count; i++) {
        pfk_way *way = &graph->ways.items[node->first_way + i];
        uint32_t edge =
            way->edge != PFK_NONE ? way->edge : flow->tail_edges.items[node->stop.block];
        if (way->edge != PFK_NONE || node->way_count > 1)
            way->chance =
                node->count > 0 ? (double)flow->edges.items[edge].count.flow / node->count : 0;
    }
}

/* A wide switch keeps only the ways that were taken. Those of one block come together. */
static bool add_taken_way(pfk_graph *graph, const pfk_flow_edge *edge)
{
    const pfk_machine_function *function = graph->flow.function;
    pfk_node *node = end_of_block(graph, edge->from);
    if (node->block->successor_count <= PFK_WIDE_SWITCH || !edge->count.flow ||
        graph->flow.tail_edges.items[edge->from])
        return true;
    if (!node->way_count++)
        node->first_way = (uint32_t)graph->ways.count;
    return pfk_vec_push(&graph->ways, (pfk_way){graph->block_starts.items[edge->to],
                                                pfk_edge_between(function, edge->from, edge->to),
                                                (double)edge->count.flow / node->count});
}

/* The node whose stretch of the block has the record. An edge leaves from the block's first end. */
static uint32_t owner_of(const pfk_graph *graph, const pfk_placed_record *placed)
{
    const pfk_machine_function *function = graph->flow.function;
    uint64_t offset = (uint64_t)function->blocks[placed->block].offset + placed->index;
    if (placed->record.kind == PFK_BOLT_CALL)
        offset = function->transfers[placed->index].offset;
    else if (placed->record.kind == PFK_BOLT_EDGE)
        offset = UINT64_MAX;
    uint32_t low = graph->block_starts.items[placed->block];
    uint32_t high = graph->block_starts.items[placed->block + 1] - 1;
    if (graph->flow.tail_edges.items[placed->block]) {
        if (placed->record.kind == PFK_BOLT_CALL &&
            function->transfers[placed->index].is_conditional)
            return high - 1;
        high -= 2;
    }
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (function->transfers[graph->nodes.items[middle].stop.call].offset < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool hand_out_records(pfk_graph *graph)
{
    const pfk_placed_records *placed = &graph->flow.placed;
    pfk_sort_item *order = pfk_arena_allocate(&graph->arena, (placed->count + 1) * sizeof *order);
    for (size_t i = 0; order && i < placed->count; i++)
        order[i] = (pfk_sort_item){owner_of(graph, &placed->items[i]), i};
    if (!order || !pfk_sort(order, placed->count))
        return false;
    for (size_t i = 0; i < placed->count; i++) {
        pfk_node *node = &graph->nodes.items[order[i].key];
        graph->has_mispredictions |= placed->items[i].record.mispredictions > 0;
        if (!node->record_count++)
            node->first_record = (uint32_t)graph->records.count;
        if (!pfk_vec_push(&graph->records, placed->items[order[i].value]))
            return false;
    }
    return true;
}

/* The walk needs counts that conserve flow, which measured ones only roughly do. */
static bool add_counts(pfk_graph *graph, const pfk_machine_symbol *code)
{
    const pfk_profile *profile = graph->builds->profile;
    pfk_machine_flow *flow = &graph->flow;
    bool is_sampled = profile->flags & PFK_NO_BRANCHES;
    pfk_begin_machine_flow(flow, code->program, code->machine, is_sampled ? 0 : code->entries);
    if (!pfk_place_records(flow, profile->flags, code->profiled) ||
        !pfk_solve_machine_flow(flow, is_sampled ? PFK_COVERING_FLOW : PFK_MEASURED_FLOW))
        return false;
    newest(graph)->entries = (double)pfk_entry_flow(flow);
    for (size_t i = newest(graph)->first_node; i < graph->nodes.count; i++)
        count_node(graph, &graph->nodes.items[i]);
    for (const pfk_flow_edge *edge = flow->edges.items; edge->from < code->machine->block_count;
         edge++) {
        graph->nodes.items[graph->block_starts.items[edge->to]].entering -=
            (double)edge->count.flow;
        if (!add_taken_way(graph, edge))
            return false;
    }
    return hand_out_records(graph);
}

static bool add_frame(pfk_graph *graph, pfk_version_symbol *symbol, uint32_t call, pfk_virtual_frame position)
{
    const pfk_machine_symbol *code = pfk_code_of(graph->build, symbol);
    pfk_variant *variant = pfk_arena_allocate(&graph->arena, sizeof *variant);
    if (!variant)
        return false;
    *variant = (pfk_variant){symbol};
    pfk_graph_frame frame = {symbol, code->machine, variant, (uint32_t)graph->nodes.count,
                             call};
    return pfk_vec_push(&graph->frames, frame) && pfk_vec_push(&graph->inline_tree, position) &&
           pfk_outline_stops(graph->builds, graph->build, variant, &graph->stops, &graph->arena) &&
           add_nodes(graph, code) && add_ways(graph) &&
           (!code->profiled || add_counts(graph, code));
}

bool pfk_begin_graph(pfk_graph *graph, pfk_version_symbol *symbol)
{
    graph->frames.count = graph->nodes.count = graph->ways.count = graph->records.count = 0;
    graph->inline_tree.count = 0;
    graph->has_mispredictions = false;
    pfk_arena_recycle(&graph->arena);
    return add_frame(graph, symbol, PFK_NONE, (pfk_virtual_frame){symbol->variant});
}

bool pfk_splice_callee(pfk_graph *graph, uint32_t node)
{
    pfk_node *call = &graph->nodes.items[node];
    call->splice = (uint32_t)graph->frames.count;
    return add_frame(graph, call->callee, node, pfk_callee_frame(&graph->inline_tree, call->frame, call->callee->variant, NULL));
}

/* Where the nth way of a node leads, the one into a splice being the last; or PFK_NONE. */
static uint32_t nth_successor(const pfk_graph *graph, const pfk_node *node, uint32_t n)
{
    if (n < node->way_count)
        return pfk_ways_of(graph, node)[n].to;
    return n == node->way_count && node->splice ? pfk_inside(graph, node) : PFK_NONE;
}

/* Tarjan's search for strongly connected components. */
typedef struct search {
    pfk_graph *graph;
    struct progress {
        uint32_t number, lowest; /* from 1; PFK_NONE once its component is complete */
        uint32_t tried;          /* ways */
    } *of;
    uint32_t *path, *open;
    uint32_t path_count, open_count, numbered;
} search;

static void descend(search *job, uint32_t node)
{
    job->numbered++;
    job->of[node] = (struct progress){job->numbered, job->numbered};
    job->path[job->path_count++] = job->open[job->open_count++] = node;
    job->graph->nodes.items[node].is_in_loop = false;
}

static void ascend(search *job, uint32_t node)
{
    uint32_t lowest = job->of[node].lowest;
    if (--job->path_count) {
        struct progress *parent = &job->of[job->path[job->path_count - 1]];
        parent->lowest = PFK_MIN(parent->lowest, lowest);
    }
    bool is_alone = job->open[job->open_count - 1] == node;
    while (lowest == job->of[node].number) {
        uint32_t member = job->open[--job->open_count];
        job->of[member].number = PFK_NONE;
        job->graph->nodes.items[member].is_in_loop |= !is_alone;
    }
}

bool pfk_order_graph(pfk_graph *graph, pfk_ids *order)
{
    size_t count = graph->nodes.count;
    search job = {graph, pfk_allocate_zeroed(count, sizeof *job.of),
                  pfk_allocate(count, sizeof(uint32_t)), pfk_allocate(count, sizeof(uint32_t))};
    order->count = 0;
    bool ok = job.of && job.path && job.open && pfk_vec_reserve(order, count);
    for (uint32_t start = 0; ok && start < count; start++) {
        if (!job.of[start].number)
            descend(&job, start);
        while (job.path_count) {
            uint32_t node = job.path[job.path_count - 1];
            uint32_t next = nth_successor(graph, &graph->nodes.items[node], job.of[node].tried++);
            graph->nodes.items[node].is_in_loop |= next == node;
            if (next == PFK_NONE) {
                order->items[order->count++] = node;
                ascend(&job, node);
            } else if (!job.of[next].number) {
                descend(&job, next);
            } else {
                job.of[node].lowest = PFK_MIN(job.of[node].lowest, job.of[next].number);
            }
        }
    }
    free(job.of);
    free(job.path);
    free(job.open);
    return ok;
}
