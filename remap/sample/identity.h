/* The evidence on whether a sample profile belongs to a program. See pfk_remapper for the
 * contracts. */
#ifndef PFK_REMAP_SAMPLE_IDENTITY_H
#define PFK_REMAP_SAMPLE_IDENTITY_H

#include "remap/identity.h"

PFK_NODISCARD bool pfk_list_sample_functions(const pfk_profile *profile, const pfk_program *program,
                                             bool with_staleness,
                                             pfk_profiled_functions *functions);

PFK_NODISCARD bool pfk_match_and_check_samples(const pfk_profile *profile,
                                               const pfk_program *program, unsigned threads,
                                               uint32_t *matches, pfk_error *err);

/*
 * Describe the profile as `old`, match its functions with those of `new`, and check that it belongs
 * to that program. `old_program` may be NULL. For `new`, see pfk_prepare_version(). Free `old`
 * either way, after pfk_unlink_versions() if `new` is to be used again.
 */
PFK_NODISCARD bool pfk_match_sample_functions(const pfk_profile *profile,
                                              const pfk_program *old_program, pfk_code_version *old,
                                              pfk_code_version *new, unsigned threads,
                                              pfk_error *err);

/* For a few source files of a program: the profile has to name some function of theirs. */
PFK_NODISCARD bool pfk_check_program_part(const pfk_profile *profile, const pfk_program *part,
                                          pfk_error *err);

#endif
