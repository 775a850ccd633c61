/* Remapping a sample profile. See pfk_remapper for the contract. */
#ifndef PFK_REMAP_SAMPLE_REMAP_H
#define PFK_REMAP_SAMPLE_REMAP_H

#include "remap/families.h"

PFK_NODISCARD bool pfk_remap_samples(pfk_profile *profile, pfk_code_version *new,
                                     const pfk_remap_options *options, pfk_remap_report *report,
                                     pfk_error *err);

#endif
