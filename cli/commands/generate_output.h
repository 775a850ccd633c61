/* What `profkit generate` writes once the recordings are counted. */
#ifndef CLI_COMMANDS_GENERATE_OUTPUT_H
#define CLI_COMMANDS_GENERATE_OUTPUT_H

#include "cli/planning.h"

typedef struct generate_output {
    const planning_settings *settings;
    const planning *prepared;
    bool to_directory; /* -o names one, which gets a file for each binary */
    bool unsymbolized, for_bolt;
    const char *also_yaml, *llvm_bolt; /* -w and --llvm-bolt, or NULL */
} generate_output;

bool is_directory(const char *path);

/* These return an exit status. */
int write_profiles(pfk_fleet *fleet, const generate_output *output);
int list_sampled_files(const pfk_fleet *fleet, const generate_output *output);

#endif
