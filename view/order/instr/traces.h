/* An order file from the temporal traces of an instrumentation profile. */
#ifndef PFK_VIEW_ORDER_INSTR_TRACES_H
#define PFK_VIEW_ORDER_INSTR_TRACES_H

#include <profkit/order.h>

/* The family's `write_order`. */
PFK_NODISCARD bool pfk_write_trace_order(const pfk_profile *profile, const char *path,
                                         const pfk_order_options *options, pfk_error *err);

#endif
