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
    file.data[strlen("\x89profkit-partial\r\n\x1a\n")] = 3;
    assert_contains(read_error(file.data, file.size), "a partial merge of version 3");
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

/* It is a tenth of version-2.yaml, and a missing input. */
TEST(version_2_is_read)
{
    output_of("cp \"$SOURCE_DIR\"/tests/merge/version-2.* .");
    expect_same_output("profkit merge 10,version-2.partial", "cat version-2.yaml");
    char *report = output_of("profkit merge version-2.partial --report - -o out");
    assert_contains(report, "\"a.yaml\", \"weight\": 0.1, \"samples\": 100,");
    assert_contains(report, "\"skipped\": \"cannot open");
}

static void write_fleet(void)
{
    write_file("old", "f:60:10\n 1: 10\n 2: 20 a:20\n 3: 30 b:30\n");
    write_file("new", "f:10:1\n 1: 1\n 4: 4 a:4\n 5: 5 b:5\n");
    write_file("idle", "f:0:0\n 1: 0\n");
    write_file("bad", "g:7:1\n 1: 7\nf:1:1\n oops\n");
    output_of("profkit convert new --function=none --allow-empty -o empty");
}

static const char *const ways[] = {"", "--normalize", "--program new", "--normalize --program new"};

TEST_LOOP(the_report_is_that_of_one_big_merge, PFK_COUNT_OF(ways))
{
    write_fleet();
    output_of(formatted("m() { profkit merge --failure-mode=all %s \"$@\"; }\n"
                        "m old 0.3,new absent 2,old bad empty idle idle -o whole --report 1\n"
                        "k() { m --keep-versions \"$@\"; }\n"
                        "k bad -o p; k empty absent -o q; k 2,old 0.3,new -o r; k idle idle -o s\n"
                        "k r p -o t; m s t old q -o joined --report 2\n"
                        "cmp whole joined; diff 1 2",
                        ways[_i]));
    char *report = read_file("2", NULL);
    assert_contains(report, "\"merged\": 6,\n  \"skipped\": 2");
    assert_contains(report, strstr(ways[_i], "--program") ? "\"moved\": 100," : "\"moved\": 0,");
}

TEST(the_last_merge_decides_whether_anything_is_left)
{
    write_fleet();
    output_of("profkit merge bad absent --failure-mode=all --keep-versions -o p;"
              "profkit merge empty --keep-versions -o q");
    expect_message("profkit merge p p -o out", 1, "none of the 4 inputs could be read");
    expect_message("profkit merge p q -o out", 1, "the result has no functions");
    expect_message("profkit merge bad --keep-versions -o p", 1, "bad:4: ");
}

TEST(a_decaying_total_does_not_grow_with_its_history)
{
    write_fleet();
    output_of("profkit merge old new --keep-versions -o total; for day in 1 2 3; do\n"
              "profkit merge 0.9,total new --keep-versions -o total --report report; done");
    expect_output("profkit merge total -o out --report - | jq -c '[.inputs[] | .path, .weight]'",
                  "[\"new\",1,\"total\",0.9]\n");
}

TEST(a_total_that_was_once_missing_can_be_replaced)
{
    write_fleet();
    output_of("for day in 1 2; do\n"
              "profkit merge total new --failure-mode=all --keep-versions -o total; done");
    assert_contains(output_of("profkit convert total --text"), "f:20:2\n");
}
