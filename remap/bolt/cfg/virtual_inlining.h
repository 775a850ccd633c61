/*
 * Code moves between functions as inlining changes. So a callee that only one side calls, or whose
 * call found no match, is virtually inlined into that side's graph, and the match is made again.
 */
#ifndef PFK_REMAP_BOLT_CFG_VIRTUAL_INLINING_H
#define PFK_REMAP_BOLT_CFG_VIRTUAL_INLINING_H

#include "remap/bolt/cfg/chain.h"

/* Make the graphs of two functions, and solve their chain. False for lack of memory. */
PFK_NODISCARD bool pfk_match_graphs(pfk_chain *chain, pfk_version_symbol *old,
                                    pfk_version_symbol *new);

#endif
