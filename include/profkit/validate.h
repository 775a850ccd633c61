/* Checking profiles before a compiler gets them. */
#ifndef PROFKIT_VALIDATE_H
#define PROFKIT_VALIDATE_H

#include <profkit/io.h>
#include <profkit/remap.h>

typedef enum pfk_severity {
    PFK_NOTE,
    PFK_WARNING,
    PFK_ERROR,
    PFK_SEVERITIES
} pfk_severity;

/* "note", "warning" or "error". */
PFK_API const char *pfk_severity_name(pfk_severity severity);

typedef struct pfk_rule {
    const char *name; /* stable, such as "offset-table" */
    pfk_severity severity;
    const char *summary, *advice; /* what it finds, and what to do then */
} pfk_rule;

/* The rules are numbered from 0; past the last this gives NULL. */
PFK_API const pfk_rule *pfk_rule_at(size_t index);

/* NULL if there is none of that name. */
PFK_API const pfk_rule *pfk_rule_named(const char *name);

typedef struct pfk_finding {
    const pfk_rule *rule;
    pfk_severity severity;
    uint64_t line;        /* 1-based; 0 if there is none */
    uint64_t offset;      /* or PFK_NO_OFFSET; within a compressed section, the section's */
    const char *function; /* a name, a GUID or a context, with \xNN for control bytes; or NULL */
    const char *cause;
    uint64_t omitted; /* on a rule's last finding in a file: how many more there were */
} pfk_finding;

/* How well a profile fits a program, as shares of its samples, from 0 to 1. */
typedef struct pfk_code_match {
    double functions;   /* in functions that the program has */
    double checksums;   /* ...and whose checksum agrees */
    double call_sites;  /* neither of a call nor of an inlinee that the caller lacks there */
    double locations;   /* that pfk_remap() would leave where they are */
    double match;       /* the lowest of those */
    double after_remap; /* that pfk_remap() would find a place for */
} pfk_code_match;

/* What llvm-bolt reports of a profile. It counts only functions that it can optimise. */
typedef struct pfk_staleness {
    uint64_t functions, stale_functions;
    uint64_t samples, stale_samples; /* in those; by blocks, calls are no samples */
    uint64_t missing_functions;      /* of the profile, for which it finds no code */
} pfk_staleness;

/* What the compiler, or llvm-bolt, does with one function's profile. */
typedef enum pfk_use {
    PFK_USED,
    PFK_USED_IN_PART, /* some of its counts are ignored, or land on other code */
    PFK_NOT_USED,     /* unless the compiler salvages it */
    PFK_NO_PROFILE,   /* only the program has the function */
} pfk_use;

typedef enum pfk_heat {
    PFK_HEAT_UNKNOWN,
    PFK_COLD,
    PFK_WARM,
    PFK_HOT,
} pfk_heat;

typedef struct pfk_moved_call {
    const char *callee;     /* demangled */
    const char *new_callee; /* its symbol in the program; NULL unless that differs */
    const char *new_demangled;
    pfk_call_fate move;
} pfk_moved_call;

/* One function, over all its contexts and inlined copies. Names are escaped as in findings. */
typedef struct pfk_explanation {
    const char *function, *demangled;
    pfk_use use;
    /* Why it does not fit. Each of these may be NULL or 0. */
    const char *cause;
    const char *new_name, *new_demangled;        /* in the program */
    uint64_t profile_checksum, program_checksum; /* equal unless they are the cause */
    const pfk_moved_call *calls;                 /* of a sample profile */
    size_t call_count;
    const char *salvage; /* what the compiler can try with it all the same */

    const char *unit; /* "sample" or "count" */
    uint64_t samples, unfit_samples, inlined_copies;
    double share;  /* of the profile's samples */
    pfk_heat heat; /* by its largest count, which may be that of its entries */
    uint64_t max_count, hot_from, cold_up_to;

    bool has_remap, has_old_program;
    pfk_remapped_samples remapped; /* what pfk_remap() would do */
} pfk_explanation;

typedef struct pfk_verdict {
    const char *path;
    const pfk_finding *findings; /* by rule, then in the order of the file */
    size_t finding_count;
    uint64_t counts[PFK_SEVERITIES]; /* omitted findings included */
    /* A file is compared only if all of it could be read, and it is of the same kind. */
    bool has_match, has_similarity;
    pfk_code_match match;
    double similarity; /* to the baseline; see pfk_overlap_scores */
    /* Of BOLT's profiles. Their match has only `match`: what is neither stale nor missing. */
    bool has_staleness;
    pfk_staleness staleness;
    uint32_t flags;     /* the profile's, if it could be read */
    bool is_raw;        /* a raw instrumentation profile, which is yet to be merged */
    bool has_locations; /* the match has `call_sites`, `locations` and `after_remap` too */
    /* Of the functions that the options name, if the file has a match. */
    const pfk_explanation *explanations;
    size_t explanation_count;
} pfk_verdict;

typedef struct pfk_validation {
    const pfk_verdict *files;
    size_t file_count;
    uint64_t counts[PFK_SEVERITIES];
    bool passed;
} pfk_validation;

/* A share from 0 to 1, below which a file fails. */
typedef struct pfk_gate {
    bool is_set;
    double share;
} pfk_gate;

#define PFK_DEFAULT_MIN_MATCH 0.5
#define PFK_DEFAULT_MIN_SIMILARITY 0.1
#define PFK_DEFAULT_MAX_FINDINGS 10

/* A function that does not fit the program, over all its contexts and inlined copies. */
typedef struct pfk_stale_function {
    pfk_name name;     /* valid during the call */
    uint64_t samples;  /* that are affected */
    const char *cause; /* static */
    /*
     * Shares of the profile. Over all functions they add up to what pfk_code_match lacks in
     * `checksums` (for BOLT, in `match`), in `call_sites` and in `locations`.
     */
    double ignored, at_missing_calls, misplaced;
} pfk_stale_function;

typedef struct pfk_validate_options {
    pfk_read_options read; /* its threads serve the whole call; warnings become findings */
    const pfk_program *program;
    const pfk_profile *baseline;
    pfk_gate min_match;
    pfk_gate min_similarity; /* if it is not set, its default only warns */
    bool strict;             /* warnings fail too */
    size_t max_findings;     /* to list of one rule in one file */
    const pfk_rule *const *disabled;
    size_t disabled_count;
    /* Hears of each, though findings name only the worst: in any order, and on any thread. */
    struct pfk_stale_listener {
        void (*hear)(void *user, const pfk_stale_function *function); /* may be NULL */
        void *user;
    } stale;
    pfk_program_provider provider; /* instead of `program` */
    /* Words for the remedy of a reader's error, to follow its cause; or NULL. May be NULL. */
    const char *(*advice_for)(pfk_remedy remedy);
    unsigned for_llvm; /* also check that this release of LLVM reads the files as they are meant */
    /*
     * With a program: explain the functions that this finds, in the profile or in the program, as
     * pfk_profile_search() would. The call fails with PFK_E_NOT_FOUND if there is none.
     */
    const char *function;
    /*
     * Instead of `program` or `provider`: programs that count as one, such as an executable and its
     * libraries. One of BOLT's profiles is compared with the one that it fits best.
     */
    const pfk_program_provider *providers;
    size_t provider_count;
    /* With `function`: the build that was profiled, for the trial remap. May be NULL. */
    const pfk_program_provider *old_provider;
    /*
     * Stop measuring the similarity to the baseline once it passes its gate. That saves a remap,
     * and the verdict's `similarity` may then be too low.
     */
    bool rough_similarity;
    PFK_ROOM_TO_GROW(1);
} pfk_validate_options;

/*
 * Check the files, side by side. Whatever is wrong with one, even that it is missing, is a finding;
 * the call fails only for lack of memory or of a program, and `*validation` is then NULL. The
 * result borrows nothing, and does not depend on the thread count. `options` may be NULL.
 */
PFK_API PFK_NODISCARD bool pfk_validate_files(const char *const *paths, size_t count,
                                              const pfk_validate_options *options,
                                              pfk_validation **validation, pfk_error *err);

/* The same for one file in memory, which the result calls `path`. */
PFK_API PFK_NODISCARD bool pfk_validate_memory(const void *data, size_t size, const char *path,
                                               const pfk_validate_options *options,
                                               pfk_validation **validation, pfk_error *err);

/*
 * The same for a profile in memory, which stays as it is. The rules about files do not apply, and
 * findings have no line or offset.
 */
PFK_API PFK_NODISCARD bool pfk_validate_profile(const pfk_profile *profile, const char *name,
                                                const pfk_validate_options *options,
                                                pfk_validation **validation, pfk_error *err);

PFK_API void pfk_validation_free(pfk_validation *validation);

typedef enum pfk_validation_format {
    PFK_VALIDATION_TEXT, /* empty if there are no findings */
    PFK_VALIDATION_JSON,
    PFK_VALIDATION_SARIF, /* 2.1.0 */
} pfk_validation_format;

/* Write to `path` as pfk_write_file() does; "-" is standard output. */
PFK_API PFK_NODISCARD bool pfk_write_validation(const pfk_validation *validation, const char *path,
                                                pfk_validation_format format, pfk_error *err);

#endif
