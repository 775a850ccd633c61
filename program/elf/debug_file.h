/* A stripped binary's separate debug file: its name, and whether a file is that one. */
#ifndef PFK_PROGRAM_ELF_DEBUG_FILE_H
#define PFK_PROGRAM_ELF_DEBUG_FILE_H

#include "program/elf/elf_file.h"

/* The file name in the binary's .gnu_debuglink, or NULL. */
const char *pfk_elf_debug_link(const pfk_elf *file);

/* Fails with PFK_E_MISMATCH if anything shows that `debug` is of another build than `binary`. */
PFK_NODISCARD bool pfk_check_debug_file(const pfk_elf *binary, const pfk_elf *debug,
                                        pfk_error *err);

#endif
