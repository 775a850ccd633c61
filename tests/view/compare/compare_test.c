#include "tests/support/profiles.h"
#include "tests/support/shell.h"

#include <profkit/profkit.h>

static void write_pair(void)
{
    write_file("old", "_Z4warmi:50:1\n 1: 50\ncools:30:1\n 1: 10\n 2: inl:20\n  1: 20\n"
                      "same:10:1\n 1: 10\ngone:10:1\n 1: 10\n");
    write_file("new", "_Z4warmi:1200:1\n 1: 1200\ncools:200:1\n 1: 200\n"
                      "same:200:1\n 1: 200\ninl:400:1\n 1: 400\n");
}

TEST(diff_lists_what_moved_by_share)
{
    write_pair();
    expect_output("profkit diff old new", "Base: old, 100 samples in 4 functions\n"
                                          "Test: new, 2,000 samples in 4 functions\n"
                                          "30.00% of the samples moved.\n"
                                          "\nGained: 1 function, +20.00%\n"
                                          "   Change     Base     Test  Name\n"
                                          "  +20.00%        -   20.00%  inl\n"
                                          "\nLost: 1 function, -10.00%\n"
                                          "   Change     Base     Test  Name\n"
                                          "  -10.00%   10.00%        -  gone\n"
                                          "\nHotter: 1 function, +10.00%\n"
                                          "   Change     Base     Test  Name\n"
                                          "  +10.00%   50.00%   60.00%  warm(int)\n"
                                          "\nColder: 1 function, -20.00%\n"
                                          "   Change     Base     Test  Name\n"
                                          "  -20.00%   30.00%   10.00%  cools\n");
    expect_output("profkit diff old new --json | jq -c '.moved, .counts.unchanged, .hotter[]'",
                  "0.3\n1\n{\"name\":\"_Z4warmi\",\"demangled\":\"warm(int)\",\"base_samples\":50,"
                  "\"test_samples\":1200,\"base_share\":0.5,\"test_share\":0.6,\"change\":0.1}\n");
} END_TEST

TEST(diff_by_source_sees_through_inlining)
{
    write_pair();
    expect_output("profkit diff old new --by source --json |"
                  "jq -c '[.gained, .lost, .hotter, .colder | map(.name)]'",
                  "[[],[\"gone\"],[\"_Z4warmi\"],[]]\n");
} END_TEST

TEST(diff_adds_up_contexts_unless_asked_not_to)
{
    write_file("old", "[a:1 @ f]:3:1\n 1: 3\n[b:1 @ f]:1:1\n 1: 1\n");
    write_file("new", "[a:1 @ f]:1:1\n 1: 1\n[b:1 @ f]:3:1\n 1: 3\n");
    write_file("flat", "f:9:1\n 1: 9\n");
    assert_contains(output_of("profkit diff old new"), "No share of the samples moved.\n");
    assert_contains(output_of("profkit diff old flat"), "No share of the samples moved.\n");
    assert_contains(output_of("profkit diff old new --by context"),
                    "  +50.00%   25.00%   75.00%  b:1 @ f\n");
    expect_message("profkit diff old flat --by context", 1,
                   "only the base profile is context-sens");
} END_TEST

TEST(diff_lists_the_largest_changes_and_ties_by_name)
{
    write_file("old", "k:1:1\n 1: 1\n");
    write_file("new", "d:1:1\n 1: 1\nb:1:1\n 1: 1\nz:5:1\n 1: 5\nc:1:1\n 1: 1\n");
    expect_output("profkit diff old new --top 3 --json | jq -j '.counts.gained, .gained[].name'",
                  "4zbc");
    assert_contains(output_of("profkit diff old new --top 3"), " and 1 more\n");
} END_TEST

TEST(samples_that_the_base_profile_has_too_count_once_in_a_diff)
{
    write_file("old", "f:9:1\n 1: 5\n 2: g:4\n  1: 4\n  !Attributes: 4\ng:4:1\n 1: 4\n");
    write_file("new", "f:5:1\n 1: 5\ng:4:1\n 1: 4\n");
    assert_contains(output_of("profkit diff old new"), "No share");
    assert_contains(output_of("profkit diff old new --by source"), "No share");
} END_TEST

TEST_LOOP(an_md5_profile_compares_like_its_named_form, 4)
{
    write_file("a", random_text(1, (unsigned)_i, 60));
    write_file("b", random_text(2, (unsigned)_i, 60));
    /* The symbols are strings even beside hashed functions. */
    write_file("symbols", "f0\nf5\nf10\n");
    output_of("for p in a b; do " LLVM_MERGE
              " $p --use-md5 --prof-sym-list=symbols -o $p.md5; done");
    const char *const operands[][2] = {
        {"a a.md5", "a a"}, {"a.md5 a", "a a"}, {"a b.md5", "a b"}, {"a.md5 b", "a b"}};
    const char *const commands[] = {
        "profkit overlap %s --similarity-cutoff 2000000 | tail -n +2",
        "profkit diff %s --by context --json | jq '.moved, .counts, .hotter, .colder'",
        "profkit diff %s --by source --json | jq '.moved, .counts, .hotter, .colder'"};
    for (size_t i = 0; i < PFK_COUNT_OF(operands); i++)
        for (size_t j = 0; j < PFK_COUNT_OF(commands); j++)
            expect_same_output(formatted(commands[j], operands[i][0]),
                               formatted(commands[j], operands[i][1]));
    assert_contains(output_of("profkit overlap a a.md5"), "similarity: 100.000%");
} END_TEST

TEST(tied_overlap_rows_are_listed_by_name)
{
    write_file("fg", "f:10:1\n 1: 10\ng:10:1\n 1: 10\n");
    write_file("gf", "g:10:1\n 1: 10\nf:10:1\n 1: 10\n");
    expect_output("profkit overlap fg fg --value-cutoff 0 | tail -2 | grep -o '.$'", "f\ng\n");
    expect_output("profkit overlap gf gf --value-cutoff 0 | tail -2 | grep -o '.$'", "f\ng\n");
} END_TEST

TEST(overlap_needs_one_kind_and_some_samples)
{
    write_file("line", "f:10:1\n 1: 10\n");
    write_file("probe", "f:10:1\n 1: 10\n !CFGChecksum: 1\n");
    write_file("context", "[f]:10:1\n 1: 10\n");
    write_file("zero", "f:10:1\n 1: 0\n");
    expect_message("profkit overlap line probe", 1, "only the test profile is probe-based");
    expect_message("profkit overlap context line", 1, "only the base profile is context-sensitive");
    expect_same_output("profkit overlap --sample zero line; profkit overlap --sample zero zero",
                       "llvm-profdata overlap --sample zero line;"
                       "llvm-profdata overlap --sample zero zero");
    assert_contains(output_of("profkit diff line zero"), "100.00% of the samples moved");
} END_TEST

TEST(both_profiles_come_from_anywhere)
{
    write_pair();
    output_of("zstd -q old; gzip -k new; mkdir d; cp new d");
    const char *const operands[] = {"- new.gz < old", "<(cat old.zst) d", "old - -j1 < new.gz"};
    for (size_t i = 0; i < PFK_COUNT_OF(operands); i++)
        expect_same_output(formatted("profkit overlap %s | tail -n +2", operands[i]),
                           "llvm-profdata overlap --sample old new | tail -n +2");
    expect_message("profkit diff - - < old", 2, "standard input");
    expect_message("profkit diff old missing", 1, "missing");
} END_TEST

static pfk_likeness likeness_of(const pfk_profile *base, const pfk_profile *test)
{
    pfk_overlap *overlap;
    pfk_error err;
    assert_ok(pfk_overlap_of(base, test, NULL, &overlap, &err), &err);
    pfk_likeness program = overlap->program;
    pfk_overlap_free(overlap);
    return program;
}

TEST(sums_past_64_bits_keep_their_proportions)
{
    pfk_likeness found =
        likeness_of(profile_from("f:1:1\n 1: 10000000000000000000\n 2: 10000000000000000000\n"),
                    profile_from("f:1:1\n 1: 10000000000000000000\n"));
    ck_assert_uint_eq(found.base_samples, UINT64_MAX);
    ck_assert_double_eq_tol(found.similarity, 0.5, 1e-9);
    ck_assert_double_eq_tol(found.overlap, 0.5, 1e-9);
} END_TEST

TEST(copies_of_an_inlinee_are_compared_as_one)
{
    pfk_likeness found =
        likeness_of(profile_from("f:5:1\n 1: g:2\n  1: 2\n  !Attributes: 4\n 1: g:3\n  1: 3\n"),
                    profile_from("f:5:1\n 1: g:5\n  1: 5\n"));
    ck_assert_double_eq(found.overlap, 1);
} END_TEST
