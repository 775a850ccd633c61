/* Completing what DWARF says of each function, so that it is what the compiler will look up. */
#ifndef PFK_PROGRAM_DWARF_SOURCE_FUNCTIONS_H
#define PFK_PROGRAM_DWARF_SOURCE_FUNCTIONS_H

#include "program/dwarf/debug_info.h"
#include "program/elf/image.h"
#include "program/probes/probes.h"

/*
 * Find each subprogram's entry, and give each scope the linkage name and first line of its source
 * function where DWARF lacks them. False for lack of memory.
 */
PFK_NODISCARD bool pfk_resolve_source_functions(pfk_debug_info *info, const pfk_image *image,
                                                const pfk_probes *probes, unsigned threads);

#endif
