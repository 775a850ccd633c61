/*
 * The counts of one function of a BOLT profile on the CFG of its machine code. Records are placed
 * on the graph (place.c), repaired by min-cost flow (solve.c), and turned into records again
 * (emit.c).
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
typedef struct pfk_counted_cfg {
    const pfk_program *program;
    const pfk_machine_function *function;
    pfk_placed_records placed;
    uint64_t entries;       /* at the start of the function; 0 if not known */
    bool needs_all_entries; /* the flow may have more, but no fewer; set it after beginning */
    PFK_VEC(pfk_bolt_record) unplaced; /* that had no place */
    /* The function's own come first, in its order. */
    PFK_VEC(pfk_flow_block) blocks;
    PFK_VEC(pfk_flow_edge) edges;
    pfk_ids tail_edges; /* by block: the edge of its conditional tail call, or 0 */
    pfk_arena scratch;
} pfk_counted_cfg;

void pfk_counted_cfg_free(pfk_counted_cfg *cfg);

/* Whether the call goes to code that the compiler has split off as cold, such as "f.cold". */
bool pfk_calls_cold_part(const pfk_program *program, const pfk_machine_transfer *call);

/* Whether a block calls a function that is known never to return, or jumps to a cold part. */
bool pfk_is_dead_end(const pfk_program *program, const pfk_machine_function *function,
                     const pfk_machine_block *block);

/* Calls that return bool are false only for lack of memory. */

/* Start on a function that has blocks, with nothing placed. */
void pfk_begin_counted_cfg(pfk_counted_cfg *cfg, const pfk_program *program,
                           const pfk_machine_function *function, uint64_t entries);

/* Place what a profile with these flags counts. */
PFK_NODISCARD bool pfk_place_records(pfk_counted_cfg *cfg, uint32_t flags,
                                     const pfk_bolt_body *body);

/* Where the placed counts come from, which decides what it costs to change them. */
typedef enum pfk_count_source {
    PFK_MEASURED_COUNTS,    /* what has no count hardly ran */
    PFK_REMAPPED_COUNTS,    /* they come from other code, and have gaps */
    PFK_TIMER_COUNTS,       /* they are timer samples, and no edge has a count */
    PFK_TIMER_LOWER_BOUNDS, /* the same, but every sampled block has to get some flow */
    PFK_ENTRY_COUNT_ONLY,   /* only the entries are counted, and branches are taken to be even */
} pfk_count_source;

/* Set the flows of the blocks and edges, and put the placed records in order. */
PFK_NODISCARD bool pfk_infer_cfg_counts(pfk_counted_cfg *cfg, pfk_count_source source);

/* These three are for a flow that has been solved. */

uint64_t pfk_cfg_entry_count(const pfk_counted_cfg *cfg);
uint64_t pfk_cfg_call_count(const pfk_counted_cfg *cfg, const pfk_machine_transfer *call);

/*
 * Append the edges, calls and entries to `body`, for a profile with these flags and the names of
 * `pool`. Each keeps the ratios of targets and mispredictions that were placed on it. A direct call
 * with nothing placed gets its callee.
 */
PFK_NODISCARD bool pfk_emit_cfg_counts(const pfk_counted_cfg *cfg, uint32_t flags, pfk_pool *pool,
                                       pfk_bolt_body *body);

/* Append one record as it is, unless such a profile cannot hold it. */
PFK_NODISCARD bool pfk_emit_placed_record(const pfk_machine_function *function, uint32_t flags,
                                          const pfk_placed_record *placed, pfk_bolt_body *body);

/* Give a body by blocks the function's hashes, if any, and the blocks that its records need. */
PFK_NODISCARD bool pfk_list_machine_blocks(const pfk_machine_function *function,
                                           pfk_bolt_body *body);

#endif
