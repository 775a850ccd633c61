/* Turns what counts by blocks, as YAML does, into fdata's lines, with the graph from an ELF file.
 */
#ifndef PFK_MODEL_BOLT_OFFSETS_H
#define PFK_MODEL_BOLT_OFFSETS_H

#include "model/bolt/fit.h"

/* The line with the counts of `record` for one of a block's edges, in the function `name`. */
pfk_bolt_record pfk_line_of_edge(const pfk_machine_function *function, uint32_t name,
                                 uint32_t block, uint32_t edge, pfk_bolt_record record);

/*
 * Append the lines of an edge, a call or a sample to `lines`, which has the function's name. A
 * record that does not fit, or of another kind, gives none, and an edge that skips a block gives
 * two. Names are in `pool`. False for lack of memory.
 */
PFK_NODISCARD bool pfk_add_lines_of_record(const pfk_program *program,
                                           const pfk_machine_function *function,
                                           const pfk_pool *pool, pfk_bolt_record record,
                                           pfk_bolt_body *lines);

#endif
