/* From the visits of a walk to counts for the new functions. */
#include "remap/bolt/route.h"

typedef struct step {
    const pfk_visit *visit;
    const pfk_node *old, *new;
    double part; /* of the old node's count */
    pfk_credit *credit;
} step;

static bool add_load(pfk_carrier *carrier, const pfk_node *at, pfk_placed_record placed,
                     double count, double mispredictions)
{
    placed.block = at->stop.block;
    pfk_load load = {carrier->walk.new.frames.items[at->frame].symbol, placed, count,
                     mispredictions};
    return pfk_vec_push(&carrier->loads, load);
}

static bool add_entry(pfk_carrier *carrier, uint32_t node, double count)
{
    return add_load(carrier, &carrier->walk.new.nodes.items[node],
                    (pfk_placed_record){{.kind = PFK_BOLT_ENTRY}}, count, 0);
}

static const pfk_machine_transfer *call_at(const pfk_graph *graph, const pfk_node *node)
{
    return &graph->frames.items[node->frame].machine->transfers[node->stop.call];
}

/* The mispredictions of an old way, over its count. */
static double misprediction_rate(const pfk_graph *graph, const pfk_node *node, uint32_t way)
{
    const pfk_placed_record *records = graph->records.items + node->first_record;
    double count = 0;
    double mispredictions = 0;
    uint32_t edge = graph->ways.items[way].edge;
    size_t first = 0; /* the node's edges come first, and ascend */
    for (size_t end = node->record_count; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (records[middle].record.kind == PFK_BOLT_EDGE && records[middle].index < edge)
            first = middle + 1;
        else
            end = middle;
    }
    for (size_t i = first; i < node->record_count && records[i].record.kind == PFK_BOLT_EDGE &&
                           records[i].index == edge;
         i++) {
        count += (double)records[i].record.count;
        mispredictions += (double)records[i].record.mispredictions;
    }
    return count > 0 ? mispredictions / count : 0;
}

static bool unload_edges(pfk_carrier *carrier, const step *at)
{
    const pfk_walk *walk = &carrier->walk;
    for (size_t i = 0; i < at->visit->onward_count; i++) {
        const pfk_onward *onward = &walk->onwards.items[at->visit->first_onward + i];
        uint32_t edge =
            onward->new_way == PFK_NONE ? PFK_NONE : walk->new.ways.items[onward->new_way].edge;
        double count = at->visit->count * onward->chance;
        double rate =
            edge == PFK_NONE || onward->old_way == PFK_NONE || !walk->old.has_mispredictions
                ? 0
                : misprediction_rate(&walk->old, at->old, onward->old_way);
        if (edge != PFK_NONE &&
            !add_load(carrier, at->new, (pfk_placed_record){.index = edge}, count, count * rate))
            return false;
    }
    return true;
}

/* A new call that the walk makes with no old one beside it. */
static bool unload_own_call(pfk_carrier *carrier, const step *at)
{
    pfk_placed_record call = {{.kind = PFK_BOLT_CALL, .to_foreign = true},
                              .index = at->new->stop.call};
    if (!at->new->callee)
        return true;
    return pfk_redirect_call(carrier, call_at(&carrier->walk.new, at->new), false, 0,
                             &call.record) &&
           add_load(carrier, at->new, call, at->visit->count, 0);
}

static bool carry_call(pfk_carrier *carrier, const step *at, pfk_placed_record call, double count)
{
    call.index = at->new->stop.call;
    return pfk_redirect_call(carrier, call_at(&carrier->walk.new, at->new), false, count,
                             &call.record) &&
           (!call.record.target ||
            add_load(carrier, at->new, call, count, at->part * (double)call.record.mispredictions));
}

static bool lacks_call(const pfk_carrier *carrier, const step *at)
{
    const pfk_walk *walk = &carrier->walk;
    return pfk_is_unlisted_call(carrier->builds, at->old, at->new) &&
           !pfk_call_in_block(walk->new.frames.items[at->new->frame].machine, at->new->stop.block,
                              call_at(&walk->old, at->old)->offset);
}

static bool carry_unlisted_call(pfk_carrier *carrier, const step *at, pfk_placed_record call,
                                double count)
{
    call.index = call_at(&carrier->walk.old, at->old)->offset;
    if (!pfk_redirect_call(carrier, NULL, false, count, &call.record) ||
        !add_load(carrier, at->new, call, count, at->part * (double)call.record.mispredictions))
        return false;
    carrier->loads.items[carrier->loads.count - 1].is_unlisted = true;
    return true;
}

/* An offset in a block means the same only in the same code. */
static bool have_same_code(const step *at)
{
    return at->old->mark && at->new->mark && at->old->mark->hash == at->new->mark->hash &&
           at->old->block->size == at->new->block->size &&
           at->old->block->instructions == at->new->block->instructions;
}

/* A count that is not carried is still kept if the flow that it stood for is. */
static bool carry_record(pfk_carrier *carrier, const step *at, pfk_placed_record placed)
{
    pfk_move move = at->visit->state.move;
    bool is_matched = pfk_is_match(move) && at->new->shape != PFK_SHAPE_UNKNOWN;
    bool is_unlisted = move == PFK_SKIP_OLD && lacks_call(carrier, at);
    double count = at->part * (double)placed.record.count;
    switch (placed.record.kind) {
    case PFK_BOLT_EDGE:
        at->credit->samples += is_matched || at->old->shape == PFK_SHAPE_STRAIGHT ? count : 0;
        return true;
    case PFK_BOLT_CALL:
        if (!is_matched && !is_unlisted && move != PFK_ENTER_OLD)
            return true;
        at->credit->samples += count;
        at->credit->call_samples += count;
        at->credit->recovered_samples += count;
        if (is_unlisted)
            return carry_unlisted_call(carrier, at, placed, count);
        return !is_matched || carry_call(carrier, at, placed, count);
    case PFK_BOLT_SAMPLE:
        if (at->new->shape == PFK_SHAPE_UNKNOWN)
            return true;
        at->credit->samples += count;
        placed.index = is_matched && have_same_code(at) ? placed.index : 0;
        if (!add_load(carrier, at->new, placed, count, 0))
            return false;
        carrier->loads.items[carrier->loads.count - 1].credit = at->old->frame;
        return true;
    case PFK_BOLT_ACCESS:
        if (!is_matched || !have_same_code(at) || carrier->builds->flags & PFK_BLOCKS)
            return true;
        at->credit->accesses += count;
        return add_load(carrier, at->new, placed, count, 0);
    default:
        return true;
    }
}

static bool carry_records(pfk_carrier *carrier, const step *at)
{
    const pfk_placed_record *records = carrier->walk.old.records.items;
    double calls_before = at->credit->call_samples;
    for (size_t i = 0; i < at->old->record_count; i++)
        if (!carry_record(carrier, at, records[at->old->first_record + i]))
            return false;
    if (at->credit->call_samples > calls_before) {
        at->credit->call_sites += at->part;
        at->credit->recovered_sites += at->part;
    }
    return true;
}

/* Where the graph hides the way to a block, control has to be let in there. */
static bool unload_leap(pfk_carrier *carrier, const pfk_visit *visit)
{
    const pfk_walk *walk = &carrier->walk;
    uint32_t node = walk->visits.items[walk->onwards.items[visit->first_onward].visit].state.new;
    const pfk_node *target = &walk->new.nodes.items[node];
    bool is_hidden =
        target->block->is_landing_pad || walk->new.frames.items[target->frame].has_gaps;
    return !is_hidden || !target->stop.block || add_entry(carrier, node, visit->count);
}

static bool unload_visit(pfk_carrier *carrier, const pfk_visit *visit)
{
    const pfk_walk *walk = &carrier->walk;
    pfk_move move = visit->state.move;
    if (move == PFK_LEAP)
        return unload_leap(carrier, visit);
    step at = {visit, &walk->old.nodes.items[visit->old], &walk->new.nodes.items[visit->state.new]};
    at.part = visit->count / at.old->count;
    at.credit = &carrier->credits.items[at.old->frame];
    if (pfk_leaves_old_node(move))
        return unload_edges(carrier, &at) && carry_records(carrier, &at);
    return unload_edges(carrier, &at) && unload_own_call(carrier, &at) &&
           (move != PFK_ENTER_NEW ||
            add_entry(carrier, pfk_inside(&walk->new, at.new), visit->count));
}

bool pfk_unload_walk(pfk_carrier *carrier)
{
    const pfk_walk *walk = &carrier->walk;
    for (size_t i = 0; i < walk->old.frames.count; i++)
        if (!pfk_vec_push(&carrier->credits, (pfk_credit){walk->old.frames.items[i].symbol,
                                                          i ? walk->shares.items[i] : 0}))
            return false;
    for (size_t i = 0; i < walk->visits.count; i++)
        if (walk->visits.items[i].count > 0 && !unload_visit(carrier, &walk->visits.items[i]))
            return false;
    const pfk_graph_frame *root = walk->old.frames.items;
    uint64_t counted = pfk_code_of(walk->old.build, root->symbol)->entries;
    return add_entry(carrier, 0, root->entries > 0 ? root->entries : (double)counted);
}
