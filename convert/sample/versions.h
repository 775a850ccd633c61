/* Bringing the versions of a profile's functions down to one. */
#ifndef PFK_CONVERT_SAMPLE_VERSIONS_H
#define PFK_CONVERT_SAMPLE_VERSIONS_H

#include "model/sample/profile.h"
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
 * If copies with different checksums meet, remap each function onto the version that `policy`
 * names, and add what that did to `carried`. No function has two versions afterwards.
 */
PFK_NODISCARD bool pfk_resolve_versions(pfk_profile *profile, const pfk_version_policy *policy,
                                        unsigned threads, pfk_carried *carried, pfk_error *err);

void pfk_add_carried(pfk_carried *sum, const pfk_carried *more);

/* Says nothing if nothing was carried. */
void pfk_report_carried(const pfk_carried *carried, const pfk_warnings *warnings);

#endif
