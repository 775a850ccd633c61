/* Making a profile's counts consistent with the control flow of its program. */
#ifndef PROFKIT_INFER_H
#define PROFKIT_INFER_H

#include <profkit/program.h>

/* An instance is a function, a context or an inlined copy. Sums saturate. */
typedef struct pfk_infer_report {
    struct {
        uint64_t inferred;
        /* The rest are left as they were. */
        uint64_t stale;     /* its checksum or its lines are of another build */
        uint64_t no_graph;  /* the program lacks the function, or its control flow */
        uint64_t unsampled; /* no location in its graph has samples */
    } instances;
    /* Of the locations in the inferred instances. */
    uint64_t filled_counts, changed_counts;
    uint64_t added_samples, removed_samples;
    /* Kept as they were: their locations are on no path from an entry to an exit. */
    uint64_t stray_samples;
    /* Of a BOLT profile without branches: those that could not be turned into edge counts. */
    uint64_t dropped_samples;
} pfk_infer_report;

typedef struct pfk_infer_options {
    unsigned threads; /* default: all cores */
    pfk_warnings warnings;
    /* Drop the samples of a BOLT profile that are of another build's code. Default: PFK_E_LOSS. */
    bool allow_loss;
    PFK_ROOM_TO_GROW(8);
} pfk_infer_options;

/*
 * Change the counts of each instance as little as makes them conserve flow, and fill in those that
 * are missing. Totals, head counts and call targets follow.
 *
 * A BOLT profile needs a program with machine code, but one by blocks that has branches can do with
 * NULL. One without branches gets edges and calls in place of its samples.
 *
 * Fails with PFK_E_MISMATCH if the program has no control-flow graph for the
 * profile's kind of locations. A failure changes nothing. `options`
 * and `report` may be NULL.
 */
PFK_API PFK_NODISCARD bool pfk_infer(pfk_profile *profile, const pfk_program *program,
                                     const pfk_infer_options *options, pfk_infer_report *report,
                                     pfk_error *err);

/* Replace the file at `path` with the report as JSON. */
PFK_API PFK_NODISCARD bool pfk_write_infer_report(const pfk_infer_report *report, const char *path,
                                                  pfk_error *err);

#endif
