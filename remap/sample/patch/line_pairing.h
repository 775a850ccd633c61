/* A diff shows a line that was edited, indented or moved as one removed and one added. */
#ifndef PFK_REMAP_SAMPLE_PATCH_LINE_PAIRING_H
#define PFK_REMAP_SAMPLE_PATCH_LINE_PAIRING_H

#include "remap/sample/patch/patch.h"

/* Set `pair` in the removed and added lines, in near linear time. False for lack of memory. */
PFK_NODISCARD bool pfk_pair_lines(pfk_patch *patch);

#endif
