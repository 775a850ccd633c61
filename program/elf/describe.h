/* From a binary's symbol index to the functions of a program. */
#ifndef PFK_PROGRAM_ELF_DESCRIBE_H
#define PFK_PROGRAM_ELF_DESCRIBE_H

#include "program/elf/symbol_index.h"

/* `program` has the symbol index's pool, and is not finished yet. `path` is for warnings. */
PFK_NODISCARD bool pfk_describe(const pfk_symbol_index *symbol_index, pfk_program *program,
                                const char *path, const pfk_program_options *options,
                                pfk_error *err);

#endif
