/* What remapping asks of each family of profile. */
#ifndef PFK_REMAP_FAMILIES_H
#define PFK_REMAP_FAMILIES_H

#include "remap/identity.h"

#include <profkit/remap.h>

typedef struct pfk_remapper {
    /*
     * Append each function once, with its `stale_samples` only if `with_staleness`. Append none if
     * the program is of another kind, for which the caller has a better message. False for lack of
     * memory.
     */
    bool (*list_functions)(const pfk_profile *profile, const pfk_program *program,
                           bool with_staleness, pfk_profiled_functions *functions);
    /* Match the profile's functions with the program's, and call pfk_check_matched(). */
    bool (*match_and_check)(const pfk_profile *profile, const pfk_program *program,
                            unsigned threads, pfk_error *err);
    /* Whether a remap would find nothing to change. False for lack of memory. */
    bool (*check_fit)(const pfk_profile *profile, const pfk_program *program, bool *fits);
} pfk_remapper;

const pfk_remapper *pfk_remapper_of(const pfk_profile *profile);

#endif
