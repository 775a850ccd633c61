/* Ordering functions so that a caller lies close to its hot callees, and hot code close together.
 */
#ifndef PFK_VIEW_ORDER_CALL_CHAINS_H
#define PFK_VIEW_ORDER_CALL_CHAINS_H

#include "base/memory/memory.h"

typedef struct pfk_call_node {
    uint64_t samples;
    uint64_t size;         /* in bytes; not 0 */
    uint64_t calls;        /* from all others */
    uint64_t caller_calls; /* from the one that calls it most; 0 if there is none */
    uint32_t caller;       /* the index of that one */
} pfk_call_node;

/* Fill `order` with the indices of the nodes. Ties go to the lower index. False for lack of memory.
 */
PFK_NODISCARD bool pfk_order_call_chains(const pfk_call_node *nodes, size_t count, uint32_t *order);

#endif
