/* The instrumented functions of a program: which records a compiler of that version will take. */
#ifndef PFK_MODEL_INSTR_PROGRAM_H
#define PFK_MODEL_INSTR_PROGRAM_H

#include "model/instr/body.h"
#include "model/program/program.h"

/*
 * Give an empty program the records of a profile, from any pool, as its `instrumented`, and a
 * function for each name. False for lack of memory.
 */
PFK_NODISCARD bool pfk_add_instrumented(pfk_program *program, const pfk_profile *profile);

/*
 * In a finished program: the records that have a name from any pool, by hash. `*count` may be 0.
 * Only their keys mean anything.
 */
const pfk_instr_record *pfk_instrumented_records(const pfk_program *program, const pfk_pool *pool,
                                                 uint32_t name, size_t *count);

#endif
