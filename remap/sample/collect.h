/* Describing a sample profile, a program or both as a version of the code, for the matcher. */
#ifndef PFK_REMAP_SAMPLE_COLLECT_H
#define PFK_REMAP_SAMPLE_COLLECT_H

#include "remap/match/version.h"

/*
 * The bits of a location that the profile and both programs have in common. Flow-sensitive copies
 * of a probe are one anchor, and so are those of a line unless all three are flow-sensitive. Either
 * program may be NULL.
 */
pfk_location pfk_location_mask(const pfk_profile *profile, const pfk_program *program,
                               const pfk_program *other);

/* The bits of a location that flow-sensitive copies of one piece of code have in common. */
pfk_location pfk_base_location_mask(const pfk_profile *profile);

/*
 * Fill in a version that has its scheme, its mask and perhaps its program. `profile` may be NULL,
 * and is borrowed. False for lack of memory. Free the version either way.
 */
PFK_NODISCARD bool pfk_collect_version(pfk_code_version *version, const pfk_profile *profile);

/*
 * Make `new` ready to be matched with a profile. Start it as {program}. If it has been matched with
 * another, what depends on the program alone is kept. False for lack of memory; then only free it.
 */
PFK_NODISCARD bool pfk_prepare_version(pfk_code_version *new, pfk_scheme scheme, pfk_location mask);

#endif
