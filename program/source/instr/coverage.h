/* The source map of an instrumented binary, from the coverage mapping of -fcoverage-mapping. */
#ifndef PFK_PROGRAM_SOURCE_INSTR_COVERAGE_H
#define PFK_PROGRAM_SOURCE_INSTR_COVERAGE_H

#include "base/files/cursor.h"
#include "model/profile.h"
#include "model/program/source_map.h"

#define PFK_COVERAGE_FILES "__llvm_covmap"
#define PFK_COVERAGE_FUNCTIONS "__llvm_covfun"

/*
 * Map the functions that have a record in `shapes`, whose pool is the program's. The cursors are
 * over those two sections.
 */
PFK_NODISCARD bool pfk_map_coverage(pfk_source_map *map, const pfk_profile *shapes,
                                    pfk_cursor files, pfk_cursor functions);

#endif
