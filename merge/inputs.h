/* The list of a merge's inputs, and what the latest merge recorded about them. */
#ifndef PFK_MERGE_INPUTS_H
#define PFK_MERGE_INPUTS_H

#include "base/files/walk.h"
#include "merge/parts.h"
#include "model/profile.h"

#include <profkit/merge.h>

struct pfk_inputs {
    PFK_VEC(pfk_merge_input) list;
    pfk_arena strings;
    size_t operands; /* how many files and directories were named */
    bool has_stdin;
    pfk_merge_step step;
    PFK_VEC(const char *) empty_directories;
    pfk_left_out left_out; /* of the directories */
    /* Of the latest merge. The inputs of a partial merge take its place in the rows. */
    PFK_VEC(pfk_input_record) rows;
    pfk_remap_statistics remapped;
};

/* Warn of what the walks of directories did not add. */
void pfk_report_left_out(const pfk_inputs *inputs, const pfk_warnings *warnings);

/* Put the rows into the order of the provenance. */
void pfk_sort_rows(pfk_inputs *inputs);

size_t pfk_count_skipped_rows(const pfk_inputs *inputs);

/* In 64.64 fixed point. */
static inline pfk_u128 pfk_weight_value(pfk_weight weight)
{
    return weight.whole || weight.fraction ? (pfk_u128)weight.whole << 64 | weight.fraction
                                           : (pfk_u128)1 << 64;
}

#endif
