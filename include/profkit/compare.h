/*
 * Comparing two profiles, a base and a test. Only line counts take part; their sum is the
 * "samples", which saturate. Shares run from 0 to 1. A name and its GUID are the same name.
 * The lines of BOLT's profiles are their edges, call sites or samples. Such a profile compares only
 * with another that agrees in PFK_BLOCKS; anything else is PFK_E_MISMATCH.
 */
#ifndef PROFKIT_COMPARE_H
#define PROFKIT_COMPARE_H

#include <profkit/show.h>

/* How many things of some sort the two profiles have. */
typedef struct pfk_common {
    uint64_t both, only_base, only_test;
} pfk_common;

/* How alike the two sides of a function, or of the whole program, are. */
typedef struct pfk_overlap_scores {
    uint64_t base_samples, test_samples;
    double similarity;               /* of the distributions: scaling a side changes nothing */
    double overlap;                  /* the sum of the lower counts over that of the higher */
    double base_unique, test_unique; /* the share of a side at places that the other lacks */
} pfk_overlap_scores;

typedef struct pfk_function_overlap {
    pfk_name key; /* always a string: the name, the GUID in decimal, or "main:3 @ f" */
    double base_share, test_share;
    pfk_overlap_scores scores;
} pfk_function_overlap;

/* The sum, over all places, of the smaller of a place's two shares. */
typedef struct pfk_shared {
    bool is_counted; /* either profile has such counts */
    double share;
} pfk_shared;

/* All 0 unless the profiles are BOLT's. Each target of a call is a place. */
typedef struct pfk_edge_overlap {
    pfk_shared edges, calls, samples;
    uint64_t changed_functions; /* with PFK_BLOCKS: in both, with another hash or block count */
} pfk_edge_overlap;

/* The figures of `llvm-profdata overlap`. */
typedef struct pfk_overlap {
    pfk_overlap_scores program;
    pfk_common functions, hot_functions, hot_lines;
    /* Those that the options select, by base share descending, then by key. */
    const pfk_function_overlap *details;
    size_t detail_count;
    pfk_edge_overlap by_edge;
} pfk_overlap;

typedef struct pfk_overlap_options {
    /* Of this, `hot` and `per_context` apply. A stored summary is used as it is. */
    pfk_thresholds thresholds;
    /* Each of these selects functions of the test profile for the details. Default: none. */
    bool has_min_count;
    uint64_t min_count;       /* its largest count is at least this */
    double similarity_below;  /* it is in both, and less similar than this */
    const char *key_contains; /* it is in both, and its key, mangled, has this text */
    bool demangle;            /* the keys of the details */
    unsigned threads;         /* default: all cores */
    const char
        *function; /* selects too: it is in both, and pfk_profile_search() finds it by this */
    PFK_ROOM_TO_GROW(7);
} pfk_overlap_options;

/*
 * Fails with PFK_E_MISMATCH unless the profiles agree in PFK_CONTEXTS, PFK_PROBES, PFK_NO_BRANCHES
 * and PFK_DEPTH_FIRST. `options` may be NULL. The result borrows nothing; on failure it is NULL.
 */
PFK_API PFK_NODISCARD bool pfk_overlap_of(const pfk_profile *base, const pfk_profile *test,
                                          const pfk_overlap_options *options, pfk_overlap **overlap,
                                          pfk_error *err);
PFK_API void pfk_overlap_free(pfk_overlap *overlap);

/* What to credit a line's samples to. */
typedef enum pfk_grouping {
    PFK_BY_FUNCTION, /* the top-level function, in whatever context */
    PFK_BY_CONTEXT,  /* the top-level function in its context */
    PFK_BY_SOURCE,   /* the function whose line it is, wherever that was inlined */
} pfk_grouping;

typedef enum pfk_change_kind {
    PFK_GAINED, /* only in the test profile, under any name */
    PFK_LOST,   /* only in the base profile */
    PFK_HOTTER, /* in both, with a larger share of the test profile */
    PFK_COLDER,
    PFK_CHANGE_KINDS
} pfk_change_kind;

typedef struct pfk_change {
    pfk_name key;       /* as in pfk_function_overlap */
    pfk_name demangled; /* the same, with its names demangled where they can be */
    uint64_t base_samples, test_samples;
    double base_share, test_share;
} pfk_change;

typedef struct pfk_changes {
    size_t count;
    double share;             /* that all of them gained or lost */
    const pfk_change *listed; /* the largest changes of share first, then by key */
    size_t listed_count;
} pfk_changes;

typedef struct pfk_renamed {
    pfk_change change;                 /* under its name in the test profile */
    pfk_name base_key, base_demangled; /* its name in the base profile */
} pfk_renamed;

typedef struct pfk_renames {
    size_t count;
    double share;              /* that all of them have of the test profile */
    const pfk_renamed *listed; /* the largest shares of either profile first, then by key */
    size_t listed_count;
} pfk_renames;

typedef struct pfk_diff {
    pfk_grouping grouping;
    uint64_t base_samples, test_samples;
    size_t base_count, test_count, unchanged_count; /* of functions */
    double moved; /* the share of samples that went from some functions to others */
    pfk_changes changes[PFK_CHANGE_KINDS];
    const char *unit; /* what reports call a sample: "sample" or "count"; static */
    /* Each of these is also hotter, colder or unchanged, under its new name. */
    pfk_renames renamed;
    /*
     * Under PFK_BY_FUNCTION, those that are neither lost nor gained: the test profile has them only
     * inlined into others; or the base profile does.
     */
    pfk_changes inlined, outlined;
} pfk_diff;

typedef struct pfk_diff_options {
    pfk_grouping grouping;
    size_t top;       /* the most changes to list of each kind; default: all */
    unsigned threads; /* default: all cores */
    /* Pair functions by name alone. Default: also those that pfk_remap() would find renamed. */
    bool ignore_renames;
    PFK_ROOM_TO_GROW(8);
} pfk_diff_options;

/*
 * Sample profiles of any two kinds can be compared, but PFK_BY_CONTEXT needs contexts in both or
 * neither. Instrumentation profiles must agree in PFK_IR_LEVEL, PFK_BYTE_COVERAGE and
 * PFK_ENTRIES_ONLY. `options` may be NULL. The result borrows nothing; on failure it is NULL.
 */
PFK_API PFK_NODISCARD bool pfk_diff_of(const pfk_profile *base, const pfk_profile *test,
                                       const pfk_diff_options *options, pfk_diff **diff,
                                       pfk_error *err);
PFK_API void pfk_diff_free(pfk_diff *diff);

typedef struct pfk_comparison_report {
    const char *base_name, *test_name; /* what to call the profiles */
    pfk_report_style style;
    PFK_ROOM_TO_GROW(2);
} pfk_comparison_report;

/* These write to `path` as pfk_write_file() does; "-" is standard output. */
PFK_API PFK_NODISCARD bool pfk_write_overlap(const pfk_overlap *overlap, const char *path,
                                             const pfk_comparison_report *report, pfk_error *err);
PFK_API PFK_NODISCARD bool pfk_write_overlap_json(const pfk_overlap *overlap, const char *path,
                                                  const pfk_comparison_report *report,
                                                  pfk_error *err);
PFK_API PFK_NODISCARD bool pfk_write_diff(const pfk_diff *diff, const char *path,
                                          const pfk_comparison_report *report, pfk_error *err);
PFK_API PFK_NODISCARD bool pfk_write_diff_json(const pfk_diff *diff, const char *path,
                                               const pfk_comparison_report *report, pfk_error *err);

#endif
