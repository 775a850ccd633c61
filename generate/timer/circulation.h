/* The most likely flow on a graph whose arcs were sampled, among those that are conserved. */
#ifndef PFK_GENERATE_TIMER_CIRCULATION_H
#define PFK_GENERATE_TIMER_CIRCULATION_H

#include "generate/timer/laplacian.h"

/*
 * A Poisson observation of a flow: `samples` were seen where flow times `length` were expected. It
 * says that the flow is about samples over length, and more firmly the larger both are. Independent
 * observations add up.
 */
typedef struct pfk_observation {
    double samples, length;
} pfk_observation;

static inline void pfk_add_evidence(pfk_observation *sum, double samples, double length)
{
    sum->samples += samples;
    sum->length += length;
}

typedef struct pfk_timed_arc {
    uint32_t from, to; /* nodes; 0 is the outside */
    uint32_t link;
    float prior;  /* the caller's */
    double flow;  /* always above 0 */
    double slope; /* the dual variable: at the optimum, samples over flow. 0 at the start */
} pfk_timed_arc;

typedef struct pfk_circulation {
    pfk_timed_arc *arcs;
    uint32_t arc_count;
    pfk_elimination plan;
} pfk_circulation;

/* Once the arcs have their ends. False for lack of memory. */
PFK_NODISCARD bool pfk_plan_circulation(pfk_circulation *graph, uint32_t node_count,
                                        pfk_elimination_planner *planner, pfk_arena *arena);

/*
 * Move the flows a step towards the most likely. Each arc has an observation with samples above 0,
 * which may change a little from step to step. `scratch` has room for the plan's nodes and links.
 */
void pfk_improve_circulation(pfk_circulation *graph, const pfk_observation *observed,
                             double *scratch);

#endif
