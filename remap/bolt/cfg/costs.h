/*
 * What it costs to match an old anchor with a new one, or to skip either. constants.h has the
 * weights.
 */
#ifndef PFK_REMAP_BOLT_CFG_COSTS_H
#define PFK_REMAP_BOLT_CFG_COSTS_H

#include "remap/bolt/cfg/graph.h"

/* All are in one unit, the cost of a branch that has no counterpart. */

#define PFK_NO_MATCH 1000.0F

/* 0 for nodes that are alike in every way, and PFK_NO_MATCH for those that cannot be the same. */
float pfk_match_cost(const pfk_build_pair *builds, const pfk_graph_node *old,
                     const pfk_graph_node *new);

/*
 * The added cost of matching two conditional branches taken edge to taken edge or, if `crossed`,
 * taken edge to fall-through.
 */
float pfk_orientation_cost(const pfk_build_pair *builds, const pfk_graph_node *old,
                           const pfk_graph_node *new, bool crossed);

/* Whether the old node is a call that the new block surely has too, though its profile lacks it. */
bool pfk_is_unlisted_call(const pfk_build_pair *builds, const pfk_graph_node *old,
                          const pfk_graph_node *new);

/* Always above 0. */
float pfk_skip_cost(const pfk_graph_node *node);

enum {
    PFK_NODE_KEYS = 4
};

/* Nodes that may match cheaply mostly share one of their keys. A key of 0 is none. */
void pfk_node_keys(const pfk_build_pair *builds, const pfk_graph_node *node, bool is_old,
                   uint64_t keys[PFK_NODE_KEYS]);

#endif
