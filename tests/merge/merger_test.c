/* Merging profiles that are in memory, one at a time. */
#include "tests/support/profiles.h"
#include "tests/support/shell.h"

#include <profkit/profkit.h>

static const char *const fleets[][2] = {
    {"[a:1 @ f]:30:3\n 1: 30 g:7\n !CFGChecksum: 9\n",
     "[a:1 @ f]:11:1\n 2: 11\n !CFGChecksum: 9\n[a]:3:1\n 1: 3\n !CFGChecksum: 4\n"},
    {"1 f 2 1 f 8 1 30\n1 f 9 1 g 0 0 7\n", "1 g 1 1 g 4 0 5\n1 f 2 1 f 8 2 11\n"},
};

TEST_LOOP(a_merger_gives_what_a_merge_of_files_gives, 2 * PFK_COUNT_OF(fleets))
{
    const pfk_weight weights[] = {{.whole = 3}, {.fraction = 1ULL << 63}};
    const pfk_merge_options options = {.normalize = _i % 2};
    pfk_inputs *inputs = pfk_inputs_new();
    pfk_merger *merger = pfk_merger_new(&options);
    pfk_error err;
    for (size_t i = 0; i < 2; i++) {
        const char *path = i ? "second" : "first";
        pfk_profile *profile = profile_from(fleets[_i / 2][i]);
        write_file(path, fleets[_i / 2][i]);
        assert_ok(pfk_inputs_add(inputs, path, weights[i], &err), &err);
        assert_ok(pfk_merger_add(merger, profile, path, weights[i], &err), &err);
    }
    pfk_profile *of_files;
    pfk_profile *of_memory;
    assert_ok(pfk_merge(inputs, &options, &of_files, &err) &&
                  pfk_merger_finish(merger, &of_memory, &err),
              &err);
    pfk_inputs_free(inputs);
    pfk_merger_free(merger);
    assert_ok(pfk_profile_check(of_memory, &err), &err);
    const char *format = _i / 2 ? "fdata" : "text";
    ck_assert_str_eq(written_as(kept(of_memory), format).data,
                     written_as(kept(of_files), format).data);
}

TEST(a_refused_profile_adds_nothing_and_the_merger_goes_on)
{
    pfk_merger *merger = pfk_merger_new(NULL);
    pfk_profile *lines = profile_from("f:10:1\n 1: 10\n");
    pfk_error err;
    assert_ok(pfk_merger_add(merger, lines, "one", (pfk_weight){0}, &err), &err);
    ck_assert(
        !pfk_merger_add(merger, profile_from("1 f 2 1 f 8 1 30\n"), "two", (pfk_weight){0}, &err));
    assert_contains(message_of(&err),
                    "two: cannot merge this BOLT profile with the sample one in one");
    ck_assert(!pfk_merger_add(
        merger, profile_from("#!profkit version 1\n#!profkit timer-samples 5000\nf:1:1\n 1: 1\n"),
        "three", (pfk_weight){0}, &err));
    assert_contains(message_of(&err), "three: cannot add this profile, made from timer samples");
    for (int i = 0; i < 99; i++)
        assert_ok(pfk_merger_add(merger, lines, NULL, (pfk_weight){0}, &err), &err);
    pfk_profile *sum;
    assert_ok(pfk_merger_finish(merger, &sum, &err), &err);
    ck_assert_str_eq(text_of(kept(sum)), "f:1000:100\n 1: 1000\n");
    ck_assert(!pfk_merger_add(merger, lines, NULL, (pfk_weight){0}, &err));
    ck_assert_int_eq(err.code, PFK_E_ARGUMENT);
    pfk_merger_free(merger);
}
