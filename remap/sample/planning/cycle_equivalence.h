/* Which locations of a function run equally often, whatever the input. */
#ifndef PFK_REMAP_SAMPLE_PLANNING_CYCLE_EQUIVALENCE_H
#define PFK_REMAP_SAMPLE_PLANNING_CYCLE_EQUIVALENCE_H

#include "model/program/program.h"

/*
 * Give each site a label, such that sites with equal labels lie on the same paths and cycles of the
 * graph. Item `site_count` labels the call of the function itself. Label 0 says nothing. Takes
 * linear time. To free(); NULL for lack of memory.
 */
uint64_t *pfk_cycle_equivalence_labels(const pfk_body *body);

#endif
