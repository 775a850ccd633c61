/* LLVM's opt as the judge of inference. Its files go into the working directory. */
#ifndef BENCH_SUPPORT_OPT_H
#define BENCH_SUPPORT_OPT_H

#include "bench/support/graphs.h"

/*
 * Write graphs.ll and graphs.prof. Graph i is the function "f<i>", with checksum 1; its block b has
 * probe b+1.
 */
bool write_for_opt(const sampled_graph *graphs, size_t count, pfk_error *err);

typedef struct verdict {
    size_t equal_costs;          /* with island joining off on both sides */
    double overlap, opt_overlap; /* with the true flow: means, with all steps on */
} verdict;

/* Infer `count` graphs of 10 to 100 blocks with both tools. The recipe's size is not used. */
bool judge_by_opt(graph_recipe recipe, size_t count, verdict *result, pfk_error *err);

#endif
