/* Random control-flow graphs with a true flow and noisy samples of it, and how to score a flow. */
#ifndef BENCH_SUPPORT_GRAPHS_H
#define BENCH_SUPPORT_GRAPHS_H

#include "infer/solver/flow.h"

typedef struct graph_recipe {
    uint64_t seed;
    size_t blocks;  /* at least 2 */
    double noise;   /* a sample is off by up to this share */
    double unknown; /* the share of blocks without one */
    bool tangled;   /* add jumps to anywhere, early exits and unlikely edges */
} graph_recipe;

/* Block 0 is the entry, no exit has successors, and edges are distinct and sorted by source. */
typedef struct sampled_graph {
    pfk_flow_graph graph;
    uint64_t *truth; /* by block */
} sampled_graph;

/* Ends the program if there is no memory. */
sampled_graph random_graph(graph_recipe recipe);
void free_graph(sampled_graph *sampled);

/* What the flows cost by LLVM's rules. */
uint64_t compiler_cost(const pfk_flow_graph *graph);

/* The share of the true flow that the flows of the blocks have in common with it, from 0 to 1. */
double overlap_with_truth(const sampled_graph *sampled);

#endif
