#include "tests/support/shell.h"

#include <profkit/merge.h>

#include <errno.h>
#include <sys/resource.h>

#define MERGE "profkit merge --text "

static void write_inputs(void)
{
    write_file("a", "f:10:1\n 1: 10\n");
    write_file("b", "g:10:1\n 1: 10\n");
    write_file("bad", "f:10:1\n 1: 1000\nh:1:1\n oops\n");
}

/* Both orders of two inputs, given as text, merge to `expected`. */
static void expect_sum(const char *first, const char *second, const char *expected)
{
    write_file("1", first);
    write_file("2", second);
    expect_output(MERGE "1 2", expected);
    expect_output("profkit merge 2 1 | profkit convert - --text", expected);
}

TEST(everything_adds_up)
{
    expect_sum(
        "f:10:1\n 1: 4 x:3\n 1: vtables A:1\n 2: g:6\n  1: 6\n 3: h:1\n",
        "f:20:2\n 0: 1\n 1: 5 x:1 y:5\n 1: vtables A:1 B:2\n 2: e:2\n  5: 2\n 2: g:7\n  2: 7\n",
        "f:30:3\n 0: 1\n 1: 9 y:5 x:4\n 1: vtables A:2 B:2 \n 2: e:2\n  5: 2\n 2: g:13\n  1: 6\n"
        "  2: 7\n 3: h:1\n");
}

TEST(inputs_come_from_everywhere)
{
    write_inputs();
    output_of(
        "mkdir -p d/sub && profkit convert a -o d/.hidden.yaml && zstd -q <b >d/sub/x &&"
        "ln -s ../a d/link && ln -s .. d/sub/loop && mkfifo d/fifo && echo >d/.profkit-tmp-1-0");
    expect_output("profkit merge --dump-input-file-list --weighted-input=2,d/ b",
                  "1,b\n2,d/.hidden.yaml\n2,d/link\n2,d/sub/x\n");
    write_file("list", "\xef\xbb\xbf# hosts\r\n\r\n  3,a \r\n   \r\n2 , b\r\nd/sub/x");
    expect_output("gzip <a | " MERGE "d <(cat b) - -f list a", "f:70:7\n 1: 70\ng:50:5\n 1: 50\n");
}

TEST(a_name_with_a_comma_is_a_name_if_it_exists)
{
    write_file("2,a", "g:1:1\n");
    write_file("a", "f:1:1\n");
    expect_output(MERGE "2,a --weighted-input 3,2,a", "g:4:4\n");
}

TEST(bad_lists_are_located)
{
    write_inputs();
    expect_message("printf 'a\\n0,b\\n' >list && " MERGE "-f list", 1, "list:2: a weight must be");
    expect_message(MERGE "-f absent", 1, "absent: cannot open");
    expect_message("mkdir empty && " MERGE "empty", 1, "no input files");
    expect_message(MERGE "- - <a", 2, "only once");
}

TEST(a_missing_file_name_is_named_as_the_cause)
{
    write_inputs();
    expect_message(MERGE "--weighted-input=3", 2, "an input has no file name");
    expect_message(MERGE "a ''", 2, "an input has no file name");
    expect_message("printf 'a\\n3,\\n' >list && " MERGE "-f list", 1,
                   "list:2: an input has no file name");
    expect_message(MERGE "a -o ''", 1, "the output has no file name");
}

TEST(counts_saturate_and_say_so)
{
    write_file("a", "f:10:1\n 1: 10000000000000000000\n 2: 10000000000000000000\n");
    outcome result = run(MERGE "a a");
    ck_assert_str_eq(result.out, "f:20:2\n 1: 18446744073709551615\n 2: 18446744073709551615\n");
    assert_contains(result.err, "counts stopped at 2^64-1 in 1 function, such as f");
    expect_message(MERGE "18446744073709551615,a", 0, "counter overflow");
    expect_message("cat a a | " MERGE "-", 0, "<stdin>: counter overflow");
    assert_contains(
        output_of("profkit convert a -o out && llvm-profdata show --sample --detailed-summary out"),
        "Total count: 18446744073709551615\n");
}

TEST(a_bad_input_stops_the_merge)
{
    write_inputs();
    expect_message("profkit merge a bad absent b -o out", 1,
                   "profkit: bad:4: expected a line offset");
    expect_message("profkit merge a absent bad -o out", 1, "profkit: absent: cannot open");
    expect_output("ls", "a\nb\nbad\n");
}

TEST(a_skipped_input_adds_nothing)
{
    write_inputs();
    output_of(": >empty && ln -s nowhere dangling && profkit convert a --gen-partial-profile | "
              "head -c -1 >cut");
    outcome result = run(MERGE "--failure-mode=all a bad absent empty dangling cut b");
    ck_assert_int_eq(result.status, 0);
    ck_assert_str_eq(result.out, "f:10:1\n 1: 10\ng:10:1\n 1: 10\n");
    assert_contains(result.err, "warning: bad: skipped: line 4: expected a line offset");
    assert_contains(result.err, "warning: skipped 5 of 7 inputs\n");
}

TEST(all_inputs_bad_is_an_error)
{
    write_inputs();
    expect_message("profkit merge --failure-mode=warn bad absent -o a --report report", 1,
                   "none of the 2 inputs could be read");
    ck_assert_str_eq(read_file("a", NULL), "f:10:1\n 1: 10\n");
    assert_contains(read_file("report", NULL), "\"skipped\": 2");
}

TEST(the_report_replaces_no_profile)
{
    write_inputs();
    expect_message(MERGE "a b --report ./b", 2, "--report ./b is also an input or the output");
    expect_message(MERGE "a -o out --report out", 2, "is also an input or the output");
    assert_contains(output_of(MERGE "- -o /dev/null --report - <a"), "\"merged\": 1");
    expect_output("test ! -e out && cat b", "g:10:1\n 1: 10\n");
    expect_message("echo {} >report && " MERGE "a report --failure-mode=all --report report", 0,
                   "skipped 1 of 2");
}

TEST(the_report_accounts_for_each_input)
{
    write_inputs();
    output_of(
        "mv b 'b\"' && profkit merge --failure-mode=all a 1.5,'b\"' 2,bad -o out --report report");
    assert_contains(read_file("report", NULL),
                    "  \"inputs\": [\n"
                    "    {\"path\": \"a\", \"weight\": 1, \"samples\": 10, \"share\": 0.400000000, "
                    "\"skipped\": null},\n"
                    "    {\"path\": \"b\\\"\", \"weight\": 1.5, \"samples\": 10, \"share\": "
                    "0.600000000, \"skipped\": null},\n"
                    "    {\"path\": \"bad\", \"weight\": 2, \"samples\": 0, \"share\": "
                    "0.000000000, \"skipped\": "
                    "\"line 4: expected a line offset, found 'oops'\"}\n  ]\n}\n");
}

static const struct {
    const char *text, *kind;
} other_kinds[] = {
    {"f:1:1\n !CFGChecksum: 1\n", "probe-based"},
    {"[f]:1:1\n", "context-sensitive"},
    {"#!profkit flags fs-discriminators\nf:1:1\n", "flow-sensitive"},
};

TEST_LOOP(kinds_do_not_mix, PFK_COUNT_OF(other_kinds))
{
    write_inputs();
    write_file("other", other_kinds[_i].text);
    output_of("profkit convert other -o other && profkit convert b -o b");
    expect_message(MERGE "--failure-mode=all b a other", 1,
                   formatted("other: cannot merge this %s", other_kinds[_i].kind));
    expect_message(MERGE "other b", 1, formatted("with the %s", other_kinds[_i].kind));
    /* Without functions an input has no kind. */
    expect_same_output("echo '#!profkit version 1' | " MERGE "- other", MERGE "other");
}

TEST(options_settle_mixed_discriminators)
{
    write_file("fs", "#!profkit flags fs-discriminators\nf:5:1\n 1.1: 2\n 1.257: 3\n");
    write_file("plain", "f:1:1\n 1.1: 1\n");
    const char *flags = "#!profkit version 1\n#!profkit flags fs-discriminators\nf:6:2\n";
    ck_assert_str_eq(output_of(MERGE "fs plain --profile-isfs"),
                     formatted("%s 1.1: 3\n 1.257: 3\n", flags));
    ck_assert_str_eq(output_of(MERGE "fs plain --fs-discriminator-pass=Base"),
                     formatted("%s 1.1: 6\n", flags));
}

TEST(masking_discriminators_keeps_checksums)
{
    write_file("in", "f:10:1\n 1.257: g:5\n  1: 5\n  !CFGChecksum: 4\n !CFGChecksum: 3\n");
    ck_assert_str_eq(output_of("profkit convert in --profile-isfs | " MERGE
                               "--sample --fs-discriminator-pass=Base -"),
                     "f:10:1\n 1.1: g:5\n  1: 5\n  !CFGChecksum: 4\n !CFGChecksum: 3\n");
}

TEST(md5_and_named_inputs_are_one_set_of_functions)
{
    write_file("named", "[m:1 @ f]:10:1\n 1: 5 h:5\n 2: g:5\n  1: 5\n");
    write_file("more", "[m:1 @ f]:1:0\n 1: 1 only_hashed:1\n");
    output_of("profkit merge named more --use-md5 -o md5");
    const char *expected = "#!profkit version 1\n#!profkit flags contexts md5\n[m:1 @ f]:21:2\n"
                           " 1: 11 h:10 ";
    assert_contains(output_of(MERGE "named md5"), expected);
    expect_output("cmp <(profkit merge md5 named) <(profkit merge named md5)", "");
    expect_message(MERGE "named md5", 0, "that its names are MD5 hashes");
    expect_output(MERGE "md5 named more >/dev/null", "");
    expect_message(MERGE "named md5 --use-md5=false", 1, "known only as MD5 hashes");
    expect_same_output(MERGE "md5 named more --use-md5=false", MERGE "2,named 2,more");
}

TEST(storage_flags_and_symbols_are_inherited)
{
    write_file("a", "f.__uniq.1:10:1\n 1: g:10\n#!profkit symbol x\n#!profkit symbol y\n");
    write_file("b", "g:10:1\n#!profkit symbol y\n#!profkit symbol z\n");
    output_of("profkit convert a --gen-partial-profile --compress-all-sections --use-md5 "
              "--split-layout -o a &&"
              "profkit merge --sample b a -o out");
    char *sections = output_of("llvm-profdata show --sample --show-sec-info-only out");
    assert_contains(sections, "{compressed,partial}");
    assert_contains(sections, "{compressed,fixlenmd5,uniq}");
    assert_contains(sections, "{compressed,flat}");
    assert_contains(output_of("llvm-profdata show --sample --show-prof-sym-list out"),
                    "====\nx\ny\nz\n");
    assert_contains(output_of(MERGE "b --profile-symbol-list-cutoff=1"),
                    "g:10:1\n#!profkit symbol y\n");
    output_of("profkit convert out --compress-all-sections=false --gen-partial-profile=0 -o out");
    assert_contains(output_of("llvm-profdata show --sample --show-sec-info-only out | head -1"),
                    "Flags: {}");
}

TEST(context_attributes_are_ored)
{
    expect_sum("[m:1 @ f]:10:1\n !Attributes: 1\n", "[m:1 @ f]:10:1\n !Attributes: 34\n",
               "[m:1 @ f]:20:2\n !Attributes: 35\n");
    expect_sum("f:10:1\n 1: g:10\n  !Attributes: 2\n", "h:1:1\n",
               "f:10:1\n 1: g:10\n  !Attributes: 2\nh:1:1\n");
    expect_sum("f:10:1\n 1: g:10\n  !Attributes: 1\n", "h:1:1\n",
               "f:10:1\n 1: g:10\n  !Attributes: 1\nh:1:1\n");
}

TEST(function_attributes_spread_in_a_merge_only)
{
    const char *marked = "[a:1 @ f]:3:0\n !Attributes: 8\n[b:1 @ f]:2:0\n !Attributes: 2\n";
    expect_sum(marked, "[f]:1:0\n",
               "[a:1 @ f]:3:0\n !Attributes: 8\n[b:1 @ f]:2:0\n !Attributes: 10\n[f]:1:0\n "
               "!Attributes: 8\n");
    expect_output("profkit convert 1 --text", marked);
    expect_sum(marked, "[f]:1:0\n !Attributes: 16\n",
               "#!profkit version 1\n#!profkit flags contexts preinlined\n"
               "[a:1 @ f]:3:0\n !Attributes: 16\n[b:1 @ f]:2:0\n !Attributes: 16\n[f]:1:0\n "
               "!Attributes: 16\n");
}

TEST(samples_are_added_to_the_base_before_they_are_marked)
{
    expect_sum("f:10:1\n 1: g:10\n  1: 10\n  !Attributes: 4\ng:10:10\n 1: 10\n",
               "f:5:1\n 1: g:5\n  1: 5\n",
               "f:15:2\n 1: g:15\n  1: 15\n  !Attributes: 4\ng:15:15\n 1: 15\n");
    expect_sum("[m:1 @ f]:10:2\n 1: 10\n !Attributes: 4\n[f]:10:2\n 1: 10\n",
               "[m:1 @ f]:5:1\n 1: 5\n",
               "[f]:15:3\n 1: 15\n[m:1 @ f]:15:3\n 1: 15\n !Attributes: 4\n");
    /* h reaches its base once, by way of g's. */
    expect_sum("f:9:1\n 1: g:9\n  2: h:9\n   1: 9\n   !Attributes: 4\n  !Attributes: 4\n"
               "g:9:9\n 2: h:9\n  1: 9\n  !Attributes: 4\nh:9:9\n 1: 9\n",
               "f:1:1\n 1: g:1\n  2: h:1\n   1: 1\n",
               "f:10:2\n 1: g:10\n  2: h:10\n   1: 10\n   !Attributes: 4\n  !Attributes: 4\n"
               "g:10:10\n 2: h:10\n  1: 10\n  !Attributes: 4\nh:10:10\n 1: 10\n");
}

TEST(a_checksum_of_zero_is_no_conflict)
{
    expect_sum("f:1:1\n 1: g:1\n  !CFGChecksum: 0\n !CFGChecksum: 7\n",
               "f:2:1\n 1: g:2\n  !CFGChecksum: 3\n !CFGChecksum: 7\n",
               "f:3:2\n 1: g:3\n  !CFGChecksum: 3\n !CFGChecksum: 7\n");
}

/* A function with a chain of `depth` inlinees, each of which ends with the lines `ending`. */
static char *chain(int depth, int count, const char *ending)
{
    pfk_buffer text = {0};
    pfk_put_format(&text, "f:%d:0\n", count);
    for (int level = 1; level <= depth; level++)
        pfk_put_format(&text, "%*s1: g%d:%d\n", level, "", level, count);
    for (int level = depth; level; level--)
        pfk_put_format(&text, "%*s %s\n", level, "", ending);
    pfk_put_format(&text, "%s", strstr(ending, "CFG") ? " !CFGChecksum: 7\n" : "");
    return kept(text.data);
}

TEST(copies_join_all_the_way_down)
{
    write_file("unknown", chain(500, 1, "!CFGChecksum: 0"));
    write_file("known", chain(500, 2, "!CFGChecksum: 3"));
    write_file("sum", chain(500, 3, "!CFGChecksum: 3"));
    output_of(MERGE "unknown known | cmp - sum");
    write_file("unmarked", chain(500, 1, "!Attributes: 0"));
    write_file("marked", chain(500, 2, "!Attributes: 4"));
    write_file("sum", chain(500, 3, "!Attributes: 4"));
    output_of(MERGE "unmarked marked | sed '/^g1:1:/,$d' | cmp - sum");
}

TEST(different_checksums_are_an_error_that_names_them)
{
    write_file("1",
               "f:10:1\n 1: g:10\n  !CFGChecksum: 1\n !CFGChecksum: 7\nh:1:1\n !CFGChecksum: 5\n");
    write_file("2",
               "f:20:1\n 1: g:20\n  !CFGChecksum: 2\n !CFGChecksum: 7\nh:1:1\n !CFGChecksum: 4\n");
    const char *message = "2 functions with more than one checksum: g (1 and 2), h (4 and 5)";
    expect_message(MERGE "1 2", 1, message);
    expect_message("profkit convert 2 --use-md5 | " MERGE "--failure-mode=all - 1", 1, message);
    expect_message("cat 1 2 | profkit convert - --text", 1, message);
}

TEST(a_summary_counts_every_version)
{
    write_file(
        "in",
        "[a:1 @ f]:10:1\n 1: 10\n !CFGChecksum: 1\n[b:1 @ f]:20:1\n 1: 20\n !CFGChecksum: 2\n");
    assert_contains(
        output_of(
            "profkit convert in -o out && llvm-profdata show --sample --detailed-summary out"),
        "Total count: 30\n");
}

TEST(a_small_input_is_read_well_after_a_large_one)
{
    output_of("probes() { for i; do printf 'f%s:1:1\\n !CFGChecksum: %s\\n' $i $i; done; };"
              "probes $(seq 5000) >large; probes 7 1031 2055 7 4103 >small;"
              "profkit convert small -o small.afdo");
    expect_same_output(MERGE "-j1 large small small.afdo", "cat large small small | " MERGE "-");
}

TEST(many_inputs_need_few_descriptors)
{
    expect_output("mkdir d; for i in $(seq 300); do echo f:1:1 >d/$i; done; ulimit -n 16; " MERGE
                  "-j4 d",
                  "f:300:300\n");
}

TEST(threads_keep_within_the_limit_on_descriptors)
{
    expect_output("mkfifo $(seq 40); (ulimit -n 32; " MERGE "-j40 $(seq 40)) & sleep 0.2;"
                  "for i in $(seq 40); do timeout 5 tee $i <<<f:1:1 >/dev/null; done; wait $!",
                  "f:40:40\n");
}

TEST(an_input_is_not_skipped_for_lack_of_descriptors)
{
    write_inputs();
    pfk_error err;
    pfk_inputs *inputs = pfk_inputs_new();
    assert_ok(pfk_inputs_add_entry(inputs, "a", &err), &err);
    struct rlimit limit;
    ck_assert(!getrlimit(RLIMIT_NOFILE, &limit));
    pfk_profile *merged;
    bool limited = !setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, limit.rlim_max});
    bool ok = pfk_merge(inputs, &(pfk_merge_options){.skip_bad_inputs = true}, &merged, &err);
    ck_assert(!setrlimit(RLIMIT_NOFILE, &limit) && limited && !ok);
    ck_assert_int_eq(err.os_errno, EMFILE);
    pfk_inputs_free(inputs);
}

TEST(progress_shows_on_a_terminal_only)
{
    write_inputs();
    write_file("slow", "profkit merge -j1 <(sleep 1.2; cat a) b -o out");
    assert_contains(output_of("bash slow 2>quiet & script -qec 'bash slow' /dev/null; wait"),
                    "] 1 of 2 inputs");
    ck_assert_str_eq(read_file("quiet", NULL), "");
}

TEST(a_damaged_running_total_is_not_replaced)
{
    write_inputs();
    expect_message("profkit merge --failure-mode=all bad a -o ./bad", 1, "./bad: not replaced");
    assert_contains(read_file("bad", NULL), "oops");
    /* On the first day there is no total yet. */
    expect_message("profkit merge --failure-mode=all total a -o total", 0, "skipped 1 of 2");
}

TEST(surprises_in_a_directory_get_a_warning)
{
    write_inputs();
    expect_message("mkdir d; profkit merge d a -o out", 0, "d: there are no files");
    expect_output("cp a d; profkit merge d -o d/total; profkit merge 2,d/total d/a -o d/total", "");
    expect_message("profkit merge d -o d/total", 0,
                   "d/total: the old output is in an input directory");
}
