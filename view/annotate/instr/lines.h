/* An instrumentation profile's counts on source lines. */
#ifndef PFK_VIEW_ANNOTATE_INSTR_LINES_H
#define PFK_VIEW_ANNOTATE_INSTR_LINES_H

#include "view/annotate/collector.h"

/* The family's `collect_lines`. */
PFK_NODISCARD bool pfk_collect_instr_lines(pfk_line_collector *collector, pfk_error *err);

#endif
