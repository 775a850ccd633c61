/*
 * The files that a command reads and writes. This is the one place that decides whether an output
 * may replace a file. The option tables declare the files, so that most commands need not call it.
 */
#ifndef CLI_FILES_H
#define CLI_FILES_H

#include "cli/options.h"

#include <profkit/merge.h>

/* A path that is read may be a directory. "-" is standard input or output. */
void declare_file(const char *path, file_role role);

/* Refuse an output that is another output or a file that is read. Returns an exit status. */
int check_declared_files(void);

/*
 * The same, with a list of inputs declared first; those that were named get `role`. Two outputs are
 * removed from among the files found in directories: a running total that is named as an input too,
 * and an earlier run's report. So are files that the inputs reach more directly in another way.
 */
int check_inputs(pfk_inputs *inputs, file_role role);

/* Refuse to replace an input by an export of it. Returns an exit status. */
int check_result_format(const char *path, const pfk_format *format);

/*
 * Wait until no other run is replacing the resulting profile, and keep them waiting until this one
 * ends, so that no update of a running total is lost. Call before reading. Returns an exit status.
 */
int lock_result(void);

/*
 * Append the operands to `files`, with the files below a directory in its place. A directory
 * without any stays, so that reading it fails. `inputs` keeps the paths.
 */
bool find_files(string_list operands, pfk_inputs *inputs, string_list *files, pfk_error *err);

/* Ends the program if there is no memory. */
pfk_inputs *new_inputs(void);

/* --weighted-input, -f, --failure-mode and --report. */
typedef struct many_inputs_settings {
    string_list weighted, lists;
    const char *report;
    int failure_mode;
} many_inputs_settings;

extern const option_group many_inputs_options;

static inline bool names_inputs(const many_inputs_settings *settings, string_list operands)
{
    return operands.count || settings->weighted.count || settings->lists.count;
}

/* In every failure mode but the first. */
static inline bool skips_bad_inputs(const many_inputs_settings *settings)
{
    return settings->failure_mode > 1;
}

/* Add the operands, each "[W,]PATH", and the inputs that options name. Returns an exit status. */
int gather_inputs(const many_inputs_settings *settings, string_list operands, pfk_inputs *inputs);

#endif
