/* Making the new version's records from the old one's. */
#ifndef PFK_REMAP_INSTR_TRANSFER_H
#define PFK_REMAP_INSTR_TRANSFER_H

#include "remap/instr/versions.h"

#include <profkit/remap.h>

/*
 * Replace the profile's records, which `versions` then no longer describes. Call targets keep their
 * old names. False for lack of memory.
 */
PFK_NODISCARD bool pfk_transfer_records(pfk_profile *profile, pfk_instr_versions *versions,
                                        bool keep_missing, pfk_remap_report *report);

#endif
