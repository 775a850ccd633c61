/*
 * Counting what a remap did to the functions and call sites of a sample profile, as clang's
 * staleness report does.
 */
#ifndef PFK_REMAP_SAMPLE_STATISTICS_H
#define PFK_REMAP_SAMPLE_STATISTICS_H

#include "remap/sample/remapping.h"

/* Sum up a finished transfer to `profile`. `report` may be NULL. False for lack of memory. */
PFK_NODISCARD bool pfk_make_report(pfk_remapping *remapping, const pfk_profile *profile,
                                   pfk_remap_report *report);

#endif
