/*
 * Declaring tests. Each runs in a process and an empty directory of its own, with the profkit under
 * test first on PATH. Strings that the support calls return last until the test ends.
 */
#ifndef TESTS_SUPPORT_TEST_H
#define TESTS_SUPPORT_TEST_H

#include "base/memory/buffer.h"
#include "tests/support/random.h"

#include <check.h>

void register_test(const TTest *const *test, int repeats);

/* TEST_LOOP(name, n) { ... } runs n times, with `_i` counting from 0. */
#define TEST_LOOP(name, repeats)                                                                   \
    static const TTest *name;                                                                      \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        register_test(&(name), (int)(repeats));                                                    \
    }                                                                                              \
    START_TEST(name)

#define TEST(name) TEST_LOOP(name, 1)

/* Keep `block`, which must not be NULL, until the test ends without its counting as a leak. */
void *kept(void *block);

PFK_PRINTF(1) char *formatted(const char *format, ...);

/* `text`, `count` times over. */
char *repeated(const char *text, size_t count);

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        const char *whole_ = (text);                                                               \
        const char *part_ = (part);                                                                \
        ck_assert_msg(strstr(whole_, part_), "'%.1500s' lacks '%.500s'", whole_, part_);           \
    } while (0)

/* Check that a library call succeeded; `err` is the error that it was given. */
#define assert_ok(call, err)                                                                       \
    do {                                                                                           \
        if (!(call))                                                                               \
            ck_abort_msg("%s", message_of(err));                                                   \
    } while (0)

char *message_of(const pfk_error *err);

#endif
