/* From the CFG of a binary function to a graph over the locations of each source function in it. */
#ifndef PFK_PROGRAM_LOCATIONS_SITE_GRAPH_H
#define PFK_PROGRAM_LOCATIONS_SITE_GRAPH_H

#include "program/code/function_cfg.h"
#include "program/locations/site_table.h"

/* A location occurs at this instruction, in this instance of its function. */
typedef struct pfk_occurrence {
    uint32_t instruction, instance, site;
} pfk_occurrence;

/* Zero it to start. One thread reuses it from binary function to binary function. */
typedef struct pfk_site_graph {
    PFK_VEC(pfk_occurrence)
    occurrences; /* for the caller to fill, in the order of the instructions */
    PFK_VEC(pfk_sort_item) by_instance;
    PFK_VEC(struct pfk_block_marks) marks;
    PFK_VEC(struct pfk_subtree) subtrees;
    pfk_ids stack;
} pfk_site_graph;

/*
 * Note the edges, entries and exits that the occurrences imply, and forget them. Each instance
 * comes after its parent. False for lack of memory.
 */
PFK_NODISCARD bool pfk_connect_sites(pfk_site_graph *graph, pfk_site_table *table,
                                     const pfk_cfg *cfg, const pfk_instance *instances,
                                     size_t instance_count);

void pfk_site_graph_free(pfk_site_graph *graph);

#endif
