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
