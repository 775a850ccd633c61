/* Samples that hold one branch each, as Arm's SPE gives them, and the ranges that they imply. */
#ifndef PFK_GENERATE_COUNT_LONE_BRANCHES_H
#define PFK_GENERATE_COUNT_LONE_BRANCHES_H

#include "generate/count/counter.h"

/*
 * If most samples of a complete sum are such, add the ranges between their branches, or the traces
 * if the map counts those, unless they are to be imputed. False for lack of memory.
 */
PFK_NODISCARD bool pfk_connect_lone_branches(pfk_counter *counter);

#endif
