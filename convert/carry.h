/* Remapping as a step of a merge or a transform, which adds up what it did for one message. */
#ifndef PFK_CONVERT_CARRY_H
#define PFK_CONVERT_CARRY_H

#include "model/profile.h"
#include "remap/match/version.h"

#include <profkit/convert.h>

/* pfk_carry_onto() for one of many profiles. For `new`, see pfk_prepare_version(). */
PFK_NODISCARD bool pfk_carry_input(pfk_profile *profile, pfk_version *new, bool allow_loss,
                                   unsigned threads, pfk_carried *carried, pfk_error *err);

/* Remap the profile onto the policy's program, and add what that did to `carried`. It has no
 * fractions. */
PFK_NODISCARD bool pfk_carry_onto(pfk_profile *profile, const pfk_version_policy *policy,
                                  unsigned threads, pfk_carried *carried, pfk_error *err);

/*
 * Set `*conflicts` if variants of a function are of different versions of the code. That fails with
 * PFK_E_VERSIONS unless `policy` says which to keep.
 */
PFK_NODISCARD bool pfk_check_policy(const pfk_profile *profile, const pfk_version_policy *policy,
                                    bool *conflicts, pfk_error *err);

void pfk_add_remap_report(pfk_carried *carried, uint64_t functions, const pfk_remap_report *report);

void pfk_add_carried(pfk_carried *sum, const pfk_carried *more);

/* Says nothing if nothing was carried. */
void pfk_report_carried(const pfk_carried *carried, const pfk_warnings *warnings);

#endif
