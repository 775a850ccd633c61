/* Bringing the versions of a profile's functions down to one. */
#ifndef PFK_CONVERT_SAMPLE_VERSIONS_H
#define PFK_CONVERT_SAMPLE_VERSIONS_H

#include "convert/carry.h"

/*
 * If variants with different checksums meet, remap each function onto the version that `policy`
 * names, and add what that did to `carried`. No function has two versions afterwards.
 */
PFK_NODISCARD bool pfk_resolve_versions(pfk_profile *profile, const pfk_version_policy *policy,
                                        unsigned threads, pfk_remap_statistics *carried,
                                        pfk_error *err);

#endif
