/* The steps of merging sample profiles onto a program. See pfk_remapper for the contracts. */
#ifndef PFK_REMAP_SAMPLE_MERGING_H
#define PFK_REMAP_SAMPLE_MERGING_H

#include "remap/families.h"

pfk_alignment pfk_sample_alignment(const pfk_profile *input, const pfk_program *program);

PFK_NODISCARD bool pfk_follow_sample_renames(pfk_profile *profile, pfk_code_version *new,
                                             unsigned threads, pfk_remap_statistics *statistics,
                                             pfk_error *err);

#endif
