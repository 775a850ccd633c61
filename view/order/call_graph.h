/* A symbol ordering file from the call graph of a profile. */
#ifndef PFK_VIEW_ORDER_CALL_GRAPH_H
#define PFK_VIEW_ORDER_CALL_GRAPH_H

#include "model/profile.h"

#include <profkit/order.h>

/* A family's `write_order`. */
PFK_NODISCARD bool pfk_write_call_graph_order(const pfk_profile *profile, const char *path,
                                              const pfk_order_options *options, pfk_error *err);

#endif
