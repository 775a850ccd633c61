/*
 * Builds the remapped profile. Each new function gets the sum of the counts that were mapped to it,
 * repaired by min-cost flow. New code that is called gets even branch probabilities, and entries
 * whose calls were lost get an unknown caller.
 */
#ifndef PFK_REMAP_BOLT_ASSEMBLE_H
#define PFK_REMAP_BOLT_ASSEMBLE_H

#include "remap/bolt/mapping.h"

/*
 * Put the functions that the mappings lead to into `result`, which is empty and shares the old
 * profile's pool. There is a mapper for each thread. False for lack of memory.
 */
PFK_NODISCARD bool pfk_assemble(pfk_mapper *mappers, unsigned threads,
                                const pfk_function_mappings *mappings, pfk_profile *result);

#endif
