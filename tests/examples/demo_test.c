#include "tests/support/shell.h"

TEST(demo_merges_converts_and_shows_the_fleet)
{
    outcome demo = run("\"$SOURCE_DIR/examples/demo.sh\" 'out dir'");
    ck_assert_str_eq(demo.err, "");
    ck_assert_int_eq(demo.status, 0);
    assert_contains(demo.out, "$ profkit merge ");
    assert_contains(strstr(demo.out, "$ profkit show "), "next_word");

    const char *expected = LLVM_MERGE " --text \"$SOURCE_DIR/examples/fleet\"";
    expect_same_output("cat 'out dir/fleet.txt'", expected);
    expect_same_output(LLVM_MERGE " --text 'out dir/fleet.afdo'", expected);
    expect_same_output("profkit convert 'out dir/fleet.yaml' --to text", expected);
}

TEST(the_library_example_merges_as_the_program_does)
{
    assert_contains(output_of("example_merge \"$SOURCE_DIR/examples/fleet\" absent out.txt"),
                    " samples in ");
    expect_same_output("cat out.txt", "profkit merge \"$SOURCE_DIR/examples/fleet\" --text");
}
