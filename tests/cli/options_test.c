#include "tests/support/shell.h"

static const char *const spellings[] = {
    "merge --sample --text --weighted-input=2,in -o -",
    "merge -sample -text -weighted-input 2,in -output=-",
    "merge in in --to=text -j=2 --sparse --use-md5=false",
    "merge -j2 --num-threads 1 --text=true --binary=0 --failure-mode=warn -- in in",
    "merge --sample --text in in -f '' -r '' --prof-sym-list= --function=",
    "merge --sample --text in in --color --keep-vtable-symbols --memprof-version 3 --debug-info=x",
    "merge in in --keep-versions -r '' --function= | profkit convert - --text",
    "merge @arguments",
    "@all",
};

TEST_LOOP(llvm_spellings_are_understood, PFK_COUNT_OF(spellings))
{
    write_file("in", "f:1:1\n");
    write_file("i n", "f:1:1\n");
    write_file("arguments", "\xef\xbb\xbf--text\r\n\"i n\"  i\\ n\r\n");
    write_file("all", "merge @arguments");
    expect_output(formatted("profkit %s", spellings[_i]), "f:2:2\n");
}

static const char *const mistakes[][2] = {
    {"", "usage: profkit COMMAND"},
    {"mrege", "unknown command 'mrege'; did you mean 'merge'?"},
    {"merge", "no input files"},
    {"convert", "too few files"},
    {"convert in in", "too many files"},
    {"merge in --normalise", "unknown option '--normalise'; did you mean '--normalize'?"},
    {"merge in --failure_mode=all", "did you mean '--failure-mode'?"},
    {"merge in --extb", "did you mean '--extbinary'?"},
    {"merge in --zebra", "see 'profkit merge --help'"},
    {"merge in -o", "-o needs a value"},
    {"merge in -j many", "-j takes a whole number"},
    {"merge in -j -1", "-j takes a whole number"},
    {"merge in --use-md5=maybe", "--use-md5 takes true or false"},
    {"merge in --failure-mode=some", "takes any|all|warn"},
    {"merge in --to xml", "cannot write the format 'xml'"},
    {"merge in --to compact", "cannot write the format 'compact'"},
    {"merge --weighted-input=in", "a weight must be a positive number"},
    {"merge in --sample-profile-format-version=105", "103 or 104"},
    {"merge @loop", "nested more than 16 deep"},
};

TEST_LOOP(bad_usage_has_status_2, PFK_COUNT_OF(mistakes))
{
    write_file("in", "f:1:1\n");
    write_file("loop", "@loop");
    expect_message(formatted("profkit %s", mistakes[_i][0]), 2, mistakes[_i][1]);
}

/* Only the first of two options with the same spelling could be reached. */
TEST(no_command_repeats_a_spelling)
{
    char *all =
        output_of("for c in $(profkit --help | awk '/^  [a-z]/ {print $1}'); do"
                  "  profkit $c --help-hidden | sed -nE 's/^  ((-[^ ,]+, )*-[^ ,]+).*/\\1/p' |"
                  "    tr -s ', ' '\\n' | sed \"s/^/$c /\"; done | tee all");
    assert_contains(all, "\nmerge --num-threads\n");
    assert_contains(all, "\nmerge --color\n");
    expect_output("sort all | uniq -d", "");
}

TEST(every_command_has_help_with_examples)
{
    char *missing = output_of(
        "for c in $(profkit --help | awk '/^  [a-z]/ {print $1}'); do"
        "  profkit $c --help >help; cmp help <(profkit help $c);"
        "  grep -A1 ^Examples: help | grep -q \"profkit $c\" || echo $c; echo -n .; done");
    ck_assert_msg(strspn(missing, ".") == strlen(missing) && strlen(missing) >= 2, "%s", missing);
    assert_contains(output_of("profkit --version"), "profkit 0.");
}

TEST(no_account_of_a_file_replaces_it)
{
    write_file("in", "f:1:1\n 1: 1\n");
    output_of("cp in code");
    expect_message("profkit inspect code -o ./code", 2, "would replace");
    expect_message("profkit remap in --program code --report in -o out", 2, "would replace");
    expect_message("profkit remap in --program code --report code -o out", 2, "would replace");
    expect_message("profkit remap in --program code --report out -o out", 2, "would replace");
    expect_output("cat in code", "f:1:1\n 1: 1\nf:1:1\n 1: 1\n");
}
