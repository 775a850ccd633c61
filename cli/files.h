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
 * The same, with the inputs of a merge declared first. Two outputs are removed from among the files
 * found in directories: a running total that is named as an input too, and an earlier run's report.
 * So are files that the inputs reach more directly in another way.
 */
int check_inputs(pfk_inputs *inputs);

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

#endif
