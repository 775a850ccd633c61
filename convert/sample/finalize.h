/* The last step of a merge or a transform: no variants stay apart, and attributes are consistent.
 */
#ifndef PFK_CONVERT_SAMPLE_FINALIZE_H
#define PFK_CONVERT_SAMPLE_FINALIZE_H

#include "model/sample/profile.h"

#include <profkit/convert.h>

/*
 * Join the variants that stayed apart, by `policy` where their checksums differ. What that carries
 * over is added to `remapped`, for the caller to report.
 */
PFK_NODISCARD bool pfk_finalize_variants(pfk_profile *profile, const pfk_version_policy *policy,
                                         unsigned threads, pfk_remap_statistics *remapped,
                                         pfk_error *err);

#endif
