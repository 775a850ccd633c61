/*
 * GCC hoists an instruction that both arms of a branch start with, and leaves it the line of one of
 * them. That line would seem as hot as the branch. But GCC also marks where each statement begins
 * (is_stmt), and those markers stay in their blocks, so no code of a line can have run much more
 * often than its hottest marker. LLVM instead takes the line off the instructions that it hoists.
 */
#ifndef PFK_GENERATE_SAMPLE_STATEMENT_MARKERS_H
#define PFK_GENERATE_SAMPLE_STATEMENT_MARKERS_H

#include "generate/sample/fill.h"

/*
 * Fill an empty table with the most hits at a marker, by binary function, and by source line and
 * discriminator. Discriminator 0 stands for the whole line.
 */
void pfk_count_statement_markers(pfk_profile_filler *job, pfk_table *markers);

/* How often a location ran, given the hits of one of its instructions. `binary_function` may be
 * NULL. */
uint64_t pfk_cap_by_markers(const pfk_table *markers, const pfk_binary_function *binary_function,
                            pfk_debug_location debug_location, uint64_t hits);

#endif
