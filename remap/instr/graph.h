/* What can be read from one instrumented function's graph: its counts, and its loops. */
#ifndef PFK_REMAP_INSTR_GRAPH_H
#define PFK_REMAP_INSTR_GRAPH_H

#include "remap/instr/versions.h"

typedef struct pfk_cfg_loops {
    uint32_t *order; /* the blocks that the entry reaches, in reverse post-order */
    uint32_t reached;
    uint32_t *position; /* by block: its place in that, or PFK_NO_INDEX */
    uint32_t *header;   /* by block: that of its innermost loop, or PFK_NO_INDEX */
    uint32_t *depth;    /* by block: how many loops it is in */
    bool *aborts;       /* by block: no path from it returns or loops */
    bool *ends;         /* by block: some path from it leaves the function */
} pfk_cfg_loops;

/*
 * These set members of `function` to memory in `arena`, and recycle `scratch`. False for lack of
 * memory.
 */

/* The counts of all blocks and edges, from the record's counters. */
PFK_NODISCARD bool pfk_recover_counts(pfk_counted_function *function, const uint64_t *counters,
                                      pfk_arena *arena, pfk_arena *scratch);

/* Does nothing the second time. */
PFK_NODISCARD bool pfk_find_loops(pfk_counted_function *function, pfk_arena *arena,
                                  pfk_arena *scratch);

static inline bool pfk_leaves_loop(const pfk_cfg_loops *loops, uint32_t from, uint32_t to)
{
    return loops->depth[to] < loops->depth[from] ||
           (loops->depth[to] == loops->depth[from] && loops->header[to] != loops->header[from]);
}

#endif
