/* Remapping as a step of a merge or a transform, which adds up what it did for one message. */
#ifndef PFK_CONVERT_CARRY_H
#define PFK_CONVERT_CARRY_H

#include "model/profile.h"
#include "remap/match/version.h"

#include <profkit/convert.h>

/* pfk_remap_by_policy() for one of many profiles. For `new`, see pfk_prepare_version(). */
PFK_NODISCARD bool pfk_remap_input(pfk_profile *profile, pfk_code_version *new, bool allow_loss,
                                   unsigned threads, pfk_remap_statistics *remapped,
                                   pfk_error *err);

/* Remap the profile onto the policy's program, and add what that did to `remapped`. It has no
 * fractions. */
PFK_NODISCARD bool pfk_remap_by_policy(pfk_profile *profile, const pfk_version_policy *policy,
                                       unsigned threads, pfk_remap_statistics *remapped,
                                       pfk_error *err);

/*
 * Set `*conflicts` if variants of a function are of different versions of the code. That fails with
 * PFK_E_VERSIONS unless `policy` says which to keep.
 */
PFK_NODISCARD bool pfk_check_policy(const pfk_profile *profile, const pfk_version_policy *policy,
                                    bool *conflicts, pfk_error *err);

void pfk_add_remap_report(pfk_remap_statistics *remapped, uint64_t functions,
                          const pfk_remap_report *report);

void pfk_add_remap_statistics(pfk_remap_statistics *sum, const pfk_remap_statistics *more);

/* Says nothing if nothing was carried. */
void pfk_report_remap_statistics(const pfk_remap_statistics *remapped,
                                 const pfk_warnings *warnings);

#endif
