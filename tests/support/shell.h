/*
 * Files, and single commands that make or judge a library test's input, such as a compiler's. They
 * go to bash, with $SOURCE_DIR set. Tests of the command line are scripts: see CONTRIBUTING.md.
 */
#ifndef TESTS_SUPPORT_SHELL_H
#define TESTS_SUPPORT_SHELL_H

#include "tests/support/test.h"

#define LLVM_MERGE "llvm-profdata merge --sample"

typedef struct outcome {
    int status; /* 128 + the signal, if one ended it */
    char *out, *err;
} outcome;

outcome run(const char *command);

/* The stdout of a command that has to succeed. */
char *output_of(const char *command);

/* The command ends with `status`, and has `message` somewhere on stderr. */
void expect_message(const char *command, int status, const char *message);

void write_bytes(const char *path, const void *bytes, size_t size);
void write_file(const char *path, const char *text);

/* Followed by a NUL. `size` may be NULL. */
char *read_file(const char *path, size_t *size);

#endif
