/* Finding always_inline and noinline in LLVM IR text. */
#ifndef PFK_PROGRAM_IR_INLINE_ATTRIBUTES_H
#define PFK_PROGRAM_IR_INLINE_ATTRIBUTES_H

#include "model/program/program.h"

/* Add the functions that it defines to an unfinished program. Errors name no path. */
PFK_NODISCARD bool pfk_read_ir_attributes(pfk_program *program, const char *text, size_t size,
                                          pfk_error *err);

#endif
