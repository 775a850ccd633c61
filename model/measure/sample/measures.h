/* The operations of the sample family's row that have a file of their own. */
#ifndef PFK_MODEL_MEASURE_SAMPLE_MEASURES_H
#define PFK_MODEL_MEASURE_SAMPLE_MEASURES_H

#include "model/measure/measures.h"
#include "model/sample/profile.h"

bool pfk_join_sample_variants(pfk_overlap_side *side, unsigned threads);
pfk_line_totals pfk_total_sample_lines(const pfk_overlap_side *side, size_t function);
bool pfk_split_inline_trees(pfk_unit_scratch *scratch, pfk_function_pair *pair);

#endif
