/* The most likely circulation, on graphs whose answer is known or can be checked. */
#include "generate/timer/circulation.h"
#include "tests/support/test.h"

#include <math.h>

enum {
    MOST_ARCS = 60000,
    STEPS = 60,
};

static pfk_timed_arc arcs[MOST_ARCS];
static pfk_observation observed[MOST_ARCS];
static uint32_t arc_count;

static void add(uint32_t from, uint32_t to, double samples, double length)
{
    arcs[arc_count] = (pfk_timed_arc){from, to, .flow = 1};
    observed[arc_count++] = (pfk_observation){samples, length};
}

/* Whether the graph could be planned. */
static bool solve(uint32_t nodes)
{
    pfk_circulation graph = {arcs, arc_count};
    pfk_elimination_planner planner = {0};
    pfk_arena arena = {0};
    ck_assert(pfk_plan_circulation(&graph, nodes, &planner, &arena));
    double *scratch = calloc((size_t)nodes + graph.plan.link_count, sizeof *scratch);
    for (int i = 0; i < STEPS; i++)
        pfk_improve_circulation(&graph, observed, scratch);
    free(scratch);
    pfk_arena_free(&arena);
    pfk_elimination_planner_free(&planner);
    arc_count = 0;
    return graph.plan.step_count;
}

TEST(a_chain_pools_its_samples)
{
    add(0, 1, 10, 1);
    add(1, 2, 500, 2);
    add(2, 0, 90, 3);
    ck_assert(solve(3));
    for (int i = 0; i < 3; i++)
        ck_assert_double_eq_tol(arcs[i].flow, 100, 1e-6);
}

TEST(a_surplus_is_shared_by_the_arms_in_proportion)
{
    add(0, 1, 160, 1);
    add(1, 0, 30, 1);
    add(1, 0, 10, 1);
    ck_assert(solve(2));
    ck_assert_double_eq_tol(arcs[1].flow, 75, 1e-6);
    ck_assert_double_eq_tol(arcs[2].flow, 25, 1e-6);
}

/* A ring through all nodes, and chords. */
static void add_random_graph(uint32_t nodes, uint32_t chords, uint64_t seed)
{
    for (uint32_t i = 0; i < nodes + chords; i++) {
        uint64_t random = pfk_mix(seed, i);
        uint32_t from = i < nodes ? i : (uint32_t)(random >> 32) % nodes;
        uint32_t distance = i < nodes ? 1 : 1 + (uint32_t)(random >> 16) % (nodes - 1);
        add(from, (from + distance) % nodes, pow(10, (double)(random % 7) - 2),
            1 + (double)(random >> 8 & 15));
    }
}

/*
 * At the optimum, flow is conserved, and the slopes differ from the lengths by the drops of some
 * potential, which the ring gives.
 */
static void check_optimum(uint64_t seed)
{
    enum {
        NODES = 60,
        CHORDS = 50
    };
    add_random_graph(NODES, CHORDS, seed);
    ck_assert(solve(NODES));
    double surplus[NODES] = {0};
    double potentials[NODES] = {0};
    for (uint32_t i = 0; i < NODES + CHORDS; i++) {
        double drop = observed[i].samples / arcs[i].flow - observed[i].length;
        if (i + 1 < NODES)
            potentials[i + 1] = potentials[i] - drop;
        ck_assert_double_eq_tol(drop, potentials[arcs[i].from] - potentials[arcs[i].to], 1e-3);
        surplus[arcs[i].from] -= arcs[i].flow;
        surplus[arcs[i].to] += arcs[i].flow;
    }
    for (uint32_t i = 0; i < NODES; i++)
        ck_assert_double_eq_tol(surplus[i], 0, 1e-3);
}

TEST(random_graphs_reach_the_optimum)
{
    for (uint64_t seed = 1; seed <= 100; seed++)
        check_optimum(seed);
}

/* Eliminating its nodes would take some 10^11 steps. */
TEST(in_a_tangle_each_arc_goes_by_its_own_samples)
{
    add_random_graph(MOST_ARCS / 3, 2 * MOST_ARCS / 3, 1);
    ck_assert(!solve(MOST_ARCS / 3));
    for (uint32_t i = 0; i < MOST_ARCS; i += 100)
        ck_assert_double_eq(arcs[i].flow, observed[i].samples / observed[i].length);
}
