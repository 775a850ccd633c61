/* The functions that a patch adds, as far as the usual layout of C shows them. */
#ifndef PFK_REMAP_SAMPLE_PATCH_DEFINITIONS_H
#define PFK_REMAP_SAMPLE_PATCH_DEFINITIONS_H

#include "remap/sample/patch/patch.h"
#include "remap/sample/patch/words.h"

typedef struct pfk_added_definition {
    uint64_t place; /* its file's index above its line's number */
    pfk_word name;
} pfk_added_definition;

typedef PFK_VEC(pfk_added_definition) pfk_added_definitions;

/* False for lack of memory. */
PFK_NODISCARD bool pfk_list_added_definitions(const pfk_patch *patch, pfk_added_definitions *all);

/* The last one that starts at or above a line of the new source, in the same file; or NULL. */
const pfk_added_definition *
pfk_definition_above(const pfk_patch *patch, const pfk_added_definitions *all, pfk_line_fate line);

/* The first added line that calls `callee`, at most `reach` below `start`; or 0. */
uint32_t pfk_find_added_call(const pfk_patch *patch, pfk_line_fate start, uint32_t reach,
                             pfk_word callee);

#endif
