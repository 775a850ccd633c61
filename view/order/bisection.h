/*
 * Ordering functions by recursive balanced graph bisection: Dhulipala et al., "Compressing Graphs
 * and Indexes with Recursive Graph Bisection" (KDD 2016), as Hoag et al. apply it in "Optimizing
 * Function Layout for Mobile Applications" (LCTES 2023).
 */
#ifndef PFK_VIEW_ORDER_BISECTION_H
#define PFK_VIEW_ORDER_BISECTION_H

#include "base/memory/memory.h"

/* A function, and the utility vertices that it is joined to. */
typedef struct pfk_order_vertex {
    uint64_t guid;
    uint32_t *utilities;
    uint32_t degree;
} pfk_order_vertex;

/*
 * Reorder the vertices so that those which share utilities lie close together. Where nothing is
 * gained they keep their order. Utilities are numbers below `utility_count`, and their lists are
 * spoilt. `threads` may be 0, for all cores. False for lack of memory.
 */
PFK_NODISCARD bool pfk_order_by_bisection(pfk_order_vertex *vertices, size_t count,
                                          size_t utility_count, unsigned threads);

#endif
