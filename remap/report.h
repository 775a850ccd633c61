#ifndef PFK_REMAP_REPORT_H
#define PFK_REMAP_REPORT_H

#include "remap/match/match.h"

/* Add a function's samples, and keep it if it is among the worst. */
void pfk_report_function(pfk_remap_report *report, const pfk_remapped_function *function);

/* Sum up a finished transfer to `profile`. `report` may be NULL. False for lack of memory. */
PFK_NODISCARD bool pfk_make_report(pfk_match *match, const pfk_profile *profile,
                                   pfk_remap_report *report);

#endif
