/*
 * When a call is gone, its callee either runs less, or is now called from somewhere else. Only in
 * the second case are the samples under that call worth keeping.
 */
#ifndef PFK_REMAP_SAMPLE_LOST_CALLS_H
#define PFK_REMAP_SAMPLE_LOST_CALLS_H

#include "remap/sample/remapping.h"

/*
 * Set `has_only_old_callers` on each old function whose calls in the new program are all accounted
 * for. False for lack of memory.
 */
PFK_NODISCARD bool pfk_find_callees_without_new_callers(pfk_remapping *remapping);

#endif
