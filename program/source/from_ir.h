/* The source map of LLVM IR, from the debug locations of its instructions. */
#ifndef PFK_PROGRAM_SOURCE_FROM_IR_H
#define PFK_PROGRAM_SOURCE_FROM_IR_H

#include "model/program/source_map.h"
#include "program/ir/module.h"

/* What the map needs of an instrumented function's graph. */
typedef struct pfk_ir_record {
    uint32_t name;
    uint64_t hash;
} pfk_ir_record;

/*
 * Add a module's functions: by blocks those for which `records` has a name, and else by line
 * offsets and probes. `records` has an item for each function. Of the copies of an instrumented
 * function, that in the module of the lowest `rank` counts. False for lack of memory.
 */
PFK_NODISCARD bool pfk_map_ir_module(pfk_source_map *map, pfk_pool *pool,
                                     const pfk_ir_module *module, const pfk_ir_record *records,
                                     uint64_t rank);

#endif
