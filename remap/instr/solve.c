/*
 * Matched code keeps its counts. From there, estimates are pushed forward through the new code, by
 * the odds of weak matches, of the same condition elsewhere in the old program, or of static
 * heuristics (Ball and Larus). Min-cost flow then reconciles them, and the estimates give way
 * first. Odds alone would not do: one wrong guess at a new exit from a loop would make the loop
 * cold.
 */
#include "remap/instr/solve.h"

#include "model/count.h"
#include "remap/instr/graph.h"
#include "remap/instr/tuning.h"

#define WHOLE_SHARE 65536.0

/* Of a block or an edge. */
typedef struct estimate {
    double count;
    float score; /* of the match that gave the count; 0 if it is estimated */
    double
        weight; /* of an edge: its share of what the matched ones leave, relative to the others */
} estimate;

typedef struct problem {
    pfk_count_solver *solver;
    const pfk_counted_function *function;
    const pfk_instr_cfg *cfg;
    estimate *blocks, *edges;
    double *inflow; /* by block */
} problem;

bool pfk_learn_odds(pfk_count_solver *solver, const pfk_counted_function *old,
                    const pfk_instr_profile *body)
{
    for (uint32_t i = 0; i < old->cfg->operation_count; i++) {
        double ways[2];
        if (!pfk_ways_of(old, body, i, ways) || ways[0] + ways[1] <= 0)
            continue;
        for (size_t way = 0; way < 2; way++)
            if (!pfk_table_add(&solver->usual_ways, way + 1,
                               old->cfg->operations[i].fingerprint.hash,
                               pfk_nearest_count(WHOLE_SHARE * ways[way] / (ways[0] + ways[1]))))
                return false;
    }
    return true;
}

double pfk_odds_of(const pfk_count_solver *solver, const pfk_counted_function *function,
                   uint32_t operation, double guess)
{
    const pfk_operation_evidence *evidence = &function->evidence->operations[operation];
    double runs = evidence->ways[0] + evidence->ways[1];
    if (runs > 0) {
        double doubt = evidence->score < MIN_SCORE_FOR_COUNT ? WEAK_GUESSED_SHARE : 0;
        return doubt * guess + (1 - doubt) * evidence->ways[0] / runs;
    }
    uint64_t hash = function->cfg->operations[operation].fingerprint.hash;
    const uint64_t *held = pfk_table_find(&solver->usual_ways, 1, hash);
    if (!held)
        return guess;
    double all = (double)*held + (double)*pfk_table_find(&solver->usual_ways, 2, hash);
    return GUESSED_SHARE * guess + (1 - GUESSED_SHARE) * (double)*held / all;
}

static double guessed_weight(const problem *p, uint32_t from, size_t edge)
{
    const pfk_cfg_loops *loops = p->function->loops;
    uint32_t to = p->cfg->edges[p->cfg->blocks[from].first_edge + edge].to;
    if (pfk_terminator_of(p->cfg, from)->kind == PFK_OP_INVOKE)
        return !edge;
    if (loops->aborts[to] && !loops->aborts[from])
        return 0;
    return pfk_leaves_loop(loops, from, to) ? LOOP_EXIT_WEIGHT : 1;
}

static void weigh_block(problem *p, uint32_t b, double scale)
{
    const pfk_counted_block *block = &p->cfg->blocks[b];
    const pfk_count_evidence *evidence = p->function->evidence;
    uint32_t last = block->first_operation + block->operation_count - 1;
    for (size_t i = block->first_operation; i <= last; i++) {
        const pfk_operation_evidence *known = &evidence->operations[i];
        if (known->score >= MIN_SCORE_FOR_COUNT && known->score >= p->blocks[b].score)
            p->blocks[b] = (estimate){scale * known->count, known->score};
    }
    const pfk_operation_evidence *end = &evidence->operations[last];
    estimate *edges = p->edges + block->first_edge;
    for (size_t i = 0; i < block->edge_count; i++) {
        double count = evidence->cases[block->first_edge + i];
        edges[i].weight = guessed_weight(p, b, i);
        if (count >= 0 && end->score >= MIN_SCORE_FOR_COUNT)
            edges[i] = (estimate){scale * count, end->score};
        else if (count >= 0)
            edges[i].weight += count;
    }
    if (p->cfg->operations[last].kind != PFK_OP_BRANCH)
        return;
    double weights = edges[0].weight + edges[1].weight;
    bool is_known = end->score >= MIN_SCORE_FOR_COUNT && end->ways[0] + end->ways[1] > 0;
    /* That a path aborts says more than what similar branches did. */
    if (!is_known && edges[0].weight * edges[1].weight <= 0 && end->ways[0] + end->ways[1] <= 0)
        return;
    double odds =
        pfk_odds_of(p->solver, p->function, last, weights > 0 ? edges[0].weight / weights : 0.5);
    for (size_t i = 0; i < 2; i++)
        edges[i] = is_known ? (estimate){scale * end->ways[i], end->score}
                            : (estimate){.weight = i ? 1 - odds : odds};
}

static void push_forward(problem *p, uint32_t b)
{
    const pfk_counted_block *block = &p->cfg->blocks[b];
    estimate *edges = p->edges + block->first_edge;
    if (b && p->blocks[b].score <= 0)
        p->blocks[b].count = p->inflow[b];
    p->inflow[b] = 0;
    double left = p->blocks[b].count;
    double weights = 0;
    for (size_t i = 0; i < block->edge_count; i++) {
        left -= edges[i].score > 0 ? edges[i].count : 0;
        weights += edges[i].weight;
    }
    for (size_t i = 0; i < block->edge_count; i++) {
        if (edges[i].score <= 0 && weights > 0)
            edges[i].count = PFK_MAX(left, 0) * edges[i].weight / weights;
        p->inflow[p->cfg->edges[block->first_edge + i].to] += edges[i].count;
    }
}

static pfk_flow_block flow_block_for(const estimate *known)
{
    if (known->score <= 0)
        return (pfk_flow_block){0};
    return (pfk_flow_block){{pfk_nearest_count(known->count), true},
                            .cost = known->score >= SURE_SCORE ? SURE_COST : LIKELY_COST};
}

/* Only blocks have costs of their own, so a matched edge passes through an extra block. */
static void add_edges(const problem *p, uint32_t b)
{
    pfk_flow_graph *graph = &p->solver->graph;
    const pfk_counted_block *block = &p->cfg->blocks[b];
    for (size_t i = block->first_edge; i < block->first_edge + block->edge_count; i++) {
        const estimate *known = &p->edges[i];
        pfk_flow_edge edge = {.from = b, p->cfg->edges[i].to};
        if (known->score > 0) {
            edge.from = (uint32_t)graph->block_count++;
            graph->blocks[edge.from] = flow_block_for(known);
            graph->edges[graph->edge_count++] = (pfk_flow_edge){.from = b, edge.from};
        } else if (block->edge_count > 1) {
            edge.count = (pfk_flow_count){pfk_nearest_count(known->count), true};
        }
        graph->edges[graph->edge_count++] = edge;
    }
}

bool pfk_solve_counts(pfk_count_solver *solver, const pfk_counted_function *function,
                      double entries, bool may_be_more, double scale)
{
    const pfk_instr_cfg *cfg = function->cfg;
    const pfk_cfg_loops *loops = function->loops;
    pfk_arena *memory = &solver->memory;
    pfk_flow_graph *graph = &solver->graph;
    size_t blocks = cfg->block_count;
    size_t edges = cfg->edge_count;
    pfk_arena_recycle(memory);
    problem p = {solver,
                 function,
                 cfg,
                 pfk_arena_zeros(memory, blocks, sizeof(estimate)),
                 pfk_arena_zeros(memory, edges, sizeof(estimate)),
                 pfk_arena_zeros(memory, blocks, sizeof(double))};
    *graph = (pfk_flow_graph){pfk_arena_zeros(memory, blocks + edges, sizeof *graph->blocks),
                              pfk_arena_zeros(memory, 2 * edges, sizeof *graph->edges), blocks};
    if (!p.blocks || !p.edges || !p.inflow || !graph->blocks || !graph->edges)
        return false;
    for (uint32_t b = 0; b < blocks; b++)
        weigh_block(&p, b, scale);
    p.blocks[0].count = entries;
    for (int pass = 0; pass < ESTIMATING_PASSES; pass++)
        for (size_t i = 0; i < loops->reached; i++)
            push_forward(&p, loops->order[i]);
    for (uint32_t b = 0; b < blocks; b++) {
        graph->blocks[b] = flow_block_for(&p.blocks[b]);
        /* A call is the only way out of an endless loop. */
        graph->blocks[b].is_exit =
            !cfg->blocks[b].edge_count || (!loops->ends[b] && loops->header[b] == b);
        add_edges(&p, b);
    }
    graph->blocks[0] = (pfk_flow_block){{pfk_nearest_count(entries), true},
                                        true,
                                        graph->blocks[0].is_exit,
                                        may_be_more ? GUESSED_ENTRY_COST : ENTRY_COST};
    return pfk_infer_flow(graph, &(pfk_flow_options){.edge = GUESS_COST, .join_islands = true},
                          &solver->scratch);
}

void pfk_count_solver_free(pfk_count_solver *solver)
{
    free(solver->usual_ways.entries);
    pfk_arena_free(&solver->memory);
    pfk_arena_free(&solver->scratch);
}
