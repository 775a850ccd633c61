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
#define MAX_SWAP_DISTANCE 32 /* in operations, between two branches that look alike */

/* Code that came from another function than the match. */
#define MAX_ORIGINS 4
#define MAX_FUNCTIONS_OF_FEATURE 16 /* more than these make it no evidence */
#define MIN_ORIGIN_VOTES 0.5
#define MIN_SCORE_ELSEWHERE 1.5 /* for each match */

/* Guessing the odds of a branch without a match. */
#define LOOP_EXIT_WEIGHT 0.33   /* against 1 for an edge that stays */
#define GUESSED_SHARE 0.1       /* kept for the guess, beside the odds of similar branches */
#define WEAK_GUESSED_SHARE 0.01 /* the same beside those of a weak match */
#define ESTIMATING_PASSES 12    /* which is also the most iterations that a new loop is given */

/* For each unit by which the flow is above, and below, a count. */
#define ENTRY_COST ((pfk_flow_cost){40, 40})
#define GUESSED_ENTRY_COST ((pfk_flow_cost){2, 40})
#define SURE_COST ((pfk_flow_cost){10, 20})
#define LIKELY_COST ((pfk_flow_cost){10, 6})
#define GUESS_COST ((pfk_flow_cost){1, 1})

/* A guess gives no more than this share of the highest old count, unless that is not hot. */
#define MAX_GUESSED_SHARE 0.5

/* A function's counts are scaled up if it is now called this many times as often. */
#define MIN_GROWTH 4.0

/* The cutoffs of a summary at which LLVM takes a count for hot, and for cold. */
#define HOT_CUTOFF 990000
#define COLD_CUTOFF 999999

#endif
