/* The formats for viewers, judged by flamegraph.pl and pprof. */
#include "tests/support/profiles.h"
#include "tests/support/shell.h"

#include <profkit/limits.h>

#define FLAME_GRAPH "perl /usr/share/perl5/Devel/NYTProf/flamegraph.pl --minwidth 0"
#define TITLES " | sed -n 's|.*<title>\\(.*\\) samples, .*|\\1|p' | tr -d , | LC_ALL=C sort"
#define PPROF "go tool pprof -nodefraction=0 -edgefraction=0 "
/* Each function's name, own samples and total. */
#define TOP " | awk 'rows { print $6, $1, $4 } /flat%/ { rows = 1 }' | LC_ALL=C sort"

static const char nested[] = "main:99:1\n 1: 10\n 2: 5 f:5\n"
                             " 3: g:99\n  1: 20\n  2.1: main:99\n   7: 4\n"
                             " 4: g:99\n  1: 3\n  2: 0\n"
                             " 5: idle:0\n  1: 0\n"
                             "f:99:5\n 1: 8\n";

static char *folded(const char *text)
{
    return written_as(profile_from(text), "folded").data;
}

TEST(a_stack_has_the_counts_of_its_own_lines_from_all_call_sites)
{
    ck_assert_str_eq(folded(nested), "f 8\nmain 15\nmain;g 23\nmain;g;main 4\n");
}

TEST(contexts_and_their_inlinees_make_one_stack)
{
    ck_assert_str_eq(folded("[a:1 @ b:2 @ c]:9:0\n 1: 5\n 2: d:4\n  1: 4\n"
                            "[a:7 @ b:2 @ c]:1:0\n 1: 1\n[c]:2:0\n 1: 2\n"),
                     "a;b;c 6\na;b;c;d 4\nc 2\n");
}

TEST(what_a_base_counts_is_counted_once)
{
    const char *copy = "main:9:0\n 1: 1\n 2: f:8\n  1: 5\n  2: g:3\n   1: 3\n  !Attributes: 4\n";
    ck_assert_str_eq(folded(formatted("%sf:8:0\n 1: 5\n 2: g:3\n  1: 3\n", copy)),
                     "f 5\nf;g 3\nmain 1\n");
    ck_assert_str_eq(folded("[main:2 @ f]:5:0\n 1: 5\n !Attributes: 4\n[f]:7:0\n 1: 7\n"), "f 7\n");
    /* Without the base, the mark is not true. */
    ck_assert_str_eq(folded(copy), "main 1\nmain;f 5\nmain;f;g 3\n");
}

TEST(names_cannot_break_a_line_apart)
{
    static const char *const names[] = {"a;b",   "a\\\\x3bb", "two words", "ends in 7", "ends ",
                                        "x\\ny", "\\0\\e",    "",          "\xc3\xa9"};
    char *yaml = output_of("printf 'NAME:1:0\\n 1: 1\\n' | profkit convert - --to yaml");
    for (size_t i = 0; i < PFK_COUNT_OF(names); i++) {
        const char *name = strstr(yaml, "NAME");
        write_file(formatted("%zu.yaml", i),
                   formatted("%.*s\"%s\"%s", (int)(name - yaml), yaml, names[i], name + 4));
    }
    expect_output("printf '\\xff:1:0\\n 1: 1\\n' >bytes; profkit merge *.yaml bytes -o all.yml\n"
                  "profkit convert all.yml -o all.folded; cat all.folded",
                  "\\0 1\n\\x00\\x1b 1\na\\x3bb 1\na\\x5cx3bb 1\nends\\x20 1\nends in\\x207 1\n"
                  "two words 1\nx\\x0ay 1\n\xc3\xa9 1\n\\xff 1\n");
    expect_output(FLAME_GRAPH " all.folded" TITLES " | sed 's/.*(//' | sort | uniq -c | tr -s ' '",
                  " 10 1\n 1 10\n");
    expect_output("profkit convert all.yml -o all.pb.gz;\n" PPROF
                  "-raw all.pb.gz | grep -c -F -e ' x\\x0ay :1' -e ' \\xff :1' -e ' a;b :1'",
                  "3\n");
}

TEST(flamegraph_draws_the_tree)
{
    write_file("in", nested);
    expect_output("profkit convert in --to folded | " FLAME_GRAPH TITLES,
                  "all (50\nf (8\ng (27\nmain (4\nmain (42\n");
}

TEST(pprof_has_functions_and_lines)
{
    write_file("in", nested);
    expect_output("profkit convert in -o out.pb.gz; " PPROF "-top out.pb.gz" TOP,
                  "f 8 8\ng 23 27\nmain 19 42\n");
    /* Each sample, as its count and then its stack from the inside. */
    expect_output(PPROF "-lines -traces out.pb.gz | sed -n '/^--/,$p' | tr -d ' \\n' | tr -s '+-' "
                        "'\\n' | grep . | LC_ALL=C sort",
                  "10main:1\n20g:1main:3\n3g:1main:4\n4main:7g:2main:3\n5main:2\n8f:1\n");
}

TEST(pprof_has_both_spellings_and_hashes_are_numbers)
{
    write_file("in", "_ZN2ns1fEi:5:0\n 1: 5\n");
    expect_output("profkit convert in -o out.pb.gz; " PPROF "-raw out.pb.gz | grep -o 'ns::.*'",
                  "ns::f :1 s=0(_ZN2ns1fEi)\n");
    expect_output("printf 'main:5:0\\n 1: 5\\n' | profkit convert - --use-md5 -o md5\n"
                  "profkit convert md5 --to folded; profkit convert md5 --to pprof >out\n" PPROF
                  "-top out" TOP,
                  "15822663052811949562 5\n15822663052811949562 5 5\n");
}

TEST(pprof_refuses_what_would_overflow)
{
    assert_contains(write_error(profile_from("f:1:0\n 1: 9223372036854775807\n 2: 1\n"), "pprof"),
                    "2^63-1");
}

TEST(a_flow_profile_is_flat)
{
    write_file("in", "1 main 4 1 main 1c 0 30\n1 main 20 1 f 0 0 5\n1 f 2 1 f 8 1 7\n");
    expect_output("profkit convert in --to folded", "f 7\nmain 35\n");
    expect_output("profkit convert in -o out.pb.gz; " PPROF "-top out.pb.gz" TOP,
                  "f 7 7\nmain 35 35\n");
    expect_output(PPROF "-raw out.pb.gz | grep -o 'main :[0-9]*' | sort", "main :32\nmain :4\n");
}

TEST_LOOP(both_viewers_have_the_samples_that_show_counts, 3)
{
    static const unsigned traits[] = {WITH_VTABLES, WITH_PROBES, WITH_CONTEXTS | WITH_PROBES};
    write_file("in", random_text((uint64_t)_i + 1, traits[_i], 100));
    const char *samples = "profkit show in | sed -n 's/^Samples: *//p' | tr -d ,";
    expect_same_output(
        "profkit convert in --to folded | " FLAME_GRAPH TITLES " | sed -n 's/^all (//p'", samples);
    expect_same_output("profkit convert in -o out.pb.gz; " PPROF
                       "-top out.pb.gz | sed -n 's/.* of \\([0-9]*\\) total$/\\1/p'",
                       samples);
    expect_same_output("profkit convert in -j1 --to pprof | cksum",
                       "profkit convert in --to yaml | profkit convert - -j4 --to pprof | cksum");
}

TEST(the_deepest_tree_is_one_stack)
{
    pfk_buffer text = {0};
    pfk_put_string(&text, "f:1:0\n");
    for (size_t depth = 1; depth <= PFK_MAX_DEPTH + 1; depth++) {
        pfk_put_spaces(&text, depth);
        pfk_put_string(&text, depth <= PFK_MAX_DEPTH ? "1: g:1\n" : "1: 6\n");
    }
    pfk_profile *profile = profile_from_bytes((bytes){kept(text.data), text.size});
    ck_assert(!strcmp(written_as(profile, "folded").data,
                      formatted("f%s 6\n", repeated(";g", PFK_MAX_DEPTH))));
    bytes file = written_as(profile, "pprof");
    write_bytes("out", file.data, file.size);
    expect_output(PPROF "-top out" TOP, "f 0 6\ng 6 6\n");
}
