/* Counts for new code, where the graph shows that it runs as often as matched code. */
#ifndef PFK_REMAP_SAMPLE_PLANNING_PROPAGATION_H
#define PFK_REMAP_SAMPLE_PLANNING_PROPAGATION_H

#include "remap/sample/planning/plan.h"

/* Fill in the plan's propagated counts from the planner's alignment. False for lack of memory. */
PFK_NODISCARD bool pfk_plan_propagation(pfk_planner *planner, pfk_plan *plan);

#endif
