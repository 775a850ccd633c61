/*
 * From where the time went to how often code ran. A block's samples over its length are a noisy
 * measure of its count. Flow inference weighs those measures against each other within a binary
 * function, and between passes, callers and callees tell each other what they found.
 */
#ifndef PFK_GENERATE_TIMER_TIMING_H
#define PFK_GENERATE_TIMER_TIMING_H

#include "generate/count/counts.h"
#include "infer/solver/flow.h"
#include "program/code/function_cfg.h"

#include <math.h>

#define PFK_COUNT_PER_SAMPLE 256.0 /* in a block of length 1 */

/* `worth`, up to 1, says how well its samples tell its count; it is low after a likely stall. */
typedef struct pfk_timed_instruction {
    float samples, worth, length;
} pfk_timed_instruction;

/* An estimate of a count from callers or callees, weighted by the length of code it rests on. */
typedef struct pfk_hint {
    double count, length;
} pfk_hint;

/* Lengths are in plain instructions. */
typedef struct pfk_timed_block {
    pfk_pc first, last; /* 0 in the block that stands for unknown targets */
    const pfk_timed_instruction *sampled;
    uint32_t sampled_count;
    bool leaves;
    double length;
    pfk_hint hint;
    /* Of the latest pass, and summed over the passes. */
    struct pfk_block_flow {
        double count, exits;
    } flow, sum;
} pfk_timed_block;

typedef struct pfk_timed_call {
    pfk_pc from, to;
    uint32_t block;
    bool is_jump;
    struct pfk_timed_function *callee; /* NULL if it has no samples */
    double peer_length;                /* of the caller's code that runs about as often */
} pfk_timed_call;

typedef struct pfk_timed_function {
    const pfk_binary_function *binary_function;
    pfk_timed_block *blocks;
    pfk_edge *edges;
    pfk_timed_call *calls; /* the direct ones */
    uint32_t block_count, edge_count, call_count, entry;
    double entries, entry_sum;
    double path_length; /* of a mean path through it, without loops */
    pfk_hint called;    /* its length is weighted by the calls */
} pfk_timed_function;

/* One thread's. Zero it to start. */
typedef struct pfk_timer {
    _Alignas(PFK_CACHE_LINE) pfk_cfg cfg;
    pfk_arena arena; /* holds what the binary functions point to */
    pfk_arena scratch;
    PFK_VEC(pfk_flow_block) blocks;
    PFK_VEC(pfk_flow_edge) edges;
    PFK_VEC(struct pfk_block_samples) samples;
    PFK_VEC(pfk_sort_item) by_count;
} pfk_timer;

/* Both are false only for lack of memory. */

/* Fill in a binary function that has only its first field. `hits` is by pc. */
PFK_NODISCARD bool pfk_time_function(pfk_timer *timer, pfk_timed_function *timed, pfk_code_map *map,
                                     const pfk_table *hits);

/*
 * Set its flows and lengths from its samples, its hints and, but in the first pass, its last flows.
 */
PFK_NODISCARD bool pfk_solve_function(pfk_timer *timer, pfk_timed_function *timed,
                                      bool is_first_pass);

/* Once all are solved: keep few samples from making code look cold. */
void pfk_smooth_counts(pfk_timed_function *binary_functions, size_t count, bool by_probe);

/* Rounded, and capped so that sums of such counts do not overflow. */
static inline uint64_t pfk_rounded_count(double count)
{
    return pfk_nearest_count(count > 1e18 ? 1e18 : count);
}

#endif
