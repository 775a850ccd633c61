/* Profiles of an imaginary program, shaped like those of production C++. */
#ifndef BENCH_SUPPORT_INVENT_H
#define BENCH_SUPPORT_INVENT_H

#include "model/sample/profile.h"

/* `flags` has PFK_PROBES, PFK_CONTEXTS, both or neither. These give NULL for lack of memory. */

/* About `bytes` long as text. Two seeds are two unrelated programs. */
pfk_profile *invent_profile(uint64_t seed, uint32_t flags, double bytes);

/* One function with `depth` levels of inlining, or one context of `depth` frames. */
pfk_profile *invent_chain(uint64_t seed, uint32_t flags, size_t depth);

/* Make the total of each node the sum of the lines below it. */
void add_up_totals(pfk_function *function);

#endif
