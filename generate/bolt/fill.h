/* From traces, or from samples without branch records, to one of BOLT's profiles by offsets. */
#ifndef PFK_GENERATE_BOLT_FILL_H
#define PFK_GENERATE_BOLT_FILL_H

#include "generate/count/aggregate.h"
#include "program/bolt/bat.h"
#include "program/bolt/discovery.h"

/*
 * Fill an empty profile that has the pool of the discovered program. This adds the numbers of runs
 * to the report, and leaves the counts only fit to be freed. With `only_on_instructions`, the few
 * samples that lie inside one are left out, since inference would take their functions for stale.
 */
PFK_NODISCARD bool pfk_fill_bolt_profile(pfk_aggregation *aggregation, pfk_discovery *discovery,
                                         const pfk_bat *bat, bool only_on_instructions,
                                         pfk_profile *profile, pfk_error *err);

#endif
