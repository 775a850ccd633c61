/* Dropping the call targets of an instrumentation profile. */
#ifndef PFK_CONVERT_INSTR_CALL_TARGETS_H
#define PFK_CONVERT_INSTR_CALL_TARGETS_H

#include "model/profile.h"

/* The family's `drop_call_targets`. */
size_t pfk_drop_instr_call_targets(pfk_profile *profile);

#endif
