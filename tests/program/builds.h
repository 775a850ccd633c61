/* Building the sources in this folder. */
#ifndef TESTS_PROGRAM_BUILDS_H
#define TESTS_PROGRAM_BUILDS_H

#include "tests/support/programs.h"
#include "tests/support/shell.h"

#define CLANG "clang -fuse-ld=lld -O2 "
#define LINES CLANG "-g -fdebug-info-for-profiling "
#define PROBES CLANG "-g -fpseudo-probe-for-profiling -fno-unique-internal-linkage-names "
#define GCC "gcc -O2 -g "
#define AARCH64                                                                                    \
    "--target=aarch64-linux-gnu -nostdlib -shared -fPIC -mllvm -aarch64-min-jump-table-entries=4 "
#define FIXED "-fno-pic -no-pie "

#define SAMPLE "-x c \"$SOURCE_DIR/tests/program/sample.c.in\" "
#define LIBRARY "-x c++ \"$SOURCE_DIR/tests/program/library.cpp.in\" -lstdc++ "

/* Run a compiler so that it writes the file "binary", and load that. */
static inline pfk_program *built(const char *command)
{
    output_of(formatted("%s -o binary", command));
    return program_at("binary");
}

#endif
