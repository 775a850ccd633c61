/*
 * The flow of one function of one of BOLT's profiles: its records are placed on the graph of its
 * machine code, made to conserve flow, and turned into records again.
 */
#ifndef PFK_INFER_BOLT_FUNCTION_H
#define PFK_INFER_BOLT_FUNCTION_H

#include "infer/solver/flow.h"
#include "model/bolt/machine.h"
#include "model/bolt/profile.h"

/* A record in terms of the graph, whatever kind of profile it is from. */
typedef struct pfk_placed_record {
    pfk_bolt_record record; /* its `from` means nothing, and its `to` is an offset in the target */
    uint32_t block;
    /* Of an edge or a call: its index in the function's list. Else an offset in the block. */
    uint32_t index;
} pfk_placed_record;

typedef PFK_VEC(pfk_placed_record) pfk_placed_records;

/* Zero it to start. One thread reuses it from function to function. */
typedef struct pfk_machine_flow {
    const pfk_program *program;
    const pfk_machine_function *function;
    pfk_placed_records placed;
    uint64_t entries;       /* at the start of the function; 0 if not known */
    bool needs_all_entries; /* the flow may have more, but no fewer; set it after beginning */
    PFK_VEC(pfk_bolt_record) strays; /* that had no place */
    /* The function's own come first, in its order. */
    PFK_VEC(pfk_flow_block) blocks;
    PFK_VEC(pfk_flow_edge) edges;
    pfk_ids tail_edges; /* by block: the edge of its conditional tail call, or 0 */
    pfk_arena scratch;
} pfk_machine_flow;

void pfk_machine_flow_free(pfk_machine_flow *flow);

/* Whether the call goes to code that the compiler has split off as cold, such as "f.cold". */
bool pfk_calls_cold_part(const pfk_program *program, const pfk_machine_transfer *call);

/* Whether a block calls a function that is known never to return, or jumps to a cold part. */
bool pfk_is_dead_end(const pfk_program *program, const pfk_machine_function *function,
                     const pfk_machine_block *block);

/* Calls that return bool are false only for lack of memory. */

/* Start on a function that has blocks, with nothing placed. */
void pfk_begin_machine_flow(pfk_machine_flow *flow, const pfk_program *program,
                            const pfk_machine_function *function, uint64_t entries);

/* Place what a profile with these flags counts. */
PFK_NODISCARD bool pfk_place_records(pfk_machine_flow *flow, uint32_t flags,
                                     const pfk_bolt_body *body);

/* How far the placed counts are to be believed. */
typedef enum pfk_trust {
    PFK_MEASURED_FLOW, /* what has no count hardly ran */
    PFK_CARRIED_FLOW,  /* they come from other code, and have gaps */
    PFK_SAMPLED_FLOW,  /* they are samples, and no edge has a count */
    PFK_COVERING_FLOW, /* the same, and the flow is to pass all of them */
    PFK_UNKNOWN_FLOW,  /* only the entries are counted, and branches are taken to be even */
} pfk_trust;

/* Set the flows of the blocks and edges, and put the placed records in order. */
PFK_NODISCARD bool pfk_solve_machine_flow(pfk_machine_flow *flow, pfk_trust trust);

/* These three are for a flow that has been solved. */

uint64_t pfk_entry_flow(const pfk_machine_flow *flow);
uint64_t pfk_call_flow(const pfk_machine_flow *flow, const pfk_machine_transfer *call);

/*
 * Append the edges, calls and entries to `body`, for a profile with these flags and the names of
 * `pool`. Each keeps the ratios of targets and mispredictions that were placed on it. A direct call
 * with nothing placed gets its callee.
 */
PFK_NODISCARD bool pfk_emit_machine_flow(const pfk_machine_flow *flow, uint32_t flags,
                                         pfk_pool *pool, pfk_bolt_body *body);

/* Append one record as it is, unless such a profile cannot hold it. */
PFK_NODISCARD bool pfk_emit_placed_record(const pfk_machine_function *function, uint32_t flags,
                                          const pfk_placed_record *placed, pfk_bolt_body *body);

/* Give a body by blocks the function's hashes, if any, and the blocks that its records need. */
PFK_NODISCARD bool pfk_list_machine_blocks(const pfk_machine_function *function,
                                           pfk_bolt_body *body);

#endif
