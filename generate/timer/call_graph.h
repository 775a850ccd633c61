/* The calls between sampled functions: those that the code names, and those that stacks reveal. */
#ifndef PFK_GENERATE_TIMER_CALL_GRAPH_H
#define PFK_GENERATE_TIMER_CALL_GRAPH_H

#include "generate/timer/timing.h"

typedef struct pfk_timed_callee pfk_timed_callee;

/* A site, or an indirect one with one of its targets. */
typedef struct pfk_timed_call {
    pfk_timed_function *caller;
    const pfk_timed_site *site;
    pfk_timed_callee *callee; /* NULL if it has no samples, or is not known */
    uint32_t site_call;       /* the index of the site's own call */
    double seen;              /* the callee's samples under this call */
    double inflow; /* in an indirect site's own call: the entries that its targets owe to it */
    bool forwards; /* likewise: one of its targets makes an indirect tail call */
} pfk_timed_call;

/* A function as its callers see it. */
struct pfk_timed_callee {
    pfk_timed_function *timed;
    uint32_t first_jump, jump_count; /* its indirect tail calls: the index of a call, how many */
    bool is_jumped_to;
    double called; /* the flow of its direct calls */
    double seen,
        seen_apart; /* its samples with a caller, and those that are not from direct calls */
};

typedef struct pfk_call_graph {
    pfk_timed_callee *callees; /* by function */
    size_t function_count;
    PFK_VEC(pfk_timed_call) calls;
    PFK_VEC(struct pfk_sighting) sightings;
} pfk_call_graph;

/* Fill a zeroed graph. False for lack of memory. Free it whatever this returns. */
PFK_NODISCARD bool pfk_link_calls(pfk_call_graph *graph, pfk_timed_function *functions,
                                  size_t count, const pfk_code_map *map);
void pfk_call_graph_free(pfk_call_graph *graph);

/* Samples that a stack puts under a caller for certain. */
typedef struct pfk_sighting {
    pfk_timed_callee *callee;
    const pfk_stacked_samples *samples;
    uint32_t call; /* an index, or one of these: */
} pfk_sighting;

#define PFK_UNKNOWN_CALLER UINT32_MAX     /* it is outside, or has no samples */
#define PFK_BY_TAIL_CALL (UINT32_MAX - 1) /* the caller's frame is gone */

/* After a pass: sum up the calls, and give each function what the others say of its flows. */
void pfk_exchange_hints(pfk_call_graph *graph);

/* After that: how often a call was made. */
double pfk_flow_of_call(const pfk_call_graph *graph, const pfk_timed_call *call);

#endif
