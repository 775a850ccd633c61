#ifndef PFK_REMAP_BOLT_STATISTICS_H
#define PFK_REMAP_BOLT_STATISTICS_H

#include "remap/bolt/route.h"

#include <profkit/remap.h>

/* Sum up what the routes made of the old profile, which is `result`. False for lack of memory. */
PFK_NODISCARD bool pfk_account_for_routes(const pfk_builds *builds, const pfk_routes *routes,
                                          const pfk_profile *result, pfk_remap_report *report);

#endif
