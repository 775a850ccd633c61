/* Carrying a profile over to another version of the code. */
#ifndef PROFKIT_REMAP_H
#define PROFKIT_REMAP_H

#include <profkit/program.h>

/* What became of the samples, which are the line counts, or an instrumentation profile's counters.
 * The four add up to the input's. */
typedef struct pfk_remapped_samples {
    uint64_t unchanged;
    uint64_t moved;   /* to another location or calling context */
    uint64_t renamed; /* to a function of another name, whether or not they also moved */
    uint64_t dropped; /* their code is gone, or could not be found */
} pfk_remapped_samples;

/* One function of the input, with all its contexts and inlined copies. */
typedef struct pfk_remapped_function {
    pfk_name name;
    pfk_name new_name; /* all zero unless it was renamed */
    pfk_remapped_samples samples;
    double confidence; /* in the match of its locations, from 0 to 1 */
} pfk_remapped_function;

/* A line offset or a probe id. */
typedef struct pfk_source_place {
    uint32_t line, discriminator;
} pfk_source_place;

typedef struct pfk_call_fate {
    pfk_source_place from, to;
    bool is_gone; /* from its caller; `to` is then 0 */
} pfk_call_fate;

/* A call of a sample profile that is not where it was, or whose callee has another name. */
typedef struct pfk_remapped_call {
    pfk_name caller, callee; /* as in the input */
    pfk_name new_callee;     /* all zero unless that differs */
    pfk_call_fate move;
} pfk_remapped_call;

/* All that a remap changed. Zero it to start. Names are borrowed from the profile. */
typedef struct pfk_remap_changes {
    pfk_remapped_function
        *functions; /* those renamed, or with samples that moved or were dropped */
    size_t function_count;
    pfk_remapped_call *calls; /* by caller, then by location */
    size_t call_count;
} pfk_remap_changes;

/* Free its lists, and leave it zero. */
PFK_API void pfk_remap_changes_free(pfk_remap_changes *changes);

enum {
    PFK_WORST_FUNCTIONS = 20
};

/* Counts saturate. Names are borrowed from the profile. */
typedef struct pfk_remap_report {
    pfk_remapped_samples samples;
    uint64_t inferred_samples; /* given to new code; they are not the input's */
    uint64_t dropped_accesses; /* the counts of memory lines in fdata, which are no samples */
    struct {
        uint64_t total;
        uint64_t stale;   /* in the program, but the profile did not fit it */
        uint64_t renamed; /* found under another name */
        uint64_t missing; /* not found */
        /* Of those, kept with their own hashes because the program is a BOLT profile too. */
        uint64_t unchecked;
    } functions;
    /* As LLVM counts them: the sites with a call target or an inlinee, once per function. */
    struct {
        uint64_t total;
        uint64_t mismatched, mismatched_samples; /* not matched in the end */
        uint64_t recovered, recovered_samples;   /* matched, but not as they were */
    } call_sites;
    /* Those that dropped the most samples, the worst first. */
    size_t worst_count;
    pfk_remapped_function worst[PFK_WORST_FUNCTIONS];
    pfk_remap_changes *changes; /* that of the options */
} pfk_remap_report;

typedef struct pfk_remap_options {
    unsigned threads; /* default: all cores */
    /* The version that the profile was taken from. It makes the match much better. */
    const pfk_program *old_program;
    /* Count functions and call sites even if the profile fits already, which takes longer. */
    bool full_report;
    /* Keep the counts of functions that the program lacks, under their names. Default: drop them.
     */
    bool keep_missing;
    /* Go on where the inputs say too little to carry counts over. Default: PFK_E_LOSS. */
    bool allow_loss;
    /* If given, and a report is too, this gets the lists. Free it also after a failure. */
    pfk_remap_changes *changes;
    PFK_ROOM_TO_GROW(7);
} pfk_remap_options;

/*
 * Rewrite `profile` for the version of the code that `program` describes. One that fits already
 * stays as it is. The result depends on the contents of the inputs alone. Several threads may remap
 * at once with the same programs, also profiles that share their names, as the inputs of a merge
 * do.
 *
 * Fails with PFK_E_MISMATCH if a program does not have the profile's kind of
 * locations, if the profile is of another program, or if the old program is not the build that was
 * profiled. A failure changes nothing. `options` and `report` may
 * be NULL.
 */
PFK_API PFK_NODISCARD bool pfk_remap(pfk_profile *profile, const pfk_program *program,
                                     const pfk_remap_options *options, pfk_remap_report *report,
                                     pfk_error *err);

/* The changes between two versions of the source. Any number of threads may use it at once. */
typedef struct pfk_patch pfk_patch;

/*
 * Read a unified diff, as `git diff` and `diff -u` print it, from `path` ("-": standard input). On
 * failure `*patch` is NULL.
 */
PFK_API PFK_NODISCARD bool pfk_read_patch(const char *path, pfk_patch **patch, pfk_error *err);

PFK_API void pfk_patch_free(pfk_patch *patch);

/*
 * As pfk_remap(), but onto the source that `patch` makes of the old program's, which need not have
 * been built. `options->old_program` is required.
 *
 * Fails with PFK_E_MISMATCH unless the profile counts source lines, and if the patch does not start
 * from the old program's source.
 */
PFK_API PFK_NODISCARD bool pfk_remap_by_patch(pfk_profile *profile, const pfk_patch *patch,
                                              const pfk_remap_options *options,
                                              pfk_remap_report *report, pfk_error *err);

/* Replace the file at `path` with the report as JSON. With `changes`, that lists every rename. */
PFK_API PFK_NODISCARD bool pfk_write_remap_report(const pfk_remap_report *report, const char *path,
                                                  pfk_error *err);

/*
 * Move each inlined instance that `program` does not inline into its function's own profile, and
 * leave a call in its place. `threads` may be 0 for all cores.
 */
PFK_API PFK_NODISCARD bool pfk_merge_inlinees(pfk_profile *profile, const pfk_program *program,
                                              unsigned threads, pfk_error *err);

#endif
