#ifndef PFK_REMAP_BOLT_SHARES_H
#define PFK_REMAP_BOLT_SHARES_H

#include "remap/bolt/route.h"

/*
 * Plan the route of each profiled function to its partner, and to the other functions that its
 * calls now lead to, and share its profile among those and the callers that have taken its code.
 * There is a carrier for each thread. False for lack of memory.
 */
PFK_NODISCARD bool pfk_plan_routes(pfk_carrier *carriers, unsigned threads, pfk_routes *routes);

#endif
