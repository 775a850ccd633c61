/* Bringing the versions of the functions in a sum of YAML profiles down to one. */
#ifndef PFK_REMAP_BOLT_VERSIONS_H
#define PFK_REMAP_BOLT_VERSIONS_H

#include "model/program/program.h"

#include <profkit/remap.h>

/*
 * Remap each function onto its heaviest version, or onto the heaviest that fits `program` if there
 * is one. `program` may be NULL. The profile has no fractions.
 */
PFK_NODISCARD bool pfk_remap_bolt_variants(pfk_profile *profile, const pfk_program *program,
                                           unsigned threads, pfk_remap_report *report,
                                           pfk_error *err);

/*
 * For a finished sum of YAML profiles. A function of which no input had the program's version keeps
 * its own hash, by which BOLT can still infer it. Says how many do, and fails with PFK_E_LOSS if
 * BOLT would otherwise drop over 1% of the counts.
 */
PFK_NODISCARD bool pfk_check_kept_versions(const pfk_profile *sum, const pfk_program *program,
                                           bool allow_loss, const pfk_warnings *warnings,
                                           pfk_error *err);

typedef enum pfk_build_id_match {
    PFK_NO_BUILD_ID,
    PFK_SAME_BUILD_ID,
    PFK_OTHER_BUILD_ID,
} pfk_build_id_match;

/* What the build ids say of a profile, and a program that comes from one. */
pfk_build_id_match pfk_compare_build_ids(const pfk_profile *profile, const pfk_program *program);

/* Whether the profile has the build ID of one binary, and the program is an ELF file with another.
 */
bool pfk_names_another_binary(const pfk_profile *profile, const pfk_program *program);

/* Fail if so, unless the program allows a mismatch. `role` is what the message calls it. */
PFK_NODISCARD bool pfk_check_build_id(const pfk_profile *profile, const pfk_program *program,
                                      const char *role, pfk_error *err);

#endif
