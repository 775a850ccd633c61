/* Running transforms through the program, on profiles given as text. */
#ifndef TESTS_CONVERT_SAMPLE_TRANSFORMED_H
#define TESTS_CONVERT_SAMPLE_TRANSFORMED_H

#include "tests/support/shell.h"

typedef struct transform_case {
    const char *options, *input, *output;
    const char *message; /* part of stderr; NULL if that has to be empty */
} transform_case;

/* `convert` gives exactly this text. The input is left in the file "in". */
void expect_transformed(transform_case expected);

/* Both tools give the same text, and profkit does so on one thread and on three. */
void expect_same_as_llvm(const char *options, const char *input);

/* The name's GUID, in decimal. */
char *guid_text(const char *name);

#endif
