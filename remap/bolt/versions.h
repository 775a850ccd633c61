/* Bringing the versions of the functions in a sum of YAML profiles down to one. */
#ifndef PFK_REMAP_BOLT_VERSIONS_H
#define PFK_REMAP_BOLT_VERSIONS_H

#include "model/program/program.h"

#include <profkit/remap.h>

/*
 * Remap each function onto its heaviest version, or onto the heaviest that fits `program` if there
 * is one. `program` may be NULL. The profile has no fractions.
 */
PFK_NODISCARD bool pfk_carry_flow_versions(pfk_profile *profile, const pfk_program *program,
                                           unsigned threads, pfk_remap_report *report,
                                           pfk_error *err);

typedef enum pfk_build_verdict {
    PFK_SOME_BUILD,
    PFK_SAME_BUILD,
    PFK_ANOTHER_BUILD,
} pfk_build_verdict;

/* What the build ids say of a profile, and a program that comes from one. */
pfk_build_verdict pfk_compare_builds(const pfk_profile *profile, const pfk_program *program);

#endif
