/* An ELF file as a program. This header needs neither elfutils nor Zydis. */
#ifndef PFK_PROGRAM_LOAD_BINARY_H
#define PFK_PROGRAM_LOAD_BINARY_H

#include "base/files/input.h"
#include "model/program/program.h"

#include <elf.h>
#include <string.h>

static inline bool pfk_is_elf(const char *head, size_t size)
{
    return size >= SELFMAG && !memcmp(head, ELFMAG, SELFMAG);
}

/* Fill an empty program, without finishing it. The arguments are as for pfk_binary_open(). */
PFK_NODISCARD bool pfk_read_binary(pfk_program *program, pfk_input *input, const char *path,
                                   const pfk_program_options *options, pfk_error *err);

#endif
