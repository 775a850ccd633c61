/* Merging profiles of different versions of the code. */
#include "tests/support/shell.h"

#define MERGE "profkit merge --text "

/* The new version has a call to log in front, so its probes are two further on. */
#define OLD_BODY "f:60:10\n 1: 10\n 2: 20 a:20\n 3: 30 b:30\n !CFGChecksum: 1\n"
#define NEW_BODY "f:12:1\n 1: 1\n 2: 1 log:1\n 3: 1\n 4: 4 a:4\n 5: 5 b:5\n !CFGChecksum: 2\n"

static void write_versions(void)
{
    write_file("old", OLD_BODY);
    write_file("new", NEW_BODY);
}

TEST(without_a_choice_the_error_says_how_to_make_one)
{
    write_versions();
    expect_message(MERGE "old new", 1,
                   "f (1 and 2); only you know which is current: name it with --program");
    expect_message(MERGE "old new --heaviest --program new", 2, "give only one");
}

TEST(older_versions_are_carried_onto_the_program)
{
    write_versions();
    outcome result = run(MERGE "old new --program new --report r");
    assert_contains(result.out, " 4: 24 a:24\n 5: 35 b:35\n !CFGChecksum: 2\n");
    assert_contains(result.out, "f:72:11\n");
    assert_contains(result.err, "carried over 1 function from other versions of the code: ");
    assert_contains(read_file("r", NULL), "\"carried\": {\"functions\": 1, \"moved\": ");
    assert_contains(read_file("r", NULL), "\"dropped\": 0}");
    expect_same_output(MERGE "new old --program new", MERGE "old new --program new");
}

TEST(any_number_of_versions_are_carried)
{
    output_of("seq 3000 | awk '{ n = $1 == 1234 ? 2 : 1\n"
              "printf \"f:%d:0\\n 1: %d\\n !CFGChecksum: %d\\n\", n, n, $1 * 7 % 3001 }' >many");
    assert_contains(output_of(MERGE "many many --heaviest"),
                    "f:6002:0\n 1: 6002\n !CFGChecksum: 2636\n");
}

TEST(the_heaviest_version_wins)
{
    write_versions();
    char *onto_old = output_of(MERGE "new old --heaviest");
    assert_contains(onto_old, " 2: 24 a:24\n 3: 35 b:35\n");
    assert_contains(onto_old, "!CFGChecksum: 1\n");
    ck_assert_str_eq(output_of(MERGE "--sample old new"), onto_old);
    assert_contains(output_of(MERGE "6,new old --heaviest"),
                    " 4: 44 a:44\n 5: 60 b:60\n !CFGChecksum: 2\n");
    assert_contains(output_of(MERGE "5,new old --heaviest"), "!CFGChecksum: 1\n"); /* a tie */
}

TEST(a_saturated_total_survives_remapping)
{
#define MOST "18446744073709551615"
    write_file("1", "f:" MOST ":1\n 1: g:" MOST "\n  1: 1\n  !CFGChecksum: 1\n 2: h:" MOST
                    "\n  1: 1\n  !CFGChecksum: 3\n !CFGChecksum: 7\n");
    write_file("2", "f:1:1\n 1: g:1\n  1: 1\n  !CFGChecksum: 2\n !CFGChecksum: 7\n");
    assert_contains(output_of(MERGE "--sample 1 2"), "f:" MOST ":2\n");
    assert_contains(output_of(MERGE "1 2 --program 2"), "f:" MOST ":2\n");
}

TEST(inlined_versions_are_carried_too)
{
    write_file("1", "f:10:1\n 1: g:10\n  1: 10\n  !CFGChecksum: 1\n !CFGChecksum: 7\n");
    write_file("2", "f:20:1\n 1: g:20\n  1: 20\n  !CFGChecksum: 2\n !CFGChecksum: 7\n");
    const char *sum = "f:30:2\n 1: g:30\n  1: 30\n  !CFGChecksum: %d\n !CFGChecksum: 7\n";
    ck_assert_str_eq(output_of(MERGE "--sample 1 2"), formatted(sum, 2));
    ck_assert_str_eq(output_of(MERGE "2 1 --program 1"), formatted(sum, 1));
}

TEST(the_heaviest_version_also_wins_where_it_meets_no_other)
{
    write_file("1", "f:10:1\n 1: g:10\n  1: 10\n  !CFGChecksum: 1\n !CFGChecksum: 7\n");
    write_file("2", "f:1:1\n 2: 1\n !CFGChecksum: 8\ng:20:1\n 1: 20\n !CFGChecksum: 2\n");
    assert_contains(output_of(MERGE "1 2 --heaviest"), " 1: g:10\n  1: 10\n  !CFGChecksum: 2\n");
}

TEST(transforms_that_bring_versions_together_follow_the_same_rule)
{
    write_file(
        "in",
        "[a:1 @ f]:10:1\n 1: 10\n !CFGChecksum: 1\n[b:1 @ f]:20:1\n 1: 20\n !CFGChecksum: 2\n");
    write_file("current", "f:1:1\n 1: 1\n !CFGChecksum: 1\n");
    expect_message("profkit convert in --text --layout=flat", 1, "f (1 and 2)");
    ck_assert_str_eq(output_of("profkit convert in --text --layout=flat --heaviest"),
                     "f:30:2\n 1: 30\n !CFGChecksum: 2\n");
    ck_assert_str_eq(output_of("profkit convert in --text --layout=flat --program current"),
                     "f:30:2\n 1: 30\n !CFGChecksum: 1\n");
    ck_assert_str_eq(output_of(MERGE "--sample in --merge-cold --profile-summary-cold-count=99"),
                     "[f]:30:2\n 1: 30\n !CFGChecksum: 2\n");
    /* Left in their contexts, they do not meet. */
    expect_same_output("profkit convert in --text --program current | sort", "sort in");
}

TEST(a_function_that_the_program_did_not_sample_is_kept)
{
    write_versions();
    write_file("newest", "g:1:1\n 1: 1\n !CFGChecksum: 9\n");
    assert_contains(output_of(MERGE "old new newest --program newest"),
                    " 2: 24 a:24\n 3: 35 b:35\n");
}

/* Context attributes are OR-ed; of function attributes, the target version's win if it has any. */
static const unsigned attributes[][3] = {
    /* old, new, merged */
    {1, 0, 1}, {0, 1, 1}, {2, 1, 3},  {32, 0, 32}, {4, 0, 4},   {0, 4, 4},
    {8, 0, 8}, {0, 8, 8}, {16, 8, 8}, {8, 16, 16}, {2, 16, 16}, {16, 0, 16},
};

TEST_LOOP(attributes_cross_versions_in_both_orders, PFK_COUNT_OF(attributes))
{
    const char *context = "[m:1 @ f]:%d:1\n 1: %d\n !CFGChecksum: %d\n !Attributes: %u\n";
    write_file("old", formatted(context, 1, 1, 1, attributes[_i][0]));
    write_file("new", formatted(context, 9, 9, 2, attributes[_i][1]));
    const char *commands[] = {"old new --heaviest", "new old --heaviest", "old new --program new",
                              "new old --program new"};
    for (size_t i = 0; i < PFK_COUNT_OF(commands); i++) {
        char *merged =
            output_of(formatted(MERGE "%s | grep -v '^#' | head -4 | grep -v '^.f'", commands[i]));
        unsigned wanted = attributes[_i][2];
        ck_assert_str_eq(merged, formatted("[m:1 @ f]:10:2\n 1: 10\n !CFGChecksum: 2\n%s",
                                           wanted ? formatted(" !Attributes: %u\n", wanted) : ""));
    }
}

static void write_line_builds(void)
{
    write_file("old", "f:60:10\n 1: 10\n 2: 20 a:20\n 3: 30 b:30\n");
    write_file("new", "f:10:1\n 1: 1\n 4: 4 a:4\n 5: 5 b:5\n");
}

TEST(line_profiles_are_aligned_one_by_one)
{
    write_line_builds();
    char *merged = output_of(MERGE "old new old --program new");
    assert_contains(merged, " 4: 44 a:44\n 5: 65 b:65\n");
    ck_assert_ptr_null(strstr(merged, " 2: "));
}

static const char *const finishes[] = {"--program new", "--heaviest", "--program new --normalize"};

TEST_LOOP(partial_merges_finish_with_the_same_bytes, PFK_COUNT_OF(finishes))
{
    const char *normalize = strstr(finishes[_i], "--normalize") ? "--normalize" : "";
    write_versions();
    output_of(
        formatted("profkit merge 0.3,old new --keep-versions %1$s -o p; profkit merge p old %2$s |"
                  "cmp - <(profkit merge old 0.3,old new %2$s)",
                  normalize, finishes[_i]));
    write_line_builds();
    output_of(
        formatted("profkit merge 0.3,old new --keep-versions %1$s -o p; profkit merge p old %1$s |"
                  "cmp - <(profkit merge old 0.3,old new %1$s)",
                  finishes[_i]));
}

TEST(a_partial_merge_for_another_program_is_remapped_again)
{
    write_line_builds();
    outcome result =
        run("profkit merge old old --program old --keep-versions | " MERGE "- --program new");
    assert_contains(result.out, " 4: 40 a:40\n 5: 60 b:60\n");
    assert_contains(result.err, "was not made with this --program");
}

TEST(a_renamed_function_joins_its_successor)
{
    const char *build = "main:9:1\n 1: 1\n 2: 4 %1$s:4\n !CFGChecksum: 5\n"
                        "%1$s:8:4\n 1: 4\n 2: 4 leaf:4\n !CFGChecksum: 6\n";
    write_file("old", formatted(build, "_ZN2v14workEi"));
    write_file("new", formatted(build, "_ZN2v24workEi"));
    expect_same_output(MERGE "old new --program new", MERGE "2,new");
    expect_same_output("grep -v CFG old >o; grep -v CFG new >n; " MERGE "o n --program n",
                       MERGE "2,n");
}

/* A thread keeps its survey of the program from one input to the next. */
TEST_LOOP(an_input_is_aligned_the_same_after_any_other, 4)
{
    const char *build = "main:9:1\n 1: 1\n %2$d: 4 %1$s:4\n !CFGChecksum: 5\n"
                        "%1$s:8:4\n 1: 4\n 2: 4 leaf:4\n !CFGChecksum: 6\n";
    write_file("a", formatted(build, "_ZN2v14workEi", 2));
    write_file("b", formatted(build, "_ZN2v24workEi", 3));
    write_file("c", formatted(build, "_ZN2v34workEi", 2));
    write_file("new", formatted(build, "_ZN2v24workEi", 2));
    output_of(_i & 1 ? "sed -i /CFG/d a b c new" : "true");
    output_of(_i & 2 ? "profkit convert new --use-md5 -o new; profkit convert a --use-md5 -o a"
                     : "true");
    output_of("for x in a b c; do profkit merge $x --program new --keep-versions -o $x.p; done\n"
              "cmp <(profkit merge -j 1 a b c a c b --program new --keep-versions) "
              "    <(profkit merge {a,b,c,a,c,b}.p --program new --keep-versions)");
}

TEST(inlinees_that_the_program_calls_are_merged_out)
{
    write_file("in", "f:15:1\n 1: 5\n 2: g:10\n  1: 10\n");
    write_file("current", "f:6:1\n 1: 5\n 2: 1 g:1\ng:1:1\n 1: 1\n");
    expect_message("profkit convert in --merge-inlinees --text", 2, "needs --program");
    char *merged = output_of("profkit convert in --merge-inlinees --program current --text");
    assert_contains(merged, " 2: 10 g:10\n");
    assert_contains(merged, "g:10:10\n 1: 10\n");
}

TEST(what_remapping_drops_does_not_boost_the_rest)
{
    write_file("old", "f:10:0\n 1: 10\ndeleted:90:0\n 1: 90\n");
    write_file("new", "g:100:0\n 1: 100\n");
    write_file(
        "program",
        "format: profkit-program\nformat-version: 1\nfunctions:\n"
        "- {name: f, lines: [{at: 1}]}\n- {name: g, lines: [{at: 1}, {at: 2, calls: [f]}]}\n");
    ck_assert_str_eq(output_of(MERGE "--normalize old new --program program"),
                     "g:100:0\n 1: 100\nf:10:0\n 1: 10\n");
}

/* Without debug information, the binary has nothing for a sample profile. */
TEST(the_first_good_input_decides_what_is_read_of_a_binary)
{
    output_of("echo 'int main(void) { return 0; }' | cc -x c - -o app\n"
              "mkdir hosts; for i in {10..40}; do printf 'f:1:1\\n oops\\n' >hosts/$i; done");
    write_file("hosts/good", "no_lbr\n1 main 0 7\n");
    ck_assert_str_eq(
        run("profkit merge hosts --failure-mode=all --program app --to fdata 2>/dev/null").out,
        "no_lbr\n1 main 0 7\n");
    expect_message("profkit merge hosts --program lost --split . --parts 1 -o out", 1,
                   "lost: cannot open");
}
