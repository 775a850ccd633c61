/* Profiles for tests that call the library. They last until the test ends. */
#ifndef TESTS_SUPPORT_PROFILES_H
#define TESTS_SUPPORT_PROFILES_H

#include "tests/support/test.h"

#include <profkit/io.h>

typedef struct bytes {
    char *data; /* followed by a NUL */
    size_t size;
} bytes;

/* Any format. Reading has to succeed. */
pfk_profile *profile_from_bytes(bytes file);
pfk_profile *profile_from(const char *text);

/* Writing has to succeed. */
bytes written_with(const pfk_profile *profile, const pfk_write_options *options);
bytes written_as(const pfk_profile *profile, const char *format);
char *text_of(const pfk_profile *profile);

/* The message with which reading or writing fails, as it has to. */
char *read_error(const void *data, size_t size);
char *write_error(const pfk_profile *profile, const char *format);

void assert_same_bytes(bytes actual, bytes expected);

/* What random_text() puts into a profile, besides lines, call targets and inlinees. */
enum trait {
    WITH_CONTEXTS = 1, /* and then no inlinees */
    WITH_PROBES = 2,
    WITH_ATTRIBUTES = 4, /* 1 and 2 */
    WITH_VTABLES = 8,
    WITH_FUNCTION_ATTRIBUTES = 16, /* 8 and 16 */
    ALL_TRAITS = 31,
};

/*
 * About `functions` functions as LLVM text, unsorted but without repeats. All seeds draw on one
 * imaginary program: they overlap, and agree on checksums and function attributes.
 */
char *random_text(uint64_t seed, unsigned traits, size_t functions);

#endif
