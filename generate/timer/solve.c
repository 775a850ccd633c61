/*
 * Estimates the flows of one function by iteratively reweighted maximum likelihood. Before each
 * step, the samples and the prior are turned into a Poisson observation of each arc, with weights
 * that depend on the flows so far. The constants were fitted; see docs/methods/timer.md.
 */
#include "generate/timer/timing.h"

#include <math.h>

/* An instruction's mean samples for a flow of 1, and their relative variance between places. */
typedef struct skid {
    double length, variance;
} skid;

static const skid skids[PFK_SKID_CLASSES] = {
    [PFK_AFTER_QUICK] = {0.7, 2},
    [PFK_AFTER_STORE] = {1.6, 1},
    [PFK_AFTER_WAIT] = {3.6, 3},
    [PFK_AFTER_DIVISION] = {10, 3},
    [PFK_AFTER_MOVE] = {1.5, 0.75},
    [PFK_AFTER_CALL] = {0.7, 0.75},
    [PFK_AFTER_BRANCH] = {0.15, 30},
    [PFK_AFTER_REFILL] = {1.6, 3},
    [PFK_AFTER_REFILL_AND_WAIT] = {2, 7.2},
};
/* What a block's second instruction waits longer, if the branch to the block is mispredicted. */
static const double misprediction_length = 5;
/* The relative variance of a whole block's speed. */
static const double block_variance = 0.05;
/*
 * Code that runs seldom misses the caches. It takes up to `cold_slowdown` times longer, and half of
 * that where an instruction has the share `cold_share` of all samples.
 */
static const double cold_slowdown = 5, cold_share = 5e-7, cold_power = 1.5;
/* An instruction's samples are damped logarithmically above a floor plus a multiple of its due. */
static const double stall_floor = 4.5, stall_factor = 1.5;
/*
 * The prior of a branch is worth this many samples. It fades for a branch that has both under
 * `faint_flow` and under `faint_share` of the function's entries, so that rare code can shrink.
 */
static const double prior_samples = 0.25, faint_flow = 2, faint_share = 0.13;
/* Each arc is held to its flow so far by this many samples, which keeps a step well defined. */
static const double inertia = 0.01;
/* A leak (see blocks.c) gets next to no flow, unless there is no other way. */
static const pfk_observation leak = {1e-5, 1000};

static double damped(double samples, double expected)
{
    double ceiling = stall_floor + stall_factor * expected;
    return ceiling * log1p(samples / ceiling);
}

/*
 * Quasi-likelihood: samples that vary more than a Poisson count would are weighted down by the
 * ratio of the variances. `mispredicted` is a share of the block's runs.
 */
static pfk_observation observe_block(const pfk_timed_block *block, double flow, double mispredicted,
                                     double all_samples)
{
    double slowdown = 1 + cold_slowdown / (1 + pow(flow / (cold_share * all_samples), cold_power));
    double lengths[PFK_SKID_CLASSES];
    double weights[PFK_SKID_CLASSES];
    pfk_observation sum = {0};
    for (int i = 0; i < PFK_SKID_CLASSES; i++) {
        bool refills = i == PFK_AFTER_REFILL || i == PFK_AFTER_REFILL_AND_WAIT;
        lengths[i] =
            slowdown * skids[i].length + (refills ? mispredicted * misprediction_length : 0);
        weights[i] = 1 / (1 + flow * lengths[i] * skids[i].variance);
        sum.length += weights[i] * lengths[i] * block->instructions[i];
    }
    for (uint32_t i = 0; i < block->sampled_count; i++) {
        pfk_timed_instruction hit = block->sampled[i];
        sum.samples += weights[hit.skid] * damped(hit.samples, flow * lengths[hit.skid]);
    }
    double weight = 1 / (1 + flow * sum.length * block_variance);
    return (pfk_observation){weight * sum.samples, weight * sum.length};
}

/*
 * A Dirichlet prior on the shares of a block's choices, with their sum held at its present value.
 * A choice is taken to be mispredicted as often as the others are made; that flow is added to
 * `mispredicted`, by block.
 */
static void observe_choices(const pfk_timed_function *timed, const pfk_timed_block *block,
                            pfk_observation *observed, double *mispredicted)
{
    const pfk_timed_arc *arcs = timed->graph.arcs;
    uint32_t end = block->first_choice + block->choice_count;
    double total = 0;
    for (uint32_t i = block->first_choice; i < end; i++)
        total += arcs[i].flow;
    double faint = fmin(faint_flow, faint_share * pfk_entries_of(timed));
    double strength = block->choice_count > 1 ? prior_samples * total / (total + faint) : 0;
    for (uint32_t i = block->first_choice; i < end; i++) {
        observed[i] = (pfk_observation){strength * arcs[i].prior, strength / total};
        if (arcs[i].to % 2)
            mispredicted[arcs[i].to / 2] += arcs[i].flow * (1 - arcs[i].flow / total);
    }
}

/*
 * The prior says nothing of the scale of a function's flows, but would slow down any change to it.
 * So the scale is solved for directly, and the observations of the choices follow it.
 */
static void rescale(pfk_timed_function *timed, pfk_observation *observed)
{
    pfk_timed_arc *arcs = timed->graph.arcs;
    pfk_observation all = {timed->hint.samples, timed->hint.length * pfk_entries_of(timed)};
    for (uint32_t b = 0; b < timed->block_count; b++)
        pfk_add_evidence(&all, observed[b].samples, observed[b].length * arcs[b].flow);
    double scale = all.samples / all.length;
    for (uint32_t i = 0; i <= timed->entry_arc; i++) {
        arcs[i].flow *= scale;
        arcs[i].slope /= scale;
    }
    for (uint32_t i = timed->block_count; i < timed->entry_arc; i++)
        observed[i].length /= scale;
}

static void observe(pfk_timed_function *timed, double all_samples, pfk_observation *observed,
                    double *mispredicted)
{
    pfk_timed_arc *arcs = timed->graph.arcs;
    memset(mispredicted, 0, timed->block_count * sizeof *mispredicted);
    for (uint32_t b = 0; b < timed->block_count; b++)
        observe_choices(timed, &timed->blocks[b], observed, mispredicted);
    observed[timed->entry_arc] = timed->hint;
    for (uint32_t b = 0; b < timed->block_count; b++) {
        const pfk_timed_block *block = &timed->blocks[b];
        observed[b] = observe_block(block, arcs[b].flow, fmin(mispredicted[b] / arcs[b].flow, 1),
                                    all_samples);
        pfk_add_evidence(&observed[b], block->hint.samples, block->hint.length);
    }
    rescale(timed, observed);
    for (uint32_t i = 0; i <= timed->entry_arc; i++)
        pfk_add_evidence(&observed[i], inertia, inertia / arcs[i].flow);
    for (uint32_t i = timed->entry_arc + 1; i < timed->graph.arc_count; i++)
        observed[i] = leak;
}

/* Each block starts between its own samples and the function's mean. */
static void start_flows(pfk_timed_function *timed)
{
    pfk_timed_arc *arcs = timed->graph.arcs;
    double mean = timed->samples / timed->instructions;
    for (uint32_t b = 0; b < timed->block_count; b++) {
        const pfk_timed_block *block = &timed->blocks[b];
        pfk_observation own = {fmin(mean, 1), 1};
        for (uint32_t i = 0; i < block->sampled_count; i++)
            own.samples += block->sampled[i].samples;
        for (int i = 0; i < PFK_SKID_CLASSES; i++)
            own.length += block->instructions[i] * skids[i].length;
        arcs[b].flow = own.samples / own.length;
    }
    for (uint32_t i = timed->block_count; i < timed->graph.arc_count; i++) {
        pfk_timed_arc *arc = &arcs[i];
        double source = arc->from ? arcs[(arc->from - 1) / 2].flow : INFINITY;
        double target = arc->to ? arcs[(arc->to - 1) / 2].flow : INFINITY;
        arc->flow = i > timed->entry_arc ? leak.samples / leak.length : fmin(source, target);
    }
}

bool pfk_solve_function(pfk_timer *timer, pfk_timed_function *timed, const pfk_timer_samples *all,
                        unsigned steps)
{
    pfk_circulation *graph = &timed->graph;
    if (!pfk_vec_reserve(&timer->observed, graph->arc_count) ||
        !pfk_vec_reserve(&timer->scratch, (size_t)timed->block_count + graph->plan.node_count +
                                              graph->plan.link_count))
        return false;
    if (pfk_entries_of(timed) <= 0)
        start_flows(timed);
    observe(timed, all->total, timer->observed.items, timer->scratch.items);
    for (unsigned i = 0; i < steps; i++)
        pfk_improve_circulation(graph, timer->observed.items, timer->scratch.items);
    timed->hint = (pfk_observation){0};
    for (uint32_t b = 0; b < timed->block_count; b++)
        timed->blocks[b].hint = (pfk_observation){0};
    return true;
}
