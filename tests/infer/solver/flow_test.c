/* Needs: LLVM 22. */
#include "bench/support/opt.h"
#include "tests/support/test.h"

#include <inttypes.h>

/* Edges are "0>1 0>2", with "!" after an unlikely one. Samples are "100 ? 10". */
static pfk_flow_graph graph_from(const char *edges, const char *samples)
{
    pfk_flow_graph graph = {kept(calloc(strlen(samples), sizeof *graph.blocks)),
                            kept(calloc(strlen(edges) + 1, sizeof *graph.edges))};
    for (char *rest = formatted("%s", samples), *word; (word = strsep(&rest, " "));)
        graph.blocks[graph.block_count++] =
            (pfk_flow_block){{strtoull(word, NULL, 10), *word != '?'}, .is_exit = true};
    graph.blocks[0].is_entry = true;
    for (char *at = formatted("%s", edges); *at;) {
        pfk_flow_edge *edge = &graph.edges[graph.edge_count++];
        edge->from = (uint32_t)strtoul(at, &at, 10);
        edge->to = (uint32_t)strtoul(at + 1, &at, 10);
        at += edge->count.unlikely = *at == '!';
        graph.blocks[edge->from].is_exit = false;
    }
    return graph;
}

static void solve(pfk_flow_graph *graph, const pfk_flow_options *options)
{
    pfk_arena scratch = {0};
    ck_assert(pfk_infer_flow(graph, options, &scratch));
    pfk_arena_free(&scratch);
}

static char *block_flows(const pfk_flow_graph *graph)
{
    char *text = "";
    for (size_t b = 0; b < graph->block_count; b++)
        text = formatted("%s %" PRIu64, text, graph->blocks[b].count.flow);
    return text + 1;
}

static char *edge_flows(const pfk_flow_graph *graph)
{
    char *text = "";
    for (size_t e = 0; e < graph->edge_count; e++)
        text = formatted("%s %" PRIu64, text, graph->edges[e].count.flow);
    return text + 1;
}

#define DIAMOND "0>1 0>2 1>3 2>3"

/* The flows are those that LLVM 22 gives. */
static const struct {
    const char *edges, *samples, *flows, *edge_flows;
} llvm_cases[] = {
    {"0>1 0>2", "100 60 40", "100 60 40", "60 40"},
    {"0>1 0>2", "100 ? 10", "100 90 10", "90 10"},
    {"0>1 0>3 1>2 3>4", "? ? 13 ? 89", "102 13 13 89 89", "13 89 13 89"},
    {"0>1 1>3 1>2 2>8 3>4 3>5 4>6 5>7 6>7 7>8", "? 5993 1 5992 5992 ? ? 5992 ?",
     "5993 5993 1 5992 5992 0 5992 5992 5993", "5993 5992 1 1 5992 0 5992 0 5992 5992"},
    {"0>1 1>2", "100 50 50", "50 50 50"},                 /* the entry is cheap to lower */
    {"0>1 1>2 2>3", "50 100 100 100", "100 100 100 100"}, /* the entry is outvoted */
    {"0>1 1>2", "50 100 100", "75 75 75"},                /* a tie along a path */
    {DIAMOND, "100 30 30 100", "100 50 50 100"},          /* a tie between arms */
    {DIAMOND, "100 0 60 100", "100 0 100 100"},           /* a known zero */
    {DIAMOND, "101 ? ? 101", "101 51 50 101"},            /* rounding */
    {"0>1 0>2 2>3 2>4 1>5 3>5 4>5", "100 ? ? ? ? 100", "100 50 50 25 25 100"},
    {"0>1 0>3 1>2 1>3 2>1", "10 100 100 10", "11 101 100 11"}, /* an island */
    {"0>1 1>2 1>3 2>1", "10 ? ? 10", "10 10 0 10"},            /* an unknown loop stays cold */
    {"0>1 1>1 1>2", "10 500 10", "10 500 10", "10 490 10"},
    {"0>1! 0>2", "100 40 60", "80 0 80"},
    {"0>1 0>2 1>1", "100 900 10", "55 0 55"}, /* an endless loop */
};

TEST_LOOP(small_graphs_come_out_as_in_llvm, PFK_COUNT_OF(llvm_cases))
{
    pfk_flow_graph graph = graph_from(llvm_cases[_i].edges, llvm_cases[_i].samples);
    solve(&graph, &pfk_compiler_flow);
    ck_assert_str_eq(block_flows(&graph), llvm_cases[_i].flows);
    if (llvm_cases[_i].edge_flows)
        ck_assert_str_eq(edge_flows(&graph), llvm_cases[_i].edge_flows);
}

static char *inferred(const char *edges, const char *samples)
{
    pfk_flow_graph graph = graph_from(edges, samples);
    solve(&graph, &pfk_compiler_flow);
    ck_assert(!graph.saturated);
    return block_flows(&graph);
}

TEST(the_arms_of_a_switch_share_a_tie_evenly)
{
    ck_assert_str_eq(inferred("0>1 0>2 0>3 0>4 0>5 1>6 2>6 3>6 4>6 5>6", "100 5 10 15 22 0 100"),
                     "100 17 22 27 34 0 100");
}

TEST(an_entry_without_samples_is_still_entered)
{
    ck_assert_str_eq(inferred("0>1 1>1 1>2", "0 70 ?"), "1 70 1");
    ck_assert_str_eq(inferred(DIAMOND, "0 ? 0 ?"), "0 0 0 0");
    ck_assert_str_eq(inferred("", "7"), "7");
}

TEST(what_is_on_no_path_is_marked_and_gets_no_flow)
{
    pfk_flow_graph graph = graph_from("0>1 0>2 1>1 3>2", "10 ? 10 5");
    solve(&graph, &pfk_compiler_flow);
    ck_assert_str_eq(block_flows(&graph), "10 0 10 0");
    for (size_t b = 0; b < graph.block_count; b++)
        ck_assert_int_eq(graph.blocks[b].count.on_path, b % 2 == 0);
}

TEST(there_may_be_several_entries_and_exits_with_successors)
{
    pfk_flow_graph graph = graph_from("0>2 1>2 2>3", "10 20 ? 25");
    graph.blocks[1].is_entry = graph.blocks[2].is_exit = true;
    solve(&graph, &pfk_compiler_flow);
    ck_assert_str_eq(block_flows(&graph), "10 20 30 25");
}

TEST(edges_have_weights_and_costs_too)
{
    pfk_flow_options options = {.block = {150, 150},
                                .entry_block = {150, 150},
                                .unknown_block = {1},
                                .edge = {150, 150},
                                .unknown_edge = {140},
                                .unknown_fall_through = {3}};
    pfk_flow_graph graph = graph_from("0>1 0>2 1>2", "100 ? 100");
    solve(&graph, &options);
    ck_assert_str_eq(edge_flows(&graph), "100 0 100");
    graph.edges[1].count = (pfk_flow_count){30, true};
    solve(&graph, &options);
    ck_assert_str_eq(edge_flows(&graph), "70 30 70");
}

TEST(the_largest_counts_are_exact_or_saturate)
{
    ck_assert_str_eq(inferred(DIAMOND, "18446744073709551615 ? ? 18446744073709551615"),
                     "18446744073709551615 9223372036854775808 9223372036854775807 "
                     "18446744073709551615");
    pfk_flow_graph graph = graph_from("0>1 0>2", "? 18446744073709551615 2");
    solve(&graph, &pfk_compiler_flow);
    ck_assert_str_eq(block_flows(&graph), "18446744073709551615 18446744073709551615 2");
    ck_assert(graph.saturated);
}

static void assert_conserved(const pfk_flow_graph *graph)
{
    uint64_t (*sums)[2] = kept(calloc(graph->block_count, sizeof *sums));
    for (const pfk_flow_edge *edge = graph->edges; edge < graph->edges + graph->edge_count;
         edge++) {
        sums[edge->to][0] += edge->count.flow;
        sums[edge->from][1] += edge->count.flow;
    }
    for (size_t b = 0; b < graph->block_count; b++) {
        const pfk_flow_block *block = &graph->blocks[b];
        if ((!block->is_entry && sums[b][0] != block->count.flow) ||
            (!block->is_exit && sums[b][1] != block->count.flow))
            ck_abort_msg("block %zu does not conserve flow", b);
    }
}

static void assert_no_islands(const pfk_flow_graph *graph)
{
    bool *reached = kept(calloc(graph->block_count, sizeof *reached));
    reached[0] = true;
    for (bool grew = true; grew;) {
        grew = false;
        for (const pfk_flow_edge *e = graph->edges; e < graph->edges + graph->edge_count; e++)
            if (e->count.flow && reached[e->from] && !reached[e->to])
                grew = reached[e->to] = true;
    }
    for (size_t b = 0; b < graph->block_count; b++)
        if (graph->blocks[b].count.flow && !reached[b])
            ck_abort_msg("block %zu is on an island", b);
}

TEST(random_flows_conserve_and_have_no_islands)
{
    for (uint64_t seed = 0; seed < 600; seed++) {
        sampled_graph sampled = random_graph((graph_recipe){
            seed, 2 + seed % 150, (double)(seed % 3) / 2, (double)(seed % 5) / 5, seed % 2});
        for (size_t b = 0; seed % 7 == 0 && b < sampled.graph.block_count; b++)
            sampled.graph.blocks[b].count.weight <<= 34;
        solve(&sampled.graph, &pfk_compiler_flow);
        assert_conserved(&sampled.graph);
        assert_no_islands(&sampled.graph);
        free_graph(&sampled);
    }
}

TEST(exact_counts_are_kept)
{
    sampled_graph sampled = random_graph((graph_recipe){.seed = 1, .blocks = 3000});
    pfk_flow_options options = pfk_compiler_flow;
    options.join_islands = false;
    solve(&sampled.graph, &options);
    ck_assert_uint_eq(compiler_cost(&sampled.graph), 0);
    free_graph(&sampled);
}

TEST_LOOP(cost_and_accuracy_are_those_of_opt, 2)
{
    verdict result;
    pfk_error err;
    graph_recipe recipe = {.seed = 7, .noise = 0.2, .unknown = 0.2, .tangled = _i};
    assert_ok(judge_by_opt(recipe, 100, &result, &err), &err);
    ck_assert_uint_eq(result.equal_costs, 100);
    ck_assert_double_gt(result.opt_overlap, 0.9);
    ck_assert_double_eq_tol(result.overlap, result.opt_overlap, 0.005);
}

TEST(many_sources_of_one_unknown_region_leave_it_even)
{
    enum {
        ARMS = 40
    };
    char *edges = formatted("%d>%d %d>%d", ARMS + 1, ARMS + 2, ARMS + 1, ARMS + 3);
    for (int arm = 1; arm <= ARMS; arm++)
        edges = formatted("%s 0>%d %d>%d", edges, arm, arm, ARMS + 1);
    char *arms = repeated(" 5", ARMS);
    ck_assert_str_eq(inferred(edges, formatted("200%s ? ? ?", arms)),
                     formatted("200%s 200 100 100", arms));
}

/* Lower the distances along an element's two directions. True if that changed one. */
static bool relax(int64_t *tail, int64_t *head, pfk_flow_count count, pfk_flow_cost cost)
{
    uint64_t weight = count.known ? count.weight : 0;
    int64_t forth = *tail + (count.flow < weight ? -cost.lower : cost.raise);
    int64_t back = *head + (count.flow > weight ? -cost.raise : cost.lower);
    bool shorter = forth < *head || (count.flow && back < *tail);
    *head = PFK_MIN(*head, forth);
    *tail = count.flow ? PFK_MIN(*tail, back) : *tail;
    return shorter;
}

/* A flow is the cheapest if no cycle of changes has a negative cost, which Bellman-Ford finds. */
static bool is_cheapest(const pfk_flow_graph *graph, pfk_flow_cost known, pfk_flow_cost unknown)
{
    int64_t (*distance)[2] = kept(calloc(graph->block_count, sizeof *distance));
    int64_t outside = 0;
    bool changed = true;
    for (size_t round = 0; changed && round < 2 * graph->block_count + 2; round++) {
        changed = relax(&outside, &distance[0][0], graph->blocks[0].count, (pfk_flow_cost){0});
        for (size_t b = 0; b < graph->block_count; b++) {
            pfk_flow_count count = graph->blocks[b].count;
            changed |=
                relax(&distance[b][0], &distance[b][1], count, count.known ? known : unknown);
            if (graph->blocks[b].is_exit)
                changed |= relax(&distance[b][1], &outside, count, (pfk_flow_cost){0});
        }
        for (const pfk_flow_edge *e = graph->edges; e < graph->edges + graph->edge_count; e++)
            changed |= relax(&distance[e->from][1], &distance[e->to][0], e->count,
                             e->count.known ? known : unknown);
    }
    return !changed;
}

TEST(flows_with_weighted_edges_are_the_cheapest)
{
    for (uint64_t seed = 0, state = 1; seed < 300; seed++) {
        pfk_flow_cost known = {(int32_t)(seed % 4), (int32_t)(seed % 5)};
        pfk_flow_cost unknown = {(int32_t)(seed % 3)};
        sampled_graph sampled = random_graph((graph_recipe){seed, 2 + seed % 40, 0.5, 0.3, true});
        pfk_flow_graph *graph = &sampled.graph;
        for (pfk_flow_edge *e = graph->edges; e < graph->edges + graph->edge_count; e++)
            e->count = (pfk_flow_count){random_below(&state, 5000), random_below(&state, 2)};
        solve(graph, &(pfk_flow_options){known, known, known, unknown, known, unknown, unknown});
        assert_conserved(graph);
        ck_assert_msg(is_cheapest(graph, known, unknown), "seed %" PRIu64, seed);
        free_graph(&sampled);
    }
}
