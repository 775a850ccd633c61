/* The JSON of pfk_write_diff_json(), appended to a buffer. */
#ifndef PFK_VIEW_COMPARE_DIFF_REPORT_H
#define PFK_VIEW_COMPARE_DIFF_REPORT_H

#include "base/memory/buffer.h"

#include <profkit/compare.h>

PFK_NODISCARD bool pfk_put_diff_json(pfk_buffer *out, const pfk_diff *diff,
                                     const pfk_comparison_report *report, pfk_error *err);

#endif
