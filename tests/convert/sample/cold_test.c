#include "tests/convert/sample/transformed.h"
#include "tests/support/profiles.h"

#define BELOW_10 " --profile-summary-cold-count=10"
#define CONTEXTS "[m]:90:1\n 1: 90\n[m:1 @ a:1 @ f]:6:1\n 1: 6\n[m:2 @ b:1 @ f]:4:1\n 1: 4\n"
#define PLAIN "f:1000000:1\n 1: 1000000\ng:1:1\n 1: 1\n"

static const transform_case cases[] = {
    {"--trim-cold" BELOW_10, CONTEXTS, "[m]:90:1\n 1: 90\n",
     "below a total of 10 dropped 2 of 3 contexts, with 10% of the samples"},
    {"--merge-cold --trim-cold" BELOW_10, CONTEXTS, "[m]:90:1\n 1: 90\n[f]:10:2\n 1: 10\n"},
    {"--merge-cold --cold-frames 2" BELOW_10, CONTEXTS,
     "[m]:90:1\n 1: 90\n[a:1 @ f]:6:1\n 1: 6\n[b:1 @ f]:4:1\n 1: 4\n"},
    {"--merge-cold --trim-cold --profile-summary-cold-count=0", CONTEXTS, CONTEXTS},
    {"--merge-cold --profile-summary-cutoff-cold=0", "[m:1 @ f]:6:1\n 1: 6\n", "[f]:6:1\n 1: 6\n"},
    {"--cold-frames 2" BELOW_10, CONTEXTS, CONTEXTS, "no effect without --merge-cold"},
    /* Functions are not contexts. */
    {"--trim-cold", PLAIN, PLAIN, "has no contexts"},
    {"--merge-cold", PLAIN, PLAIN, "has no contexts"},
    /* Only a context that is cut loses attributes, and only those that were its own. */
    {"--merge-cold" BELOW_10, "[m:1 @ f]:2:1\n 1: 2\n !Attributes: 9\n[g]:1:1\n !Attributes: 1\n",
     "[f]:2:1\n 1: 2\n !Attributes: 8\n[g]:1:1\n !Attributes: 1\n", "attributes of 1 context\n"},
    {"--trim-cold" BELOW_10, "[f]:20:1\n 1: 20\n[m:1 @ f]:2:1\n !Attributes: 16\n",
     "[f]:20:1\n 1: 20\n !Attributes: 16\n", "dropped 1 of 2"},
    /* What the base counts is not added to it again. */
    {"--merge-cold" BELOW_10, "[f]:20:1\n 1: 20\n[m:1 @ f]:2:1\n 1: 2\n !Attributes: 4\n",
     "[f]:20:1\n 1: 20\n"},
    {"--merge-cold --cold-frames=2" BELOW_10,
     "[f]:20:1\n 1: 20\n[m:1 @ a:1 @ f]:2:1\n 1: 2\n !Attributes: 4\n[a:1 @ f]:3:1\n 1: 3\n",
     "[f]:23:2\n 1: 23\n[a:1 @ f]:5:2\n 1: 5\n !Attributes: 4\n"},
};

TEST_LOOP(cold_contexts_give_the_right_profile, PFK_COUNT_OF(cases))
{
    expect_transformed(cases[_i]);
} END_TEST

TEST(a_context_keeps_at_least_one_frame)
{
    expect_message("profkit convert absent --merge-cold --cold-frames=0 -o out", 2, "1 frame");
} END_TEST

TEST(large_profiles_agree_with_llvm)
{
    expect_same_as_llvm("--sample-merge-cold-context --sample-trim-cold-context "
                        "--sample-frame-depth-for-cold-context=2",
                        random_text(3, WITH_CONTEXTS | WITH_PROBES, 2500));
} END_TEST
