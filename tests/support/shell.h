/* Running the real programs. Commands go to bash, with -e and pipefail; $SOURCE_DIR is set. */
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

/* The command succeeds, prints exactly `expected`, and prints nothing on stderr. */
void expect_output(const char *command, const char *expected);

/* The command ends with `status`, and has `message` somewhere on stderr. */
void expect_message(const char *command, int status, const char *message);

/* The two commands succeed and print the same. */
void expect_same_output(const char *command, const char *other);

void write_bytes(const char *path, const void *bytes, size_t size);
void write_file(const char *path, const char *text);

/* Followed by a NUL. `size` may be NULL. */
char *read_file(const char *path, size_t *size);

#endif
