#ifndef PFK_REMAP_BOLT_ASSEMBLE_H
#define PFK_REMAP_BOLT_ASSEMBLE_H

#include "remap/bolt/route.h"

/*
 * Put the functions that the routes lead to into `result`, which is empty and shares the old
 * profile's pool. There is a carrier for each thread. False for lack of memory.
 */
PFK_NODISCARD bool pfk_assemble(pfk_carrier *carriers, unsigned threads, const pfk_routes *routes,
                                pfk_profile *result);

#endif
