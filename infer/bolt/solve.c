/*
 * Sets up the min-cost flow problem of a machine function. Two blocks come after the function's
 * own: the source, whose one edge leads to the start, and the sink of conditional tail calls.
 */
#include "base/memory/table.h"
#include "infer/bolt/function.h"
#include "infer/bolt/sample_scale.h"

enum {
    ENTRY_PRICE = 1 << 20,     /* more than any path through a function costs */
    RECURSION_PRICE = 1 << 10, /* more than most do */
};

static const pfk_flow_options options_for[] = {
    [PFK_MEASURED_COUNTS] = {.block = {4, 8},
                             .zero_block = {4},
                             .entry_block = {3, 3},
                             .edge = {10, 20},
                             .join_islands = true},
    [PFK_REMAPPED_COUNTS] = {.entry_block = {20, 20}, .edge = {6, 30}, .join_islands = true},
    [PFK_TIMER_COUNTS] = {.block = {10, 14},
                          .zero_block = {7},
                          .unknown_edge = {1},
                          .join_islands = true},
    [PFK_TIMER_LOWER_BOUNDS] = {.block = {10, 400},
                                .zero_block = {7},
                                .unknown_edge = {1},
                                .join_islands = true},
    [PFK_ENTRY_COUNT_ONLY] = {.entry_block = {20, 20}, .share_unknown = true},
};

static bool add_edge(pfk_counted_cfg *cfg, uint32_t from, uint32_t to)
{
    return pfk_vec_push(&cfg->edges, (pfk_flow_edge){.from = from, .to = to});
}

static void add_weight(pfk_flow_count *count, uint64_t weight)
{
    pfk_add_to(&count->weight, weight);
    count->known |= weight > 0;
}

/* A block that shares its successor list gets only the edges that have counts. */
static bool lay_out_shared_edges(pfk_counted_cfg *cfg)
{
    for (size_t i = 0; i < cfg->placed.count; i++) {
        const pfk_placed_record *placed = &cfg->placed.items[i];
        if (placed->record.kind != PFK_BOLT_EDGE ||
            !cfg->function->blocks[placed->block].list_owner)
            continue;
        bool is_repeat =
            i && placed[-1].block == placed->block && placed[-1].index == placed->index;
        if (!is_repeat && !add_edge(cfg, placed->block, cfg->function->successors[placed->index]))
            return false;
        add_weight(&cfg->edges.items[cfg->edges.count - 1].count, placed->record.count);
        cfg->blocks.items[placed->block].is_exit = false;
    }
    return true;
}

static bool lay_out_edges(pfk_counted_cfg *cfg)
{
    const pfk_machine_function *function = cfg->function;
    for (uint32_t i = 0; i < function->block_count; i++) {
        const pfk_machine_block *block = &function->blocks[i];
        for (uint32_t k = 0; !block->list_owner && k < block->successor_count; k++)
            if (!add_edge(cfg, i, function->successors[block->first_successor + k]))
                return false;
    }
    if (!lay_out_shared_edges(cfg) || !add_edge(cfg, function->block_count, 0))
        return false;
    for (uint32_t i = 0; i < function->transfer_count; i++) {
        const pfk_machine_transfer *call = &function->transfers[i];
        if (!pfk_is_call(call) || !call->is_conditional)
            continue;
        cfg->tail_edges.items[call->block] = (uint32_t)cfg->edges.count;
        if (!add_edge(cfg, call->block, function->block_count + 1))
            return false;
    }
    return true;
}

static bool lay_out(pfk_counted_cfg *cfg)
{
    const pfk_machine_function *function = cfg->function;
    cfg->blocks.count = cfg->edges.count = cfg->tail_edges.count = 0;
    for (uint32_t i = 0; i < function->block_count; i++) {
        const pfk_machine_block *block = &function->blocks[i];
        pfk_flow_block added = {.is_exit = !block->successor_count || block->has_open_jump ||
                                           block->list_owner};
        if (!pfk_vec_push(&cfg->blocks, added) || !pfk_vec_push(&cfg->tail_edges, 0))
            return false;
    }
    pfk_flow_block source = {{cfg->entries, cfg->entries > 0}, .is_entry = true};
    if (cfg->needs_all_entries)
        source.cost = (pfk_flow_cost){options_for->entry_block.raise, ENTRY_PRICE};
    return pfk_vec_push(&cfg->blocks, source) &&
           pfk_vec_push(&cfg->blocks, (pfk_flow_block){.is_exit = true}) && lay_out_edges(cfg);
}

static pfk_flow_count *count_of_call(const pfk_counted_cfg *cfg, const pfk_machine_transfer *call)
{
    return call->is_conditional ? &cfg->edges.items[cfg->tail_edges.items[call->block]].count
                                : &cfg->blocks.items[call->block].count;
}

/* The block weighs as much as its busiest call, which has `count` so far. */
static void weigh_call(pfk_counted_cfg *cfg, const pfk_placed_record *call, uint64_t count)
{
    pfk_flow_count *weighed = count_of_call(cfg, &cfg->function->transfers[call->index]);
    if (count > weighed->weight)
        add_weight(weighed, count - weighed->weight);
}

/* A timer hits a block in proportion to its runs times its length, here as llvm-bolt counts it. */
static uint64_t runs_for(const pfk_machine_block *block, uint64_t samples)
{
    double runs = (double)samples * PFK_BOLT_COUNT_PER_SAMPLE / PFK_MAX(block->instructions, 1);
    return runs < 0x1p64 ? PFK_MAX((uint64_t)runs, samples) : UINT64_MAX;
}

static void weigh(pfk_counted_cfg *cfg)
{
    uint64_t calls = 0;
    for (size_t i = 0; i < cfg->placed.count; i++) {
        const pfk_placed_record *placed = &cfg->placed.items[i];
        uint64_t count = placed->record.count;
        pfk_flow_block *block = &cfg->blocks.items[placed->block];
        if (placed->record.kind == PFK_BOLT_EDGE) {
            if (!cfg->function->blocks[placed->block].list_owner)
                add_weight(&cfg->edges.items[placed->index].count, count);
        } else if (placed->record.kind == PFK_BOLT_CALL) {
            bool goes_on =
                i && placed[-1].record.kind == PFK_BOLT_CALL && placed[-1].index == placed->index;
            calls = pfk_saturating_add(goes_on ? calls : 0, count);
            weigh_call(cfg, placed, calls);
        } else if (placed->record.kind == PFK_BOLT_SAMPLE) {
            add_weight(&block->count, runs_for(&cfg->function->blocks[placed->block], count));
        } else if (placed->record.kind == PFK_BOLT_ENTRY && placed->block && count) {
            block->is_entry = true;
        }
    }
}

/* Whether the function has a cold part, and no jump to that has a count. */
static bool avoids_cold_part(const pfk_counted_cfg *cfg)
{
    const pfk_machine_function *function = cfg->function;
    bool has_cold_part = false;
    for (uint32_t i = 0; i < function->transfer_count; i++) {
        const pfk_machine_transfer *call = &function->transfers[i];
        if (!pfk_calls_cold_part(cfg->program, call))
            continue;
        if (count_of_call(cfg, call)->weight)
            return false;
        has_cold_part = true;
    }
    return has_cold_part;
}

/*
 * Control may also enter at a block that has counts and is an entry, a landing pad or has no known
 * predecessor.
 */
static bool mark_side_entries(pfk_counted_cfg *cfg)
{
    const pfk_machine_function *function = cfg->function;
    pfk_flow_block *blocks = cfg->blocks.items;
    struct {
        bool is_reached, has_counts;
    } *seen = pfk_allocate_zeroed(cfg->blocks.count, sizeof *seen);
    if (!seen)
        return false;
    for (size_t i = 0; i < cfg->edges.count; i++) {
        const pfk_flow_edge *edge = &cfg->edges.items[i];
        seen[edge->to].is_reached |= edge->from != edge->to;
        seen[edge->from].has_counts |= edge->count.known;
    }
    bool catches = false;
    bool stays_warm = avoids_cold_part(cfg);
    for (uint32_t i = 1; i < function->block_count; i++) {
        const pfk_machine_block *block = &function->blocks[i];
        blocks[i].is_entry |= (block->is_entry || block->is_landing_pad || !seen[i].is_reached) &&
                              (seen[i].has_counts || blocks[i].count.known);
        if (stays_warm && block->is_entry && !block->is_landing_pad && seen[i].is_reached)
            blocks[i].is_entry = false; /* only the cold part jumps here */
        catches |= block->is_landing_pad && blocks[i].is_entry;
    }
    for (uint32_t i = 0; i < function->block_count; i++) {
        const pfk_machine_block *block = &function->blocks[i];
        /* A profile does not say which calls land where. */
        blocks[i].is_exit |= block->landing_pad
                                 ? blocks[block->landing_pad - 1].is_entry
                                 : catches && !function->size && block->transfer_count;
    }
    free(seen);
    return true;
}

/* Without a count that leads there, flow avoids dead ends, and blocks that a profile left out. */
static void mark_unlikely_blocks(pfk_counted_cfg *cfg, pfk_count_source source)
{
    bool has_edge_counts = source == PFK_MEASURED_COUNTS || source == PFK_REMAPPED_COUNTS;
    for (uint32_t i = 0; i < cfg->function->block_count; i++) {
        pfk_flow_block *block = &cfg->blocks.items[i];
        block->count.unlikely =
            source != PFK_REMAPPED_COUNTS && cfg->function->blocks[i].is_unknown;
        bool is_dead_end = pfk_is_dead_end(cfg->program, cfg->function, &cfg->function->blocks[i]);
        block->count.unlikely |= is_dead_end && !block->count.weight;
        block->is_exit |= is_dead_end;
        block->count.known |= source == PFK_TIMER_COUNTS || source == PFK_TIMER_LOWER_BOUNDS;
        if (block->is_entry)
            block->cost = options_for[source].block;
    }
    for (size_t i = 0; i < cfg->edges.count; i++) {
        pfk_flow_edge *edge = &cfg->edges.items[i];
        cfg->blocks.items[edge->to].count.unlikely &= !edge->count.weight;
        edge->count.known = has_edge_counts && edge->from < cfg->function->block_count;
    }
}

/*
 * A measured call without a count hardly ran, least of all a jump to a cold part. And entries that
 * are added by way of a recursive call would ask for more.
 */
static void price_calls(pfk_counted_cfg *cfg, pfk_count_source source)
{
    const pfk_machine_function *function = cfg->function;
    for (uint32_t i = 0; i < function->transfer_count; i++) {
        const pfk_machine_transfer *call = &function->transfers[i];
        if (call->is_conditional && pfk_calls_cold_part(cfg->program, call))
            count_of_call(cfg, call)->unlikely = !count_of_call(cfg, call)->weight;
        pfk_flow_block *block = &cfg->blocks.items[call->block];
        block->count.known |= source == PFK_MEASURED_COUNTS && call->kind == PFK_TRANSFER_CALL;
        if (cfg->needs_all_entries && call->callee == function->name && !call->is_conditional)
            block->cost = (pfk_flow_cost){RECURSION_PRICE, options_for[source].block.lower};
    }
}

/* Edges sort as they are laid out: those of shared lists come last, block by block. */
static uint64_t position_of(const pfk_machine_function *function, const pfk_placed_record *placed)
{
    bool is_shared =
        placed->record.kind == PFK_BOLT_EDGE && function->blocks[placed->block].list_owner;
    return pfk_pair(is_shared ? placed->block : 0, placed->index);
}

static int compare_placed(const void *a, const void *b, void *context)
{
    const pfk_placed_record *first = a;
    const pfk_placed_record *second = b;
    if (first->record.kind != second->record.kind)
        return first->record.kind < second->record.kind ? -1 : 1;
    const pfk_counted_cfg *cfg = context;
    uint64_t one = position_of(cfg->function, first);
    uint64_t other = position_of(cfg->function, second);
    if (one != other)
        return one < other ? -1 : 1;
    return (first->record.from > second->record.from) - (first->record.from < second->record.from);
}

static void sort_placed(pfk_counted_cfg *cfg)
{
    pfk_placed_records *placed = &cfg->placed;
    for (size_t i = 0; i < placed->count; i++)
        placed->items[i].record.from = i;
    if (placed->count)
        qsort_r(placed->items, placed->count, sizeof *placed->items, compare_placed, cfg);
}

/* Code from which no exit is reached, such as an endless loop, keeps its counts. */
static void keep_unreachable_counts(pfk_counted_cfg *cfg)
{
    for (size_t i = 0; i < cfg->edges.count; i++) {
        pfk_flow_edge *edge = &cfg->edges.items[i];
        pfk_flow_count *from = &cfg->blocks.items[edge->from].count;
        if (edge->count.on_path)
            continue;
        edge->count.flow = edge->count.weight;
        pfk_add_to(&from->flow, edge->count.flow);
    }
    for (size_t i = 0; i < cfg->blocks.count; i++) {
        pfk_flow_count *count = &cfg->blocks.items[i].count;
        if (!count->on_path)
            count->flow = PFK_MAX(count->flow, count->weight);
    }
}

bool pfk_infer_cfg_counts(pfk_counted_cfg *cfg, pfk_count_source source)
{
    sort_placed(cfg);
    if (!lay_out(cfg))
        return false;
    weigh(cfg);
    if (!mark_side_entries(cfg))
        return false;
    mark_unlikely_blocks(cfg, source);
    price_calls(cfg, source);
    pfk_flow_graph graph = {cfg->blocks.items, cfg->edges.items, cfg->blocks.count,
                            cfg->edges.count};
    if (!pfk_infer_flow(&graph, &options_for[source], &cfg->scratch))
        return false;
    keep_unreachable_counts(cfg);
    return true;
}

uint64_t pfk_cfg_entry_count(const pfk_counted_cfg *cfg)
{
    return cfg->blocks.items[cfg->function->block_count].count.flow;
}

uint64_t pfk_cfg_call_count(const pfk_counted_cfg *cfg, const pfk_machine_transfer *call)
{
    return count_of_call(cfg, call)->flow;
}
