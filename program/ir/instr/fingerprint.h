/* Fingerprints of IR: what blocks and conditions look like, without the names of values and types.
 */
#ifndef PFK_PROGRAM_IR_INSTR_FINGERPRINT_H
#define PFK_PROGRAM_IR_INSTR_FINGERPRINT_H

#include "model/program/program.h"
#include "program/ir/module.h"

/* A function's instructions, and which of them defines each value. */
typedef struct pfk_ir_scope {
    const pfk_ir_instruction *instructions; /* the module's */
    size_t first, end;
    pfk_ir_locals *values; /* serves the functions of one module, in their order */
    bool failed;           /* for lack of memory */
} pfk_ir_scope;

pfk_ir_scope pfk_ir_scope_of(const pfk_ir_module *module, const pfk_ir_function *function,
                             pfk_ir_locals *values);

/* Call it before asking for a value or a condition. False for lack of memory. */
PFK_NODISCARD bool pfk_ir_index_values(const pfk_ir_scope *scope);

/* The same on every machine and in every release. */
uint32_t pfk_ir_stable_hash(pfk_ir_span text);

/* Add to a block's `hash` and `code`. `intrinsic` is the one that it calls, or empty. */
void pfk_ir_add_instruction(pfk_fingerprint *block, const pfk_ir_instruction *instruction,
                            pfk_ir_span intrinsic);

/* The `hash` and `columns` of how a value is computed. `use` keeps different uses apart. */
pfk_fingerprint pfk_ir_value_fingerprint(pfk_ir_scope *scope, pfk_ir_span value, unsigned use);

/*
 * The same for the condition of a branch, switch or select. A comparison and its opposite have one
 * fingerprint, and differ in `*is_negated`.
 */
pfk_fingerprint pfk_ir_condition(pfk_ir_scope *scope, const pfk_ir_instruction *user,
                                 bool *is_negated);

#endif
