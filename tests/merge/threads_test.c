/* Same inputs, same bytes: in any order, on any threads, in any grouping. */
#include "tests/support/profiles.h"
#include "tests/support/shell.h"

#include <profkit/merge.h>

enum {
    HOSTS = 7
};

static bytes merged(const char *const *entries, size_t count, pfk_merge_options options)
{
    pfk_inputs *inputs = kept(pfk_inputs_new());
    pfk_profile *profile;
    pfk_error err;
    for (size_t i = 0; i < count; i++)
        assert_ok(pfk_inputs_add_entry(inputs, entries[i], &err), &err);
    assert_ok(pfk_merge(inputs, &options, &profile, &err), &err);
    return written_as(kept(profile), options.keep_versions ? "partial" : "extbinary");
}

static const char *saved(const char *path, bytes file)
{
    write_bytes(path, file.data, file.size);
    return path;
}

/* Turns some "!Attributes: 1" into 5, which makes copies that have to stay apart. */
static char *with_duplicates(char *text, uint64_t *random)
{
    for (char *at = text; (at = strstr(at, "s: 1\n")); at++)
        at[3] = random_below(random, 2) ? '5' : '1';
    return text;
}

TEST_LOOP(the_result_depends_on_the_inputs_alone, ALL_TRAITS + 1)
{
    static const char *const formats[] = {"text", "extbinary", "yaml"};
    static const char *const weights[] = {"", "3,", "0.9,", "1e-2,"};
    uint64_t random = (uint64_t)_i;
    const char *hosts[HOSTS];
    for (size_t i = 0; i < HOSTS; i++) {
        pfk_profile *profile = profile_from(
            with_duplicates(random_text(next_random(&random), (unsigned)_i, 25), &random));
        pfk_error err;
        assert_ok(pfk_profile_change_flags(profile, _i % 3 == 0 && i % 2 ? PFK_MD5 : 0, 0, &err),
                  &err);
        hosts[i] = formatted("%s%s", weights[random_below(&random, _i % 2 ? 2 : 4)],
                             saved(formatted("h%zu", i), written_as(profile, formats[i % 3])));
    }
    pfk_merge_options options = {.read.threads = 1, .normalize = _i % 5 == 0};
    bytes expected = merged(hosts, HOSTS, options);

    for (size_t i = HOSTS; i > 1; i--) {
        size_t other = random_below(&random, i);
        const char *swapped = hosts[other];
        hosts[other] = hosts[i - 1];
        hosts[i - 1] = swapped;
    }
    options.read.threads = 4;
    assert_same_bytes(merged(hosts, HOSTS, options), expected);

    pfk_merge_options unfinished = options;
    unfinished.keep_versions = true;
    const char *groups[] = {saved("p", merged(hosts, 2, unfinished)),
                            saved("q", merged(hosts + 2, 4, unfinished)), hosts[6]};
    assert_same_bytes(merged(groups, 3, options), expected);
    bytes all = merged(groups, 3, unfinished);
    assert_same_bytes(all, merged(hosts, HOSTS, unfinished));
    assert_same_bytes(merged((const char *[]){saved("all", all)}, 1, options), expected);
}

TEST(small_inputs_add_to_a_large_function)
{
    pfk_buffer large = {0};
    pfk_put_string(&large, "f:0:0\n");
    for (unsigned line = 0; line < 20000; line += 2)
        pfk_put_format(&large, " %u: 1\n", line);
    const char *paths[41] = {saved("large", (bytes){kept(large.data), large.size})};
    char *joined = formatted("%.*s", (int)large.size, large.data);
    for (unsigned i = 1; i < PFK_COUNT_OF(paths); i++) {
        char *text = formatted("f:1:1\n %u: 1\n 7: g:1\n  %u: 1\n", 333 * i, i % 3);
        paths[i] = saved(formatted("s%u", i), (bytes){text, strlen(text)});
        joined = formatted("%s%s", joined, text + strlen("f:1:1\n"));
    }
    pfk_profile *expected = profile_from(formatted("f:40:40%s", strchr(joined, '\n')));
    assert_same_bytes(merged(paths, PFK_COUNT_OF(paths), (pfk_merge_options){.read.threads = 3}),
                      written_as(expected, "extbinary"));
}
