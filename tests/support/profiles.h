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

/* random_profile() as a string. */
char *random_text(uint64_t seed, unsigned traits, size_t functions);

#endif
