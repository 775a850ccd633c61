/* The order in which the pre-inliner takes functions: callers first, as far as cycles allow. */
#ifndef PFK_CONVERT_SAMPLE_PREINLINE_CALL_ORDER_H
#define PFK_CONVERT_SAMPLE_PREINLINE_CALL_ORDER_H

#include "base/memory/sort.h"
#include "model/sample/tree.h"

/*
 * Functions are numbered in name order. A call's key is a pair of caller and callee, and its value
 * its weight; the calls are sorted. `order` gets each function once. False for lack of memory.
 */
PFK_NODISCARD bool pfk_order_calls(const pfk_sort_item *calls, size_t call_count,
                                   uint32_t function_count, uint32_t *order);

#endif
