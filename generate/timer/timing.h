/*
 * From where the time went to how often code ran; docs/methods/timer.md has the model. Each sampled
 * function is a circulation, with an arc for each block and for each way out of a block. A flow of
 * 1 is the count at which a plain instruction gets one sample.
 */
#ifndef PFK_GENERATE_TIMER_TIMING_H
#define PFK_GENERATE_TIMER_TIMING_H

#include "generate/count/counts.h"
#include "generate/timer/circulation.h"
#include "program/code/function_cfg.h"

/*
 * An interrupt names the instruction after the one that was being waited for. So how many samples
 * an instruction gets for each time that it runs depends on what came before it.
 */
typedef enum pfk_skid_class {
    PFK_AFTER_QUICK = PFK_QUICK,
    PFK_AFTER_STORE = PFK_STORES,
    PFK_AFTER_WAIT = PFK_MAY_WAIT,
    PFK_AFTER_DIVISION = PFK_DIVIDES,
    PFK_AFTER_MOVE,   /* or a branch, which is fused with the comparison before it */
    PFK_AFTER_CALL,   /* a function's first instruction, or the one that a call returns to */
    PFK_AFTER_BRANCH, /* a block's first instruction */
    PFK_AFTER_REFILL, /* its second, which waits for the pipeline after a misprediction */
    PFK_AFTER_REFILL_AND_WAIT,
    PFK_SKID_CLASSES,
} pfk_skid_class;

/* The samples of one instruction. */
typedef struct pfk_timed_instruction {
    float samples;
    uint8_t skid; /* a pfk_skid_class */
} pfk_timed_instruction;

/* Block b is arc b, from node 2b+1 to node 2b+2. */
typedef struct pfk_timed_block {
    pfk_pc first, last; /* 0 in the block that stands for unknown targets */
    /* The arcs out of it. If it may leave the function, that is the last. */
    uint32_t first_choice, choice_count;
    const pfk_timed_instruction *sampled;
    uint32_t sampled_count;
    float instructions[PFK_SKID_CLASSES];
    pfk_observation hint; /* what its callees say, for the next pass */
} pfk_timed_block;

/* A call or tail call in the code. */
typedef struct pfk_timed_site {
    pfk_pc from, to; /* `to` is PFK_OUTSIDE if it is indirect */
    uint32_t block;
    bool is_jump;
} pfk_timed_site;

/* Samples of one instruction whose stacks name one caller. */
typedef struct pfk_stacked_samples {
    pfk_pc call; /* or PFK_OUTSIDE, or PFK_LOST_CALL */
    uint32_t block;
    float samples;
    bool has_frame; /* the frame pointer is the function's own there */
} pfk_stacked_samples;

typedef struct pfk_timed_function {
    const pfk_binary_function *binary_function;
    pfk_circulation graph; /* the arcs of the blocks, their choices, the entry, and then leaks */
    pfk_timed_block *blocks;
    pfk_timed_site *sites;
    pfk_stacked_samples *stacked;
    uint32_t block_count, site_count, stacked_count, entry_arc;
    double samples, instructions;
    pfk_observation hint; /* what its callers say of its entries, for the next pass */
} pfk_timed_function;

static inline double pfk_entries_of(const pfk_timed_function *timed)
{
    return timed->graph.arcs[timed->entry_arc].flow;
}

/* One thread's. Zero it to start. */
typedef struct pfk_timer {
    _Alignas(PFK_CACHE_LINE) pfk_cfg cfg;
    pfk_arena arena; /* holds what the functions point to */
    pfk_elimination_planner planner;
    PFK_VEC(pfk_timed_instruction) sampled;
    PFK_VEC(pfk_timed_site) sites;
    PFK_VEC(pfk_stacked_samples) stacked;
    PFK_VEC(pfk_timed_arc) arcs;
    PFK_VEC(uint8_t) frames;
    pfk_ids pending;
    PFK_VEC(pfk_observation) observed;
    PFK_VEC(double) scratch;
} pfk_timer;

/* All the samples of a binary. */
typedef struct pfk_timer_samples {
    pfk_code_map *map;
    /* Sorted. A key is a pair of a pc and the second key of a counter's hits. */
    PFK_VEC(pfk_sort_item) hits;
    double weight; /* the model counts each as this many */
    double total;  /* times the weight */
} pfk_timer_samples;

/* Both are false only for lack of memory. */

/* Fill in a function that has only its first field. It has no blocks if it has no code. */
PFK_NODISCARD bool pfk_time_function(pfk_timer *timer, pfk_timed_function *timed,
                                     const pfk_timer_samples *all);

/* Move its flows towards what its samples and hints say, and clear the hints. */
PFK_NODISCARD bool pfk_solve_function(pfk_timer *timer, pfk_timed_function *timed,
                                      const pfk_timer_samples *all, unsigned steps);

#endif
