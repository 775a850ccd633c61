/* The program in an ELF file. */
#ifndef PFK_BINARY_BINARY_H
#define PFK_BINARY_BINARY_H

#include "binary/elf_file.h"
#include "model/program.h"

/*
 * Fill an empty program, without finishing it. `path` is for warnings and for finding a debug file
 * beside the binary; it may be NULL. An error names a path only if the debug file is at fault.
 */
PFK_NODISCARD bool pfk_read_binary(pfk_program *program, pfk_input *input, const char *path,
                                   const pfk_program_options *options, pfk_error *err);

#endif
