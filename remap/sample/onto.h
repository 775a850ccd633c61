/* Remapping many profiles, one after another, onto one program. */
#ifndef PFK_REMAP_SAMPLE_ONTO_H
#define PFK_REMAP_SAMPLE_ONTO_H

#include "remap/match/version.h"

#include <profkit/remap.h>

/* pfk_remap() onto `new->program`. For `new`, see pfk_prepare_version(). */
PFK_NODISCARD bool pfk_remap_onto(pfk_profile *profile, pfk_version *new,
                                  const pfk_remap_options *options, pfk_remap_report *report,
                                  pfk_error *err);

#endif
