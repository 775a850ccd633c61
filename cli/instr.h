/* The options of merge and convert that concern instrumentation profiles. */
#ifndef CLI_INSTR_H
#define CLI_INSTR_H

#include "cli/common.h"

typedef struct instr_settings {
    number for_llvm;
    bool sparse, keep_vtable_names, complete_raws;
    string_list binaries;
} instr_settings;

extern const option_group instr_options;

/*
 * Put the settings into the options. `*correlator` is the caller's to free. Returns EXIT_DONE, or
 * the status after reporting a mistake.
 */
int prepare_instr(const instr_settings *settings, const pfk_inputs *inputs,
                  pfk_merge_options *merging, pfk_write_options *writing,
                  pfk_correlator **correlator);

/* Say which of the options have no effect, since the profile is of another family. */
void warn_of_unused_instr_options(const instr_settings *settings, const pfk_profile *profile);

#endif
