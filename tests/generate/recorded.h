/* Building the programs in this folder, and recording their branches. */
#ifndef TESTS_GENERATE_RECORDED_H
#define TESTS_GENERATE_RECORDED_H

#include "tests/support/shell.h"

#define HERE "\"$SOURCE_DIR/tests/generate/\""
#define FRAMES "-O2 -g -fno-omit-frame-pointer -mno-omit-leaf-frame-pointer "
#define CLANG "clang -fuse-ld=lld " FRAMES
#define LINES CLANG "-fdebug-info-for-profiling "
#define PROBES CLANG "-fpseudo-probe-for-profiling "
#define FLOW_SENSITIVE "-mllvm -enable-fs-discriminator "

#define CALLS "-x c " HERE "calls.c.in "
#define WORDS "-x c++ " HERE "words.cpp.in -lstdc++ -lm "
#define RECORDER "-x c " HERE "recorder.c.in "

#define GENERATE "profkit generate --program app --to text "

/* Leaves the program "app", and its recordings "stacks" and, without those, "branches". */
static inline void record(const char *build, unsigned rounds)
{
    output_of(formatted("%s " RECORDER "-o app\n"
                        "./app %u 3 stacks >stacks\n"
                        "grep -v -e $'^\\t' -e '^$' stacks >branches",
                        build, rounds));
}

#endif
