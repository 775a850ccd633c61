/* The JSON of pfk_write_validation() and pfk_write_diff_json(), appended to a buffer. */
#ifndef PFK_VALIDATE_JSON_H
#define PFK_VALIDATE_JSON_H

#include "base/memory/buffer.h"

#include <profkit/compare.h>
#include <profkit/validate.h>

PFK_NODISCARD bool pfk_put_validation_json(pfk_buffer *out, const pfk_validation *validation,
                                           pfk_error *err);
PFK_NODISCARD bool pfk_put_diff_json(pfk_buffer *out, const pfk_diff *diff,
                                     const pfk_comparison_report *report, pfk_error *err);

#endif
