/*
 * Divides each old function's profile among its match, the callers that have inlined it and the
 * functions that its calls now go to. A caller's share changes those of its callees, so this is a
 * fixed-point iteration over the call graph.
 */
#ifndef PFK_REMAP_BOLT_SHARES_H
#define PFK_REMAP_BOLT_SHARES_H

#include "remap/bolt/mapping.h"

/*
 * Plan all mappings, and set their shares. There is a mapper for each thread. False for lack of
 * memory.
 */
PFK_NODISCARD bool pfk_plan_mappings(pfk_mapper *mappers, unsigned threads,
                                     pfk_function_mappings *mappings);

#endif
