#include "tests/support/profiles.h"
#include "tests/support/programs.h"

#include <profkit/infer.h>

static pfk_program *diamond(void)
{
    return described("- {name: f, lines: [{at: 1, next: [2, 3]}, {at: 2, next: [4], calls: [f]},\n"
                     "    {at: 3, next: [4]}, {at: 4}]}\n");
}

static char *inferred_text(const char *text, unsigned threads, pfk_infer_report *report)
{
    pfk_profile *profile = profile_from(text);
    pfk_error err;
    assert_ok(pfk_infer(profile, diamond(), &(pfk_infer_options){threads}, report, &err), &err);
    return text_of(profile);
}

TEST(the_thread_count_changes_nothing)
{
    enum {
        CONTEXTS = 6000
    };
    pfk_buffer text = {0};
    uint64_t seed = 1;
    for (int i = 0; i < CONTEXTS; i++) {
        pfk_put_format(&text, "[caller%d:1 @ f]:1:0\n 1: %d\n", i, i + 1);
        for (int line = 3; line <= 4; line++)
            pfk_put_format(&text, " %d: %d\n", line, (int)random_below(&seed, CONTEXTS));
    }
    pfk_put_char(&text, '\0');
    pfk_infer_report alone, together;
    char *expected = inferred_text(kept(text.data), 1, &alone);
    ck_assert(!strcmp(inferred_text(text.data, 4, &together), expected));
    ck_assert_uint_eq(alone.instances.inferred, CONTEXTS);
    ck_assert_uint_eq(alone.filled_counts, CONTEXTS);
    ck_assert_mem_eq(&together, &alone, sizeof alone);
}
