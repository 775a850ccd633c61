/* Traces from counts that lack some of what a trace has. Both are false only for lack of memory. */
#ifndef PFK_GENERATE_BOLT_IMPUTE_H
#define PFK_GENERATE_BOLT_IMPUTE_H

#include "generate/count/counts.h"
#include "model/bolt/machine.h"

/* Give an end to those of the packed traces that have none, as far as that can be guessed. */
PFK_NODISCARD bool pfk_impute_ends(pfk_table *traces, pfk_code_map *map,
                                   const pfk_program *program);

/* Add the ranges and branches of unsymbolized counts, which are packed, to their traces. */
PFK_NODISCARD bool pfk_trace_counts(pfk_counts *counts, pfk_code_map *map);

#endif
