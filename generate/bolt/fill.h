/* From traces, or from samples without branch records, to one of BOLT's profiles by offsets. */
#ifndef PFK_GENERATE_BOLT_FILL_H
#define PFK_GENERATE_BOLT_FILL_H

#include "generate/count/aggregate.h"
#include "program/bolt/bat.h"
#include "program/bolt/discovery.h"

/*
 * Fill an empty profile that has the pool of the census's program. The aggregation's account gets
 * the numbers of runs, and its counts are only fit to be freed afterwards.
 */
PFK_NODISCARD bool pfk_fill_flow(pfk_aggregation *aggregation, pfk_census *census,
                                 const pfk_translation *translation, pfk_profile *profile,
                                 pfk_error *err);

#endif
