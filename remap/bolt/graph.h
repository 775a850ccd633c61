/* A function's stops as a graph, with those of some callees spliced in at their calls. */
#ifndef PFK_REMAP_BOLT_GRAPH_H
#define PFK_REMAP_BOLT_GRAPH_H

#include "base/memory/table.h"
#include "remap/bolt/anchors.h"
#include "remap/match/name.h"
#include "remap/match/virtual_inlining.h"

typedef enum pfk_shape {
    PFK_SHAPE_CALL,
    PFK_SHAPE_STRAIGHT,
    PFK_SHAPE_FORK, /* the taken way comes first */
    PFK_SHAPE_SWITCH,
    PFK_SHAPE_EXIT,
    PFK_SHAPE_UNKNOWN, /* a block that a profile left out */
} pfk_shape;

typedef struct pfk_way {
    uint32_t to;
    uint32_t edge; /* among the function's successors, or PFK_NONE */
    double chance; /* in an old graph; those of a node add up to at most 1 */
} pfk_way;

typedef struct pfk_node {
    pfk_stop stop;
    pfk_shape shape;
    bool is_dead_end;
    bool is_in_loop; /* set by pfk_order_graph() */
    uint32_t frame;
    uint32_t splice; /* of a call: the frame of its callee, or 0 */
    uint32_t first_way, way_count;
    uint64_t targets;           /* of a switch: a hash of where its ways lead */
    pfk_version_symbol *callee; /* or NULL */
    const pfk_machine_block *block;
    const pfk_machine_mark *mark; /* or NULL */
    uint32_t functions[2];        /* the base names of those in the mark's source, or 0 */
    /* In an old graph, and for all calls of the frame's function. */
    double count, entering;
    uint32_t first_record, record_count;
} pfk_node;

typedef struct pfk_graph_frame {
    pfk_version_symbol *symbol;
    const pfk_machine_function *machine;
    const pfk_variant *variant;
    uint32_t first_node;
    uint32_t call; /* the node, or PFK_NONE in frame 0 */
    double entries; /* in an old graph */
    bool has_gaps;  /* some ways between its blocks are not known */
} pfk_graph_frame;

/* Start it as {builds, build}. One thread reuses it from function to function. */
typedef struct pfk_graph {
    const pfk_builds *builds;
    const pfk_build *build;
    PFK_VEC(pfk_graph_frame) frames;
    pfk_virtual_frames inline_tree; /* by frame */
    PFK_VEC(pfk_node) nodes; /* frame by frame */
    PFK_VEC(pfk_way) ways;
    pfk_placed_records records; /* node by node */
    bool has_mispredictions;
    pfk_arena arena;
    /* Scratch. */
    pfk_stops stops;
    pfk_ids block_starts;
    pfk_machine_flow flow;
    pfk_name_parser parser;
    pfk_table bases;
} pfk_graph;

void pfk_graph_free(pfk_graph *graph);

/* These are false for lack of memory. A symbol has blocks, and if it is old also a profile. */

PFK_NODISCARD bool pfk_begin_graph(pfk_graph *graph, pfk_version_symbol *symbol);

/* Add the callee of a node. The way past the call stays. */
PFK_NODISCARD bool pfk_splice_callee(pfk_graph *graph, uint32_t node);

/* Replace `order` by all nodes, each after those that it leads to, but for loops. */
PFK_NODISCARD bool pfk_order_graph(pfk_graph *graph, pfk_ids *order);

static inline const pfk_way *pfk_ways_of(const pfk_graph *graph, const pfk_node *node)
{
    return graph->ways.items + node->first_way;
}

/* Where a spliced call leads into. */
static inline uint32_t pfk_inside(const pfk_graph *graph, const pfk_node *call)
{
    return graph->frames.items[call->splice].first_node;
}

#endif
