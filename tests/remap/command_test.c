#include "tests/support/shell.h"

static void write_inputs(void)
{
    write_file("in.txt", "main:30:1\n 1: 10\n 2: 20 A:20\nold\"one:4:4\n 1: 4\n");
    write_file("new.yaml", "format: profkit-program\nformat-version: 1\nfunctions:\n"
                           "- {name: main, lines: [{at: 1}, {at: 5, calls: [A]}]}\n");
}

TEST(the_summary_and_the_report_account_for_every_sample)
{
    write_inputs();
    outcome done = run("profkit remap in.txt --program new.yaml --to text --report report.json");
    ck_assert_str_eq(done.out, "main:30:1\n 1: 10\n 5: 20 A:20\n");
    ck_assert_str_eq(done.err,
                     "profkit: samples: 10 unchanged, 20 moved, 0 renamed, 4 dropped (11.8%)\n"
                     "profkit: functions: 1 of 2 changed, 0 renamed, 1 not found\n"
                     "profkit: call sites: 1 of 1 did not fit, 1 recovered\n");
    ck_assert_str_eq(
        read_file("report.json", NULL),
        "{\n  \"version\": 1,\n"
        "  \"samples\": {\"total\": 34, \"unchanged\": 10, \"moved\": 20, \"renamed\": 0, "
        "\"dropped\": 4},\n"
        "  \"inferred_samples\": 0,\n"
        "  \"functions\": {\"total\": 2, \"stale\": 1, \"renamed\": 0, \"missing\": 1},\n"
        "  \"call_sites\": {\"total\": 1, \"mismatched\": 0, \"mismatched_samples\": 0, "
        "\"recovered\": 1, \"recovered_samples\": 20},\n"
        "  \"worst_functions\": [\n"
        "    {\"name\": \"old\\\"one\", \"confidence\": 0.00, \"samples\": {\"total\": 4, "
        "\"unchanged\": 0, \"moved\": 0, \"renamed\": 0, \"dropped\": 4}}\n  ]\n}\n");
} END_TEST

TEST(a_fresh_profile_passes_quietly)
{
    write_inputs();
    expect_output("profkit remap in.txt --program in.txt --to text | cmp - in.txt", "");
} END_TEST

TEST(mistakes_are_named)
{
    write_inputs();
    write_file("probes.txt", "main:1:1\n 1: 1\n !CFGChecksum: 5\n");
    write_file("other.txt", "other:1:1\n 1: 1\n");
    expect_message("profkit remap in.txt -o out", 2, "needs --program");
    expect_message("profkit remap in.txt --program missing -o out", 1, "missing");
    expect_message("profkit remap probes.txt --program new.yaml -o out", 1,
                   "the profile counts pseudo probes, but the program has none");
    expect_message("profkit remap in.txt --program new.yaml --old-program probes.txt -o out", 1,
                   "but the old program has none");
    expect_message("profkit remap other.txt --program new.yaml -o out", 1, "of another program");
    expect_output("test ! -e out", "");
} END_TEST

TEST(flow_sensitive_lines_are_matched_by_their_base)
{
    write_file("fs.txt", "f:3:1\n 2.1: 1 A:1\n 2.257: 2\n");
    write_file("plain.txt", "f:1:1\n 4.1: 1 A:1\n");
    output_of("profkit convert fs.txt --profile-isfs -o fs.afdo");
    assert_contains(output_of("profkit remap fs.afdo --program plain.txt --to text"),
                    "f:3:1\n 4.1: 1 A:1\n 4.257: 2\n");
    ck_assert_str_eq(output_of("profkit remap plain.txt --program fs.afdo --to text"),
                     "f:1:1\n 2.1: 1 A:1\n");
} END_TEST
