/* From recordings of running binaries to profiles. These calls need elfutils and Zydis. */
#ifndef PROFKIT_GENERATE_H
#define PROFKIT_GENERATE_H

#include <profkit/merge.h>
#include <profkit/preinline.h>

typedef struct pfk_generate_options {
    /* Its threads and warnings serve the whole run. Without contexts, only trimming applies. */
    pfk_preinline_options plan;

    /* The binaries. */
    const char *debug_file;     /* only if there is one binary, as is `kernel` */
    bool descriptor_attributes; /* see pfk_program_options */
    bool by_line;               /* although it has probes */
    bool only_debug_functions;  /* with probes, a symbol alone does not make a function */
    bool kernel;         /* implied if its code lies in the upper half of the address space */
    bool allow_mismatch; /* accept recordings and a debug file that seem to be of another build */
    bool allow_loss; /* leave out lines, samples and code that cannot be used, instead of failing */
    bool ignore_build_id; /* match it by path or name even if a recording gives another build ID */

    /* The samples. */
    bool one_process; /* count only those of `pid` */
    uint32_t pid;
    bool ignore_stacks;
    bool ignore_branches; /* count only where each was taken */
    bool pre_aggregated;  /* every recording is such records, whatever it looks like */

    /* Contexts. A limit applies only if it is `given`. */
    struct pfk_context_limit {
        bool given;
        uint32_t value;
    } recursion,      /* the longest run of frames whose repeats are removed */
        depth,        /* frames of a context */
        stack_depth,  /* return addresses, with probes */
        search_depth; /* tail calls in a row that are put back */
    bool no_missing_frames;

    /* The profile. */
    bool zero_all_functions; /* list the locations of functions without samples too */
    bool sum_totals;         /* a total is the sum of its locations, not of its instructions */
    bool symbol_list;

    /*
     * Make a profile for BOLT instead, by offsets. The binary then needs only its symbols, and
     * nothing about contexts or sample profiles applies.
     */
    bool for_bolt;
    bool impute_fall_throughs; /* guess how far control ran on from the newest branch of a sample */

    /* What the numbers in unsymbolized counts are. */
    enum pfk_address_form {
        PFK_FROM_CODE_SEGMENT,
        PFK_FROM_FIRST_SEGMENT,
        PFK_ABSOLUTE,
    } address_form;

    /* Count only the samples of this event, even if it counts misses or their like. May be NULL. */
    const char *event;

    pfk_debug_directories debug_directories; /* see pfk_program_options */
    /*
     * As in pfk_merge_options. Among several binaries, one that cannot be used is skipped too, and
     * a recording of another build of one still counts for the others.
     */
    bool skip_bad_inputs;
    /* For BOLT: keep timer samples as they are (no_lbr). Default: edges are inferred from them. */
    bool keep_samples;
    void (*progress)(void *user, size_t done, size_t total);
    void *progress_user;
    PFK_ROOM_TO_GROW(3);
} pfk_generate_options;

/* What became of the samples. Each of the first four is part of the one before. */
typedef struct pfk_generate_report {
    uint64_t read;
    uint64_t mapped;      /* with an address where the binary was mapped */
    uint64_t valid;       /* with a valid range of instructions; without branch records, on one */
    uint64_t attributed;  /* in code that the binary describes */
    uint64_t in_prologue; /* mapped, but dropped since the stack lacks a frame there */
    uint64_t ranges, invalid_ranges;
    bool has_branches; /* else these are timer samples, from which counts are inferred */
} pfk_generate_report;

/*
 * Count the recordings, which are perf.data, the text of `perf script`, unsymbolized counts or
 * BOLT's pre-aggregated records, recognised by content. Samples with stacks and branch records give
 * a context-sensitive profile.
 *
 * Fails with PFK_E_MISMATCH if a recording is of another build or there are several events, and
 * with PFK_E_EMPTY, naming the likely cause, if no sample is attributed. `report` may be NULL. On
 * failure `*profile` is NULL.
 */
PFK_API PFK_NODISCARD bool pfk_generate(const char *binary, const char *const *recordings,
                                        size_t count, const pfk_generate_options *options,
                                        pfk_profile **profile, pfk_generate_report *report,
                                        pfk_error *err);

/* The same, but stop at the counts of ranges and branches, and write those to `path`. */
PFK_API PFK_NODISCARD bool pfk_generate_unsymbolized(const char *binary,
                                                     const char *const *recordings, size_t count,
                                                     const pfk_generate_options *options,
                                                     const char *path, pfk_generate_report *report,
                                                     pfk_error *err);

/* The counts of any number of recordings, for any number of binaries. For one thread at a time. */
typedef struct pfk_fleet pfk_fleet;

/*
 * Read the recordings once, each with its weight, and count the samples of every binary.
 * `recordings` is borrowed until the fleet is freed, as is what `options` points to. It then says
 * what became of each recording, as after pfk_merge(); a bad one adds nothing to any binary. Of a
 * directory that perf wrote, only the file "data" stays in it.
 *
 * A directory among `binaries` stands for the executables, libraries, kernels and modules below it.
 * Among several binaries, one is loaded only if it has samples, and one without is no failure as
 * long as another has some. With no binaries at all, the fleet lists the files that were sampled.
 *
 * Free `*fleet` even on failure. It is NULL unless there is something to report.
 */
PFK_API PFK_NODISCARD bool pfk_fleet_read(pfk_inputs *recordings, const char *const *binaries,
                                          size_t count, const pfk_generate_options *options,
                                          pfk_fleet **fleet, pfk_error *err);
PFK_API void pfk_fleet_free(pfk_fleet *fleet);

typedef struct pfk_fleet_binary {
    const char *path;     /* in a list of sampled files, NULL stands for unknown addresses */
    const char *build_id; /* in hexadecimal; NULL if there is none */
    /*
     * For its profile: the file's name, and if another has that too, a dot and more. NULL in a list
     * of sampled files, and for a file that was skipped because it could not be opened.
     */
    const char *name;
    uint64_t samples;       /* with an address in it; weighted only in a list of sampled files */
    double share;           /* of all samples, from 0 to 1 */
    const char *no_profile; /* why it has none, or NULL */
    pfk_generate_report report;
} pfk_fleet_binary;

/*
 * The binaries are in the order given, and those that could not be opened come last. Sampled files
 * are in the order of falling shares.
 */
PFK_API size_t pfk_fleet_binary_count(const pfk_fleet *fleet);
PFK_API const pfk_fleet_binary *pfk_fleet_binary_at(const pfk_fleet *fleet, size_t index);

/*
 * Make the profile of a binary, and release the binary; so this works once for each. `*profile` is
 * NULL on failure, and if the binary has `no_profile`, which skipping it here also sets.
 */
PFK_API PFK_NODISCARD bool pfk_fleet_make_profile(pfk_fleet *fleet, size_t index,
                                                  pfk_profile **profile, pfk_error *err);

/* In place of that, write the binary's counts of ranges and branches to `path`. */
PFK_API PFK_NODISCARD bool pfk_fleet_write_unsymbolized(pfk_fleet *fleet, size_t index,
                                                        const char *path, pfk_error *err);

/* Replace the file at `path` with the JSON of pfk_write_merge_report(), which lists the binaries.
 */
PFK_API PFK_NODISCARD bool pfk_fleet_write_report(const pfk_fleet *fleet, const char *path,
                                                  pfk_error *err);

#endif
