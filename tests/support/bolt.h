/* Programs that llvm-bolt can read, and their true profiles. */
#ifndef TESTS_SUPPORT_BOLT_H
#define TESTS_SUPPORT_BOLT_H

#include "tests/support/shell.h"

#define BOLT_CLANG "clang -O2 -fuse-ld=lld -fno-pie -no-pie -Wl,--emit-relocs,--build-id "

/* It only reads a profile. Follow it with the binary, -data FILE and perhaps -w FILE. */
#define LLVM_BOLT "timeout -s KILL 60 llvm-bolt -o /dev/null "

/* Run an instrumented copy of the program `name`. Leaves NAME.fdata and NAME.yaml. */
static inline void instrument_and_run(const char *name, const char *arguments)
{
    output_of(formatted("llvm-bolt %1$s -instrument -instrumentation-file=%1$s.fdata -o %1$s.inst\n"
                        "./%1$s.inst %2$s\n" LLVM_BOLT "%1$s -data %1$s.fdata -w %1$s.yaml",
                        name, arguments));
}

#endif
