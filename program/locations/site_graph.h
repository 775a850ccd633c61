/* From the graph of a routine's machine blocks to the graph of each function that is in it. */
#ifndef PFK_PROGRAM_LOCATIONS_SITE_GRAPH_H
#define PFK_PROGRAM_LOCATIONS_SITE_GRAPH_H

#include "program/code/function_cfg.h"
#include "program/locations/site_table.h"

/* Control passes a location of an instance at this instruction. */
typedef struct pfk_passage {
    uint32_t instruction, instance, site;
} pfk_passage;

/* Zero it to start. One thread reuses it from routine to routine. */
typedef struct pfk_site_graph {
    PFK_VEC(pfk_passage) passages; /* for the caller to fill, in the order of the instructions */
    PFK_VEC(pfk_sort_item) by_instance;
    PFK_VEC(struct pfk_block_marks) marks;
    PFK_VEC(struct pfk_subtree) subtrees;
    pfk_ids stack;
} pfk_site_graph;

/*
 * Note the edges, entries and exits that the passages imply, and forget them. Each instance comes
 * after its parent. False for lack of memory.
 */
PFK_NODISCARD bool pfk_connect_sites(pfk_site_graph *graph, pfk_site_table *table,
                                     const pfk_cfg *cfg, const pfk_instance *instances,
                                     size_t instance_count);

void pfk_site_graph_free(pfk_site_graph *graph);

#endif
