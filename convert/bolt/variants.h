/* Bringing the versions of the functions in one of BOLT's profiles down to one. */
#ifndef PFK_CONVERT_BOLT_VARIANTS_H
#define PFK_CONVERT_BOLT_VARIANTS_H

#include "convert/carry.h"

/* The family's `join_variants`. */
PFK_NODISCARD bool pfk_join_bolt_variants(pfk_profile *profile, const pfk_version_policy *policy,
                                          unsigned threads, pfk_remap_statistics *remapped,
                                          pfk_error *err);

#endif
