#include "tests/support/profiles.h"
#include "tests/support/shell.h"

#include <profkit/profkit.h>

static const char two_functions[] = "_Z4drawi:90:3\n 1: 60 main:2\n 2: inl:30\n  1: 30\n"
                                    "main:10:1\n 1: 10\n";
static const char contexts[] = "[main]:5:1\n 1: 5\n"
                               "[main:3 @ f]:20:2\n 1: 20\n"
                               "[main:4.1 @ g:2 @ f]:1000:2\n 1: 1000\n";

TEST(the_overview_gives_kind_totals_and_hottest_functions)
{
    write_file("p", two_functions);
    expect_output("profkit show p", "Format:     text\n"
                                    "Kind:       line-based, without contexts\n"
                                    "Flags:      none\n"
                                    "Functions:  2\n"
                                    "Inlined:    1 distinct function\n"
                                    "Samples:    100\n"
                                    "Counts:     3; the largest is 60; hot from 10\n"
                                    "\n"
                                    "  Share  Samples  Hottest functions\n"
                                    " 90.00%       90  draw(int)\n"
                                    " 10.00%       10  main\n");
    expect_output("profkit show p --top 1 --no-demangle | tail -1", " 90.00%       90  _Z4drawi\n");
    expect_output("profkit merge p -o e --gen-partial-profile --use-md5; profkit show e | grep ^Fl",
                  "Flags:      partial, md5\n");
} END_TEST

TEST(the_overview_adds_up_contexts_and_fits_a_screen)
{
    write_file("p", contexts);
    char *overview = output_of("profkit show p");
    assert_contains(overview, "Functions:  2 in 3 contexts\n");
    assert_contains(overview, " 99.51%    1,020  f\n");
    write_file("many", random_text(1, 0, 500));
    expect_output("profkit show many | wc -l", "19\n");
    expect_output("profkit show many --top 30 | wc -l", "39\n");
} END_TEST

TEST(names_for_people_have_no_control_characters)
{
    write_file("p", "a\x1b[2J\xc2\x9b\xff\x7f_long_enough_\xc3\xa9:9:1\n 1: 9 _Z2\x1bxv:1\n");
    write_file("q", "b:1:1\n 1: 1\n");
    const char *escaped = "a\\x1b[2J\\xc2\\x9b\\xff\\x7f_long_enough_\xc3\xa9";
    const char *const commands[] = {"show p", "show p --all-functions --demangle", "diff p q",
                                    "show p --hot-func-list", "overlap p p --value-cutoff 0"};
    for (size_t i = 0; i < PFK_COUNT_OF(commands); i++) {
        char *text = output_of(formatted("profkit %s", commands[i]));
        assert_contains(text, escaped);
        ck_assert_ptr_null(strchr(text, '\x1b'));
    }
    expect_same_output("profkit show --sample p", "llvm-profdata show --sample p");
} END_TEST

TEST_LOOP(one_function_is_found_among_contexts, 3)
{
    write_file("p", contexts);
    if (_i)
        output_of(formatted("profkit merge p -o p %s", _i == 2 ? "--use-md5" : ""));
    const char *totals = "| grep ^Function | grep -o '[0-9]*, [0-9]*, ' | cut -d, -f1";
    expect_output(formatted("profkit show --sample p --function f %s", totals), "1000\n20\n");
    expect_output(formatted("profkit show p --function 'main:3 @ f' %s", totals), "20\n");
    expect_output(formatted("profkit show p --function '[main]' %s", totals), "5\n");
    expect_output(formatted("profkit show p --function 15822663052811949562 %s", totals), "5\n");
    expect_output(formatted("profkit show p --function f --detailed-summary %s", totals),
                  "1000\n20\n");
    expect_message("profkit show --sample p --function g", 1, "g");
    expect_message("profkit show --sample p --function absent --hot-func-list", 1, "absent");
} END_TEST

TEST(other_parts_describe_the_whole_profile_beside_one_function)
{
    write_file("p", two_functions);
    expect_same_output("profkit show --sample p --function main --detailed-summary --topn 5",
                       "llvm-profdata show --sample p --function main --detailed-summary --topn 5");
    expect_message("profkit show p --function main --all-functions", 0, "overrides --function");
} END_TEST

TEST(tied_hot_functions_are_listed_by_name)
{
    write_file("a", "f:10:1\n 1: 10\n");
    write_file("b", "g:10:1\n 1: 10\n");
    expect_output("cat a b | profkit show - --hot-func-list | grep -o '[fg]$'", "f\ng\n");
    expect_output("cat b a | profkit show - --hot-func-list | grep -o '[fg]$'", "f\ng\n");
} END_TEST

TEST(one_function_of_text_is_whole_and_the_rest_still_checked)
{
    write_file("p", "a:2:1\n 1: 1 f:1\n 2: b:1\n  1: 1\nf:3:1\n 1: 1 a:1\n 2: b:2\n  1: 2\n"
                    "b:1:1\n 1: 1 a:1\nf:1:0\n 1: 1 b:1\n#!profkit symbol s\n");
    output_of("profkit convert p -o e; " LLVM_MERGE " p --use-md5 -o md5;" LLVM_MERGE
              " md5 --text -o hashes");
    expect_same_output("profkit show p --function f --json | jq .functions",
                       "profkit show e --function f --json | jq .functions");
    expect_output("profkit show p --function f --json | jq -r .symbols[]", "s\n");
    expect_same_output("profkit show hashes --function f", "profkit show md5 --function f");
    expect_message("printf 'g:1:1\\n 1: x\\n' | cat p - | profkit show - --function f", 1, ":15: ");
} END_TEST

TEST(a_demangled_name_is_pointed_to_its_mangled_form)
{
    write_file("p", "_Z4drawi:1:1\n 1: 1\n");
    expect_message("profkit show p --function 'draw(int)'", 1, "give its mangled name");
} END_TEST

TEST(options_say_what_is_hot)
{
    write_file("p", two_functions);
    assert_contains(output_of("profkit show p --profile-summary-cutoff-hot 500000"), "hot from 60");
    assert_contains(output_of("profkit show p --hot-func-list --profile-summary-hot-count 11"),
                    "1 out of 2 functions");
    expect_same_output("profkit overlap --sample p p --profile-summary-cutoff-hot=0",
                       "llvm-profdata overlap --sample p p --profile-summary-cutoff-hot=0");
} END_TEST

TEST(a_missing_symbol_list_is_empty)
{
    write_file("p", two_functions);
    expect_output("profkit show --sample p --show-prof-sym-list | tail -1",
                  "======== Dump profile symbol list ========\n");
}
END_TEST

/* The summary is the first section. Its entry is after the magic, the version and the count. */
enum {
    SUMMARY_TYPE_FIELD = 10 + 8,
    SUMMARY_OFFSET_FIELD = SUMMARY_TYPE_FIELD + 16,
    UNKNOWN_TYPE = 99,
};

TEST(the_stored_summary_is_shown_and_a_missing_one_computed)
{
    bytes file = written_as(profile_from(two_functions), "extbinary");
    size_t total = (unsigned char)file.data[SUMMARY_OFFSET_FIELD];
    ck_assert_int_eq(file.data[total], 100);
    file.data[total] = 77;
    write_bytes("p", file.data, file.size);
    expect_output("profkit show p --detailed-summary | grep 'Total count'", "Total count: 77\n");
    file.data[SUMMARY_TYPE_FIELD] = UNKNOWN_TYPE;
    write_bytes("p", file.data, file.size);
    assert_contains(output_of("profkit show --sample p --detailed-summary --hot-func-list"),
                    "Total count: 100\n");
    expect_same_output("profkit show p --show-sec-info-only",
                       "llvm-profdata show --sample p --show-sec-info-only");
} END_TEST

/* 3 out of 4,000 is 0.08% in single precision, and 0.07% in double. */
TEST(the_summary_is_rounded_as_llvm_rounds_it)
{
    expect_same_output(
        "{ echo f:3:1; for i in {1..4000}; do echo \" $i: $((i <= 3))\"; done; } > p;"
        "profkit show --sample p --detailed-summary | tail -1",
        "llvm-profdata show --sample p --detailed-summary | tail -1");
} END_TEST

TEST(sums_saturate_instead_of_wrapping)
{
    write_file("p", "f:10000000000000000000:1\n 1: 10000000000000000000\n"
                    "g:10000000000000000000:1\n 1: 10000000000000000000\n");
    char *text = output_of("profkit show p --detailed-summary --hot-func-list");
    assert_contains(text, "Total count: 18446744073709551615\n");
    assert_contains(text, " 10000000000000000000 (50.00%) ");
} END_TEST

TEST(a_profile_without_functions_is_shown)
{
    write_file("p", two_functions);
    output_of(LLVM_MERGE " p --function=nothing -o empty");
    expect_same_output(
        "profkit show --sample empty --json --detailed-summary --hot-func-list",
        "llvm-profdata show --sample empty --json --detailed-summary --hot-func-list");
    assert_contains(output_of("profkit show empty"), "Functions:  0\n");
    assert_contains(output_of("profkit show empty --hot-func-list"), "with profile (0.00%)");
} END_TEST

TEST(profiles_come_from_pipes_directories_and_archives)
{
    write_file("p", two_functions);
    output_of("zstd -q p; gzip -k p; mkdir d; cp p d; echo 'other:1:1' > d/q");
    const char *const commands[] = {"- < p", "<(cat p.zst)", "p.gz", "d"};
    for (size_t i = 0; i < PFK_COUNT_OF(commands); i++)
        expect_same_output(formatted("profkit show --sample --function main %s", commands[i]),
                           "llvm-profdata show --sample --function main p");
} END_TEST

TEST(a_report_never_replaces_its_profile)
{
    write_file("p", two_functions);
    expect_message("profkit show p -o ./p", 2, "would replace");
    expect_message("profkit show - -o p < p", 2, "would replace");
    expect_message("profkit diff /dev/null p -o p", 2, "would replace");
    ck_assert_str_eq(read_file("p", NULL), two_functions);
    expect_same_output("profkit show p -o report; cat report", "profkit show p");
    expect_message("profkit show --sample p -o /dev/full", 1, "No space left");
} END_TEST

TEST(the_section_table_needs_only_the_header)
{
    write_file("p", two_functions);
    expect_message("profkit show p --show-sec-info-only", 0, "not an extbinary file");
    bytes file = written_as(profile_from(two_functions), "extbinary");
    memset(file.data + 242, 0xff, file.size - 242);
    write_bytes("damaged", file.data, file.size);
    expect_same_output("profkit show damaged --show-sec-info-only",
                       "llvm-profdata show --sample damaged --show-sec-info-only");
} END_TEST

static char *nested(size_t depth)
{
    pfk_buffer text = {0};
    pfk_put_string(&text, "f:1:1\n");
    for (size_t i = 1; i <= depth; i++)
        pfk_put_format(&text, "%*s1: 1\n%*s2: g:1\n", (int)i, "", (int)i, "");
    pfk_put_string(&text, "h:0:0\n");
    pfk_put_char(&text, '\0');
    return kept(text.data);
}

TEST(deep_inlining_is_indented_in_full_only_for_llvm)
{
    write_file("p", nested(300));
    expect_same_output("profkit show --sample p | cksum", "llvm-profdata show --sample p | cksum");
    expect_same_output("profkit show --sample p --json | cksum",
                       "llvm-profdata show --sample p --json | cksum");
    expect_same_output("profkit show p --all-functions | tr -d ' '",
                       "profkit show --sample p | tr -d ' '");
    expect_output("profkit show p --all-functions | grep -o '^ *' | wc -L", "258\n");
    expect_message("profkit show --sample p --json -o /dev/full", 1, "No space left");
} END_TEST

TEST(the_library_shows_an_overview_by_default)
{
    pfk_error err;
    assert_ok(pfk_show(profile_from(two_functions), "out", NULL, &err), &err);
    assert_contains(read_file("out", NULL), " 90.00%       90  _Z4drawi\n");
} END_TEST
