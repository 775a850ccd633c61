/* The instructions of a routine, and the control-flow graph of its machine blocks. */
#ifndef PFK_PROGRAM_CODE_CFG_H
#define PFK_PROGRAM_CODE_CFG_H

#include "program/elf/symbol_index.h"

/* What the routine around it shows of an instruction. */
typedef struct pfk_role_in_flow {
    uint32_t block;
    uint32_t callee;    /* or 0 */
    pfk_site_kind kind; /* a tail call is a call */
} pfk_role_in_flow;

typedef struct pfk_block {
    uint32_t first, end; /* instructions */
    uint32_t first_successor, successor_count;
    uint32_t last_predecessor; /* one more than its index, or 0 */
    bool leaves;               /* it may return, make a tail call or never come back */
    bool is_filler;            /* padding that nothing reaches */
} pfk_block;

/* Zero it to start. One thread reuses it from routine to routine. */
typedef struct pfk_flow {
    pfk_instructions code;           /* ascending */
    PFK_VEC(pfk_role_in_flow) roles; /* by instruction */
    /*
     * In address order, and then one without instructions. A jump whose targets are unknown leads
     * to that one, and it leads to all blocks that nothing else reaches.
     */
    PFK_VEC(pfk_block) blocks;
    pfk_ids successors;
    uint32_t entry;
    PFK_VEC(pfk_sort_item) jumps; /* from one instruction to another */
    pfk_instructions scratch;
} pfk_flow;

/* There are no blocks if there is no code. False for lack of memory. */
PFK_NODISCARD bool pfk_trace_flow(pfk_flow *flow, const pfk_catalog *catalog,
                                  const pfk_routine *routine);

void pfk_flow_free(pfk_flow *flow);

#endif
