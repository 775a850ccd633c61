/*
 * Sharing a function's profile among its callers. A function that was not inlined has one profile
 * for all of them. If some now have its code themselves, or call a copy, each takes a part in
 * proportion to its calls. Where they ask for more than there is, all are scaled down alike.
 *
 * remap/sample/share.c applies this once, in integers. remap/bolt/shares.c iterates it in real
 * numbers, since there a caller's share changes the number of its calls.
 */
#ifndef PFK_REMAP_MATCH_PRO_RATA_H
#define PFK_REMAP_MATCH_PRO_RATA_H

#include "base/memory/memory.h"

/* Of one function. Each share is a copy of its counts, so this bounds the growth. */
#define PFK_MAX_SHARES 64

/*
 * The part of `count` for a caller that makes `calls`, which is above 0. `all_calls` are those of
 * all who ask, and `entries` is how often the function ran. What is left stays with the function.
 */
#define pfk_pro_rata(count, calls, all_calls, entries)                                             \
    ((count) * (calls) / PFK_MAX(all_calls, entries))

#endif
