/* What remapping asks of each family of profile. */
#ifndef PFK_REMAP_FAMILIES_H
#define PFK_REMAP_FAMILIES_H

#include "remap/identity.h"

#include <profkit/convert.h>

/* What a merge does to an input before it adds it. */
typedef enum pfk_alignment {
    PFK_ALIGN_NOTHING, /* it is known to be of the program's build */
    PFK_ALIGN_NAMES, /* checksums keep its versions apart, so its locations can wait for the sum */
    PFK_ALIGN_ALL,
} pfk_alignment;

/*
 * `new` starts as {program}. It keeps what depends on the program alone, so one thread can use it
 * for many profiles. Free it with pfk_code_version_free().
 */
typedef struct pfk_remapper {
    /* As pfk_remap(), but `options` is not NULL. */
    bool (*remap)(pfk_profile *profile, pfk_code_version *new, const pfk_remap_options *options,
                  pfk_remap_report *report, pfk_error *err);
    /*
     * Append each function, with its `stale_samples` only if `with_staleness`. Append none if
     * the program is of another kind, for which the caller has a better message. False for lack of
     * memory.
     */
    bool (*list_functions)(const pfk_profile *profile, const pfk_program *program,
                           bool with_staleness, pfk_profiled_functions *functions);
    /* Append the names of the program's functions that such a profile may have. Likewise. */
    bool (*list_program)(const pfk_program *program, pfk_ids *names);
    /*
     * Match the profile's functions with the program's, and call pfk_check_matched(). Unless it is
     * NULL, `matches` is by the profile's name ids, and gets the program's id of each match.
     */
    bool (*match_and_check)(const pfk_profile *profile, const pfk_program *program,
                            unsigned threads, uint32_t *matches, pfk_error *err);
    /* Whether a remap would change nothing; for PFK_ALIGN_ALL only. False for lack of memory. */
    bool (*check_fit)(const pfk_profile *profile, const pfk_program *program, bool *fits);

    /* For merging onto a program. */
    pfk_alignment (*alignment_for)(const pfk_profile *input, const pfk_program *program);
    /* Give the renamed functions their new names, change nothing else, and add to `statistics`. */
    bool (*follow_renames)(pfk_profile *profile, pfk_code_version *new, unsigned threads,
                           pfk_remap_statistics *statistics, pfk_error *err);
    /* Report or refuse what a finished sum has that does not fit the policy's program. */
    bool (*check_sum)(const pfk_profile *sum, const pfk_version_policy *policy, bool was_remapped,
                      const pfk_warnings *warnings, pfk_error *err);
} pfk_remapper;

const pfk_remapper *pfk_remapper_of(const pfk_profile *profile);

#endif
