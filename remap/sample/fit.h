/* Whether a sample profile fits a program exactly, so that a remap has nothing to do. */
#ifndef PFK_REMAP_SAMPLE_FIT_H
#define PFK_REMAP_SAMPLE_FIT_H

#include "remap/identity.h"

/* Fail with PFK_E_MISMATCH if their locations are of different kinds, or if the program lacks too
 * many. `role` names the program. */
PFK_NODISCARD bool pfk_check_scheme(const pfk_profile *profile, const pfk_program *program,
                                    const char *role, pfk_error *err);

/*
 * Whether the program has every function, checksum, function attribute, location and call that the
 * profile has. One pass, which stops at the first misfit. False for lack of memory.
 */
PFK_NODISCARD bool pfk_check_fit(const pfk_profile *profile, const pfk_program *program,
                                 bool *fits);

/*
 * Add up the samples of the instances that get a name from `renamed`, which is by name id, and
 * otherwise fit the program: they and their callers have its checksums and calls. Those are all
 * that a later remap will not count. False for lack of memory.
 */
PFK_NODISCARD bool pfk_count_only_renamed(const pfk_profile *profile, const pfk_program *program,
                                          const uint32_t *renamed, uint64_t *samples);

#endif
