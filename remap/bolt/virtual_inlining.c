#include "remap/bolt/virtual_inlining.h"

#include "remap/bolt/constants.h"

typedef struct splicing {
    pfk_walk *walk;
    size_t most_nodes;
    pfk_table called; /* by side and new symbol */
    bool has_grown;
} splicing;

static bool try_splice(splicing *job, pfk_graph *graph, uint32_t node)
{
    bool is_old = graph == &job->walk->old;
    const pfk_graph *other = is_old ? &job->walk->new : &job->walk->old;
    const pfk_node *call = &graph->nodes.items[node];
    const pfk_machine_symbol *code = call->callee ? pfk_code_of(graph->build, call->callee) : NULL;
    if (!code || call->splice || !pfk_has_blocks(code) ||
        (is_old && (!code->profiled || code->is_repeated || call->count <= 0)) ||
        !pfk_may_inline(&graph->inline_tree, call->frame, call->callee->variant) ||
        code->machine->block_count > FREE_BLOCKS + 2 * other->nodes.count ||
        graph->nodes.count + code->machine->block_count > job->most_nodes)
        return true;
    job->has_grown = true;
    return pfk_splice_callee(graph, node);
}

/* One more than the index of the new function that a node calls, or 0. */
static uint64_t callee_of(const splicing *job, const pfk_graph *graph, const pfk_node *node)
{
    const pfk_version_symbol *new =
        node->callee && graph == &job->walk->old ? node->callee->match : node->callee;
    return new ? (uint64_t)(new - job->walk->new.build->version.symbols) + 1 : 0;
}

static bool note_callees(splicing *job, const pfk_graph *graph)
{
    for (size_t i = 0; i < graph->nodes.count; i++) {
        uint64_t callee = callee_of(job, graph, &graph->nodes.items[i]);
        if (callee && !pfk_table_at(&job->called, callee, graph == &job->walk->old))
            return false;
    }
    return true;
}

/* Splice the callees that the other graph does not call, or only those that it cannot call. */
static bool splice_strangers(splicing *job, pfk_graph *graph, bool only_unpaired)
{
    for (uint32_t i = 0, count = (uint32_t)graph->nodes.count; i < count; i++) {
        const pfk_node *node = &graph->nodes.items[i];
        bool is_stranger =
            node->callee &&
            (!node->callee->match ||
             (!only_unpaired && !pfk_table_find(&job->called, callee_of(job, graph, node),
                                                graph != &job->walk->old)));
        if (is_stranger && !try_splice(job, graph, i))
            return false;
    }
    return note_callees(job, graph);
}

/* Each splice may bring in a call that the other side has, so the surest come first. */
static bool splice_all_strangers(splicing *job)
{
    pfk_walk *walk = job->walk;
    bool ok = note_callees(job, &walk->old) && note_callees(job, &walk->new);
    job->has_grown = true;
    while (ok && job->has_grown) {
        job->has_grown = false;
        ok = splice_strangers(job, &walk->old, true) && splice_strangers(job, &walk->new, true) &&
             (job->has_grown || splice_strangers(job, &walk->old, false)) &&
             (job->has_grown || splice_strangers(job, &walk->new, false));
    }
    return ok;
}

static bool splice_unmatched(splicing *job)
{
    pfk_walk *walk = job->walk;
    double total = 0;
    for (size_t i = 0; i < walk->visits.count; i++)
        total += walk->visits.items[i].count;
    job->has_grown = false;
    for (size_t i = 0; i < walk->visits.count; i++) {
        const pfk_visit *visit = &walk->visits.items[i];
        pfk_move move = visit->state.move;
        if (visit->count < MIN_INLINED_SHARE * total || move == PFK_LEAP)
            continue;
        const pfk_version_symbol *old = walk->old.nodes.items[visit->old].callee;
        const pfk_version_symbol *new = walk->new.nodes.items[visit->state.new].callee;
        bool differ = move == PFK_MATCH && old && new && pfk_callee_similarity(old, new) <= 0;
        if (((differ || move == PFK_SKIP_OLD) && !try_splice(job, &walk->old, visit->old)) ||
            ((differ || move == PFK_SKIP_NEW) && !try_splice(job, &walk->new, visit->state.new)))
            return false;
    }
    return true;
}

bool pfk_walk_pair(pfk_walk *walk, pfk_version_symbol *old, pfk_version_symbol *new)
{
    if (!pfk_begin_graph(&walk->old, old) || !pfk_begin_graph(&walk->new, new))
        return false;
    splicing job = {walk, FREE_NODES + 2 * (walk->old.nodes.count + walk->new.nodes.count)};
    bool ok = splice_all_strangers(&job) && pfk_take_walk(walk);
    for (int walks = 1; ok && walks < MAX_ATTEMPTS; walks++) {
        ok = splice_unmatched(&job);
        if (!job.has_grown)
            break;
        ok = ok && splice_all_strangers(&job) && pfk_take_walk(walk);
    }
    free(job.called.entries);
    return ok;
}
