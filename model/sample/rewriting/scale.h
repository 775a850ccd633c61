/* Scaling and rounding the records of a sample profile, as model/scale.h describes. */
#ifndef PFK_MODEL_SAMPLE_REWRITING_SCALE_H
#define PFK_MODEL_SAMPLE_REWRITING_SCALE_H

#include "model/sample/profile.h"
#include "model/scale.h"

PFK_NODISCARD bool pfk_scale_samples(pfk_profile *profile, const pfk_scaling *scaling);
void pfk_round_samples(pfk_profile *profile, const pfk_rounding *rounding);
bool pfk_samples_have_fractions(const pfk_profile *profile);

#endif
