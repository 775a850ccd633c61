/*
 * The table through which validate, the views and the export formats measure a profile of any
 * family. Operations that return bool are false only for lack of memory.
 */
#ifndef PFK_MODEL_MEASURE_MEASURES_H
#define PFK_MODEL_MEASURE_MEASURES_H

#include "model/measure/hotness.h"
#include "model/measure/source_lines.h"
#include "model/measure/stacks.h"
#include "model/measure/units.h"

typedef struct pfk_family_measures {
    const char *unit; /* what its counts are, in the singular */

    /*
     * Append the counts of one function, ascending by location. A family without inline trees or
     * contexts provides this, and takes the next five operations from flat.h.
     */
    bool (*list_counts)(const pfk_profile *profile, size_t index, pfk_located_counts *counts);

    /* See stacks.h. The first is also false if a visit was; the second lists in any order. */
    bool (*visit_stacks)(const pfk_profile *profile, const pfk_stack_walk *walk);
    bool (*list_names)(const pfk_profile *profile, bool with_callees, pfk_ids *names);

    /* See units.h. Fill in the side's `contexts`, and what the next two need. */
    bool (*join_variants)(pfk_overlap_side *side, unsigned threads);
    pfk_line_totals (*total_lines)(const pfk_overlap_side *side, size_t function);
    /* Add the units of one function of each side to `pair`. */
    bool (*split_into_units)(pfk_unit_scratch *scratch, pfk_function_pair *pair);

    /* Credit a function's samples to the functions that they were inlined from. May be NULL. */
    void (*credit_sources)(const pfk_profile *profile, size_t index, pfk_hotness *hotness);

    /* A location in a few characters, and as the one number that pprof has for it. */
    void (*put_location)(pfk_buffer *out, uint32_t flags, pfk_location location);
    uint64_t (*line_number)(pfk_location location);

    /* See source_lines.h. The first fills in `functions`. Both may be NULL. */
    bool (*find_sources)(pfk_source_lines *lines);
    uint32_t (*source_line)(const pfk_source_lines *lines, uint32_t name, pfk_location location);
} pfk_family_measures;

#endif
