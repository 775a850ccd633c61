/* A stripped binary's separate debug file: where it is, and whether a file is that one. */
#ifndef PFK_PROGRAM_ELF_DEBUG_FILE_H
#define PFK_PROGRAM_ELF_DEBUG_FILE_H

#include "program/elf/debug_search.h"

/* Open the file that the options name. Fails with PFK_E_MISMATCH if it is of another build. */
PFK_NODISCARD bool pfk_open_debug_file(pfk_elf_at *debug, const pfk_elf *binary,
                                       const pfk_program_options *options, pfk_error *err);

/*
 * Search for it instead. `path` is the binary's, or NULL. If no file is in any of the places, this
 * fails with PFK_E_NOT_FOUND, and the cause is just the names that were looked for, if any.
 */
PFK_NODISCARD bool pfk_find_debug_file(pfk_elf_at *debug, const pfk_elf *binary, const char *path,
                                       const pfk_program_options *options, pfk_error *err);

#endif
