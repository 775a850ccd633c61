/* Remapping within one profile: from the other variants of a function onto a chosen one. */
#ifndef PFK_REMAP_SAMPLE_VARIANTS_H
#define PFK_REMAP_SAMPLE_VARIANTS_H

#include "model/sample/profile.h"

#include <profkit/remap.h>

typedef struct pfk_chosen_variant {
    uint32_t name; /* in the profile's pool */
    uint64_t checksum;
} pfk_chosen_variant;

/*
 * Carry every node that has one of these names, but another checksum, onto the chosen version, and
 * add up what then is equal. All that is known of a version is its own samples. No name repeats,
 * their order does not matter, and the profile has no fractions. Nothing is renamed. Function
 * attributes become the chosen version's, if it has any. `report` may be NULL.
 */
PFK_NODISCARD bool pfk_remap_variants(pfk_profile *profile, const pfk_chosen_variant *chosen,
                                      size_t count, unsigned threads, pfk_remap_report *report,
                                      pfk_error *err);

#endif
