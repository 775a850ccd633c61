/* Adding instrumentation profiles up. What returns bool is false only for lack of memory. */
#ifndef PFK_MODEL_INSTR_SUM_H
#define PFK_MODEL_INSTR_SUM_H

#include "model/instr/sites.h"

/* A body that others are added to, for one thread. Zero it to start. */
typedef struct pfk_instr_sum {
    _Alignas(PFK_CACHE_LINE) pfk_instr_profile body;
    pfk_site_adder adder;
    struct pfk_record_index *index;
    uint64_t bound;   /* no counter is higher */
    size_t tidy_size; /* of the lists, when they last had no repeats */
} pfk_instr_sum;

/*
 * Add a body of the same pool, which need not be folded, and is spoilt. `first_rank` is added to
 * its ranks.
 */
PFK_NODISCARD bool pfk_instr_sum_add(pfk_instr_sum *sum, pfk_instr_profile *input,
                                     uint64_t first_rank);

/* Move the sum, folded, into the empty body of `profile`. */
void pfk_instr_sum_finish(pfk_instr_sum *sum, pfk_profile *profile);

void pfk_instr_sum_free(pfk_instr_sum *sum);

/* Add up the records that have the same key, keeping their order, and tidy the lists and traces. */
PFK_NODISCARD bool pfk_instr_fold(pfk_profile *profile);

/* The same; `as_llvm` is as for a pfk_site_adder. */
PFK_NODISCARD bool pfk_instr_fold_as(pfk_profile *profile, bool as_llvm);

#endif
