/* Finding the functions that were renamed: one assignment over the whole program. */
#ifndef PFK_REMAP_MATCH_PAIRING_H
#define PFK_REMAP_MATCH_PAIRING_H

#include "remap/match/version.h"

/*
 * Give partners to symbols that have no twin, the likeliest pair first. Only functions that share a
 * rare trait or a caller are compared, so the time is near linear. Does nothing if every name of
 * the profile has a twin. False for lack of memory.
 */
PFK_NODISCARD bool pfk_pair_functions(pfk_version *old, pfk_version *new, unsigned threads);

#endif
