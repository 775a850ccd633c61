/*
 * The measures of a family without inline trees or contexts, all made from its `list_counts`. Each
 * function is then a stack of one frame.
 */
#ifndef PFK_MODEL_MEASURE_FLAT_H
#define PFK_MODEL_MEASURE_FLAT_H

#include "model/measure/measures.h"

bool pfk_visit_flat_stacks(const pfk_profile *profile, const pfk_stack_walk *walk);
bool pfk_list_flat_names(const pfk_profile *profile, bool with_callees, pfk_ids *names);
bool pfk_join_flat_variants(pfk_overlap_side *side, unsigned threads);
pfk_line_totals pfk_total_flat_lines(const pfk_overlap_side *side, size_t function);
bool pfk_split_flat_functions(pfk_unit_scratch *scratch, pfk_function_pair *pair);

/* Those operations but the first, for the initialiser of a family's row. */
#define PFK_FLAT_MEASURES                                                                          \
    .list_names = pfk_list_flat_names, .join_variants = pfk_join_flat_variants,                    \
    .total_lines = pfk_total_flat_lines, .split_into_units = pfk_split_flat_functions

/* The functions that share a name, as linked lists. Both arrays hold 1 + an index, or 0. */
typedef struct pfk_variant_lists {
    uint32_t *first; /* by name id */
    uint32_t *next;  /* by function */
} pfk_variant_lists;

/* False for lack of memory. Free the lists either way. */
PFK_NODISCARD bool pfk_link_variants(const pfk_profile *profile, pfk_variant_lists *lists);
void pfk_variant_lists_free(pfk_variant_lists *lists);

#endif
