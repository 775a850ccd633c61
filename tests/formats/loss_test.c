/* What a format cannot hold is refused by name, or dropped with a warning. */
#include "tests/support/profiles.h"
#include "tests/support/shell.h"

#define YAML "{format: profkit-profile, format-version: 1, "

static const struct {
    const char *input, *format, *what, *rest;
} losses[] = {
    {"[a:1 @ f]:3:1\n 1: 3\n[f]:2:1\n 1: 2\n", "binary", "calling contexts", "f:5:2\n 1: 5\n"},
    {"f:3:1\n 1: 3\n !CFGChecksum: 5\n", "binary", "probe checksums", "f:3:1\n 1: 3\n"},
    {"f:3:1\n 1: g:3\n  !Attributes: 1\n", "binary", "attributes", "f:3:1\n 1: g:3\n"},
    {"f:3:1\n 1: 3\n 1: vtables A:3\n", "binary", "vtables", "f:3:1\n 1: 3\n"},
    {"#!profkit flags partial\nf:3:1\n", "binary", "the partial flag", "f:3:1\n"},
    {"f:3:1\n#!profkit symbol s\n", "binary", "the symbol list", "f:3:1\n"},
    {"#!profkit flags md5\nf:3:1\n 1: 3 77:3\n", "binary", "'77', which is known only as an MD5",
     "f:3:1\n 1: 3\n"},
    {"[f]:3:1\n 1: g:3\n  !Attributes: 1\n", "extbinary", "inlinees inside a context",
     "[f]:3:1\n 1: g:3\n"},
    {YAML "functions: [{name: \"a\\0b\", total: 2}, {name: f, total: 1}]}", "extbinary",
     "'a\\x00b', which has a NUL", "f:1:0\n"},
    {YAML "functions: [{name: '#g', total: 2}, {name: f, total: 1}]}", "text",
     "'#g', which starts like a comment", "f:1:0\n"},
    {YAML "functions: [{name: \"g:1:1\\nh\", total: 2}, {name: f, total: 1}]}", "text",
     "line break", "f:1:0\n"},
    {YAML "flags: [contexts], functions: [{name: 'a::b', total: 2}, {name: f, total: 1}]}", "text",
     "'a::b', which has a colon", "[f]:1:0\n"},
    {YAML "functions: [{name: f, total: 1, inlinees: [{name: 3d, line: 1, total: 1}]}]}", "text",
     "'3d', which is inlined and starts with a digit", "f:1:0\n"},
    {YAML "functions: [{name: f, total: 1, lines: [{line: 1, count: 1, calls: [{name: 'a:1 b', "
          "count: 1}]}]}]}",
     "text", "looks like a count", "f:1:0\n 1: 1\n"},
};

TEST_LOOP(loss_is_refused_unless_allowed, PFK_COUNT_OF(losses))
{
    write_file("in", losses[_i].input);
    write_file("out", "old");
    char *command = formatted("profkit convert in --to %s -o out", losses[_i].format);
    expect_message(command, 1, losses[_i].what);
    ck_assert_str_eq(read_file("out", NULL), "old");
    expect_message(formatted("%s --allow-loss", command), 0, losses[_i].what);
    expect_output("profkit convert out --to text", losses[_i].rest);
}

TEST(llvm_conventions_only_warn_of_flags_and_symbols)
{
    write_file("in", "#!profkit flags fs-discriminators\nf:3:1\n#!profkit symbol s\n");
    outcome result = run("profkit merge --sample --text in");
    ck_assert_str_eq(result.out, "f:3:1\n");
    assert_contains(result.err, "dropped from the text output: the flag for flow-sensitive");
    assert_contains(result.err, "dropped from the text output: the symbol list");
}

TEST(text_says_when_the_compiler_needs_extbinary)
{
    write_file("in", "f:3:1\n");
    expect_message("profkit convert in --profile-isfs -o out.txt", 0,
                   "give the compiler extbinary");
    expect_message("profkit convert in --use-md5 | profkit convert - -o out.txt", 0,
                   "give the compiler extbinary");
}

TEST(vtables_go_only_on_request)
{
    write_file("in", "f:3:1\n 1: 3\n 1: vtables A:3\n");
    expect_message("profkit convert in --extbinary-write-vtable-type-prof=false -o out", 0,
                   "dropped from the extbinary output: vtables");
    expect_output("old-llvm-profdata merge --sample --text out", "f:3:1\n 1: 3\n");
}

TEST(copies_are_not_written_where_they_would_be_summed)
{
    pfk_profile *two = profile_from("f:1:1\n !CFGChecksum: 1\nf:2:2\n !CFGChecksum: 2\n");
    assert_contains(write_error(two, "text"), "f (1 and 2)");
    assert_contains(write_error(two, "extbinary"), "f (1 and 2)");
    assert_contains(write_error(profile_from("[f]:1:1\n !Attributes: 4\n[f]:2:2\n"), "text"),
                    "counted-in-base");
}
