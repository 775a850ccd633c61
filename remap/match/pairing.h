/* Finding the functions that were renamed between two versions of the code. */
#ifndef PFK_REMAP_MATCH_PAIRING_H
#define PFK_REMAP_MATCH_PAIRING_H

#include "remap/match/version.h"

/*
 * Match the symbols that have no same-name match, in near linear time. Does nothing if the new
 * version has every name of the profile. False for lack of memory.
 */
PFK_NODISCARD bool pfk_match_functions(pfk_code_version *old, pfk_code_version *new,
                                       unsigned threads);

#endif
