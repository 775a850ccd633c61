#include "tests/support/profiles.h"

#include <profkit/limits.h>
#include <profkit/transform.h>

/* `depth` levels of f, inlined into the function with this key. */
static char *chain(const char *key, size_t depth)
{
    pfk_buffer text = {0};
    pfk_put_format(&text, "%s:1:0\n", key);
    for (size_t level = 1; level <= depth; level++)
        pfk_put_format(&text, "%*s1: f:1\n", (int)level, "");
    pfk_put_char(&text, '\0');
    return kept(text.data);
}

TEST(the_deepest_profile_is_flattened_but_not_nested_deeper)
{
    pfk_error err;
    pfk_profile *profile = profile_from(chain("m", PFK_MAX_DEPTH));
    assert_ok(pfk_flatten_profile(profile, NULL, &err), &err);
    ck_assert_str_eq(text_of(profile), "f:10000:9999\n 1: 9999 f:9999\nm:1:1\n 1: 1 f:1\n");

    profile = profile_from(formatted("[m]:1:0\n%s", chain("[m:1 @ g]", PFK_MAX_DEPTH)));
    ck_assert(!pfk_nest_profile(profile, false, NULL, &err));
    ck_assert_int_eq(err.code, PFK_E_LIMIT);
} END_TEST
