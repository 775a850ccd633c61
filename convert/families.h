/* What a merge or a transform leaves to the family of its profile. */
#ifndef PFK_CONVERT_FAMILIES_H
#define PFK_CONVERT_FAMILIES_H

#include "model/profile.h"

#include <profkit/convert.h>
#include <profkit/infer.h>

typedef struct pfk_family_transforms {
    /*
     * Join the variants of each function that a sum or a transform kept apart, by `policy` where
     * they are of different versions of the code. What that remaps is added to `remapped`.
     */
    bool (*join_variants)(pfk_profile *profile, const pfk_version_policy *policy, unsigned threads,
                          pfk_remap_statistics *remapped, pfk_error *err);
    /* Give every copy of a function its attributes. False for lack of memory. May be NULL. */
    bool (*spread_attributes)(pfk_profile *profile, unsigned threads);
    /* As pfk_infer(); `report` is all 0 before. NULL if the family's counts are exact. */
    bool (*infer)(pfk_profile *profile, const pfk_program *program, unsigned threads,
                  bool allow_loss, pfk_infer_report *report, pfk_error *err);
    /* Gives how many there were. NULL if the family's profiles cannot do without them. */
    size_t (*drop_call_targets)(pfk_profile *profile);
} pfk_family_transforms;

const pfk_family_transforms *pfk_transforms_of(const pfk_profile *profile);

#endif
