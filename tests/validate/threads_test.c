#include "tests/support/profiles.h"
#include "tests/support/shell.h"

#include <profkit/validate.h>

static char *report_on(const char *const *paths, size_t count, unsigned threads)
{
    pfk_validation *validation;
    pfk_error err;
    pfk_validate_options options = {.read.threads = threads, .max_findings = 40};
    assert_ok(pfk_validate_files(paths, count, &options, &validation, &err) &&
                  pfk_write_validation(validation, "report", PFK_VALIDATION_TEXT, &err),
              &err);
    pfk_validation_free(validation);
    return read_file("report", NULL);
}

/* Several blocks of text, and several pieces of a function section. */
TEST(findings_and_their_lines_do_not_depend_on_the_threads)
{
    pfk_buffer text = {0}, clean = {0};
    for (int i = 0; i < 12000; i++) {
        for (int twice = 0; twice < 2; twice++)
            pfk_put_format(twice ? &text : &clean,
                           "function%d:%d:1\n 1: 9%s\n 2: g%d:1\n  !CFGChecksum: %d\n"
                           " !CFGChecksum: 1\n",
                           i, i % 50 ? 10 : 1, twice && i % 1000 == 999 ? "x" : "", i % 100,
                           1 + i % 3);
    }
    write_bytes("text", text.data, text.size);
    pfk_put_char(&clean, '\0');
    pfk_profile *profile = profile_from(clean.data);
    pfk_error err;
    assert_ok(pfk_profile_change_flags(profile, PFK_COMPRESSED, 0, &err) &&
                  pfk_write_file(profile, "packed", NULL, &err),
              &err);
    pfk_buffer_free(&text);
    pfk_buffer_free(&clean);

    const char *const paths[] = {"text", "packed", "missing"};
    const char *report = report_on(paths, 3, 1);
    assert_contains(report, "text:59997: error: function11999: expected a count");
    assert_contains(report, "text:9751: warning: function1950: the total is 1");
    assert_contains(report, "...and 200 more");
    ck_assert_str_eq(report_on(paths, 3, 9), report);
}
