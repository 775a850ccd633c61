/* Checking the invariants of BOLT's profiles. */
#ifndef PFK_MODEL_BOLT_CHECK_H
#define PFK_MODEL_BOLT_CHECK_H

#include "model/bolt/profile.h"

/* The invariant that a function in a profile with these flags breaks, or NULL. */
const char *pfk_check_bolt_function(const pfk_pool *pool, uint32_t flags,
                                    const pfk_bolt_body *body);

PFK_NODISCARD bool pfk_check_bolt_profile(const pfk_profile *profile, pfk_error *err);

#endif
