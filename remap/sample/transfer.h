/* Rewriting a profile by the plans for its functions. */
#ifndef PFK_REMAP_SAMPLE_TRANSFER_H
#define PFK_REMAP_SAMPLE_TRANSFER_H

#include "remap/sample/remapping.h"

/* Fail with PFK_E_LIMIT if a function has too many versions to align each with its match. */
PFK_NODISCARD bool pfk_check_version_limit(const pfk_remapping *remapping, pfk_error *err);

/*
 * Rewrite the profile that the old version was collected from, finalize its attributes, and fill in
 * the statistics. False for lack of memory.
 */
PFK_NODISCARD bool pfk_transfer(pfk_remapping *remapping, pfk_profile *profile, unsigned threads);

#endif
