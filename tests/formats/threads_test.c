/* Files large enough to be shared between threads. */
#include "tests/support/profiles.h"

static pfk_profile *read_on(unsigned threads, bytes file)
{
    pfk_profile *profile;
    pfk_error err;
    assert_ok(pfk_read_memory(file.data, file.size, &(pfk_read_options){.threads = threads},
                              &profile, &err),
              &err);
    return kept(profile);
}

static const unsigned kinds[] = {WITH_VTABLES, WITH_PROBES, WITH_CONTEXTS | WITH_ATTRIBUTES};

TEST_LOOP(the_thread_count_changes_no_byte, PFK_COUNT_OF(kinds))
{
    char *text =
        formatted("%s%s", random_text(1, kinds[_i], 3000), random_text(2, kinds[_i], 3000));
    bytes file = {text, strlen(text)};
    static const char *const formats[] = {"extbinary", "text"};
    for (size_t i = 0; i < PFK_COUNT_OF(formats); i++) {
        const pfk_format *format = pfk_format_named(formats[i]);
        bytes alone = written_with(read_on(1, file), &(pfk_write_options){format, 1});
        assert_same_bytes(written_with(read_on(5, file), &(pfk_write_options){format, 5}), alone);
        file = alone;
    }
}

TEST(the_first_bad_line_is_the_one_reported)
{
    char *good = random_text(1, 0, 3000);
    size_t lines = 0;
    for (const char *c = good; *c; c++)
        lines += *c == '\n';
    char *text = formatted("%s bad\n%s worse\n%s", good, good, good);
    for (unsigned threads = 1; threads <= 8; threads *= 2) {
        pfk_profile *profile;
        pfk_error err;
        ck_assert(!pfk_read_memory(text, strlen(text), &(pfk_read_options){.threads = threads},
                                   &profile, &err));
        ck_assert_uint_eq(err.line, lines + 1);
    }
}

TEST(a_function_may_be_larger_than_a_block)
{
    pfk_buffer text = {0};
    pfk_put_string(&text, "big:1:1\n");
    for (unsigned line = 60000; line--;)
        pfk_put_format(&text, "%s %u: 2\n", line % 100 ? "" : "# a comment\n\n", line);
    pfk_put_string(&text, "small:1:1\n 1: 5\n");
    pfk_summary summary;
    pfk_error err;
    assert_ok(pfk_profile_summary(read_on(4, (bytes){kept(text.data), text.size}), false, 4,
                                  &summary, &err),
              &err);
    ck_assert_uint_eq(summary.total, 120005);
    ck_assert_uint_eq(summary.functions, 2);
}
