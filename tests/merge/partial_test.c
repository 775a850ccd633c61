#include "tests/support/profiles.h"
#include "tests/support/shell.h"

TEST(a_partial_merge_keeps_versions_and_fractions)
{
    write_file("1", "f:1:1\n 1: 1\n !CFGChecksum: 1\n");
    write_file("2", "f:1:1\n 1: 1\n !CFGChecksum: 2\n");
    expect_message("profkit merge 1 2 --keep-versions | profkit merge - -o out", 1, "f (1 and 2)");
    expect_output("profkit merge 0.4,1 --keep-versions -o p && profkit merge p 3,p --text",
                  "f:2:2\n 1: 2\n !CFGChecksum: 1\n");
    expect_message(LLVM_MERGE " p -o out", 1, "nrecognized");
}

TEST(damage_and_newer_versions_are_refused)
{
    bytes file = written_as(profile_from("f:10:1\n 1: 10\n"), "partial");
    for (size_t cut = 1; cut < file.size; cut++)
        assert_contains(read_error(file.data, cut), "cut short");
    file.data[file.size - 9] ^= 1;
    assert_contains(read_error(file.data, file.size), "its hash is wrong");
    file.data[strlen("\x89profkit-partial\r\n\x1a\n")] = 2;
    assert_contains(read_error(file.data, file.size), "a partial merge of version 2");
}

TEST(what_would_be_lost_in_between_is_refused)
{
    write_file("in", "f:10:1\n 1: 10\n");
    expect_message("profkit merge in --keep-versions --text", 2, "a format of its own");
    expect_message("profkit merge in --keep-versions --function=f -o p", 2,
                   "cannot be transformed");
    expect_message("profkit merge in --keep-versions --normalize | profkit merge - in -o out", 1,
                   "finish it with merge --normalize");
    expect_message("profkit merge in in --keep-versions | profkit merge - in --normalize -o out", 0,
                   "made without --normalize, so it counts as one input");
}

/* Users keep these, so every later profkit has to read them. */
TEST(version_1_is_read)
{
    expect_output(
        "profkit merge --text 10,\"$SOURCE_DIR/tests/merge/version-1.partial\" 2>/dev/null",
        "#!profkit version 1\n#!profkit flags contexts probes partial md5\n"
        "[main:2.1 @ step]:90:9\n 1: 63 77:9\n 1: vtables V:18 \n 2: leaf:27\n  3: 27\n"
        "  !CFGChecksum: 6\n !CFGChecksum: 5\n !Attributes: 1\n#!profkit symbol cold\n");
}
