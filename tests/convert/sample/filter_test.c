#include "tests/convert/sample/transformed.h"
#include "tests/support/profiles.h"

#define PLAIN "main:6:1\nfoo.cold:3:1\nfood:1:1\n"
#define CONTEXTS "[main]:6:1\n[main:1 @ foo]:3:1\n[main:2.1 @ foo:1 @ bar]:1:1\n"

static const transform_case cases[] = {
    {"--function=foo", PLAIN, "foo.cold:3:1\nfood:1:1\n",
     "the filter dropped 1 of 3 functions, with 60% of the samples"},
    {"--function=foo --no-function='\\.cold$'", PLAIN, "food:1:1\n", "dropped 2 of 3"},
    {"--function= --no-function=absent", PLAIN, PLAIN},
    {"--function='foo$'", CONTEXTS, "[main:1 @ foo]:3:1\n", "2 of 3 contexts"},
    {"--no-function='^main:2\\.1 @ '", CONTEXTS, "[main]:6:1\n[main:1 @ foo]:3:1\n", "1 of 3"},
    {"--function='o+d|^m'", PLAIN, "main:6:1\nfood:1:1\n", "1 of 3"},
    {"--function='f+(o)\\1d'", PLAIN, "food:1:1\n", "2 of 3"},
    {"--function='f+)|g'", "f:3:1\nf():2:1\nff):1:1\ng:1:1\n", "ff):1:1\ng:1:1\n", "2 of 4"},
    {"--function=15822663052811949562", PLAIN, "main:6:1\n", "2 of 3"},
    {"--function=m", "m:2:1\n 1: f:2\nf:1:1\n !Attributes: 16\n",
     "m:2:1\n 1: f:2\n  !Attributes: 16\n", "1 of 2"},
};

TEST_LOOP(filters_keep_what_matches, PFK_COUNT_OF(cases))
{
    expect_transformed(cases[_i]);
} END_TEST

static const struct {
    const char *input, *pattern, *totals;
} hashed[] = {
    {PLAIN, "foo.cold", "3\n"},
    {PLAIN, "^(main|foo\\.cold)$", "6\n3\n"},
    {PLAIN, "15822663052811949562", "6\n"},
    {"a$b:2:1\nc:1:1\n", "a$b", "2\n"},
    {CONTEXTS, "foo", "3\n1\n"},
    {CONTEXTS, "^main:1 @ foo$", "3\n"},
};

TEST_LOOP(guids_match_the_names_that_a_pattern_spells, PFK_COUNT_OF(hashed))
{
    write_file("in", hashed[_i].input);
    output_of(formatted("profkit convert in --use-md5 | profkit convert - --function='%s' -o out",
                        hashed[_i].pattern));
    expect_output(LLVM_MERGE " --text out | sed -E 's/.*:([0-9]+):1$/\\1/'", hashed[_i].totals);
} END_TEST

TEST(a_pattern_that_cannot_match_a_hash_is_pointed_out)
{
    write_file("in", PLAIN);
    expect_message("profkit convert in --use-md5 | profkit convert - --no-function='^fo+' -o out",
                   0, "known only as an MD5 hash");
} END_TEST

TEST(mistakes_leave_the_old_output)
{
    write_file("in", PLAIN);
    write_file("out", "old");
    expect_message("profkit convert absent --function='a(' -o out", 2,
                   "'a(' is not a regular expression");
    expect_message("profkit convert in --function=absent -o out", 1, "--allow-empty");
    expect_message("profkit convert absent --prof-sym-list=list -o out", 1, "list: ");
    expect_message("profkit convert in --size-limit=5 -o out", 1, "too much profile data");
    ck_assert_str_eq(read_file("out", NULL), "old");
} END_TEST

TEST(symbol_lists_are_dropped_and_then_added_to)
{
    write_file("in", PLAIN);
    write_file("old", "b\n");
    write_file("new", "\xef\xbb\xbf"
                      "c d \r\n\r\n#a\r\nc d");
    const char *list = "llvm-profdata show --sample --show-prof-sym-list out | sed '1,/^====/d'";
    output_of("profkit convert in --add-symbols old -o listed\n"
              "profkit convert listed --add-symbols new -o out");
    expect_output(list, "#a\nb\nc d\n");
    output_of("profkit convert listed --drop-symbols --add-symbols new -o out");
    expect_output(list, "#a\nc d\n");
} END_TEST

TEST(the_size_limit_counts_the_bytes_of_the_chosen_format)
{
    expect_transformed((transform_case){"--size-limit=31", PLAIN, PLAIN});
    expect_transformed((transform_case){"--size-limit=30", PLAIN, "main:6:1\nfoo.cold:3:1\n",
                                        "the size limit dropped 1 of 3 functions"});
    write_file("in", random_text(4, 0, 300));
    output_of("for options in '' --use-md5 --binary; do\n"
              "  profkit merge --sample in $options --output-size-limit=9000 -o ours\n"
              "  " LLVM_MERGE " in $options --output-size-limit=9000 -o theirs\n"
              "  cmp ours theirs\n"
              "done\n"
              "profkit convert in --compress-all-sections --size-limit=9000 -o ours\n"
              "(( $(stat -c %s ours) <= 9000 ))");
} END_TEST

TEST(large_profiles_agree_with_llvm)
{
    expect_same_as_llvm("--function='Widget.*:[1-3] @ ' --no-function=g.8",
                        random_text(5, WITH_CONTEXTS, 2500));
} END_TEST
