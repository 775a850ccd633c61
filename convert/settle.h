/* The last step of a merge or a transform: no copies stay apart, and attributes are consistent. */
#ifndef PFK_CONVERT_SETTLE_H
#define PFK_CONVERT_SETTLE_H

#include "model/profile.h"

#include <profkit/convert.h>

/* Join the copies that stayed apart, by `policy` where their checksums differ. */
PFK_NODISCARD bool pfk_settle_copies(pfk_profile *profile, const pfk_version_policy *policy,
                                     unsigned threads, const pfk_warnings *warnings,
                                     pfk_error *err);

/* That, and then spread the function attributes. */
PFK_NODISCARD bool pfk_settle(pfk_profile *profile, const pfk_version_policy *policy,
                              unsigned threads, const pfk_warnings *warnings, pfk_error *err);

#endif
