/*
 * Count inference for a BOLT profile. Each function is repaired by min-cost flow. That changes its
 * calls, so functions that are now called more often than entered are inferred again, for a few
 * rounds.
 */
#ifndef PFK_INFER_BOLT_INFER_H
#define PFK_INFER_BOLT_INFER_H

#include "model/program/program.h"

#include <profkit/infer.h>

/* As pfk_infer(), for one of BOLT's profiles. `report` is all 0 before. */
PFK_NODISCARD bool pfk_infer_bolt_profile(pfk_profile *profile, const pfk_program *program,
                                          unsigned threads, bool allow_loss,
                                          pfk_infer_report *report, pfk_error *err);

#endif
