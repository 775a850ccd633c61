#include "tests/support/shell.h"

/* A diamond with a call in one arm, and a function of two blocks. */
static const char probe_functions[] = "- name: f\n"
                                      "  checksum: 7\n"
                                      "  probes:\n"
                                      "  - {at: 1, next: [2, 3]}\n"
                                      "  - {at: 2, next: [5]}\n"
                                      "  - {at: 3, next: [4]}\n"
                                      "  - {at: 4}\n"
                                      "  - {at: 5, next: [4], calls: [g]}\n"
                                      "- name: g\n"
                                      "  checksum: 8\n"
                                      "  probes: [{at: 1, next: [2]}, {at: 2}]\n";

#define INFER "profkit infer in.txt --program program.yaml --to text"

static void write_inputs(const char *functions, const char *profile)
{
    write_file("program.yaml",
               formatted("format: profkit-program\nformat-version: 1\nfunctions:\n%s", functions));
    write_file("in.txt", profile);
}

/* Returns the summary. Also checks that a second run has nothing left to change. */
static char *expect_inferred(const char *functions, const char *profile, const char *expected)
{
    write_inputs(functions, profile);
    outcome first = run(INFER);
    ck_assert_msg(first.status == 0, "%s", first.err);
    ck_assert_str_eq(first.out, expected);
    write_file("in.txt", expected);
    ck_assert_str_eq(output_of(INFER), expected);
    return first.err;
}

TEST(missing_counts_are_filled_in_and_wrong_ones_changed)
{
    char *summary =
        expect_inferred(probe_functions, "f:360:120\n 1: 120\n 3: 140\n 4: 100\n !CFGChecksum: 7\n",
                        "f:360:120\n 1: 120\n 2: 0\n 3: 120\n 4: 120\n 5: 0\n !CFGChecksum: 7\n");
    ck_assert_str_eq(summary, "profkit: inferred 1 instance: filled in 2 counts and changed 2 "
                              "(samples: +20, -20)\n");
}

TEST(a_consistent_profile_is_unchanged_and_nothing_is_said)
{
    const char *profile = "g:999:3\n 1: 10\n 2: 10\n !CFGChecksum: 8\n";
    ck_assert_str_eq(expect_inferred(probe_functions, profile, profile), "");
}

TEST(a_block_weighs_as_much_as_its_largest_probe)
{
    expect_inferred(probe_functions,
                    "f:240:0\n 1: 100\n 2: 0\n 4: 100\n 5: 40 g:40\n !CFGChecksum: 7\n",
                    "f:340:0\n 1: 100\n 2: 40\n 3: 60\n 4: 100\n 5: 40 g:40\n !CFGChecksum: 7\n");
}

TEST(heads_and_call_targets_follow_their_counts)
{
    expect_inferred("- {name: f, lines: [{at: 1, next: [2]}, {at: 2, next: [3]},\n"
                    "    {at: 3, next: [4], kind: indirect-call}, {at: 4, next: [5]},\n"
                    "    {at: 5, next: [6], calls: [a, b]}, {at: 6}]}\n",
                    "f:1000:80\n 1: 80\n 2: 40\n 3: 20 a:15 b:5\n 3: vtables V:9\n 4: 40\n"
                    " 5: 20 a:20 b:10\n 6: 40\n",
                    "f:1000:40\n 1: 40\n 2: 40\n 3: 40 a:30 b:10\n 3: vtables V:9 \n 4: 40\n"
                    " 5: 40 a:40 b:20\n 6: 40\n");
}

TEST(an_inlinee_is_inferred_and_speaks_for_its_call)
{
    expect_inferred(probe_functions,
                    "f:130:0\n 1: 100\n 5: g:30\n  2: 30\n  !CFGChecksum: 8\n !CFGChecksum: 7\n",
                    "f:360:0\n 1: 100\n 2: 30\n 3: 70\n 4: 100\n 5: g:60\n  1: 30\n  2: 30\n"
                    "  !CFGChecksum: 8\n !CFGChecksum: 7\n");
}

TEST(calls_that_were_not_inlined_keep_their_own_count)
{
    const char *profile = "f:310:0\n 1: 100\n 2: 40\n 3: 60\n 4: 100\n 5: 10 h:10\n 5: g:60\n"
                          "  1: 30\n  2: 30\n  !CFGChecksum: 8\n !CFGChecksum: 7\n";
    expect_inferred(probe_functions, profile, profile);
}

TEST(each_context_is_inferred_by_itself)
{
    expect_inferred(probe_functions,
                    "[f:5 @ g]:9:0\n 1: 9\n !CFGChecksum: 8\n !Attributes: 1\n"
                    "[g]:4:0\n 2: 4\n !CFGChecksum: 8\n",
                    "[f:5 @ g]:18:0\n 1: 9\n 2: 9\n !CFGChecksum: 8\n !Attributes: 1\n"
                    "[g]:8:0\n 1: 4\n 2: 4\n !CFGChecksum: 8\n");
}

TEST(md5_names_are_found)
{
    write_inputs(probe_functions, "g:9:0\n 1: 9\n !CFGChecksum: 8\n");
    expect_same_output(
        LLVM_MERGE " in.txt --use-md5 -o md5 && "
                   "profkit infer md5 --program program.yaml -o out && " LLVM_MERGE " --text out",
        INFER " -o named && " LLVM_MERGE " named --use-md5 -o md5 && " LLVM_MERGE " --text md5");
    assert_contains(read_file("named", NULL), " 2: 9\n");
}

TEST(what_does_not_fit_is_left_alone_and_counted)
{
    char *summary =
        expect_inferred(probe_functions,
                        "f:50:0\n 1: 30\n 5: g:20\n  1: 9\n  6: 11\n  !CFGChecksum: 8\n"
                        " !CFGChecksum: 6\n"
                        "h:5:0\n 1: 5\n !CFGChecksum: 1\ng:1:0\n 1: 0\n !CFGChecksum: 8\n",
                        "f:59:0\n 1: 30\n 5: g:29\n  1: 9\n  2: 9\n  6: 11\n  !CFGChecksum: 8\n"
                        " !CFGChecksum: 6\n"
                        "h:5:0\n 1: 5\n !CFGChecksum: 1\ng:1:0\n 1: 0\n !CFGChecksum: 8\n");
    assert_contains(summary, "left alone 1 instance whose checksum is not the program's");
    assert_contains(summary, "left alone 1 instance for which the program has no control-flow");
    assert_contains(summary, "left alone 11 samples on no path");
}

TEST(an_endless_loop_keeps_its_samples)
{
    const char *profile = "f:1010:0\n 1: 100\n 2: 900\n 3: 10\n";
    expect_inferred("- {name: f, lines: [{at: 1, next: [2, 3]}, {at: 2, next: [2]}, {at: 3}]}\n",
                    profile, profile);
}

TEST(a_block_that_aborts_is_cold_unless_it_has_samples)
{
    const char *functions = "- {name: f, lines: [{at: 1, next: [2, 3], entry: true}, {at: 2},\n"
                            "    {at: 3, exit: true}]}\n";
    expect_inferred(functions, "f:100:0\n 1: 100\n", "f:200:0\n 1: 100\n 2: 0\n 3: 100\n");
    expect_inferred(functions, "f:140:0\n 1: 100\n 2: 40\n", "f:200:0\n 1: 100\n 2: 40\n 3: 60\n");
}

TEST(a_total_saturates_with_a_warning)
{
    write_inputs(probe_functions,
                 "g:18446744073709551615:0\n 1: 18446744073709551615\n !CFGChecksum: 8\n");
    outcome result = run(INFER);
    assert_contains(result.out, "g:18446744073709551615:0\n 1: 18446744073709551615\n"
                                " 2: 18446744073709551615\n");
    assert_contains(result.err, "2^64");
}

TEST(without_a_graph_the_error_says_what_to_pass)
{
    write_inputs(probe_functions, "g:9:0\n 1: 9\n");
    expect_message("profkit infer in.txt -o out", 2, "pass --program with the ELF file");
    expect_message("profkit infer in.txt --program in.txt -o out", 1,
                   "the program is a profile, which has no control-flow graph");
    expect_message(INFER " -o out", 1, "no control-flow graph of source lines; pass the ELF file");
    ck_assert_int_ne(run("test -e out").status, 0);
}

TEST(flow_sensitive_discriminators_must_be_on_both_sides)
{
    write_inputs("- {name: f, lines: [{at: 1, next: [2]}, {at: 2}]}\n", "f:9:0\n 1: 9\n");
    expect_message(INFER " --profile-isfs", 1, "the profile has flow-sensitive discriminators");
}

TEST(the_copies_of_a_probe_add_up_and_keep_their_shares)
{
    char *summary = expect_inferred(probe_functions,
                                    "f:300:90\n 1.256: 90\n 2: 30\n 2.512: 60\n 3: 0\n 4: 90\n"
                                    " 5.256: 10 g:10\n 5.512: 20\n !CFGChecksum: 7\n",
                                    "f:360:90\n 1.256: 90\n 2: 30\n 2.512: 60\n 3: 0\n 4: 90\n"
                                    " 5.256: 30 g:30\n 5.512: 60\n !CFGChecksum: 7\n");
    ck_assert_ptr_null(strstr(summary, "left alone"));
}

TEST(a_binary_gives_the_graph_and_clang_takes_the_result)
{
    write_file("main.c", "volatile int sink;\n"
                         "__attribute__((noinline)) void odd(void) { sink++; }\n"
                         "int main(int argc, char **argv) {\n"
                         "    if (argc & 1) odd(); else sink = 5;\n"
                         "    return sink;\n"
                         "}\n");
    output_of("clang -O1 -g -fpseudo-probe-for-profiling main.c -o main\n"
              "sum=$(profkit inspect main | grep -A 1 'name: main$' | sed -n 's/ *checksum: //p')\n"
              "printf 'main:130:1\\n 1: 100\\n 2: 30\\n !CFGChecksum: %s\\n' \"$sum\" >in.txt\n"
              "profkit infer in.txt --program main -o out.txt");
    assert_contains(read_file("out.txt", NULL), ":1\n 1: 100\n 2: 30\n 3: 30\n 4: 70\n 5: 100\n");
    assert_contains(output_of("clang -O1 -g -fpseudo-probe-for-profiling -S -emit-llvm main.c "
                              "-fprofile-sample-use=out.txt -o -"),
                    "!\"branch_weights\", i32 70, i32 30}");
}
