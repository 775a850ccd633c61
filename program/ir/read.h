/* LLVM IR text as a program: a file with any number of modules, or a directory of such files. */
#ifndef PFK_PROGRAM_IR_READ_H
#define PFK_PROGRAM_IR_READ_H

#include "base/files/input.h"
#include "model/program/program.h"

/* How to get the IR that an instrumentation profile needs. */
#define PFK_HOW_TO_DUMP_IR                                                                         \
    "add -mllvm -print-after=pgo-instr-gen,ctx-instr-gen to the build with -fprofile-generate "    \
    "(LLVM 19 knows the first name, LLVM 22 the second)"

typedef struct pfk_ir_options {
    unsigned threads;
    bool only_attributes; /* take no more than each function's always_inline and noinline */
    bool needs_counters;  /* refuse IR that has none */
    bool source_lines;    /* also make the source map */
} pfk_ir_options;

/* Whether the start of a file (see pfk_input_head) has a line that IR starts with. */
bool pfk_is_ir(const char *head, size_t size);

/* Add to an unfinished program. Errors name no path. */
PFK_NODISCARD bool pfk_read_ir(pfk_program *program, pfk_input *input,
                               const pfk_ir_options *options, pfk_error *err);

/*
 * The same for the files below a directory that end in .ll, perhaps compressed; or if there are
 * none, for all its files if the first is IR. Otherwise `*is_ir` is false and nothing is read.
 */
PFK_NODISCARD bool pfk_read_ir_directory(pfk_program *program, const char *path,
                                         const pfk_ir_options *options, bool *is_ir,
                                         pfk_error *err);

#endif
