/*
 * Temporal traces. A profile keeps up to PFK_MAX_TRACES as they are. Once there are more, equal
 * traces are *joined* into one with their summed weight, and of those the ones with the lowest
 * hashes are kept: a bottom-k sample, which unlike LLVM's reservoir does not depend on the order.
 */
#ifndef PFK_MODEL_INSTR_TRACES_H
#define PFK_MODEL_INSTR_TRACES_H

#include "model/instr/body.h"

#include <profkit/io.h>

enum {
    PFK_MAX_TRACES = 100
};

/*
 * Append a trace of `length` > 0 GUIDs, for the caller to fill in; or NULL for lack of memory. This
 * does not count it as seen.
 */
pfk_instr_trace *pfk_instr_add_trace(pfk_instr_profile *body, size_t length, uint64_t weight);

/* Apply the options' limits to the traces of an input, and to the sums that they go into. */
void pfk_instr_limit_traces(pfk_instr_profile *body, const pfk_instr_read_options *options);

/* Move the traces of `input` to `body`, adding `first_rank` to their ranks. */
PFK_NODISCARD bool pfk_instr_take_traces(pfk_instr_profile *body, pfk_instr_profile *input,
                                         uint64_t first_rank);

/* Put the traces in the order for output, and sample them if there are too many. */
void pfk_instr_tidy_traces(pfk_instr_profile *body);

#endif
