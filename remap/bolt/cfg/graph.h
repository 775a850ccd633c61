/*
 * A function's CFG with one node for each anchor. Callees may be virtually inlined at their calls.
 * The graph of an old function also has the profile's counts and branch probabilities.
 */
#ifndef PFK_REMAP_BOLT_CFG_GRAPH_H
#define PFK_REMAP_BOLT_CFG_GRAPH_H

#include "base/memory/table.h"
#include "remap/bolt/cfg/anchors.h"
#include "remap/match/name.h"
#include "remap/match/virtual_inlining.h"

typedef enum pfk_node_shape {
    PFK_SHAPE_CALL,
    PFK_SHAPE_STRAIGHT,
    PFK_SHAPE_BRANCH, /* the taken edge comes first */
    PFK_SHAPE_SWITCH,
    PFK_SHAPE_EXIT,
    PFK_SHAPE_UNKNOWN, /* a block that a profile left out */
} pfk_node_shape;

typedef struct pfk_graph_edge {
    uint32_t to;
    uint32_t successor; /* among the function's successors, or PFK_NONE */
    double probability; /* in an old graph; those of a node add up to at most 1 */
} pfk_graph_edge;

typedef struct pfk_graph_node {
    pfk_cfg_anchor anchor;
    pfk_node_shape shape;
    bool is_dead_end;
    bool is_in_loop; /* set by pfk_order_graph() */
    uint32_t frame;
    uint32_t callee_frame; /* of a call: the frame of its callee, or 0 */
    uint32_t first_edge, edge_count;
    uint32_t case_key;          /* its block's, if it is the first node of that */
    uint32_t edge_owner;        /* one more than the earlier switch whose edges it shares, or 0 */
    uint64_t targets;           /* of a switch: a hash of its targets */
    pfk_version_symbol *callee; /* or NULL */
    const pfk_machine_block *block;
    const pfk_machine_fingerprint *fingerprint; /* or NULL */
    uint32_t functions[2]; /* the base names of those in the fingerprint's source, or 0 */
    /*
     * In an old graph, summed over all calls of the frame's function. `entering` is the part of the
     * count that no edge explains.
     */
    double count, entering;
    uint32_t first_record, record_count;
} pfk_graph_node;

typedef struct pfk_graph_frame {
    pfk_version_symbol *symbol;
    const pfk_machine_function *machine;
    const pfk_variant *variant;
    uint32_t first_node;
    uint32_t call;  /* the node, or PFK_NONE in frame 0 */
    double entries; /* in an old graph */
    bool has_gaps;  /* some edges between its blocks are not known */
} pfk_graph_frame;

/* Start it as {builds, build}. One thread reuses it from function to function. */
typedef struct pfk_anchor_graph {
    const pfk_build_pair *builds;
    const pfk_build *build;
    PFK_VEC(pfk_graph_frame) frames;
    pfk_virtual_frames inline_tree; /* by frame */
    PFK_VEC(pfk_graph_node) nodes;  /* frame by frame */
    PFK_VEC(pfk_graph_edge) edges;
    pfk_placed_records records; /* node by node */
    bool has_mispredictions;
    pfk_arena arena;
    /* Scratch. */
    pfk_cfg_anchors cfg_anchors;
    pfk_ids block_starts;
    pfk_counted_cfg cfg;
    pfk_name_parser parser;
    pfk_table bases;
} pfk_anchor_graph;

void pfk_anchor_graph_free(pfk_anchor_graph *graph);

/* These are false for lack of memory. A symbol has blocks, and if it is old also a profile. */

PFK_NODISCARD bool pfk_begin_graph(pfk_anchor_graph *graph, pfk_version_symbol *symbol);

/* Virtually inline the callee of a node. The edge past the call stays. */
PFK_NODISCARD bool pfk_inline_callee(pfk_anchor_graph *graph, uint32_t node);

/* Replace `order` by the nodes in post-order, and mark those in loops (Tarjan's algorithm). */
PFK_NODISCARD bool pfk_order_graph(pfk_anchor_graph *graph, pfk_ids *order);

static inline const pfk_graph_edge *pfk_edges_of(const pfk_anchor_graph *graph,
                                                 const pfk_graph_node *node)
{
    return graph->edges.items + node->first_edge;
}

/* The first node of the callee that is inlined at a call. */
static inline uint32_t pfk_callee_entry(const pfk_anchor_graph *graph, const pfk_graph_node *call)
{
    return graph->frames.items[call->callee_frame].first_node;
}

#endif
