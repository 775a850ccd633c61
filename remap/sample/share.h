/*
 * A function that was not inlined has one profile for all its callers. If some of them now have its
 * code themselves, or call another function instead, each takes its share by its count of calls.
 */
#ifndef PFK_REMAP_SAMPLE_SHARE_H
#define PFK_REMAP_SAMPLE_SHARE_H

#include "remap/sample/remapping.h"

/*
 * Take the shares out of their functions: as inlinees for the callers that have the code, and into
 * `match->shares` for the others. No sample is gained or lost. False for lack of memory.
 */
PFK_NODISCARD bool pfk_share_among_callers(pfk_remapping *remapping, pfk_profile *profile);

#endif
