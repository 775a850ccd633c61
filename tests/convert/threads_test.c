#include "tests/support/profiles.h"

#include <profkit/transform.h>

static char *after_all_transforms(const char *text, unsigned threads)
{
    pfk_profile *profile = profile_from(text);
    pfk_transform_options options = {.threads = threads};
    pfk_cold_contexts cold = {.merge = true, .kept_frames = 2};
    pfk_filter *filter;
    pfk_error err;
    assert_ok(pfk_filter_new(NULL, "f1.*7$", &filter, &err) &&
                  pfk_apply_filter(profile, filter, &options, &err) &&
                  pfk_reduce_cold_contexts(profile, &cold, &options, &err) &&
                  pfk_nest_profile(profile, true, &options, &err) &&
                  pfk_flatten_profile(profile, &options, &err),
              &err);
    pfk_filter_free(filter);
    return text_of(profile);
}

/* Enough contexts of one length for several threads to share them. */
TEST(callers_of_one_length_are_nested_side_by_side)
{
    pfk_buffer text = {0};
    pfk_buffer expected = {0};
    pfk_put_string(&text, "[m]:0:0\n");
    pfk_put_string(&expected, "m:15000:0\n");
    for (int line = 1; line <= 3000; line++) {
        pfk_put_format(&text, "[m:%d @ f]:3:0\n 1: 3 g:2\n[m:%d @ f:1 @ g]:4:0\n 1: 4\n", line,
                       line);
        pfk_put_format(&expected, " %d: f:5\n  1: 1\n  1: g:4\n   1: 4\n", line);
    }
    pfk_put_char(&text, '\0');
    pfk_put_char(&expected, '\0');
    pfk_profile *profile = profile_from(kept(text.data));
    pfk_error err;
    assert_ok(pfk_nest_profile(profile, false, &(pfk_transform_options){.threads = 4}, &err), &err);
    ck_assert(!strcmp(text_of(profile), kept(expected.data)));
} END_TEST

TEST(the_thread_count_changes_nothing)
{
    char *text = random_text(6, ALL_TRAITS, 4000);
    ck_assert(!strcmp(after_all_transforms(text, 1), after_all_transforms(text, 4)));
} END_TEST
