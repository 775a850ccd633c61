/* What the old version's counts say about the operations and edges of the new one. */
#ifndef PFK_REMAP_INSTR_EVIDENCE_H
#define PFK_REMAP_INSTR_EVIDENCE_H

#include "remap/instr/versions.h"
#include "remap/match/virtual_inlining.h"

typedef struct pfk_operation_evidence {
    double count;
    float score;      /* of its best match; 0 without any */
    bool is_inlined;  /* a call whose callee's code was found in the old function */
    double ways[2];   /* of a branch or select: how often its condition held, and did not */
    double site_runs; /* how often the old site below was reached */
    const pfk_instr_record *site_record; /* where its values come from; or NULL */
    uint32_t site;
    pfk_version_symbol *old_callee; /* of a call; or NULL */
} pfk_operation_evidence;

/* Summed over all the old code that became part of one new function. */
typedef struct pfk_count_evidence {
    pfk_operation_evidence *operations;
    double *cases; /* by edge of a switch: its count, or a negative number */
} pfk_count_evidence;

/* Start it as {body, arena, .aligner.scheme = PFK_BY_PROBE}. */
typedef struct pfk_evidence_collector {
    const pfk_instr_profile *body; /* of the old profile */
    pfk_arena *arena;              /* for what is added to functions */
    pfk_aligner aligner;
    pfk_virtual_inlining old_frames, new_frames;
    PFK_VEC(double) factors; /* by old frame: what its function's counts are multiplied by */
    float max_score;         /* for a match of the current alignment */
    pfk_arena scratch;
} pfk_evidence_collector;

/* The function's evidence, made empty if it has none. NULL for lack of memory. */
pfk_count_evidence *pfk_evidence_of(pfk_counted_function *function, pfk_arena *arena);

/*
 * Align an old function that ran with a new one, and add its counts times `factor` to the evidence
 * of that, and of any callees that its code has moved into. False for lack of memory.
 */
PFK_NODISCARD bool pfk_collect_evidence(pfk_evidence_collector *collector,
                                        const pfk_counted_function *old, pfk_counted_function *new,
                                        double factor);

/*
 * The same for the operations of `new` that have no evidence yet, and without callees. The
 * matches give only odds: the counts of code that may be a mere copy do more harm than good.
 */
PFK_NODISCARD bool pfk_fill_in_evidence(pfk_evidence_collector *collector,
                                        const pfk_counted_function *old, pfk_counted_function *new);

/* For a branch or select of an old function that ran. False for any other operation. */
bool pfk_ways_of(const pfk_counted_function *old, const pfk_instr_profile *body, uint32_t operation,
                 double ways[2]);

void pfk_evidence_collector_free(pfk_evidence_collector *collector);

#endif
