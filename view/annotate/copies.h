/*
 * Counts on the lines of a function's copies, inlined or not. Within one copy a line has the count
 * of its hottest block, and the copies are then added up.
 */
#ifndef PFK_VIEW_ANNOTATE_COPIES_H
#define PFK_VIEW_ANNOTATE_COPIES_H

#include "view/annotate/collector.h"

/* Set `collector` and zero the rest. A result of 0 or false is for lack of memory. */
typedef struct pfk_copy_counts {
    pfk_line_collector *collector;
    pfk_table lines;   /* by copy and line */
    pfk_table entries; /* by inlined copy */
} pfk_copy_counts;

/* The collector's number for the function of a copy in the source map. */
uint32_t pfk_function_of_copy(const pfk_copy_counts *counts, uint32_t copy);

/* A block has code on this line. The first block that has some of an inlined copy is its entry. */
PFK_NODISCARD bool pfk_count_copy_line(pfk_copy_counts *counts, uint32_t copy, uint32_t line,
                                       uint64_t count);

/* If all is `ok`, give the collector the lines and the inlined calls. Frees the counts either way.
 */
PFK_NODISCARD bool pfk_finish_copy_counts(pfk_copy_counts *counts, bool ok);

#endif
