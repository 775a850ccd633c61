#ifndef PFK_INFER_BOLT_INFER_H
#define PFK_INFER_BOLT_INFER_H

#include "model/program/program.h"

#include <profkit/infer.h>

/* As pfk_infer(), for one of BOLT's profiles. `report` is all 0 before. */
PFK_NODISCARD bool pfk_infer_machine_profile(pfk_profile *profile, const pfk_program *program,
                                             unsigned threads, bool allow_loss,
                                             pfk_infer_report *report, pfk_error *err);

#endif
