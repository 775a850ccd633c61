#include "tests/support/test.h"

#include <ftw.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

enum {
    MAX_TESTS = 256,
    TIMEOUT_SECONDS = 300,
};

static struct {
    const TTest *const *test;
    int repeats;
} tests[MAX_TESTS];
static size_t test_count;
static PFK_VEC(void *) kept_blocks;

void register_test(const TTest *const *test, int repeats)
{
    if (test_count == MAX_TESTS)
        abort();
    tests[test_count].test = test;
    tests[test_count++].repeats = repeats;
}

void *kept(void *block)
{
    if (!block || !pfk_vec_push(&kept_blocks, block))
        abort();
    return block;
}

char *formatted(const char *format, ...)
{
    char *text;
    va_list args;
    va_start(args, format);
    int length = vasprintf(&text, format, args);
    va_end(args);
    return kept(length < 0 ? NULL : text);
}

char *repeated(const char *text, size_t count)
{
    pfk_buffer result = {0};
    for (size_t i = 0; i < count; i++)
        pfk_put_string(&result, text);
    pfk_put_char(&result, '\0');
    return kept(result.data);
}

char *message_of(const pfk_error *err)
{
    char text[PFK_MESSAGE_SIZE];
    return formatted("%s", pfk_error_format(err, text, sizeof text));
}

static char scratch[] = "/tmp/profkit-test-XXXXXX";

static void enter_own_directory(void)
{
    char *directory = formatted("%s/XXXXXX", scratch);
    ck_assert(mkdtemp(directory) && !chdir(directory));
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

int main(void)
{
    const char *path = getenv("PATH");
    /* A sanitizer's own status must not look like one of profkit's. */
    if (!mkdtemp(scratch) ||
        setenv("PATH", formatted(PROGRAM_DIR ":" PROGRAM_DIR "/peers:%s", path ? path : ""), 1) ||
        setenv("SOURCE_DIR", SOURCE_DIR, 1) || setenv("LC_ALL", "C", 1) ||
        setenv("ASAN_OPTIONS", "exitcode=99:allocator_may_return_null=1", 0) ||
        setenv("UBSAN_OPTIONS", "exitcode=99", 0))
        return EXIT_FAILURE;

    Suite *suite = suite_create("profkit");
    for (size_t i = 0; i < test_count; i++) {
        TCase *test_case = tcase_create((*tests[i].test)->name); /* for CK_RUN_CASE */
        tcase_set_timeout(test_case, TIMEOUT_SECONDS);
        tcase_add_checked_fixture(test_case, enter_own_directory, NULL);
        tcase_add_loop_test(test_case, *tests[i].test, 0, tests[i].repeats);
        suite_add_tcase(suite, test_case);
    }
    check_set_max_msg_size(1 << 20);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) && !srunner_ntests_failed(runner);
    srunner_free(runner);
    nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
