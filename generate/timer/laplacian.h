/*
 * Solves a graph's Laplacian system: given the conductance of each link and the current that enters
 * each node, it finds the nodes' potentials. Node 0 is the ground, whose potential is 0.
 */
#ifndef PFK_GENERATE_TIMER_LAPLACIAN_H
#define PFK_GENERATE_TIMER_LAPLACIAN_H

#include "base/memory/table.h"

/* One thread's. Zero it to start. It is reused from graph to graph. */
typedef struct pfk_elimination_planner {
    PFK_VEC(struct pfk_planned_node) nodes;
    PFK_VEC(struct pfk_planned_link) links;
    pfk_table by_ends; /* one more than the index of a link */
    PFK_VEC(uint32_t) steps;
    bool failed; /* memory ran out */
} pfk_elimination_planner;

/* The order of the arithmetic for one graph, whatever its conductances and currents. */
typedef struct pfk_elimination {
    const uint32_t *steps; /* NULL if the graph is too tangled to solve in near linear time */
    size_t step_count;
    uint32_t node_count, link_count;
} pfk_elimination;

/* Start on a graph without links. */
void pfk_begin_elimination(pfk_elimination_planner *planner, uint32_t node_count);

/* The index of the link between two different nodes, which is added if it is new. */
uint32_t pfk_link_between(pfk_elimination_planner *planner, uint32_t one, uint32_t other);

/* This adds links. `plan` points into the arena. False if memory ran out, now or earlier. */
PFK_NODISCARD bool pfk_plan_elimination(pfk_elimination_planner *planner, pfk_arena *arena,
                                        pfk_elimination *plan);

void pfk_elimination_planner_free(pfk_elimination_planner *planner);

/*
 * Replace the currents, which are by node, with the potentials. `conductances` is by link, is 0 for
 * those that planning added, and is overwritten.
 */
void pfk_find_potentials(const pfk_elimination *plan, double *conductances, double *currents);

#endif
