/* Merging any number of profiles into one. */
#ifndef PROFKIT_MERGE_H
#define PROFKIT_MERGE_H

#include <profkit/convert.h>

/* whole + fraction / 2^64. All zero means 1. */
typedef struct pfk_weight {
    uint64_t whole, fraction;
} pfk_weight;

/* Parse a positive decimal number, such as "3" or "0.9". Fails with PFK_E_ARGUMENT. */
PFK_API PFK_NODISCARD bool pfk_parse_weight(const char *text, size_t size, pfk_weight *weight,
                                            pfk_error *err);

enum {
    PFK_WEIGHT_SIZE = 48
};

/* The shortest decimal that parses back to the weight. Returns `text`. */
PFK_API const char *pfk_format_weight(pfk_weight weight, char text[PFK_WEIGHT_SIZE]);

/* The inputs of a merge, and afterwards what became of each. */
typedef struct pfk_inputs pfk_inputs;

typedef struct pfk_merge_input {
    const char *path;
    pfk_weight weight;
    /* Set by pfk_merge(). */
    uint64_t samples;    /* the sum of its line counts, before weighting; saturates */
    double share;        /* of the result's samples, from 0 to 1 */
    const char *skipped; /* why, or NULL if it was merged */
    /* Set when it is added: how far below a directory it was found, or 0 if it was named. */
    unsigned depth;
} pfk_merge_input;

/* NULL for lack of memory. */
PFK_API pfk_inputs *pfk_inputs_new(void);
PFK_API void pfk_inputs_free(pfk_inputs *inputs);

/*
 * Add a file, a pipe or "-" for standard input; or each regular file below a directory once, by
 * name and through symbolic links, except hidden ones. What cannot be opened is added, and fails in
 * the merge.
 */
PFK_API PFK_NODISCARD bool pfk_inputs_add(pfk_inputs *inputs, const char *path, pfk_weight weight,
                                          pfk_error *err);

/* Add "WEIGHT,PATH" or "PATH". A file that has that whole name, comma and all, is taken as such. */
PFK_API PFK_NODISCARD bool pfk_inputs_add_entry(pfk_inputs *inputs, const char *entry,
                                                pfk_error *err);

/* Add "WEIGHT,PATH", whatever files there are. */
PFK_API PFK_NODISCARD bool pfk_inputs_add_weighted(pfk_inputs *inputs, const char *entry,
                                                   pfk_error *err);

/* Add the entries of a list file, one per line. It may have blank lines, and # comment lines. */
PFK_API PFK_NODISCARD bool pfk_inputs_add_list(pfk_inputs *inputs, const char *path,
                                               pfk_error *err);

/*
 * Call after the last addition. Of the ways to one file this keeps the most direct: its name, or
 * else the nearest directory, and then the path with the fewest symbolic links. What was added
 * twice by one path, or with two weights, still counts twice.
 */
PFK_API PFK_NODISCARD bool pfk_inputs_remove_repeats(pfk_inputs *inputs, pfk_error *err);

PFK_API size_t pfk_inputs_count(const pfk_inputs *inputs);

/* The later inputs move up. */
PFK_API void pfk_inputs_remove(pfk_inputs *inputs, size_t index);

/* Valid until the inputs change. */
PFK_API const pfk_merge_input *pfk_inputs_at(const pfk_inputs *inputs, size_t index);

typedef struct pfk_merge_options {
    pfk_read_options read; /* its threads and warnings serve the whole merge */
    pfk_version_policy versions;
    pfk_program_provider provider; /* instead of `versions.program` */
    /* Remap all inputs onto the program, not only where their checksums conflict. */
    bool align;
    /* Skip, with a warning, an input that cannot be read. It is an error if all are skipped. */
    bool skip_bad_inputs;
    /* Make every input count equally before its weight. The result has their summed samples. */
    bool normalize;
    /*
     * Leave out the last step: keep versions apart, sums unrounded and attributes as they are. It
     * is then no error if all inputs are skipped; the merge that finishes this one decides.
     */
    bool keep_versions;
    /* Add up profiles of different events, or of timer samples and of branch records. */
    bool mix_events;
    /*
     * Where llvm-profdata's sum of instrumentation profiles depends on the order of the inputs,
     * follow that order, as it does on one thread. The thread count still plays no part.
     */
    bool in_input_order;
    /* Called as each input is done, on any thread but never twice at once. May be NULL. */
    void (*progress)(void *user, size_t done, size_t total);
    void *progress_user;
    PFK_ROOM_TO_GROW(8);
} pfk_merge_options;

/*
 * Add the inputs up. The result does not depend on their order or on the thread count, and memory
 * follows the result, not the number of inputs. A bad input adds nothing. `options` may be NULL.
 * On failure `*merged` is NULL.
 */
PFK_API PFK_NODISCARD bool pfk_merge(pfk_inputs *inputs, const pfk_merge_options *options,
                                     pfk_profile **merged, pfk_error *err);

/* A merge that takes profiles from memory, one at a time. It is for one thread at a time. */
typedef struct pfk_merger pfk_merger;

/* `options`, which may be NULL, are copied; of `read`, only threads and warnings apply. NULL for
 * lack of memory. */
PFK_API pfk_merger *pfk_merger_new(const pfk_merge_options *options);
PFK_API void pfk_merger_free(pfk_merger *merger);

/*
 * Add a profile, which stays the caller's. `name`, which may be NULL, stands for it in messages. A
 * profile that is refused adds nothing, and the merger goes on; only PFK_E_MEMORY ends it.
 */
PFK_API PFK_NODISCARD bool pfk_merger_add(pfk_merger *merger, const pfk_profile *profile,
                                          const char *name, pfk_weight weight, pfk_error *err);

/*
 * Hand over the sum, which is what pfk_merge() makes of the same profiles. The merger can then only
 * be freed. On failure `*merged` is NULL.
 */
PFK_API PFK_NODISCARD bool pfk_merger_finish(pfk_merger *merger, pfk_profile **merged,
                                             pfk_error *err);

/* What the latest merge of these inputs carried between versions of the code. */
PFK_API pfk_remap_statistics pfk_inputs_remap_statistics(const pfk_inputs *inputs);

/* pfk_read_file(), but for a directory, the merge of its files. `options` may be NULL. */
PFK_API PFK_NODISCARD bool pfk_read_path(const char *path, const pfk_read_options *options,
                                         pfk_profile **profile, pfk_error *err);

/*
 * Replace the file at `path` with a JSON report of the latest merge. It lists the inputs by path,
 * and in place of a partial merge without a weight, that merge's inputs.
 */
PFK_API PFK_NODISCARD bool pfk_write_merge_report(const pfk_inputs *inputs, const char *path,
                                                  pfk_error *err);

#endif
