/* What `merge` and `convert` need for BOLT's profiles: another view of a binary, and conversions.
 */
#ifndef CLI_BOLT_H
#define CLI_BOLT_H

#include "common.h"

typedef struct given_program {
    const char *path, *debug_file; /* may be NULL */
    unsigned threads;
    pfk_program *loaded;
    pfk_error no_source; /* why it has nothing but machine code, if more was tried */
} given_program;

/*
 * Load what the inputs need of the program, before they are read. With `needs_source`, machine code
 * alone will not do.
 */
bool load_program_for(const pfk_inputs *inputs, bool needs_source, given_program *program,
                      pfk_error *err);

/* Once the inputs are read. `profile` is NULL if that failed; `err` may then get a better cause. */
bool check_program_suits(const given_program *program, const pfk_profile *profile, pfk_error *err);

/* Replace one of BOLT's profiles by the kind that the output's format takes, if it is another. */
bool convert_bolt_profile(const output_settings *output, const given_program *program,
                          pfk_write_options *writing, pfk_profile **profile, pfk_error *err);

#endif
