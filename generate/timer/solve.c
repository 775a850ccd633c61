/*
 * Estimates the block counts of one function from its timer samples, by min-cost flow.
 *
 * Each block gets a low, a middle and a high estimate from its samples, and a fourth from its
 * callers or callees. The solver knows one estimate for a node, so the block becomes a row of four
 * nodes. Each adds a V-shaped cost, which makes the block's cost convex and piecewise linear.
 */
#include "generate/timer/timing.h"

#include "infer/solver/timer_samples.h"

enum {
    ESTIMATES = 3,
    ROW = ESTIMATES + 1,
    NEIGHBOURS = 10, /* blocks on either side that tell how fast the code around runs */
};

/*
 * An instruction that stalls has more samples than its count explains. They are damped
 * logarithmically above `stall_floor` plus `stall_factor` times the samples that it should have.
 */
static const double stall_floor = 8, stall_factor = 6;
/* For samples_of(): the share of samples that damping leaves, and the block length, in usual code.
 */
static const double usual_smoothness = 0.7, usual_length = 3, length_power = 0.2;
/*
 * How far the low and high estimates are from the middle: for Poisson noise, in the square root of
 * the samples; and for the unknown speed of the code, in their logarithm.
 */
static const double noise_spread = 0.64, speed_spread = 0.5;
/* An arm of a branch is clearly cold if it is this long, and its samples are this much sparser. */
static const double shortest_cold_arm = 4, cold_arm_ratio = 20;
static const double lowering_penalty =
    1.2; /* the cost of lowering a count, over that of raising it */
static const double about_as_often = 1.25; /* the factor within which two counts are alike */

/* The first four are prefix sums, over the blocks before this one. */
typedef struct pfk_block_samples {
    double all, smooth;      /* samples as recorded, and with stalls damped */
    double runs, run_length; /* the counts of the last pass, and those times the lengths */
    double useful;           /* this block's damped samples, each weighted by its worth */
} block_samples;

static double damped(double samples, double fair_share)
{
    double ceiling = stall_floor + stall_factor * fair_share;
    return ceiling * log1p(samples / ceiling);
}

static void damp_stalls(block_samples *samples, const pfk_timed_function *timed, bool is_first_pass)
{
    samples[0] = (block_samples){0};
    for (uint32_t b = 0; b < timed->block_count; b++) {
        const pfk_timed_block *block = &timed->blocks[b];
        double share = block->flow.count / PFK_COUNT_PER_SAMPLE;
        samples[b + 1] =
            (block_samples){samples[b].all, samples[b].smooth, samples[b].runs + block->flow.count,
                            samples[b].run_length + block->flow.count * block->length};
        for (uint32_t i = 0; i < block->sampled_count; i++) {
            pfk_timed_instruction hit = block->sampled[i];
            samples[b].useful +=
                hit.worth *
                (is_first_pass ? hit.samples : damped(hit.samples, share * hit.length / hit.worth));
            samples[b + 1].all += hit.samples;
            samples[b + 1].smooth += is_first_pass ? hit.samples : damped(hit.samples, share);
        }
    }
}

/*
 * A block's samples, corrected for the speed of the code around it. That code is slow if a few
 * instructions take most of the time, or if its blocks are short.
 */
static double samples_of(const block_samples *samples, uint32_t count, uint32_t b)
{
    const block_samples *first = &samples[b - PFK_MIN(b, NEIGHBOURS)];
    const block_samples *end = &samples[PFK_MIN(count, b + NEIGHBOURS)];
    double smoothness = (1 + end->smooth - first->smooth) / (1 + end->all - first->all);
    double length = (usual_length + fmax(end->run_length - first->run_length, 0)) /
                    (1 + fmax(end->runs - first->runs, 0));
    return samples[b].useful * smoothness / usual_smoothness *
           pow(length / usual_length, length_power);
}

/* The cost per unit of leaving an estimate. It grows sublinearly with the length of the code that
 * the estimate rests on, since the errors of neighbouring instructions are correlated. */
static int32_t unit_cost(double length)
{
    return 1 + (int32_t)PFK_MIN(160 * pow(length, 0.7), 1e6);
}

static void fill_row(pfk_flow_block *row, const pfk_timed_block *block, double samples)
{
    int32_t cost = unit_cost(block->length);
    for (int i = 0; i < ESTIMATES; i++) {
        double root = fmax(sqrt(samples + 0.1) + (i - 1) * noise_spread, 0);
        double estimate = samples > 0
                              ? pfk_count_from_samples(root * root * exp((i - 1) * speed_spread),
                                                       block->length, PFK_COUNT_PER_SAMPLE)
                              : 0;
        row[i] = block->first ? (pfk_flow_block){{pfk_rounded_count(estimate), true},
                                                 .cost = {cost, (int32_t)(cost * lowering_penalty)}}
                              : (pfk_flow_block){0};
    }
    cost = ESTIMATES * unit_cost(block->hint.length);
    row[ESTIMATES] =
        block->hint.length > 0
            ? (pfk_flow_block){{pfk_rounded_count(block->hint.count), true}, .cost = {cost, cost}}
            : (pfk_flow_block){0};
    row[ESTIMATES].is_exit = block->leaves;
}

static double raw_samples(const block_samples *samples, uint32_t b)
{
    return samples[b + 1].all - samples[b].all;
}

/*
 * Where the blocks around a branch ran more often than its arms seem to, the solver would send the
 * surplus down the shorter arm, even one that clearly hardly ran. So make exceeding the high
 * estimate of such an arm cost more than any count of the other does.
 */
static void protect_cold_arm(pfk_flow_graph *graph, const pfk_timed_function *timed,
                             const block_samples *samples, uint32_t cold, uint32_t hot)
{
    const pfk_timed_block *blocks = timed->blocks;
    if (blocks[cold].length < shortest_cold_arm ||
        raw_samples(samples, hot) * blocks[cold].length <
            cold_arm_ratio * (raw_samples(samples, cold) + 1) * blocks[hot].length)
        return;
    pfk_flow_cost *cost = &graph->blocks[cold * ROW + ESTIMATES - 1].cost;
    cost->raise = PFK_MAX(cost->raise, ESTIMATES * (unit_cost(blocks[hot].length) +
                                                    unit_cost(blocks[hot].hint.length)));
}

/* The edges of the function's CFG come first, in their order. */
static void build_graph(pfk_timer *timer, const pfk_timed_function *timed, pfk_flow_graph *graph)
{
    *graph =
        (pfk_flow_graph){timer->blocks.items, timer->edges.items, (size_t)timed->block_count * ROW};
    for (const pfk_edge *edge = timed->edges; edge < timed->edges + timed->edge_count; edge++)
        graph->edges[graph->edge_count++] =
            (pfk_flow_edge){.from = edge->from * ROW + ROW - 1, .to = edge->to * ROW};
    for (uint32_t b = 0; b < timed->block_count; b++) {
        fill_row(graph->blocks + (size_t)b * ROW, &timed->blocks[b],
                 samples_of(timer->samples.items, timed->block_count, b));
        for (uint32_t node = b * ROW; node < b * ROW + ROW - 1; node++)
            graph->edges[graph->edge_count++] = (pfk_flow_edge){.from = node, .to = node + 1};
    }
    for (size_t e = 1; e < timed->edge_count; e++) {
        const pfk_edge *arms = &timed->edges[e - 1];
        if (arms[0].from != arms[1].from)
            continue;
        protect_cold_arm(graph, timed, timer->samples.items, arms[0].to, arms[1].to);
        protect_cold_arm(graph, timed, timer->samples.items, arms[1].to, arms[0].to);
    }
    graph->blocks[(size_t)timed->entry * ROW].is_entry = true;
}

/* A block on no path from the entry to an exit, such as a landing pad, keeps its middle estimate.
 */
static void take_flows(pfk_timed_function *timed, const pfk_flow_graph *graph)
{
    for (size_t b = 0; b < timed->block_count; b++) {
        const pfk_flow_count *middle = &graph->blocks[b * ROW + ESTIMATES / 2].count;
        double count = (double)(middle->on_path ? middle->flow : middle->weight);
        timed->blocks[b].flow = (struct pfk_block_flow){count, count};
    }
    timed->entries = timed->blocks[timed->entry].flow.count;
    for (size_t e = 0; e < timed->edge_count; e++) {
        double flow = (double)graph->edges[e].count.flow;
        timed->blocks[timed->edges[e].from].flow.exits -= flow;
        timed->entries -= timed->edges[e].to == timed->entry ? flow : 0;
    }
}

/* Set `path_length` and each `peer_length`, which weigh the hints of the next pass. */
static bool measure_lengths(pfk_timer *timer, pfk_timed_function *timed)
{
    pfk_sort_item *by_count = timer->by_count.items;
    size_t count = timed->block_count;
    timed->path_length = 0;
    for (size_t b = 0; b < count; b++) {
        const pfk_timed_block *block = &timed->blocks[b];
        by_count[b] = (pfk_sort_item){pfk_rounded_count(block->flow.count), b};
        if (block->flow.count > 0 && block->flow.count <= timed->entries)
            timed->path_length += block->length * block->flow.count / timed->entries;
    }
    if (!pfk_sort(by_count, count))
        return false;
    block_samples *below = timer->samples.items;
    for (size_t i = 0; i < count; i++)
        below[i + 1].all = below[i].all + timed->blocks[by_count[i].value].length;
    for (pfk_timed_call *call = timed->calls; call < timed->calls + timed->call_count; call++) {
        double own = timed->blocks[call->block].flow.count;
        call->peer_length =
            below[pfk_count_below(by_count, count, pfk_rounded_count(own * about_as_often))].all -
            below[pfk_count_below(by_count, count, pfk_rounded_count(own / about_as_often))].all;
    }
    return true;
}

bool pfk_solve_function(pfk_timer *timer, pfk_timed_function *timed, bool is_first_pass)
{
    static const pfk_flow_options options = {.join_islands = true};
    size_t count = timed->block_count;
    if (!count)
        return true;
    if (!pfk_vec_reserve(&timer->blocks, count * ROW) ||
        !pfk_vec_reserve(&timer->edges, count * ROW + timed->edge_count) ||
        !pfk_vec_reserve(&timer->samples, count + 1) || !pfk_vec_reserve(&timer->by_count, count))
        return false;
    pfk_flow_graph graph;
    damp_stalls(timer->samples.items, timed, is_first_pass);
    build_graph(timer, timed, &graph);
    if (!pfk_infer_flow(&graph, &options, &timer->scratch))
        return false;
    take_flows(timed, &graph);
    return measure_lengths(timer, timed);
}
