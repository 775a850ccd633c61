/*
 * BOLT's policy for the CFG builder (program/code/cfg.h), and whether BOLT calls a function simple.
 * A call ends no block, a cold part is a function of its own, and parallel edges stay apart.
 */
#ifndef PFK_PROGRAM_BOLT_BLOCKS_H
#define PFK_PROGRAM_BOLT_BLOCKS_H

#include "program/bolt/disassembly.h"
#include "program/code/cfg.h"

/* One thread's memory. Zero it to start. */
typedef struct pfk_block_maker {
    pfk_arena arena; /* holds the graphs */
    pfk_machine_graph graph;
    pfk_cfg cfg;
    pfk_ids flags;                  /* by instruction: its pfk_address_flag bits */
    PFK_VEC(pfk_sort_item) targets; /* of one jump table */
} pfk_block_maker;

/* Give a function its graph, once all addresses are flagged. False for lack of memory. */
PFK_NODISCARD bool pfk_make_blocks(pfk_block_maker *self, const pfk_discovery *discovery,
                                   const pfk_disassembly *disassembly,
                                   pfk_machine_function *function);
void pfk_block_maker_free(pfk_block_maker *self);

#endif
