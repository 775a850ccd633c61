/*
 * What llvm-profdata does with instrumentation profiles besides merging them, with its results and
 * in its words. A profile of another family is PFK_E_MISMATCH. Reports go to `path` as with
 * pfk_write_file(); "-" is standard output. Any `options` may be NULL.
 */
#ifndef PROFKIT_PROFDATA_H
#define PROFKIT_PROFDATA_H

#include <profkit/compare.h>
#include <profkit/instr.h>
#include <profkit/order.h>

/* The members follow the options of `llvm-profdata show`. */
typedef struct pfk_instr_show_options {
    pfk_report_style style;
    bool cs; /* of an IR profile, take the context-sensitive records and not the plain ones */

    /* Which records to print. Default: none. */
    bool all_functions;
    const char *name_contains;
    uint64_t min_count; /* only those whose largest counter is at least this */
    /* What to print of each. */
    bool counts;
    bool values[PFK_VALUE_KINDS];
    /* To print instead: the records as text, the names that ran, or those below `min_count`. */
    bool as_text, covered, below_min_count;

    /* What follows the totals. */
    size_t top; /* this many names, by their largest counters */
    bool hot_list, detailed_summary, binary_ids, version, traces;
    pfk_thresholds thresholds; /* `hot` applies, to the hot list */
    const uint32_t *cutoffs;   /* for the summary: up to PFK_MAX_CUTOFFS rising millionths */
    size_t cutoff_count;
    unsigned threads; /* default: all cores */
    PFK_ROOM_TO_GROW(8);
} pfk_instr_show_options;

/* Records come in the order of their file. To see those that it repeats, read it `as_stored`. */
PFK_API PFK_NODISCARD bool pfk_instr_show(const pfk_profile *profile, const char *path,
                                          const pfk_instr_show_options *options, pfk_error *err);

/* How many functions the correlator's binaries describe, after the parts that are asked for. */
PFK_API PFK_NODISCARD bool pfk_correlator_show(const pfk_correlator *correlator, const char *path,
                                               bool names, bool counter_size, pfk_error *err);

typedef struct pfk_instr_overlap_options {
    bool cs; /* as above */
    /* Each of these selects records of the test profile to report by themselves. Default: none. */
    bool has_min_count;
    uint64_t min_count; /* its largest counter is at least this */
    const char *name_contains;
    const char *function; /* pfk_profile_search() finds it by this */
    bool as_json;         /* default: llvm-profdata's text */
    PFK_ROOM_TO_GROW(2);
} pfk_instr_overlap_options;

/*
 * The overlap is the sum, over the counters of records with equal name, hash and shape, of the
 * smaller of a counter's two shares; and the same for each kind of value. Only `test` may have been
 * read `as_stored`.
 */
PFK_API PFK_NODISCARD bool pfk_write_instr_overlap(const pfk_profile *base, const pfk_profile *test,
                                                   const pfk_instr_overlap_options *options,
                                                   const char *path,
                                                   const pfk_comparison_report *report,
                                                   pfk_error *err);

typedef struct pfk_supplement_options {
    uint64_t min_counters;   /* smaller records stay as they are */
    float max_zero_share;    /* a record with more of its counters at 0 becomes a pseudo record */
    uint64_t cold_threshold; /* 0: from the profile's summary */
    pfk_warnings warnings;
    PFK_ROOM_TO_GROW(4);
} pfk_supplement_options;

#define PFK_DEFAULT_SUPPLEMENT                                                                     \
    ((pfk_supplement_options){.min_counters = 10, .max_zero_share = 0.7F})

/*
 * Heat the functions that are cold in `profile` but not in the sample profile `samples`: scale
 * their counts up, or make them pseudo records. NULL `options` are PFK_DEFAULT_SUPPLEMENT.
 */
PFK_API PFK_NODISCARD bool pfk_supplement_with_samples(pfk_profile *profile,
                                                       const pfk_profile *samples,
                                                       const pfk_supplement_options *options,
                                                       pfk_error *err);

#endif
