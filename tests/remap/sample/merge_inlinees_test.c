#include "tests/support/remapping.h"

/* main inlines a at line 1 only, and a inlines b. */
static const char program[] = "- name: main\n"
                              "  lines: [{at: 1, calls: [a]}, {at: 2, calls: [a]}]\n"
                              "  instances: [{}, {name: a, at-line: 1}]\n"
                              "- name: a\n"
                              "  instances: [{}, {name: b, at-line: 3}]\n"
                              "- name: b\n";

static char *merged(const char *text)
{
    pfk_profile *profile = profile_from(text);
    pfk_error err;
    assert_ok(pfk_merge_inlinees(profile, described(program), 1, &err), &err);
    return text_of(profile);
}

TEST(an_inlinee_stays_where_the_program_has_it)
{
    const char *text = "main:30:1\n 0: 1\n 1: a:23\n  0: 23\n";
    assert_profile(merged(text), text);
} END_TEST

TEST(another_becomes_a_call_and_joins_its_function)
{
    assert_profile(merged("main:46:1\n 2: a:46\n  0: 23\n  1: 23\na:22:11\n 0: 11\n 1: 11\n"),
                   "main:23:1\n 2: 23 a:23\na:68:34\n 0: 34\n 1: 34\n");
} END_TEST

TEST(its_own_inlinees_are_judged_by_its_out_of_line_code)
{
    assert_profile(merged("main:12:1\n 1: a:5\n  0: 2\n  3: b:3\n   0: 3\n"
                          " 2: a:7\n  0: 3\n  3: b:4\n   0: 4\n"),
                   "main:8:1\n 2: 3 a:3\n 1: a:5\n  0: 2\n  3: 3 b:3\n"
                   "a:7:3\n 0: 3\n 3: b:4\n  0: 4\nb:3:3\n 0: 3\n");
} END_TEST

TEST(a_line_that_counts_the_call_is_not_doubled)
{
    assert_profile(merged("main:10:1\n 0: 0\n 2: 5\n 2: a:5\n  0: 5\n"),
                   "main:5:1\n 0: 0\n 2: 5 a:5\na:5:5\n 0: 5\n");
} END_TEST

TEST(a_duplicate_is_not_counted_twice)
{
    assert_profile(merged("main:5:1\n 2: a:5\n  0: 5\n  !Attributes: 4\na:5:5\n 0: 5\n"),
                   "main:5:1\n 2: 5 a:5\na:5:5\n 0: 5\n");
} END_TEST

TEST(a_function_that_the_program_lacks_is_left_alone)
{
    const char *text = "other:5:1\n 2: a:5\n  0: 5\n";
    assert_profile(merged(text), text);
} END_TEST

TEST(a_context_keeps_the_callers_that_inline_it)
{
    assert_profile(merged("[main:1 @ a]:1:1\n 0: 1\n[main:2 @ a]:2:2\n 0: 2\n"
                          "[main:2 @ a:3 @ b]:3:3\n 0: 3\n"),
                   "[main:1 @ a]:1:1\n 0: 1\n[a]:2:2\n 0: 2\n[a:3 @ b]:3:3\n 0: 3\n");
} END_TEST

TEST(a_mark_without_a_base_loses_nothing)
{
    assert_profile(merged("main:5:1\n 2: a:5\n  0: 5\n  !Attributes: 4\n"),
                   "main:5:1\n 2: 5 a:5\na:5:5\n 0: 5\n");
}

TEST(code_that_exists_only_inlined_is_left_alone)
{
    const char *text = "b:5:1\n 2: a:5\n  0: 5\n";
    assert_profile(merged(text), text);
}

static const char *const unrevealing[][2] = {
    {"[m:1 @ f]:15:1\n 1: 15\n[m]:1:1\n 1: 1\n", "[m:1 @ f]:15:1\n 1: 15\n[m]:1:1\n 1: 1\n"},
    {"m:5:1\n 2: f:5\n  0: 5\n", "m:1:1\n 1: 1\nf:1:1\n 0: 1\n"},
};

TEST_LOOP(a_profile_that_does_not_show_the_call_decides_nothing, PFK_COUNT_OF(unrevealing))
{
    pfk_profile *profile = profile_from(unrevealing[_i][0]);
    pfk_program *sampled;
    pfk_error err;
    assert_ok(pfk_program_of_profile(profile_from(unrevealing[_i][1]), &sampled, &err), &err);
    assert_ok(pfk_merge_inlinees(profile, kept(sampled), 1, &err), &err);
    assert_profile(text_of(profile), unrevealing[_i][0]);
}
