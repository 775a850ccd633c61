/* The remap report of a BOLT profile: what became of each old function's counts. */
#ifndef PFK_REMAP_BOLT_STATISTICS_H
#define PFK_REMAP_BOLT_STATISTICS_H

#include "remap/bolt/mapping.h"

#include <profkit/remap.h>

/* Sum up what the mappings made of the old profile, which is `result`. False for lack of memory. */
PFK_NODISCARD bool pfk_report_mappings(const pfk_build_pair *builds,
                                       const pfk_function_mappings *mappings,
                                       const pfk_profile *result, pfk_remap_report *report);

#endif
