/*
 * Telling an edit from a difference in optimisation. Two builds of one source show different lines,
 * probes, calls and even functions, so what a binary lacks is no evidence that it was deleted.
 */
#ifndef PFK_REMAP_SAMPLE_PLANNING_EDITS_H
#define PFK_REMAP_SAMPLE_PLANNING_EDITS_H

#include "remap/sample/remapping.h"

/*
 * Whether the aligner's result explains the two functions clearly better than leaving every
 * location where it is.
 */
bool pfk_shows_edit(const pfk_aligner *aligner, const pfk_variant *new);

/*
 * Undo each weak match of a line whose two neighbours agree on another shift. Its own line is
 * probably hidden in the new build, and the one that it took was hidden in the old.
 */
void pfk_drop_stray_matches(pfk_aligner *aligner);

/*
 * Set `is_hidden` on the functions that the new build lacks although their callers were not edited,
 * and undo their renames. False for lack of memory.
 */
PFK_NODISCARD bool pfk_find_hidden_functions(pfk_remapping *remapping);

#endif
