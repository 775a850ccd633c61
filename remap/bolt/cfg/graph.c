/* Builds the graph of a function's anchors, and inlines callees into it. */
#include "remap/bolt/cfg/graph.h"

void pfk_anchor_graph_free(pfk_anchor_graph *graph)
{
    free(graph->frames.items);
    free(graph->inline_tree.items);
    free(graph->nodes.items);
    free(graph->edges.items);
    free(graph->records.items);
    pfk_arena_free(&graph->arena);
    free(graph->cfg_anchors.items);
    free(graph->block_starts.items);
    pfk_counted_cfg_free(&graph->cfg);
    pfk_name_parser_free(&graph->parser);
    free(graph->bases.entries);
}

static pfk_graph_frame *newest(const pfk_anchor_graph *graph)
{
    return &graph->frames.items[graph->frames.count - 1];
}

static bool find_base(pfk_anchor_graph *graph, const pfk_pool *pool, uint32_t name, uint32_t *base)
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

static bool add_nodes(pfk_anchor_graph *graph, const pfk_machine_symbol *code)
{
    pfk_graph_frame *frame = newest(graph);
    graph->block_starts.count = 0;
    for (size_t i = 0; i < graph->cfg_anchors.count; i++) {
        pfk_cfg_anchor anchor = graph->cfg_anchors.items[i];
        const pfk_anchor *described = &frame->variant->anchors[i];
        pfk_graph_node node = {anchor, .frame = (uint32_t)graph->frames.count - 1,
                               .callee = described->call_count
                                             ? frame->variant->calls[described->first_call].callee
                                             : NULL,
                               .block = &code->machine->blocks[anchor.block],
                               .fingerprint = pfk_fingerprint_at(code->machine, anchor)};
        bool starts_block = anchor.block == graph->block_starts.count;
        node.is_dead_end = starts_block ? pfk_is_dead_end(code->program, code->machine, node.block)
                                        : graph->nodes.items[graph->nodes.count - 1].is_dead_end;
        node.case_key = starts_block ? node.block->case_key : 0;
        frame->has_gaps |= node.block->is_unknown || node.block->has_open_jump;
        for (size_t k = 0; node.fingerprint && k < 2 && node.fingerprint->source[k].function; k++)
            if (!find_base(graph, code->program->pool, node.fingerprint->source[k].function,
                           &node.functions[k]))
                return false;
        if ((starts_block && !pfk_vec_push(&graph->block_starts, (uint32_t)graph->nodes.count)) ||
            !pfk_vec_push(&graph->nodes, node))
            return false;
    }
    return pfk_vec_push(&graph->block_starts, (uint32_t)graph->nodes.count);
}

static bool add_edge(pfk_anchor_graph *graph, uint32_t to, uint32_t successor)
{
    return pfk_vec_push(&graph->edges, (pfk_graph_edge){to, successor, 1});
}

/* A profile does not say how a block without successors ends. */
static bool may_return(const pfk_machine_function *function, const pfk_machine_block *block)
{
    if (block->is_unknown || !function->size)
        return !block->is_unknown;
    const pfk_machine_transfer *last = pfk_machine_transfer_at(function, block->last);
    return last && (last->kind == PFK_TRANSFER_RETURN || last->kind == PFK_TRANSFER_TAIL_CALL);
}

static bool is_conditional_call(const pfk_machine_function *function, const pfk_graph_node *node)
{
    return node->anchor.call != PFK_NONE && function->transfers[node->anchor.call].is_conditional;
}

static bool add_edges_from_end(pfk_anchor_graph *graph, uint32_t index)
{
    const pfk_graph_frame *frame = newest(graph);
    const pfk_graph_node *node = &graph->nodes.items[index];
    const pfk_machine_block *block = node->block;
    bool follows_tail_call = index > frame->first_node && node[-1].block == block &&
                             is_conditional_call(frame->machine, node - 1);
    bool ok = index + 1 == graph->block_starts.items[node->anchor.block + 1] ||
              add_edge(graph, index + 1, PFK_NONE);
    for (uint32_t i = 0; ok && !follows_tail_call && i < block->successor_count; i++) {
        uint32_t successor = block->first_successor + i;
        ok = add_edge(graph, graph->block_starts.items[frame->machine->successors[successor]],
                      successor);
    }
    bool returns =
        follows_tail_call || (!block->successor_count && may_return(frame->machine, block));
    return ok && (!returns || !node->frame || add_edge(graph, frame->call + 1, PFK_NONE));
}

static pfk_node_shape shape_of(const pfk_graph_node *node)
{
    if (node->anchor.call != PFK_NONE)
        return PFK_SHAPE_CALL;
    if (!node->edge_count)
        return node->block->is_unknown ? PFK_SHAPE_UNKNOWN : PFK_SHAPE_EXIT;
    return node->edge_count == 1   ? PFK_SHAPE_STRAIGHT
           : node->edge_count == 2 ? PFK_SHAPE_BRANCH
                                   : PFK_SHAPE_SWITCH;
}

/* The last node of a block of the newest frame. */
static pfk_graph_node *end_of_block(const pfk_anchor_graph *graph, uint32_t block)
{
    return &graph->nodes.items[graph->block_starts.items[block + 1] - 1];
}

static bool add_edges(pfk_anchor_graph *graph)
{
    for (uint32_t i = newest(graph)->first_node; i < graph->nodes.count; i++) {
        pfk_graph_node *node = &graph->nodes.items[i];
        if (node->anchor.call == PFK_NONE && node->block->list_owner) {
            const pfk_graph_node *owner = end_of_block(graph, node->block->list_owner - 1);
            node->edge_owner = (uint32_t)(owner - graph->nodes.items) + 1;
            node->first_edge = owner->first_edge;
            node->edge_count = owner->edge_count;
            node->targets = owner->targets;
            node->shape = PFK_SHAPE_SWITCH;
            continue;
        }
        node->first_edge = (uint32_t)graph->edges.count;
        if (!(node->anchor.call == PFK_NONE ? add_edges_from_end(graph, i)
                                            : add_edge(graph, i + 1, PFK_NONE)))
            return false;
        node->edge_count = (uint32_t)graph->edges.count - node->first_edge;
        node->shape = shape_of(node);
        for (uint32_t k = 0; node->shape == PFK_SHAPE_SWITCH && k < node->edge_count; k++)
            node->targets = pfk_mix(node->targets + 1, pfk_edges_of(graph, node)[k].to) | 1;
    }
    return true;
}

static void count_node(pfk_anchor_graph *graph, pfk_graph_node *node)
{
    const pfk_counted_cfg *cfg = &graph->cfg;
    const pfk_machine_transfer *transfers = cfg->function->transfers;
    bool starts_block = node == &graph->nodes.items[graph->block_starts.items[node->anchor.block]];
    node->count = (double)cfg->blocks.items[node->anchor.block].count.flow;
    if (node->anchor.call != PFK_NONE)
        node->count = (double)pfk_cfg_call_count(cfg, &transfers[node->anchor.call]);
    else if (!starts_block && is_conditional_call(cfg->function, node - 1))
        node->count = node[-1].count;
    node->entering = starts_block ? node->count : 0;
    if (node->edge_count > PFK_WIDE_SWITCH && !cfg->tail_edges.items[node->anchor.block])
        node->edge_count = node->edge_owner = 0; /* see add_taken_edge() */
    for (uint32_t i = 0; i < node->edge_count; i++) {
        pfk_graph_edge *edge = &graph->edges.items[node->first_edge + i];
        uint32_t successor = edge->successor != PFK_NONE
                                 ? edge->successor
                                 : cfg->tail_edges.items[node->anchor.block];
        if (edge->successor != PFK_NONE || node->edge_count > 1)
            edge->probability =
                node->count > 0 ? (double)cfg->edges.items[successor].count.flow / node->count : 0;
    }
}

/* A wide switch keeps only the edges that were taken. Those of one block are added together. */
static bool add_taken_edge(pfk_anchor_graph *graph, const pfk_flow_edge *solved)
{
    const pfk_machine_function *function = graph->cfg.function;
    pfk_graph_node *node = end_of_block(graph, solved->from);
    if (node->block->successor_count <= PFK_WIDE_SWITCH || !solved->count.flow ||
        graph->cfg.tail_edges.items[solved->from])
        return true;
    if (!node->edge_count++)
        node->first_edge = (uint32_t)graph->edges.count;
    return pfk_vec_push(&graph->edges,
                        (pfk_graph_edge){graph->block_starts.items[solved->to],
                                         pfk_edge_between(function, solved->from, solved->to),
                                         (double)solved->count.flow / node->count});
}

/* The node whose part of the block has the record. An edge leaves from the block's first end. */
static uint32_t owner_of(const pfk_anchor_graph *graph, const pfk_placed_record *placed)
{
    const pfk_machine_function *function = graph->cfg.function;
    uint64_t offset = (uint64_t)function->blocks[placed->block].offset + placed->index;
    if (placed->record.kind == PFK_BOLT_CALL)
        offset = function->transfers[placed->index].offset;
    else if (placed->record.kind == PFK_BOLT_EDGE)
        offset = UINT64_MAX;
    uint32_t low = graph->block_starts.items[placed->block];
    uint32_t high = graph->block_starts.items[placed->block + 1] - 1;
    if (graph->cfg.tail_edges.items[placed->block]) {
        if (placed->record.kind == PFK_BOLT_CALL &&
            function->transfers[placed->index].is_conditional)
            return high - 1;
        high -= 2;
    }
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (function->transfers[graph->nodes.items[middle].anchor.call].offset < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool hand_out_records(pfk_anchor_graph *graph)
{
    const pfk_placed_records *placed = &graph->cfg.placed;
    pfk_sort_item *order = pfk_arena_allocate(&graph->arena, (placed->count + 1) * sizeof *order);
    for (size_t i = 0; order && i < placed->count; i++)
        order[i] = (pfk_sort_item){owner_of(graph, &placed->items[i]), i};
    if (!order || !pfk_sort(order, placed->count))
        return false;
    for (size_t i = 0; i < placed->count; i++) {
        pfk_graph_node *node = &graph->nodes.items[order[i].key];
        graph->has_mispredictions |= placed->items[i].record.mispredictions > 0;
        if (!node->record_count++)
            node->first_record = (uint32_t)graph->records.count;
        if (!pfk_vec_push(&graph->records, placed->items[order[i].value]))
            return false;
    }
    return true;
}

/* The Markov chain needs counts that conserve flow, which measured ones only roughly do. */
static bool add_counts(pfk_anchor_graph *graph, const pfk_machine_symbol *code)
{
    const pfk_profile *profile = graph->builds->profile;
    pfk_counted_cfg *cfg = &graph->cfg;
    bool is_sampled = profile->flags & PFK_NO_BRANCHES;
    pfk_begin_counted_cfg(cfg, code->program, code->machine, is_sampled ? 0 : code->entries);
    if (!pfk_place_records(cfg, profile->flags, code->profiled) ||
        !pfk_infer_cfg_counts(cfg, is_sampled ? PFK_TIMER_LOWER_BOUNDS : PFK_MEASURED_COUNTS))
        return false;
    newest(graph)->entries = (double)pfk_cfg_entry_count(cfg);
    for (size_t i = newest(graph)->first_node; i < graph->nodes.count; i++)
        count_node(graph, &graph->nodes.items[i]);
    for (const pfk_flow_edge *solved = cfg->edges.items; solved->from < code->machine->block_count;
         solved++) {
        graph->nodes.items[graph->block_starts.items[solved->to]].entering -=
            (double)solved->count.flow;
        if (!add_taken_edge(graph, solved))
            return false;
    }
    return hand_out_records(graph);
}

static bool add_frame(pfk_anchor_graph *graph, pfk_version_symbol *symbol, uint32_t call,
                      pfk_virtual_frame position)
{
    const pfk_machine_symbol *code = pfk_code_of(graph->build, symbol);
    pfk_variant *variant = pfk_arena_allocate(&graph->arena, sizeof *variant);
    if (!variant)
        return false;
    *variant = (pfk_variant){symbol};
    pfk_graph_frame frame = {symbol, code->machine, variant, (uint32_t)graph->nodes.count, call};
    return pfk_vec_push(&graph->frames, frame) && pfk_vec_push(&graph->inline_tree, position) &&
           pfk_describe_anchors(graph->builds, graph->build, variant, &graph->cfg_anchors,
                                &graph->arena) &&
           add_nodes(graph, code) && add_edges(graph) &&
           (!code->profiled || add_counts(graph, code));
}

bool pfk_begin_graph(pfk_anchor_graph *graph, pfk_version_symbol *symbol)
{
    graph->frames.count = graph->nodes.count = graph->edges.count = graph->records.count = 0;
    graph->inline_tree.count = 0;
    graph->has_mispredictions = false;
    pfk_arena_recycle(&graph->arena);
    return add_frame(graph, symbol, PFK_NONE, (pfk_virtual_frame){symbol->variant});
}

bool pfk_inline_callee(pfk_anchor_graph *graph, uint32_t node)
{
    pfk_graph_node *call = &graph->nodes.items[node];
    call->callee_frame = (uint32_t)graph->frames.count;
    return add_frame(
        graph, call->callee, node,
        pfk_callee_frame(&graph->inline_tree, call->frame, call->callee->variant, NULL));
}

/* Where the nth edge of a node leads, counting the one into an inlined callee last; or PFK_NONE. */
static uint32_t nth_successor(const pfk_anchor_graph *graph, const pfk_graph_node *node, uint32_t n)
{
    if (node->edge_owner) /* going by way of that one keeps the search linear */
        return n ? PFK_NONE : node->edge_owner - 1;
    if (n < node->edge_count)
        return pfk_edges_of(graph, node)[n].to;
    return n == node->edge_count && node->callee_frame ? pfk_callee_entry(graph, node) : PFK_NONE;
}

/* Tarjan's search for strongly connected components. */
typedef struct search {
    pfk_anchor_graph *graph;
    struct progress {
        uint32_t number, lowest; /* from 1; PFK_NONE once its component is complete */
        uint32_t tried;          /* edges */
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

bool pfk_order_graph(pfk_anchor_graph *graph, pfk_ids *order)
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
