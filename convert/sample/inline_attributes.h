/* Finding always_inline and noinline in LLVM IR text. */
#ifndef PFK_CONVERT_SAMPLE_INLINE_ATTRIBUTES_H
#define PFK_CONVERT_SAMPLE_INLINE_ATTRIBUTES_H

#include "model/program/program.h"

/* Add the functions that have either to an unfinished program. Errors name no path. */
PFK_NODISCARD bool pfk_read_ir_attributes(pfk_program *program, const char *text, size_t size,
                                          pfk_error *err);

#endif
