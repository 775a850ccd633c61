/* A binary, open with its debug file: the first step of every command that reads one. */
#ifndef PFK_PROGRAM_ELF_BINARY_H
#define PFK_PROGRAM_ELF_BINARY_H

#include "program/elf/debug_search.h"
#include "program/elf/symbol_index.h"

/* An ELF file with its debug file, and what was read from them. */
typedef struct pfk_binary {
    const char *path;
    const pfk_program_options *options;
    pfk_elf file;
    pfk_elf_at separate;  /* its debug file, if it has one */
    const pfk_elf *debug; /* one of those two */
    pfk_symbol_index symbol_index;
} pfk_binary;

/*
 * The arguments are borrowed. `path` is for warnings and for finding a debug file beside the
 * binary; it may be NULL. An error names a path only if the debug file is at fault. Call
 * pfk_binary_close() whatever this returns.
 */
PFK_NODISCARD bool pfk_binary_open(pfk_binary *reader, pfk_pool *pool, pfk_input *input,
                                   const char *path, const pfk_program_options *options,
                                   pfk_error *err);
void pfk_binary_close(pfk_binary *reader);

/* Read the probes and DWARF. Opening has done so, unless the options ask for machine code only. */
PFK_NODISCARD bool pfk_index_binary(pfk_binary *reader, pfk_error *err);

#endif
