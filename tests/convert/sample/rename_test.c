#include "tests/convert/sample/transformed.h"

#define PROBES "f:10:1\n 1: g:10\n  1: 10\n  !CFGChecksum: 1\n  !Attributes: 2\n !CFGChecksum: 7\n"
#define VTABLES "f:10:1\n 1: 10\n 1: vtables A:3 \n"
#define CALLS "f:10:1\n 1: 5 g:3 h:2\n 2: g:5\n  1: 5\ng:4:1\n 1: 4\n"

/* Here `options` holds the rules. */
static const transform_case cases[] = {
    {"zz yy\n", PROBES, PROBES},
    {"zz yy\n", VTABLES, VTABLES},
    {"A B\n", VTABLES, "f:10:1\n 1: 10\n 1: vtables B:3 \n"},
    {"m n\nf g\n", "[m:1 @ f]:10:1\n 1: 10\n !Attributes: 1\n",
     "[n:1 @ g]:10:1\n 1: 10\n !Attributes: 1\n"},
    {"f g\ng f\n", CALLS, "g:10:1\n 1: 5 f:3 h:2\n 2: f:5\n  1: 5\nf:4:1\n 1: 4\n"},
    {"h g\nf g\n", CALLS, "g:14:2\n 1: 9 g:5\n 2: g:5\n  1: 5\n"},
    {"f a\nf b\nf a\n", "f:1:1\n", "a:1:1\n", "skipped 1 rule for"},
    {"\xef\xbb\xbf# saved on Windows\r\n\r\n  f \t a  \r\n", "f:1:1\n", "a:1:1\n"},
    {"", "f:1:1\n", "f:1:1\n"},
    {"g f\n", "m:2:1\n 1: f:2\ng:1:1\n !Attributes: 16\n",
     "m:2:1\n 1: f:2\n  !Attributes: 16\nf:1:1\n !Attributes: 16\n"},
};

TEST_LOOP(renaming_changes_names_and_nothing_else, PFK_COUNT_OF(cases))
{
    write_file("rules", cases[_i].options);
    transform_case expected = cases[_i];
    expected.options = "--rename rules";
    expect_transformed(expected);
} END_TEST

TEST(names_and_their_guids_stand_for_each_other)
{
    write_file("in", CALLS);
    output_of("profkit convert in --use-md5 -o hashed; echo 'g h' > rules\n"
              "profkit convert in -r rules --use-md5 -o expected");
    const char *rules[] = {"g h", formatted("%s h", guid_text("g")),
                           formatted("g %s", guid_text("h"))};
    for (size_t i = 0; i < PFK_COUNT_OF(rules); i++) {
        write_file("rules", rules[i]);
        output_of("profkit convert hashed -r rules -o out");
        expect_same_output(LLVM_MERGE " --text out", LLVM_MERGE " --text expected");
    }
    write_file("rules", rules[1]);
    expect_transformed((transform_case){"-r rules", "g:1:1\n", "h:1:1\n"});
} END_TEST

TEST(versions_that_meet_are_an_error)
{
    write_file("in", "f:1:1\n !CFGChecksum: 1\ng:1:1\n !CFGChecksum: 2\n");
    expect_message("echo 'f g' > rules; profkit convert in -r rules -o out", 1, "g (1 and 2)");
} END_TEST

TEST(bad_rules_are_found_before_any_input_is_read)
{
    const char *command = "profkit merge absent -r rules -o out";
    expect_message(command, 1, "rules: ");
    write_file("rules", "a b\nlonely\n");
    expect_message(command, 1, "rules:2: expected 'OLD NEW', found 'lonely'");
    write_file("rules", "name 3foo 3bar\n");
    expect_message(command, 1, "rules:1: expected 'OLD NEW'");
} END_TEST
