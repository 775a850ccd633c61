/* All the binaries of a run, and which of them a recorded file is. */
#ifndef PFK_GENERATE_RECORDINGS_TARGETS_H
#define PFK_GENERATE_RECORDINGS_TARGETS_H

#include "generate/recordings/target.h"

/* Fill in all but `by_key`, and then call pfk_index_targets(). There may be no binary at all. */
typedef struct pfk_targets {
    const pfk_generate_options *options;
    pfk_pool *pool; /* of the names in recordings: events, paths and build IDs */
    PFK_VEC(pfk_target *) list;
    /* Set a binary's `map`, unless that was tried before. Any thread may call this. */
    void (*load)(void *user, uint32_t binary);
    void *user;
    PFK_VEC(pfk_sort_item) by_key; /* indices into `list`, by hashes of names and build IDs */
} pfk_targets;

/* False for lack of memory. */
PFK_NODISCARD bool pfk_index_targets(pfk_targets *targets);

/* From the weakest to the strongest. */
typedef enum pfk_file_match {
    PFK_DIFFERENT_FILE,
    PFK_SAME_NAME_ONLY, /* and known to be another build */
    PFK_SAME_NAME,
    PFK_SAME_PATH,
    PFK_SAME_BUILD,
} pfk_file_match;

/* `build_id` may be empty. */
pfk_file_match pfk_match_file(const pfk_target *target, pfk_bytes path, pfk_bytes build_id);

/*
 * Replace `binaries` by those that match the file best, and say how well. Among matches by name,
 * the best share the longest end of the path. False for lack of memory.
 */
PFK_NODISCARD bool pfk_best_matches(const pfk_targets *targets, pfk_bytes path, pfk_bytes build_id,
                                    pfk_ids *binaries, pfk_file_match *match);

bool pfk_is_same_build(const pfk_target *a, const pfk_target *b);

#define PFK_KERNEL_NAME "[kernel.kallsyms]"

static inline bool pfk_starts_with(pfk_bytes text, const char *prefix)
{
    return text.size >= strlen(prefix) && !memcmp(text.bytes, prefix, strlen(prefix));
}

#endif
