/* Sums over the value sites of an instrumentation profile. */
#ifndef PFK_MODEL_MEASURE_INSTR_VALUES_H
#define PFK_MODEL_MEASURE_INSTR_VALUES_H

#include "model/instr/body.h"

typedef struct pfk_value_totals {
    uint64_t sites;
    pfk_u128 count;
    pfk_u128 unknown; /* the part of that for the value 0, which as a GUID means no known name */
} pfk_value_totals;

pfk_value_totals pfk_total_values(const pfk_instr_profile *body, pfk_value_kind kind);

#endif
