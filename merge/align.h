/*
 * Merging onto a program. Each input is aligned to it before it is added, since only within one
 * build can a renamed function be told from its successor. An input without checksums is remapped
 * whole. One with checksums is only renamed: they keep its versions apart, so its locations can
 * wait for the sum, which has more evidence and is the same however the inputs were grouped.
 */
#ifndef PFK_MERGE_ALIGN_H
#define PFK_MERGE_ALIGN_H

#include "model/profile.h"
#include "remap/match/version.h"

#include <profkit/merge.h>

/* Start it as {program}, and initialise the lock. */
typedef struct pfk_merge_aligner {
    const pfk_program *program; /* NULL: do nothing */
    bool allow_loss;
    pthread_mutex_t lock;  /* guards the rest */
    uint64_t program_hash; /* 0 until it is needed */
    pfk_remap_statistics remapped;
    /* Without a program: the hash of the one that partial merges were made with, and whether all
     * were. */
    uint64_t inherited_hash;
    bool has_unaligned_input;
} pfk_merge_aligner;

/*
 * For an input that was just read. Several threads may call this at once, each with its own
 * `version`, which saves collecting the program for each input. Zero that to start, and free it.
 */
PFK_NODISCARD bool pfk_align_input(pfk_merge_aligner *aligner, pfk_code_version *version,
                                   pfk_profile *input, const pfk_read_options *options,
                                   pfk_error *err);

/* For a sum that stays unfinished: note that its inputs need no second remapping. */
void pfk_mark_aligned(pfk_merge_aligner *aligner, pfk_profile *sum);

/* For the finished, rounded sum. */
PFK_NODISCARD bool pfk_align_sum(pfk_merge_aligner *aligner, pfk_profile *sum, unsigned threads,
                                 pfk_error *err);

/* For the finalized sum: say how many functions were kept although they do not fit the program. */
PFK_NODISCARD bool pfk_warn_of_misfits(const pfk_merge_aligner *aligner, const pfk_profile *sum,
                                       const pfk_warnings *warnings, pfk_error *err);

#endif
