/* llvm-bolt is the judge of what validate says it would do. */
#include "tests/support/bolt.h"
#include "tests/validate/findings.h"

/* Version 2 changes `pick`, renames `gone`, and gives `local` another LTO suffix. */
static const char source[] =
    "#define APART __attribute__((noinline))\n"
    "volatile int sink;\n"
    "APART int leaf(int x) { return x + sink; }\n"
    "APART int GONE(int x) { if (x & 4) sink = x; return x; }\n"
    "int local(int x) __asm__(\"local.llvm.\" SUFFIX);\n"
    "APART int local(int x) { if (x % 5) sink = leaf(x); return x; }\n"
    "APART int pick(int x) {\n"
    "    if (VERSION == 2 && x % 7 == 0) sink = leaf(x + 1) * 3;\n"
    "    if (x % 3) sink = leaf(x);\n"
    "    return x > 0 && x < 9 ? pick(x - 1) + sink : x;\n"
    "}\n"
    "int main(void) { for (int i = 0; i < 2000; i++) sink = pick(i) + GONE(i) + local(i); }\n";

/* The binaries v1 and v2, and the profiles v1.fdata and v1.yaml. */
static void build_and_profile(void)
{
    write_file("app.c", source);
    output_of("for v in 1 2; do " BOLT_CLANG
              "app.c -o v$v -DVERSION=$v -DGONE=gone$v -DSUFFIX=\\\"$v\\\"; done");
    instrument_and_run("v1", "");
}

/* The stale functions, and then how many are profiled and stale, and their samples. */
static void expect_bolts_verdict(const char *profile, const char *binary, const char *program)
{
    expect_same_output(
        formatted("profkit validate %s --program %s --min-match 0 | tr -d , | sed -nE "
                  "'/no such/d; s/.* note: ([^ ]*): .*stale-function.$/\\1/p; "
                  "s/.* call 0 of ([0-9]+) .*/\\1/p; "
                  "s/.* call ([0-9]+) of ([0-9]+) .* with ([0-9]+) of ([0-9]+) .*/\\2\\n\\1\\n\\3 "
                  "\\4/p' | sort",
                  profile, program),
        formatted(LLVM_BOLT
                  "%s -data %s --report-stale 2>&1 | sed -nE "
                  "'s/^  ([^ (]*)[^ ]*$/\\1/p; s/.* ([0-9]+) out of .* non-empty.*/\\1/p; "
                  "s/.*: ([0-9]+) .* of all profiled.*/\\1/p; "
                  "s/.* ([0-9]+) out of ([0-9]+) samples.*/\\1 \\2/p' | sort",
                  binary, profile));
}

TEST(stale_functions_and_samples_are_those_that_bolt_reports)
{
    build_and_profile();
    expect_bolts_verdict("v1.fdata", "v1", "v1");
    expect_bolts_verdict("v1.yaml", "v1", "v1");
    expect_bolts_verdict("v1.fdata", "v2", "v2");
    expect_bolts_verdict("v1.yaml", "v2", "v2");
    output_of(LLVM_BOLT "v1 -data v1.fdata -w dfs.yaml --profile-use-dfs");
    expect_bolts_verdict("dfs.yaml", "v2", "v2");
    instrument_and_run("v2", "");
    expect_same_output("profkit validate v1.yaml --program v2.yaml --min-match 0 --disable match",
                       "profkit validate v1.yaml --program v2 --min-match 0 --disable match");

    char *json = output_of("profkit validate - --program v2 --min-match 0 --format json <v1.fdata");
    assert_contains(json, "\"stale_functions\": 1, \"missing_functions\": 1, ");
    assert_contains(output_of("profkit report v1.fdata --program v2 -o -"), "BOLT calls it stale");
}

TEST(one_bad_line_is_located_and_costs_its_function)
{
    build_and_profile();
    ck_assert_str_eq(findings_at("v1.fdata", NULL, NULL), "");
    expect_output("profkit validate v1.fdata v1.yaml --program v1 --min-match 100 --disable match",
                  "");
    static const char *const bad_lines[][2] = {
        {"1 pick 1 1 leaf 0 0 1", "the call 1->leaf starts at no call"},
        {"1 pick 1 1 pick 2 0 1", "the edge 1->2 ends inside a block"},
        {"1 pick 1 1 pick fff 0 1", "the edge 1->fff lies outside the function"},
    };
    for (size_t i = 0; i < PFK_COUNT_OF(bad_lines); i++) {
        output_of(formatted("sed '5a %s' v1.fdata >bad", bad_lines[i][0]));
        expect_bolts_verdict("bad", "v1", "v1");
        assert_contains(run("profkit validate bad --program v1").out,
                        formatted("bad:6: note: pick: %s", bad_lines[i][1]));
    }

    /* Only the binary shows that these blocks have successors and predecessors. */
    output_of("awk '$2 != \"pick\" || $5 != \"pick\" || $6 == 0 || !n++' v1.fdata |"
              " sed '/^1 pick .* leaf/d' | awk '$2 == \"pick\" { $8 *= 1000 } 1' >lopsided");
    assert_contains(output_of("profkit validate lopsided --program v1"), "warning: pick: ");
}

/* Each copy of the function gets one line, so that BOLT's list of stale ones judges them all. */
TEST(of_all_lines_within_a_function_those_are_stale_that_bolt_says)
{
    write_file("app.s", ".macro copy\n"
                        ".globl f\\@; .type f\\@, @function; f\\@:\n"
                        "   nop; je 1f; call main; jne 2f; jmp 3f\n"
                        "1: nop; xchg %ax, %ax; cld; nop\n"
                        "2: nop; jb 1b; nop; jmp 2b\n"
                        "3: nop; jo main; rep ret\n"
                        ".size f\\@, . - f\\@\n"
                        ".endm\n"
                        ".rept 33 * 33; copy; .endr\n"
                        ".globl main; .type main, @function; main: ret; .size main, 1\n");
    output_of(BOLT_CLANG "app.s -o app; awk 'BEGIN { for (i = 0; i < 33 * 33; i++) "
                         "printf \"1 f%d %x 1 f%d %x 0 1\\n\", i, i / 33, i, i % 33 }' >in");
    expect_bolts_verdict("in", "app", "app --max-findings 2000");
    output_of("sed -i 1iboltedcollection in");
    expect_bolts_verdict("in", "app", "app --max-findings 2000");
}

TEST(a_file_passes_exactly_if_bolt_reads_all_of_it)
{
    build_and_profile();
    static const char *const edits[] = {
        "sed 1d v1.yaml",
        "sed 's/$/\\r/' v1.yaml",
        "sed '2,$s/$/\\r/' v1.yaml",
        "sed \"s/events:.*/events: 'a,b'/\" v1.yaml",
        "sed \"s/events:.*/events: 'a b'/\" v1.yaml",
        "sed 's/binary-name:.*/binary-name:/' v1.yaml",
        "sed 's/^    fid: .*/    fid: 1/' v1.yaml",
        "sed 's/{ bid: 1,/{ bid: 99,/' v1.yaml",
        "sed 3G v1.fdata",
        "sed 's/$/ /' v1.fdata",
        "sed '1iboltedcollection ' v1.fdata",
        "head -c -1 v1.fdata",
    };
    const char *bolt = LLVM_BOLT "v1 -data in --stale-threshold=0 2>&1 | "
                                 "grep -E 'non-empty|invalid'";
    char *whole = output_of(formatted("cp v1.yaml in; %s", bolt));
    for (size_t i = 0; i < PFK_COUNT_OF(edits); i++) {
        output_of(formatted("%s >in", edits[i]));
        outcome ours = run("profkit validate in");
        ck_assert_msg(!ours.status == !strcmp(run(bolt).out, whole), "%s: %s", edits[i], ours.out);
    }
    expect_output("profkit validate <(printf 'no_lbr a \\n1 f 4 9\\n')", "");
    assert_contains(run("profkit validate <(printf 'no_lbr  a\\n1 f 4 9\\n')").out, "spare space");
}

TEST(only_the_flag_sample_makes_bolt_ignore_edges)
{
    build_and_profile();
    expect_output(
        "for flags in '' 'lbr, sample'; do sed \"s/ lbr / $flags /\" v1.yaml >in\n" LLVM_BOLT
        "v1 -data in --print-cfg --print-only=main 2>&1 | "
        "awk '/Successors.*count: [1-9]/ { n = 1 } END { print +n }'\n"
        "profkit convert in -o - | grep -o 'flags.*'; done",
        "1\nflags:   [ lbr ]\n0\nflags:   [ sample ]\n");
}
