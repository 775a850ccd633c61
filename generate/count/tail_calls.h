/*
 * Putting back the frames that tail calls took off the stack, from the branches that were sampled.
 */
#ifndef PFK_GENERATE_COUNT_TAIL_CALLS_H
#define PFK_GENERATE_COUNT_TAIL_CALLS_H

#include "generate/count/counts.h"

/* For one thread. Zero it to start; it then knows of no tail calls. */
typedef struct pfk_tail_calls {
    /* Sorted. A value is a pair of a pc and the function that it led to. */
    PFK_VEC(pfk_sort_item) calls; /* by pc */
    PFK_VEC(pfk_sort_item) jumps; /* by the function that they leave */
    size_t max_length;
    pfk_table answers; /* by call and function: one more than an index into `paths` */
    pfk_ids paths;     /* pcs of jumps, each path followed by 0 */
    PFK_VEC(struct pfk_search_step) steps;
    PFK_VEC(const pfk_sort_item *) path;
    uint32_t *visits, search; /* by name: the latest search that got there */
} pfk_tail_calls;

/* Both are false only for lack of memory. */

PFK_NODISCARD bool pfk_find_tail_calls(pfk_tail_calls *graph, pfk_code_map *map,
                                       const pfk_table *branches,
                                       struct pfk_context_limit max_length);

/* Append the pcs of the jumps by which a call got to `function`, if there is just one path. */
PFK_NODISCARD bool pfk_append_tail_calls(pfk_tail_calls *graph, pfk_pc call, uint32_t function,
                                         pfk_ids *pcs);

void pfk_tail_calls_free(pfk_tail_calls *graph);

#endif
