#include "tests/convert/sample/transformed.h"
#include "tests/support/profiles.h"

#include <profkit/limits.h>
#include <profkit/transform.h>

#define FLAT "--layout=flat"
#define NEST "--layout=nest"
#define CALLER_AND_CALLEE "[m]:10:1\n 1: 10 f:6\n[m:1 @ f]:20:6\n 1: 20\n"

static const transform_case cases[] = {
    /* A measured head stays, and gains the calls that were inlined. Others are estimated. */
    {FLAT, "f:10:1\n 1: 10\n", "f:10:1\n 1: 10\n"},
    {FLAT, "f:10:0\n 1: 10\n", "f:10:10\n 1: 10\n"},
    {FLAT, "f:30:2\n 1: g:30\n  1: 4\n  2: 26\ng:10:3\n 1: 10\n",
     "g:40:7\n 1: 14\n 2: 26\nf:4:2\n 1: 4 g:4\n"},
    /* Every copy keeps its vtables. */
    {FLAT, "f:9:1\n 1: g:4\n  1: 4\n  1: vtables A:4\n 2: g:3\n  1: 3\n  1: vtables B:3\n",
     "f:9:1\n 1: 4 g:4\n 2: 3 g:3\ng:7:7\n 1: 7\n 1: vtables A:4 B:3 \n"},
    /* What the base counts is counted once, unless the base is gone. */
    {FLAT, "m:20:1\n 1: f:20\n  1: 20\n  !Attributes: 4\nf:25:6\n 1: 25\n",
     "f:25:6\n 1: 25\nm:20:1\n 1: 20 f:20\n"},
    {FLAT, "m:20:1\n 1: f:20\n  1: 20\n  !Attributes: 4\n",
     "f:20:20\n 1: 20\nm:20:1\n 1: 20 f:20\n"},
    {FLAT, "[m:1 @ f]:5:1\n 1: 5\n !Attributes: 20\n[f]:7:2\n 1: 7\n",
     "f:7:2\n 1: 7\n !Attributes: 16\n"},
    /* A function's attributes follow it. A context's go with the context, and that is said. */
    {FLAT, "[a:1 @ f]:1:1\n 1: 1\n[b:1 @ f]:2:1\n 1: 2\n !Attributes: 9\n",
     "f:3:2\n 1: 3\n !Attributes: 8\n", "should-inline attributes of 1 context\n"},
    {FLAT, "m:2:1\n 1: f:1\n  1: 1\n  !Attributes: 8\n 2: f:1\n  1: 1\n  !Attributes: 16\n",
     "f:2:2\n 1: 2\n !Attributes: 16\nm:2:1\n 1: 1 f:1\n 2: 1 f:1\n"},
    {NEST, "[m]:1:1\n 2: 1\n[m:1 @ f]:2:2\n 1: 2\n[f]:1:1\n 1: 1\n !Attributes: 8\n",
     "m:3:1\n 2: 1\n 1: f:2\n  1: 2\n  !Attributes: 8\nf:1:1\n 1: 1\n !Attributes: 8\n"},

    /* An inlinee has no head: a loss, unless the estimate is as good or the base keeps it. */
    {NEST, CALLER_AND_CALLEE, "m:24:1\n 1: 4\n 1: f:20\n  1: 20\n", "head count of 1 context,"},
    {NEST, "[m]:10:1\n 1: 10 f:6\n[m:1 @ f]:6:6\n 1: 6\n", "m:10:1\n 1: 4\n 1: f:6\n  1: 6\n"},
    {NEST " --merged-bases", CALLER_AND_CALLEE,
     "m:24:1\n 1: 4\n 1: f:20\n  1: 20\n  !Attributes: 4\nf:20:6\n 1: 20\n"},
    {"--merged-bases", "[m]:1:1\n", "[m]:1:1\n", "no effect without --layout=nest"},
    {NEST, "[m]:6:1\n 1: 6 f:6 g:2\n[m:1 @ f]:6:6\n 1: 6\n", "m:6:1\n 1: f:6\n  1: 6\n",
     "dropped 1 call target of"},
    {NEST, "[a:1 @ f]:1:1\n 1: 1\n !Attributes: 1\n[b:1 @ f]:2:1\n 1: 2\n !Attributes: 2\n",
     "f:3:2\n 1: 3\n !Attributes: 3\n"},
    {NEST, "f:10:1\n 1: g:10\n  1: 10\n", "f:10:1\n 1: g:10\n  1: 10\n"},
    /* A context's own inlinee is added to the context that it equals. */
    {NEST, "[m]:3:1\n 1: f:3\n  1: 3\n[m:1 @ f]:2:0\n 1: 2\n", "m:5:1\n 1: f:5\n  1: 5\n"},
    /* A context that its base counts does not go there again, but its callees do. */
    {NEST, "[m:1 @ f]:5:1\n 1: 5\n !Attributes: 4\n[f]:7:2\n 1: 7\n[m:1 @ f:2 @ g]:1:1\n 1: 1\n",
     "f:7:2\n 1: 7\ng:1:1\n 1: 1\n"},
    {NEST,
     "[m]:2:1\n[m:1 @ f]:5:1\n 1: 5\n !Attributes: 4\n[f]:7:2\n 1: 7\n[m:1 @ f:2 @ g]:1:1\n 1: 1\n",
     "m:8:1\n 1: f:6\n  1: 5\n  2: g:1\n   1: 1\n   !Attributes: 4\n  !Attributes: 4\n"
     "f:7:2\n 1: 7\ng:1:1\n 1: 1\n"},
};

TEST_LOOP(layouts_give_the_right_profile, PFK_COUNT_OF(cases))
{
    expect_transformed(cases[_i]);
} END_TEST

TEST(merged_bases_keep_heads_and_samples_through_a_round_trip)
{
    write_file("in", CALLER_AND_CALLEE);
    expect_output("profkit convert in " NEST " --merged-bases | profkit convert - --to text " FLAT,
                  "m:24:1\n 1: 24 f:20\nf:20:6\n 1: 20\n");
} END_TEST

TEST(a_format_without_attributes_counts_nothing_twice)
{
    write_file("in", CALLER_AND_CALLEE);
    const char *options =
        "in --binary --convert-sample-profile-layout=nest --generate-merged-base-profiles";
    output_of(formatted("profkit convert %s --allow-loss -o ours; " LLVM_MERGE " %s | cmp - ours",
                        options, options));
    write_file("in", "[m:1 @ f]:5:1\n 1: 5\n !Attributes: 4\n[f]:7:2\n 1: 7\n");
    ck_assert_str_eq(
        output_of("profkit convert in --binary --allow-loss | profkit convert - --text"),
        "f:7:2\n 1: 7\n");
} END_TEST

#define INLINED_VERSIONS                                                                           \
    "f:10:1\n 1: g:10\n  1: 10\n  !CFGChecksum: 1\n !CFGChecksum: 7\n"                             \
    "h:20:1\n 1: g:20\n  1: 20\n  !CFGChecksum: 2\n !CFGChecksum: 8\n"
#define CALLED_VERSIONS                                                                            \
    "[a:1 @ g]:10:1\n 1: 10\n !CFGChecksum: 1\n[b:1 @ g]:20:1\n 1: 20\n !CFGChecksum: 2\n"

static const transform_case meetings[] = {
    {FLAT, INLINED_VERSIONS},
    {FLAT, CALLED_VERSIONS},
    {NEST, CALLED_VERSIONS},
    {"--merge-cold --profile-summary-cold-count=99", CALLED_VERSIONS},
};

TEST_LOOP(versions_that_meet_are_neither_summed_blindly_nor_dropped, PFK_COUNT_OF(meetings))
{
    write_file("in", meetings[_i].input);
    expect_message(formatted("profkit convert in -o out %s", meetings[_i].options), 1,
                   "g (1 and 2)");
} END_TEST

TEST(large_profiles_agree_with_llvm)
{
    char *contexts = random_text(1, WITH_CONTEXTS | WITH_PROBES, 2500);
    expect_same_as_llvm("--convert-sample-profile-layout=nest", contexts);
    expect_same_as_llvm("--convert-sample-profile-layout=nest --generate-merged-base-profiles",
                        contexts);
    expect_same_as_llvm("--convert-sample-profile-layout=flat", contexts);
    write_file("measured", random_text(2, WITH_PROBES, 600));
    expect_same_as_llvm("--convert-sample-profile-layout=flat",
                        output_of("sed -E '/^[^ ]/s/:[0-9]+$/:0/' measured"));
} END_TEST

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
