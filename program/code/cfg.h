/*
 * Builds the control-flow graph of machine code by the leader algorithm: the caller marks the
 * instructions that start blocks and lists the jumps, and the builder makes the blocks and edges.
 * What to mark is the caller's policy. function_cfg.c follows the compiler's view of a function,
 * and program/bolt/blocks.c follows BOLT's.
 */
#ifndef PFK_PROGRAM_CODE_CFG_H
#define PFK_PROGRAM_CODE_CFG_H

#include "program/code/instructions.h"

/* An instruction's part in the graph. The builder sets `block`, and the caller the rest. */
typedef struct pfk_cfg_role {
    uint32_t block;
    uint32_t callee;    /* or 0 */
    pfk_site_kind kind; /* a tail call is a call */
    bool is_leader : 1;
    bool is_barrier : 1; /* control does not fall through to the next instruction */
    bool is_padding : 1;
    bool may_leave : 1; /* it may go to another function for good */
    bool has_unknown_targets : 1;
} pfk_cfg_role;

typedef struct pfk_cfg_block {
    uint32_t first, end; /* instructions */
    /* The targets of its jumps in the order given, and then the block that it falls into. */
    uint32_t first_successor, successor_count;
    uint32_t last_predecessor; /* one more than its index, or 0 */
    bool leaves;               /* it may return, make a tail call or never come back */
    bool is_filler;            /* padding that nothing reaches */
} pfk_cfg_block;

/* Zero it to start. One thread reuses it from function to function. */
typedef struct pfk_cfg {
    PFK_VEC(pfk_cfg_role) roles; /* by instruction, and a spare one after the last */
    PFK_VEC(pfk_edge) jumps;     /* between instructions, ascending by `from` */
    /*
     * In address order, and then one without instructions. A jump whose targets are unknown leads
     * to that one, and it leads to all blocks that nothing else reaches.
     */
    PFK_VEC(pfk_cfg_block) blocks;
    pfk_ids successors;
    uint32_t entry;                 /* a block */
    pfk_instructions code, scratch; /* for a caller that decodes as it goes; `code` ascends */
} pfk_cfg;

/* What becomes of two edges between the same blocks, as from a branch to the next instruction. */
typedef enum pfk_parallel_edges {
    PFK_MERGE_PARALLEL_EDGES,
    PFK_KEEP_PARALLEL_EDGES,
} pfk_parallel_edges;

/* These are false only for lack of memory. */

/* Start on a function, with nothing marked. */
PFK_NODISCARD bool pfk_begin_cfg(pfk_cfg *cfg, size_t instruction_count);

/* Also makes the target a leader. */
PFK_NODISCARD bool pfk_add_cfg_jump(pfk_cfg *cfg, size_t from, size_t to);

/* For at least one instruction. `entry` is the function's first to run. */
PFK_NODISCARD bool pfk_finish_cfg(pfk_cfg *cfg, size_t entry, pfk_parallel_edges policy);

void pfk_cfg_free(pfk_cfg *cfg);

#endif
