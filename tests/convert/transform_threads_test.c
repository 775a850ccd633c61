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

TEST(the_thread_count_changes_nothing)
{
    char *text = random_text(6, ALL_TRAITS, 4000);
    ck_assert(!strcmp(after_all_transforms(text, 1), after_all_transforms(text, 4)));
} END_TEST
