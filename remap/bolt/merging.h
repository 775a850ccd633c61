/* The steps of merging BOLT's profiles onto a program. See pfk_remapper for the contracts. */
#ifndef PFK_REMAP_BOLT_MERGING_H
#define PFK_REMAP_BOLT_MERGING_H

#include "remap/families.h"

pfk_alignment pfk_bolt_alignment(const pfk_profile *input, const pfk_program *program);

PFK_NODISCARD bool pfk_follow_bolt_renames(pfk_profile *profile, pfk_code_version *new,
                                           unsigned threads, pfk_remap_statistics *statistics,
                                           pfk_error *err);

PFK_NODISCARD bool pfk_check_bolt_sum(const pfk_profile *sum, const pfk_version_policy *policy,
                                      bool was_remapped, const pfk_warnings *warnings,
                                      pfk_error *err);

#endif
