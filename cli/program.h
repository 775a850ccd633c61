/* --program, for the commands that take sample profiles and BOLT's alike. */
#ifndef CLI_PROGRAM_H
#define CLI_PROGRAM_H

#include "cli/common.h"

typedef struct given_program {
    const char *path; /* NULL: there is none, and the provider stays empty */
    pfk_program_options options;
    pfk_program_provider provider;
} given_program;

#define SOURCE_DIR_OPTION(offset)                                                                  \
    {"source-dir", OPTION_LIST, offset, "DIR", "look for the source here first; may be repeated"}

/* Returns the exit status. */
int check_source_directories(string_list directories);

/* Not yet open. */
given_program program_from(const char *path, const char *debug_file, const input_settings *input);

/* Call close_program() whatever this returns. */
bool open_program(given_program *program, pfk_error *err);
void close_program(given_program *program);

/* Replace one of BOLT's profiles by the kind that the output's format takes, if it is another. */
bool convert_bolt_profile(const output_settings *output, const given_program *program,
                          pfk_write_options *writing, pfk_profile **profile, pfk_error *err);

#endif
