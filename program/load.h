/* The part of loading a program that works on an open input. */
#ifndef PFK_PROGRAM_LOAD_H
#define PFK_PROGRAM_LOAD_H

#include "program/elf/binary.h"

/* Fill an empty program, without finishing it. The arguments are as for pfk_binary_open(). */
PFK_NODISCARD bool pfk_read_binary(pfk_program *program, pfk_input *input, const char *path,
                                   const pfk_program_options *options, pfk_error *err);

#endif
