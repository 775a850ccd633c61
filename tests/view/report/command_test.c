/* The command, and the data that it gives the page. page_test.js looks at the page itself. */
#include "tests/support/profiles.h"
#include "tests/support/shell.h"

#include <stdio.h>

/* Ends a pipe that has a page. */
#define DATA                                                                                       \
    " | sed -n '/^<script type=\"application.json\"/,$p' | sed '1s/^[^>]*>//; $s/<.script>$//'"    \
    " | jq -c "
#define NAMED "'.names as $names | "

static const char small[] = "main:40:1\n 1: 10\n 2: 5 _Z1fi:5\n 3: g:24\n  1: 20\n  2: main:4\n"
                            "   1: 4\n_Z1fi:8:5\n 1: 8\n";

TEST(a_function_adds_up_its_copies_and_counts_recursion_once)
{
    write_file("in", small);
    expect_output(
        "profkit report in" DATA NAMED
        ".profiles[0] | .samples, (.functions[] | [$names[.[0]][]] + .[1:5] + .[7:])'",
        "47\n"
        "[\"_Z1fi\",\"f(int)\",8,8,5,1,[\"1\",0,0,8]]\n"
        "[\"g\",\"\",20,24,0,1,[\"1\",0,0,20,\"2\",2,3,4]]\n"
        "[\"main\",\"\",19,39,1,2,[\"1\",0,0,14,\"2\",0,0,5,\"2\",1,1,5,\"3\",2,2,24]]\n");
    expect_output("profkit report in --no-demangle" DATA "'.names[1]'", "[\"_Z1fi\",\"\"]\n");
}

TEST(a_name_and_its_hash_are_one_function_and_a_program_spells_hashes)
{
    write_file("in", small);
    output_of("profkit convert in --use-md5 -o md5");
    const char *names = "[[\"_Z1fi\",\"f(int)\"],[\"g\",\"\"],[\"main\",\"\"]]\n";
    expect_output("profkit report md5 in" DATA "'.names[1:] | sort'", names);
    expect_output("profkit report in md5" DATA "'.names[1:] | sort'", names);
    expect_output("profkit report md5 --program in" DATA "'[.names[1:][][1]] | sort'",
                  "[\"f(int)\",\"g\",\"main\"]\n");
}

TEST(pipes_and_directories_give_the_data_of_a_file)
{
    write_file("in", small);
    const char *filter = DATA "'del(.profiles[] | .path, .merged, .overview, .validation)'";
    char *expected = output_of(formatted("mkdir d; cp in d; profkit report in%s", filter));
    expect_output(formatted("zstd <in | profkit report -%s", filter), expected);
    expect_output(formatted("profkit report <(cat in)%s", filter), expected);
    expect_output(formatted("profkit report d%s", filter), expected);
}

TEST(findings_and_changes_are_those_of_validate_and_diff)
{
    write_file("old", small);
    write_file("new", "main:1:1\n 1: 10\nh:90:1\n 1: 90\n");
    expect_same_output(
        "profkit report old new --program old" DATA ".profiles[1].validation",
        "{ profkit validate new --baseline old --program old --format json || true; }"
        " | jq -c .");
    expect_same_output("profkit report old new" DATA "'.diffs[]'",
                       "for by in source function; do profkit diff old new --by $by --json; done"
                       " | jq -c .");
}

TEST_LOOP(the_page_does_not_depend_on_threads_or_the_order_of_the_file, 2)
{
    unsigned traits = _i ? WITH_CONTEXTS | WITH_PROBES : WITH_VTABLES;
    write_file("a", random_text(1, traits, 300));
    write_file("b", random_text(2, traits, 300));
    const char *filter = " --max-functions 20 2>/dev/null" DATA "'del(.profiles[].validation)'";
    char *first = output_of(formatted("profkit report a b -j1%s", filter));
    output_of("for file in a b; do profkit convert $file --to text -o $file; done");
    ck_assert(!strcmp(output_of(formatted("profkit report a b -j4%s", filter)), first));
}

TEST(pruning_keeps_the_hottest_with_their_totals_and_says_so)
{
    write_file("in", small);
    expect_message("profkit report in --max-functions 1 -o out", 0,
                   "the hottest 1 of 3 functions, 1 of 4 frames, 4 of 7 counts");
    expect_output("cat out" DATA "'.frames, .profiles[0].samples'", "[0,3,15,39]\n47\n");
    expect_output("for i in {1..30}; do printf 'f:0:0\\n %d: %d\\n' $i $i; done >long\n"
                  "profkit report long --max-functions 1 2>/dev/null" DATA
                  "'.profiles[0].functions[0] | .[1], .[7][:4], (.[7] | length / 4)'",
                  "465\n[\"21\",0,0,21]\n10\n");
    expect_output("profkit report in --max-functions 0" DATA ".kept.frames", "[4,4]\n");
}

TEST(mistakes_leave_no_page)
{
    write_file("in", small);
    write_file("bad", "main:1:1\n oops\n");
    expect_message("profkit report in bad -o out", 1, "bad:2:");
    expect_message("profkit report - -o out <bad", 1, "<stdin>:2:");
    expect_message("profkit report missing -o out", 1, "missing");
    expect_message("profkit report in --program missing -o out", 1, "missing");
    expect_message("profkit report in -o in", 2, "would replace");
    expect_message("profkit report - - -o out <in", 2, "standard input");
    expect_message("profkit report in --debug-file x -o out", 2, "needs --program");
    assert_contains(run("script -qec 'profkit report in' /dev/null").out, "not for a terminal");
    expect_output("ls", "bad\nin\n");
}

TEST(the_page_has_the_licences_of_what_it_embeds)
{
    write_file("in", small);
    char *page = output_of("profkit report in");
    assert_contains(page, "==== d3-flame-graph ");
    assert_contains(page, "Apache License");
    assert_contains(page, "Mike Bostock");
    assert_contains(page, "Robert Penner");
}

TEST(the_page_works_in_chromium)
{
    outcome result = run("NODE_PATH=$SOURCE_DIR/build/npm/node_modules "
                         "node \"$SOURCE_DIR/tests/view/report/page_test.js\" >&2");
    if (result.status)
        fputs(result.err, stderr);
    ck_assert_int_eq(result.status, 0);
}
