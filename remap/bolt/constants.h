/*
 * The fitted constants of the matcher for machine code. They were chosen on releases of real
 * libraries; run `./dev bench accuracy bolt` after changing one.
 *
 * Costs are in one unit: that of skipping a conditional branch. Differences and weights run from 0
 * to 1.
 */
#ifndef PFK_REMAP_BOLT_CONSTANTS_H
#define PFK_REMAP_BOLT_CONSTANTS_H

/* The cost of matching two anchors whose code differs entirely; it falls with the difference. */
#define BRANCH_MISMATCH_COST 1.6F
#define STRAIGHT_MISMATCH_COST 0.4F
#define CALL_MISMATCH_COST 0.4F

/* What a match costs besides. */
#define BRANCH_AS_SWITCH_COST 0.8F
#define UNLISTED_BLOCK_COST 1.5F /* for hot code in a block that the new profile left out */
#define OTHER_CALLEE_COST 1.7F   /* falls with the similarity of the callees */
#define DIRECT_AS_INDIRECT_COST 0.8F

/* The cost of pairing the edges of two branches the other way round than the evidence says. */
#define AGAINST_SAME_TEST 0.8F    /* the same comparison, and the same or the opposite condition */
#define AGAINST_CONDITION 0.3F    /* only the condition */
#define AGAINST_LAYOUT 0.05F      /* only which edge falls through */
#define AGAINST_SAME_HASH 0.2F    /* without fingerprints: BOLT's hashes are equal */
#define AGAINST_BLOCK_LAYOUT 0.1F /* without fingerprints: only which edge falls through */

/* The cost of leaving an anchor without a match. */
#define SKIPPED_CALL 1.6F
#define SKIPPED_EXIT 2.5F
#define SKIPPED_JUMP 0.12F          /* a block with one successor... */
#define SKIPPED_OPERATION 0.06F     /* ...and each of its operations... */
#define SKIPPED_OPERATIONS_CAP 0.5F /* ...up to this */
#define UNLISTED_CALL_COST 0.3F /* a call that the new block surely has, though it did not run */
#define LOST_CHOICE_COST 0.8F   /* added for an old branch that takes both edges equally often */
#define IDLING_COST 0.3F        /* added if the old anchor is in a loop and the new one is not */

/* The cost of the other actions. */
#define RESYNC_COST 5.0F        /* going on from an unconnected new anchor */
#define INLINING_COST 0.2F      /* entering a virtually inlined callee */
#define DEAD_END_COST 2.0F      /* each action in a block that never returns, if the old one does */
#define OUT_OF_ORDER_COST 0.05F /* a match that the sequence alignment did not make */

/* How much more the same case of a wide switch may cost than the cheapest, and still be chosen. */
#define SAME_CASE_MARGIN 3.0F

/* The weight of each kind of evidence in the difference of two anchors. */
#define TEST_WEIGHT 0.55F         /* a branch's comparison */
#define CONDITION_WEIGHT 0.2F     /* its condition; the rest is for the block's other operations */
#define SAME_SOURCE_WEIGHT 0.8F   /* the source location, if it is more alike than the code */
#define OTHER_SOURCE_WEIGHT 0.55F /* the same if it is less alike, as after any edit */
#define CALLER_WEIGHT 0.3F        /* within the source location, that of the inlined call */
#define SIZE_WEIGHT 0.35F         /* the sizes of blocks whose hashes differ */
#define SIZE_ALONE_WEIGHT 0.8F    /* the sizes, if there is no other evidence */

/* Differences of code. */
#define SAME_OPERATIONS 0.9F   /* what an equal set of operations takes off a whole difference */
#define OTHER_CONSTANT 0.6F    /* of comparisons that differ only in their constant */
#define OTHER_NESTING 0.1F     /* only one is in a loop */
#define OTHER_SIZE 0.15F       /* any difference of size... */
#define SIZE_SLOPE 1.5F        /* ...and this times the relative one */
#define OTHER_NEIGHBOURS 0.05F /* in BOLT's hash: the predecessors, and again the successors */
#define OTHER_MNEMONICS 0.5F   /* in BOLT's hash */
#define OTHER_OPERANDS 0.15F   /* in BOLT's hash, with the same mnemonics */

/* Differences of source locations. In one function: */
#define OTHER_LINE 0.2F
#define OTHER_COLUMN 0.4F
#define ONLY_SAME_FUNCTION 0.75F
/* In two: */
#define OTHER_FUNCTION_SAME_PLACE 0.4F
#define ONLY_SAME_COLUMN 0.8F

/* Value iteration. */
#define DISCOUNT_FACTOR 0.87F /* for each step of the old graph */
#define COLD_SHARE                                                                                 \
    0.2F /* of a branch's probability is spread evenly, so cold code is evidence too */
#define CONVERGED 0.05F /* the change of cost below which it stops */
#define MAX_ITERATIONS 10

/* The candidate states. */
#define MAX_CANDIDATES 128U /* new anchors for one old one */
#define COLD_REACH 2        /* edges from code that ran, within which an old anchor gets any */
#define KEY_REACH 6      /* anchors with an equal key that are tried on each side of the expected */
#define SEEDS 3U         /* the best of those that an old anchor keeps */
#define MAX_SEEDS 16U    /* of an old anchor and its neighbours together */
#define MAX_NEIGHBOURS 4 /* predecessors, and successors, that a search follows from one anchor */

/* Virtual inlining. */
#define FREE_NODES 1500U /* a graph may have these, and twice the nodes of both functions */
#define FREE_BLOCKS 20U  /* a callee may have these, and two for each node of the other graph */
#define MAX_ATTEMPTS 3   /* at matching two functions, each with more callees inlined */
#define MIN_INLINED_SHARE 0.001 /* of all visits, that makes an unmatched call worth an attempt */

/* Counting. */
#define CHAIN_ROUNDS 48      /* for the expected visits of the Markov chain */
#define SHARING_ROUNDS 12    /* a change of shares passes down one call in each */
#define MAX_GUESS_DEPTH 2    /* calls from new code to new code through which counts are guessed */
#define ENTRY_TOLERANCE 0.01 /* of an inferred entry count, by which the calls may fall short */

#endif
