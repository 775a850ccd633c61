/* The first half of a remap, for a merge that leaves the second to the end. */
#ifndef PFK_REMAP_SAMPLE_FOLLOW_H
#define PFK_REMAP_SAMPLE_FOLLOW_H

#include "remap/match/version.h"

#include <profkit/convert.h>

/*
 * Give the functions that were renamed their names in `new->program`, and change nothing else. Adds
 * their number and samples to `carried`. Quick if the program has all of the profile's names. For
 * `new`, see pfk_prepare_version().
 */
PFK_NODISCARD bool pfk_follow_renames(pfk_profile *profile, pfk_version *new, unsigned threads,
                                      pfk_carried *carried, pfk_error *err);

#endif
