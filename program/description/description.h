/* The YAML description of a program. docs/reference/programs.md has the schema. */
#ifndef PFK_PROGRAM_DESCRIPTION_DESCRIPTION_H
#define PFK_PROGRAM_DESCRIPTION_DESCRIPTION_H

#include "base/files/input.h"
#include "base/files/output.h"
#include "model/program/program.h"

#define PFK_DESCRIPTION_FORMAT "profkit-program"

enum {
    PFK_DESCRIPTION_VERSION = 1
};

/* Whether the start of a file (see pfk_input_head) is of a description. */
bool pfk_is_description(const char *head, size_t size);

/* Fill an empty program, without finishing it. Errors name no path. */
PFK_NODISCARD bool pfk_read_description(pfk_program *program, pfk_input *input, pfk_error *err);

PFK_NODISCARD bool pfk_write_description(const pfk_program *program, pfk_output *output,
                                         unsigned threads, pfk_error *err);

#endif
