/*
 * Projects the visits of the Markov chain onto the new graph, which gives the counts of its edges,
 * calls and samples.
 */
#include "remap/bolt/mapping.h"

typedef struct projection {
    const pfk_chain_state *visit;
    const pfk_graph_node *old, *new;
    double part; /* of the old node's count */
    pfk_contribution *contribution;
} projection;

static bool add_count(pfk_mapper *mapper, const pfk_graph_node *at, pfk_placed_record placed,
                      double count, double mispredictions)
{
    placed.block = at->anchor.block;
    pfk_moved_count moved = {mapper->chain.new.frames.items[at->frame].symbol, placed, count,
                             mispredictions};
    return pfk_vec_push(&mapper->moved_counts, moved);
}

static bool add_entry(pfk_mapper *mapper, uint32_t node, double count)
{
    return add_count(mapper, &mapper->chain.new.nodes.items[node],
                     (pfk_placed_record){{.kind = PFK_BOLT_ENTRY}}, count, 0);
}

static const pfk_machine_transfer *call_at(const pfk_anchor_graph *graph,
                                           const pfk_graph_node *node)
{
    return &graph->frames.items[node->frame].machine->transfers[node->anchor.call];
}

/* The mispredictions of an old edge, over its count. */
static double misprediction_rate(const pfk_anchor_graph *graph, const pfk_graph_node *node,
                                 uint32_t edge)
{
    const pfk_placed_record *records = graph->records.items + node->first_record;
    double count = 0;
    double mispredictions = 0;
    uint32_t successor = graph->edges.items[edge].successor;
    size_t first = 0; /* the node's edges come first, and ascend */
    for (size_t end = node->record_count; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (records[middle].record.kind == PFK_BOLT_EDGE && records[middle].index < successor)
            first = middle + 1;
        else
            end = middle;
    }
    for (size_t i = first; i < node->record_count && records[i].record.kind == PFK_BOLT_EDGE &&
                           records[i].index == successor;
         i++) {
        count += (double)records[i].record.count;
        mispredictions += (double)records[i].record.mispredictions;
    }
    return count > 0 ? mispredictions / count : 0;
}

static bool project_edges(pfk_mapper *mapper, const projection *at)
{
    const pfk_chain *chain = &mapper->chain;
    for (size_t i = 0; i < at->visit->transition_count; i++) {
        const pfk_transition *transition =
            &chain->transitions.items[at->visit->first_transition + i];
        uint32_t successor = transition->new_edge == PFK_NONE
                                 ? PFK_NONE
                                 : chain->new.edges.items[transition->new_edge].successor;
        double count = at->visit->count * transition->probability;
        double rate = successor == PFK_NONE || transition->old_edge == PFK_NONE ||
                              !chain->old.has_mispredictions
                          ? 0
                          : misprediction_rate(&chain->old, at->old, transition->old_edge);
        if (successor != PFK_NONE &&
            !add_count(mapper, at->new, (pfk_placed_record){.index = successor}, count,
                       count * rate))
            return false;
    }
    return true;
}

/* A new call that the chain passes without a matching old one. */
static bool project_new_call(pfk_mapper *mapper, const projection *at)
{
    pfk_placed_record call = {{.kind = PFK_BOLT_CALL, .to_foreign = true},
                              .index = at->new->anchor.call};
    if (!at->new->callee)
        return true;
    return pfk_redirect_call(mapper, call_at(&mapper->chain.new, at->new), false, 0,
                             &call.record) &&
           add_count(mapper, at->new, call, at->visit->count, 0);
}

static bool project_call(pfk_mapper *mapper, const projection *at, pfk_placed_record call,
                         double count)
{
    call.index = at->new->anchor.call;
    return pfk_redirect_call(mapper, call_at(&mapper->chain.new, at->new), false, count,
                             &call.record) &&
           (!call.record.target ||
            add_count(mapper, at->new, call, count, at->part * (double)call.record.mispredictions));
}

static bool lacks_call(const pfk_mapper *mapper, const projection *at)
{
    const pfk_chain *chain = &mapper->chain;
    return pfk_is_unlisted_call(mapper->builds, at->old, at->new) &&
           !pfk_call_in_block(chain->new.frames.items[at->new->frame].machine,
                              at->new->anchor.block, call_at(&chain->old, at->old)->offset);
}

static bool project_unlisted_call(pfk_mapper *mapper, const projection *at, pfk_placed_record call,
                                  double count)
{
    call.index = call_at(&mapper->chain.old, at->old)->offset;
    if (!pfk_redirect_call(mapper, NULL, false, count, &call.record) ||
        !add_count(mapper, at->new, call, count, at->part * (double)call.record.mispredictions))
        return false;
    mapper->moved_counts.items[mapper->moved_counts.count - 1].is_unlisted = true;
    return true;
}

/* An offset in a block means the same only in the same code. */
static bool have_same_code(const projection *at)
{
    return at->old->fingerprint && at->new->fingerprint &&
           at->old->fingerprint->hash == at->new->fingerprint->hash &&
           at->old->block->size == at->new->block->size &&
           at->old->block->instructions == at->new->block->instructions;
}

/* An edge's count is not moved, since project_edges() makes those; it only counts as kept. */
static bool project_record(pfk_mapper *mapper, const projection *at, pfk_placed_record placed)
{
    pfk_action action = at->visit->state.action;
    bool is_matched = pfk_is_match(action) && at->new->shape != PFK_SHAPE_UNKNOWN;
    bool is_unlisted = action == PFK_SKIP_OLD && lacks_call(mapper, at);
    double count = at->part * (double)placed.record.count;
    switch (placed.record.kind) {
    case PFK_BOLT_EDGE:
        at->contribution->samples += is_matched || at->old->shape == PFK_SHAPE_STRAIGHT ? count : 0;
        return true;
    case PFK_BOLT_CALL:
        if (!is_matched && !is_unlisted && action != PFK_ENTER_OLD)
            return true;
        at->contribution->samples += count;
        at->contribution->call_samples += count;
        at->contribution->recovered_samples += count;
        if (is_unlisted)
            return project_unlisted_call(mapper, at, placed, count);
        return !is_matched || project_call(mapper, at, placed, count);
    case PFK_BOLT_SAMPLE:
        if (at->new->shape == PFK_SHAPE_UNKNOWN)
            return true;
        at->contribution->samples += count;
        placed.index = is_matched && have_same_code(at) ? placed.index : 0;
        if (!add_count(mapper, at->new, placed, count, 0))
            return false;
        mapper->moved_counts.items[mapper->moved_counts.count - 1].contribution = at->old->frame;
        return true;
    case PFK_BOLT_ACCESS:
        if (!is_matched || !have_same_code(at) || mapper->builds->flags & PFK_BLOCKS)
            return true;
        at->contribution->accesses += count;
        return add_count(mapper, at->new, placed, count, 0);
    default:
        return true;
    }
}

static bool project_records(pfk_mapper *mapper, const projection *at)
{
    const pfk_placed_record *records = mapper->chain.old.records.items;
    double calls_before = at->contribution->call_samples;
    for (size_t i = 0; i < at->old->record_count; i++)
        if (!project_record(mapper, at, records[at->old->first_record + i]))
            return false;
    if (at->contribution->call_samples > calls_before) {
        at->contribution->call_sites += at->part;
        at->contribution->recovered_sites += at->part;
    }
    return true;
}

/* If the new graph has no known edge to the block, the solver has to let control enter there. */
static bool project_resync(pfk_mapper *mapper, const pfk_chain_state *visit)
{
    const pfk_chain *chain = &mapper->chain;
    uint32_t node =
        chain->visits.items[chain->transitions.items[visit->first_transition].visit].state.new;
    const pfk_graph_node *target = &chain->new.nodes.items[node];
    bool is_hidden =
        target->block->is_landing_pad || chain->new.frames.items[target->frame].has_gaps;
    return !is_hidden || !target->anchor.block || add_entry(mapper, node, visit->count);
}

static bool project_state(pfk_mapper *mapper, const pfk_chain_state *visit)
{
    const pfk_chain *chain = &mapper->chain;
    pfk_action action = visit->state.action;
    if (action == PFK_RESYNC)
        return project_resync(mapper, visit);
    projection at = {visit, &chain->old.nodes.items[visit->old],
                     &chain->new.nodes.items[visit->state.new]};
    at.part = visit->count / at.old->count;
    at.contribution = &mapper->contributions.items[at.old->frame];
    if (pfk_leaves_old_node(action))
        return project_edges(mapper, &at) && project_records(mapper, &at);
    return project_edges(mapper, &at) && project_new_call(mapper, &at) &&
           (action != PFK_ENTER_NEW ||
            add_entry(mapper, pfk_callee_entry(&chain->new, at.new), visit->count));
}

bool pfk_project_chain(pfk_mapper *mapper)
{
    const pfk_chain *chain = &mapper->chain;
    for (size_t i = 0; i < chain->old.frames.count; i++)
        if (!pfk_vec_push(&mapper->contributions,
                          (pfk_contribution){chain->old.frames.items[i].symbol,
                                             i ? chain->shares.items[i] : 0}))
            return false;
    for (size_t i = 0; i < chain->visits.count; i++)
        if (chain->visits.items[i].count > 0 && !project_state(mapper, &chain->visits.items[i]))
            return false;
    const pfk_graph_frame *root = chain->old.frames.items;
    uint64_t counted = pfk_code_of(chain->old.build, root->symbol)->entries;
    return add_entry(mapper, 0, root->entries > 0 ? root->entries : (double)counted);
}
