/* The constants for remapping instrumentation profiles. Only source files include this. */
#ifndef PFK_REMAP_INSTR_TUNING_H
#define PFK_REMAP_INSTR_TUNING_H

/* From this score on, a match carries its count. Below it, only the odds of its branch. */
#define MIN_SCORE_FOR_COUNT 2.0
#define SURE_SCORE 2.8

/* Which edge of a branch is which. The score is added up over both pairs of edges. */
#define SAME_CONDITION_SCORE 1.5
#define SIMILAR_CONDITION_SCORE 0.3
#define MATCHED_TARGET_SCORE 2.0
#define SAME_LOOP_ROLE_SCORE 1.0 /* both leave a loop or abort, or neither does */
#define MAX_TARGET_OPERATIONS 8

/* Guessing the odds of a branch without a match. */
#define LOOP_EXIT_WEIGHT 0.2    /* against 1 for an edge that stays */
#define GUESSED_SHARE 0.1       /* kept for the guess, beside the odds of similar branches */
#define WEAK_GUESSED_SHARE 0.01 /* the same beside those of a weak match */
#define ESTIMATING_PASSES 12    /* which is also the most iterations that a new loop is given */

/* For each unit by which the flow is above, and below, a count. */
#define ENTRY_COST ((pfk_flow_cost){40, 40})
#define SURE_COST ((pfk_flow_cost){10, 20})
#define LIKELY_COST ((pfk_flow_cost){3, 6})
#define GUESS_COST ((pfk_flow_cost){1, 1})

/* A function's counts are scaled up if it is now called this many times as often. */
#define MIN_GROWTH 1.25

/* The share of all counts, in millionths, below which LLVM takes a count for cold. */
#define COLD_CUTOFF 999999

#endif
