/* Code moves between functions as inlining changes, so a walk may have to look into callees. */
#ifndef PFK_REMAP_BOLT_VIRTUAL_INLINING_H
#define PFK_REMAP_BOLT_VIRTUAL_INLINING_H

#include "remap/bolt/walk.h"

/*
 * Make the graphs of a pair and walk them. The callees that find no match are
 * spliced in, and the walk may enter them. False for lack of memory.
 */
PFK_NODISCARD bool pfk_walk_pair(pfk_walk *walk, pfk_version_symbol *old, pfk_version_symbol *new);

#endif
