/*
 * Counts that conserve flow, from noisy or missing ones, on a plain control-flow graph. The problem
 * and its costs are those of LLVM's profile inference ("profi"); docs/methods/infer.md has the
 * steps.
 */
#ifndef PFK_INFER_SOLVER_FLOW_H
#define PFK_INFER_SOLVER_FLOW_H

#include "base/memory/memory.h"

/* For each unit by which a flow is above or below its weight. At most PFK_UNLIKELY_COST. */
typedef struct pfk_flow_cost {
    int32_t raise, lower;
} pfk_flow_cost;

/* Of a block or an edge. */
typedef struct pfk_flow_count {
    uint64_t weight; /* what was measured, if `known`; a known 0 is evidence too */
    bool known;
    bool unlikely; /* flow avoids it at almost any cost */
    /* Set by pfk_infer_flow(). What lies on no path from an entry to an exit gets no flow. */
    bool on_path;
    uint64_t flow;
} pfk_flow_count;

typedef struct pfk_flow_block {
    pfk_flow_count count;
    bool is_entry, is_exit; /* an entry may have predecessors, and an exit successors */
    pfk_flow_cost cost;     /* replaces that of the options, unless it is all 0 */
} pfk_flow_block;

typedef struct pfk_flow_edge {
    pfk_flow_count count;
    uint32_t from, to;
} pfk_flow_edge;

/* Where flow cannot be shared exactly, the earlier edges get the larger shares. */
typedef struct pfk_flow_graph {
    pfk_flow_block *blocks;
    pfk_flow_edge *edges;
    size_t block_count, edge_count;
    bool saturated; /* set if a flow passed 2^64-1, and so was cut */
} pfk_flow_graph;

#define PFK_UNLIKELY_COST (1 << 30)

typedef struct pfk_flow_options {
    pfk_flow_cost block, zero_block, entry_block, unknown_block;
    pfk_flow_cost edge, unknown_edge;
    pfk_flow_cost unknown_fall_through; /* an edge to the next block */
    /* Give a loop that has flow, but that none enters, one unit from an entry to an exit. */
    bool join_islands;
    /* Split flow evenly at each branch of a region of unknown blocks. */
    bool share_unknown;
} pfk_flow_options;

/* As clang infers. */
extern const pfk_flow_options pfk_compiler_flow;

/*
 * Set the flows to the cheapest that conserve. If several are cheapest, one in their middle is
 * taken. `scratch` is recycled, and is worth keeping for the next graph. False for lack of memory.
 */
PFK_NODISCARD bool pfk_infer_flow(pfk_flow_graph *graph, const pfk_flow_options *options,
                                  pfk_arena *scratch);

#endif
