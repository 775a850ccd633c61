/* What a family hands its counts to, to have an annotation made of them. */
#ifndef PFK_VIEW_ANNOTATE_COLLECTOR_H
#define PFK_VIEW_ANNOTATE_COLLECTOR_H

#include "view/annotate/annotation.h"

typedef struct pfk_line_collector {
    pfk_annotation *annotation;
    unsigned threads;
    pfk_table functions;            /* by name and source function: its number */
    pfk_table lines;                /* by function and line */
    pfk_table calls, inlined_calls; /* by function and line, and by callee */
} pfk_line_collector;

/* A result of 0 or false is for lack of memory. */

/*
 * The number of a function, which is added if new. `source` is its number in the source map; if
 * that is 0, it goes by `name`, which is in the profile's pool. pfk_annotated_function_named()
 * finds it by that name, unless that is 0 or already taken.
 */
uint32_t pfk_collect_function(pfk_line_collector *collector, uint32_t source, uint32_t name);

/* It moves when another is added. */
static inline pfk_annotated_function *pfk_collected(const pfk_line_collector *collector,
                                                    uint32_t function)
{
    return &collector->annotation->functions.items[function - 1];
}

/* A line keeps the highest count that it is given. Line 0 is ignored, here and below. */
PFK_NODISCARD bool pfk_collect_line(pfk_line_collector *collector, uint32_t function, uint32_t line,
                                    uint64_t count);

/* The same for several lines. */
PFK_NODISCARD bool pfk_collect_lines(pfk_line_collector *collector, uint32_t function,
                                     pfk_code_lines lines, uint64_t count);

/* The calls from one line to one callee add up. The callee is in `pool`. */
PFK_NODISCARD bool pfk_collect_call(pfk_line_collector *collector, uint32_t function,
                                    const pfk_pool *pool, pfk_annotated_call call);

#endif
