/*
 * The constants of the matcher. The weights were fitted on releases of real libraries, which
 * docs/methods/accuracy.md scores; the limits keep the time near linear. Only source files include
 * this.
 */
#ifndef PFK_REMAP_MATCH_TUNING_H
#define PFK_REMAP_MATCH_TUNING_H

/* Similarity of names, from 0 to 1. The weights of each case add up to its maximum. */
#define NAME_SAME_OWNER 0.5F     /* equal base name and innermost scope */
#define NAME_SAME_BASE 0.3F      /* equal base name only */
#define NAME_SCOPES 0.15F        /* with either: times the similarity of the scopes, */
#define NAME_PHRASES 0.32F       /* of the word pairs, */
#define NAME_SAME_WHOLE 0.02F    /* of the whole readable names, */
#define NAME_ENDING 0.01F        /* and of the symbols' last bytes */
#define OTHER_NAME_STEMS 0.25F   /* otherwise: times the similarity of the stems, */
#define OTHER_NAME_SCOPES 0.05F  /* of the scopes, */
#define OTHER_NAME_PHRASES 0.09F /* and of the word pairs */

/* Similarity of bodies. A callee that only the two functions have is a feature of weight 1. */
#define CODE_FEATURE_WEIGHT 0.7F      /* the same for the hash of a block */
#define CHECKSUM_FEATURE_WEIGHT 4.0F  /* and for the checksum */
#define MISSING_FEATURE_FACTOR 0.5F   /* on a feature that the other body lacks */
#define UNSAMPLED_FEATURE_FACTOR 0.2F /* on one that only its samples lack */
#define EQUAL_BODY_SCORE 0.8F         /* the limit for large bodies that agree */
#define DIFFERENT_BODY_COST 0.4F      /* and, negated, for those that do not */
#define BODY_SMOOTHING 1.0F           /* the weight at which a score is half its limit */

/* Matching functions. A pair's score is the sum of those of its names and bodies, and a bonus. */
#define MIN_FUNCTION_SCORE 0.6F
#define SAME_CALLER_BONUS 0.15F   /* if matched functions call them */
#define SAME_CALL_SITE_BONUS 0.4F /* if they do so from matched anchors */
#define MAX_RENAME_CANDIDATES 32  /* from the index, for one function */
#define MAX_CALLEE_PAIRS 256      /* compared for having the same caller */
#define SMALL_PROFILE_ONE_IN 8    /* below this part of a program, its index is reused */

/* Comparing two profiles. */
#define MIN_TO_COMPARE 20        /* functions or calls; fewer say nothing of the builds */
#define SAME_NAME_ONE_IN 8       /* similar builds share at least one name in so many, */
#define AGREEING_CALL_PERCENT 90 /* and agree on this share of their calls */
#define CANONICAL_MATCH_ONE_IN 5 /* see canonical_matches_are_common() */

/* The score of two anchors, by their kinds. */
#define BOTH_ENTRIES_SCORE 8.0F
#define SAME_CALLEE_SCORE 4.0F /* times the similarity of the callees */
#define BOTH_INDIRECT_SCORE 2.4F
#define INDIRECT_AND_TARGET_SCORE 1.5F /* the old call had one sampled target */
#define BOTH_BLOCKS_SCORE 0.5F
#define UNSEEN_CALL_SCORE 0.5F /* a call that can have left no target in the profile */
#define OTHER_CALLEE_SCORE 0.3F
#define BLOCK_AND_CALL_SCORE 0.2F
#define IMPOSSIBLE_SCORE (-100.0F)

/*
 * A function with the callee's base name can replace it at a call. Their similarity is then MAX *
 * score / (SMOOTHING + score).
 */
#define MIN_SUBSTITUTE_SCORE 0.55F
#define MAX_SUBSTITUTE_SIMILARITY 0.9F
#define SUBSTITUTE_SMOOTHING 0.3F
#define MAX_CALLEES_COMPARED 16 /* at one anchor */

/* What is added for the anchors' code and functions. */
#define SAME_CODE_SCORE 1.0F
#define USUAL_CODE_SIMILARITY 0.25F     /* that of unrelated code, which is subtracted */
#define USUAL_COLUMNS_SIMILARITY 0.1F   /* likewise for its source columns */
#define SAME_PROBE_SCORE 0.6F           /* equal probe id and checksum */
#define SAME_PROBE_IN_CALLEE_SCORE 3.0F /* as when a wrapper is added */
#define OTHER_FUNCTION_SCORE (-0.1F)    /* either is virtually inlined */

/* Aligning anchors, in the units of those scores. */
#define WEAK_SCORE 1.5F             /* below this, a match rests on its position alone */
#define STRONG_SCORE 2.5F           /* from this on, it holds even out of order */
#define JUMP_COST 0.5F              /* for each change in how far the anchors have moved */
#define DISPLACING_MARGIN 1.5F      /* over the matches that it undoes */
#define STEADY_NEIGHBOUR_BONUS 0.6F /* for each neighbour that has moved as far */
#define MIN_SCORE_TO_EXTEND 0.45F   /* for a match that only adjoins another */
#define MAX_ALL_PAIRS (1 << 14)     /* above this, only bands along the seeds are compared */
#define BAND_REACH 12               /* half the width of a band */
#define SEED_REACH 4                /* how many repeats of a callee may have come or gone */
#define MANY_REPEATS (1 << 16)      /* above this, that is left to the bands */
#define WINDOW_CANDIDATES (1 << 20) /* cut down to their best chain at once */

/* Virtual inlining. A callee stays inlined if its matches beat chance by MIN_SUPPORT in all. */
#define CHANCE_SCORE 1.2F
#define MIN_SUPPORT 2.0F
#define MAX_INLINED_ANCHORS 400 /* in one function */

/* Telling an edit from another optimisation. Each is evidence for a pair of anchors, or against. */
#define LOCATION_EVIDENCE 0.5F /* both are there, and of one kind */
#define CALLEE_EVIDENCE 3.0F
#define INDIRECT_CALL_EVIDENCE 2.0F
#define COLUMN_EVIDENCE 0.8F
#define PROBE_CODE_EVIDENCE 2.0F
#define EDIT_COST 1.4F /* where an edited stretch begins, and where it ends */

/* Pairing the lines that a patch removes and adds. A score is the share of words that both have. */
#define MIN_LINE_SCORE 0.35F
#define SAME_LINE_SCORE 1.2F     /* they differ at most in white space */
#define SAME_POSITION_BONUS 0.2F /* in runs of equal length */
#define MIN_MOVED_LINE_LETTERS 8 /* for a line to be followed on its own */
#define LINE_BAND_REACH 64       /* half the width of a band */

/* Planning the remap of a sample profile. */
#define LOW_CONFIDENCE 0.5F      /* below this, weak matches are undone */
#define CONVINCING_GAIN 6.0F     /* over leaving lines, in similar builds */
#define MAX_ANCHORS_SEARCHED 256 /* for a call that has left its line */

#endif
