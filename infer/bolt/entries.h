/* How often the functions of one of BOLT's profiles are entered. */
#ifndef PFK_INFER_BOLT_ENTRIES_H
#define PFK_INFER_BOLT_ENTRIES_H

#include "model/program/program.h"

/*
 * As pfk_count_calls(), less what the code shows to be no entry: a loop's edge to the start, which
 * fdata has as a call, and a jump into the middle, as from a cold part, which BOLT's
 * instrumentation records as a call of the start. `program` may be NULL.
 */
uint64_t *pfk_count_entries(const pfk_profile *profile, const pfk_program *program);

#endif
