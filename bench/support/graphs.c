#include "bench/support/graphs.h"

#include "bench/support/random.h"

#include <math.h>
#include <string.h>

/* LLVM passes weights through a float, which is exact up to here. */
#define MAX_WEIGHT (1 << 24)

typedef struct grower {
    graph_recipe recipe;
    dice dice;
    PFK_VEC(pfk_flow_block) blocks;
    PFK_VEC(pfk_flow_edge) edges;
    PFK_VEC(uint64_t) truth;
} grower;

static uint32_t add_block(grower *g, uint64_t flow)
{
    double error = g->recipe.noise * (2 * roll_fraction(&g->dice) - 1);
    pfk_flow_count count = {.known = !roll_chance(&g->dice, g->recipe.unknown)};
    if (count.known)
        count.weight = (uint64_t)fmin(round((double)flow * (1 + error)), MAX_WEIGHT);
    if (!pfk_vec_push(&g->blocks, (pfk_flow_block){count}) || !pfk_vec_push(&g->truth, flow))
        abort();
    return (uint32_t)g->blocks.count - 1;
}

static void add_edge(grower *g, uint32_t from, uint32_t to)
{
    if (!pfk_vec_push(&g->edges, (pfk_flow_edge){.from = from, .to = to}))
        abort();
}

static uint32_t add_after(grower *g, uint32_t previous, uint64_t flow)
{
    uint32_t block = add_block(g, flow);
    add_edge(g, previous, block);
    return block;
}

/* These continue from the block `at` with at most `size` more, and return the last. */
static uint32_t add_statement(grower *g, uint32_t at, size_t size);

static uint32_t add_branch(grower *g, uint32_t at, size_t size, size_t arms, bool may_skip)
{
    uint32_t ends[8];
    uint64_t left = g->truth.items[at];
    for (size_t arm = 0; arm < arms; arm++) {
        uint64_t flow = arm + 1 == arms && !may_skip ? left : roll_below(&g->dice, left + 1);
        left -= flow;
        ends[arm] = add_statement(g, add_after(g, at, flow), (size - 1) / arms - 1);
    }
    uint32_t join = add_block(g, g->truth.items[at]);
    for (size_t arm = 0; arm < arms; arm++)
        add_edge(g, ends[arm], join);
    if (may_skip)
        add_edge(g, at, join);
    return join;
}

static uint32_t add_loop(grower *g, uint32_t at, size_t size)
{
    uint64_t entries = g->truth.items[at];
    uint64_t repeats =
        roll_below(&g->dice, 1 + (entries < MAX_WEIGHT / 64 ? 8 * entries : entries / 4));
    uint32_t header = add_after(g, at, entries + repeats);
    add_edge(g, add_statement(g, add_after(g, header, repeats), size - 3), header);
    return add_after(g, header, entries);
}

static uint32_t add_statement(grower *g, uint32_t at, size_t size)
{
    while (size) {
        size_t part =
            1 + roll_below(&g->dice, roll_chance(&g->dice, 0.7) ? PFK_MIN(size, 12) : size);
        uint64_t kind = roll_below(&g->dice, PFK_MIN(part, 8));
        size -= part;
        if (part == 1)
            at = add_after(g, at, g->truth.items[at]);
        else if (kind == 7)
            at = add_branch(g, at, part, 3 + roll_below(&g->dice, 4), false);
        else if (kind == 2 || kind == 5)
            at = add_loop(g, at, part);
        else
            at = part > 2 && kind % 2 ? add_branch(g, at, part, 2, false)
                                      : add_branch(g, at, part, 1, true);
    }
    return at;
}

/* None of this is truly taken, but some of it has samples. */
static void tangle(grower *g)
{
    uint32_t last = (uint32_t)g->blocks.count - 1;
    for (uint32_t jumps = 1 + last / 8; jumps--;) {
        uint32_t from = (uint32_t)roll_below(&g->dice, last);
        if (roll_chance(&g->dice, 0.7)) {
            add_edge(g, from, 1 + (uint32_t)roll_below(&g->dice, last));
            continue;
        }
        uint32_t leaving = add_after(g, from, 0);
        g->blocks.items[leaving].is_exit = true;
        g->blocks.items[leaving].count.weight = roll_below(&g->dice, 2) * roll_below(&g->dice, 50);
        g->edges.items[g->edges.count - 1].count.unlikely = roll_chance(&g->dice, 0.5);
    }
}

static int compare_edges(const void *left, const void *right)
{
    const pfk_flow_edge *a = left, *b = right;
    return a->from != b->from ? (int)a->from - (int)b->from : (int)a->to - (int)b->to;
}

sampled_graph random_graph(graph_recipe recipe)
{
    grower g = {recipe, dice_for(recipe.seed, recipe.blocks)};
    uint32_t entry = add_block(&g, 100 + roll_below(&g.dice, 10000));
    uint32_t last = entry;
    while (g.blocks.count < recipe.blocks)
        last = add_statement(&g, last, recipe.blocks - g.blocks.count);
    g.blocks.items[entry].is_entry = g.blocks.items[last].is_exit = true;
    if (recipe.tangled)
        tangle(&g);
    qsort(g.edges.items, g.edges.count, sizeof *g.edges.items, compare_edges);
    size_t distinct = 1;
    for (size_t i = 1; i < g.edges.count; i++)
        if (compare_edges(&g.edges.items[i], &g.edges.items[distinct - 1]))
            g.edges.items[distinct++] = g.edges.items[i];
    return (sampled_graph){{g.blocks.items, g.edges.items, g.blocks.count, distinct},
                           g.truth.items};
}

void free_graph(sampled_graph *sampled)
{
    free(sampled->graph.blocks);
    free(sampled->graph.edges);
    free(sampled->truth);
}

/* The figures are spelt out, so that a mistake in the solver's table cannot hide here too. */
uint64_t compiler_cost(const pfk_flow_graph *graph)
{
    uint64_t cost = 0;
    for (size_t b = 0; b < graph->block_count; b++) {
        pfk_flow_count count = graph->blocks[b].count;
        uint64_t weight = b ? count.weight : PFK_MAX(count.weight, 1);
        if (count.known && count.flow > weight)
            cost += (count.flow - weight) * (!b ? 40 : weight ? 10 : 11);
        else if (count.known)
            cost += (weight - count.flow) * (!b ? 10 : 20);
    }
    for (size_t e = 0; e < graph->edge_count; e++)
        if (graph->edges[e].count.unlikely)
            cost += graph->edges[e].count.flow << 30;
    return cost;
}

double overlap_with_truth(const sampled_graph *sampled)
{
    const pfk_flow_graph *graph = &sampled->graph;
    double flows = 0, truths = 0, shared = 0;
    for (size_t b = 0; b < graph->block_count; b++) {
        flows += (double)graph->blocks[b].count.flow;
        truths += (double)sampled->truth[b];
    }
    for (size_t b = 0; flows > 0 && b < graph->block_count; b++)
        shared +=
            fmin((double)graph->blocks[b].count.flow / flows, (double)sampled->truth[b] / truths);
    return shared;
}
