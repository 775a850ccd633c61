/* Matches two CFGs, inlining the callees that only one side has until the match settles. */
#include "remap/bolt/cfg/virtual_inlining.h"

#include "remap/bolt/constants.h"

typedef struct inliner {
    pfk_chain *chain;
    size_t most_nodes;
    pfk_table called; /* by side and new symbol */
    bool has_grown;
} inliner;

static bool try_inlining(inliner *job, pfk_anchor_graph *graph, uint32_t node)
{
    bool is_old = graph == &job->chain->old;
    const pfk_anchor_graph *other = is_old ? &job->chain->new : &job->chain->old;
    const pfk_graph_node *call = &graph->nodes.items[node];
    const pfk_machine_symbol *code = call->callee ? pfk_code_of(graph->build, call->callee) : NULL;
    if (!code || call->callee_frame || !pfk_has_blocks(code) ||
        (is_old && (!code->profiled || code->is_repeated || call->count <= 0)) ||
        !pfk_may_inline(&graph->inline_tree, call->frame, call->callee->variant) ||
        code->machine->block_count > FREE_BLOCKS + 2 * other->nodes.count ||
        graph->nodes.count + code->machine->block_count > job->most_nodes)
        return true;
    job->has_grown = true;
    return pfk_inline_callee(graph, node);
}

/* One more than the index of the new function that a node calls, or 0. */
static uint64_t callee_of(const inliner *job, const pfk_anchor_graph *graph,
                          const pfk_graph_node *node)
{
    const pfk_version_symbol *new =
        node->callee && graph == &job->chain->old ? node->callee->match : node->callee;
    return new ? (uint64_t)(new - job->chain->new.build->version.symbols) + 1 : 0;
}

static bool note_callees(inliner *job, const pfk_anchor_graph *graph)
{
    for (size_t i = 0; i < graph->nodes.count; i++) {
        uint64_t callee = callee_of(job, graph, &graph->nodes.items[i]);
        if (callee && !pfk_table_at(&job->called, callee, graph == &job->chain->old))
            return false;
    }
    return true;
}

/* Inline the callees that the other graph does not call, or only those that its build lacks. */
static bool inline_one_sided(inliner *job, pfk_anchor_graph *graph, bool only_unpaired)
{
    for (uint32_t i = 0, count = (uint32_t)graph->nodes.count; i < count; i++) {
        const pfk_graph_node *node = &graph->nodes.items[i];
        bool is_one_sided =
            node->callee &&
            (!node->callee->match ||
             (!only_unpaired && !pfk_table_find(&job->called, callee_of(job, graph, node),
                                                graph != &job->chain->old)));
        if (is_one_sided && !try_inlining(job, graph, i))
            return false;
    }
    return note_callees(job, graph);
}

/* An inlined callee may bring in a call that the other side has, so the surest come first. */
static bool inline_all_one_sided(inliner *job)
{
    pfk_chain *chain = job->chain;
    bool ok = note_callees(job, &chain->old) && note_callees(job, &chain->new);
    job->has_grown = true;
    while (ok && job->has_grown) {
        job->has_grown = false;
        ok = inline_one_sided(job, &chain->old, true) && inline_one_sided(job, &chain->new, true) &&
             (job->has_grown || inline_one_sided(job, &chain->old, false)) &&
             (job->has_grown || inline_one_sided(job, &chain->new, false));
    }
    return ok;
}

static bool inline_unmatched(inliner *job)
{
    pfk_chain *chain = job->chain;
    double total = 0;
    for (size_t i = 0; i < chain->visits.count; i++)
        total += chain->visits.items[i].count;
    job->has_grown = false;
    for (size_t i = 0; i < chain->visits.count; i++) {
        const pfk_chain_state *visit = &chain->visits.items[i];
        pfk_action action = visit->state.action;
        if (visit->count < MIN_INLINED_SHARE * total || action == PFK_RESYNC)
            continue;
        const pfk_version_symbol *old = chain->old.nodes.items[visit->old].callee;
        const pfk_version_symbol *new = chain->new.nodes.items[visit->state.new].callee;
        bool differ = action == PFK_MATCH && old && new && pfk_callee_similarity(old, new) <= 0;
        if (((differ || action == PFK_SKIP_OLD) && !try_inlining(job, &chain->old, visit->old)) ||
            ((differ || action == PFK_SKIP_NEW) &&
             !try_inlining(job, &chain->new, visit->state.new)))
            return false;
    }
    return true;
}

bool pfk_match_graphs(pfk_chain *chain, pfk_version_symbol *old, pfk_version_symbol *new)
{
    if (!pfk_begin_graph(&chain->old, old) || !pfk_begin_graph(&chain->new, new))
        return false;
    inliner job = {chain, FREE_NODES + 2 * (chain->old.nodes.count + chain->new.nodes.count)};
    bool ok = inline_all_one_sided(&job) && pfk_solve_chain(chain);
    for (int attempts = 1; ok && attempts < MAX_ATTEMPTS; attempts++) {
        ok = inline_unmatched(&job);
        if (!job.has_grown)
            break;
        ok = ok && inline_all_one_sided(&job) && pfk_solve_chain(chain);
    }
    free(job.called.entries);
    return ok;
}
