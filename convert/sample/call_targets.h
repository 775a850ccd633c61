/* Dropping the call targets of a sample profile. */
#ifndef PFK_CONVERT_SAMPLE_CALL_TARGETS_H
#define PFK_CONVERT_SAMPLE_CALL_TARGETS_H

#include "model/profile.h"

/* The family's `drop_call_targets`. */
size_t pfk_drop_sample_call_targets(pfk_profile *profile);

#endif
