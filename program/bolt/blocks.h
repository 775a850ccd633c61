/* From the outline of a function to its blocks, by BOLT's rules. */
#ifndef PFK_PROGRAM_BOLT_BLOCKS_H
#define PFK_PROGRAM_BOLT_BLOCKS_H

#include "program/bolt/disassembly.h"
#include "program/code/cfg.h"

/* One thread's memory. Zero it to start. */
typedef struct pfk_block_maker {
    pfk_arena arena; /* holds the graphs */
    pfk_machine_graph graph;
    pfk_cfg cfg;
    pfk_ids places;                 /* by step: its landmarks */
    PFK_VEC(pfk_sort_item) targets; /* of one jump table */
} pfk_block_maker;

/* Give a function its graph. The census has all landmarks by now. False for lack of memory. */
PFK_NODISCARD bool pfk_make_blocks(pfk_block_maker *self, const pfk_census *census,
                                   const pfk_outline *outline, pfk_machine_function *function);
void pfk_block_maker_free(pfk_block_maker *self);

#endif
