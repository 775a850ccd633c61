/* Where the places of one of BOLT's profiles are in the source. */
#ifndef PFK_MODEL_MEASURE_BOLT_SOURCE_LINES_H
#define PFK_MODEL_MEASURE_BOLT_SOURCE_LINES_H

#include "model/bolt/machine.h"
#include "model/measure/source_lines.h"

/* The row of an offset, if the debug information describes that code. `code` may be NULL. */
const pfk_address_row *pfk_row_of_offset(const pfk_source_map *map,
                                         const pfk_machine_function *code, uint64_t offset);

/* The number in the map of the function whose out-of-line code this is, or 0. */
uint32_t pfk_source_of_machine_code(const pfk_source_map *map, const pfk_machine_function *code);

/* The family's `find_sources`. */
bool pfk_find_bolt_sources(pfk_source_lines *lines);

/* The line of an offset or of a block's end, in a located function. Inlined code has that of its
 * call. */
uint32_t pfk_line_of_bolt_place(const pfk_source_lines *lines, uint32_t name, uint64_t place);

#endif
