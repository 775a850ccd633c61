/* From a run that llvm-bolt instrumented to a profile for the compiler. */
#include "tests/support/bolt.h"

static const char source[] =
    "static volatile unsigned sink;\n"
    "static inline void note(unsigned x) { if (x % 10 == 0) sink = x; }\n"
    "__attribute__((noinline)) static void odd(unsigned x) { note(x + 1); }\n"
    "__attribute__((noinline)) void even(unsigned x) { sink += x; }\n"
    "void (*volatile steps[])(unsigned) = {odd, even, even, even};\n"
    "int main(int count, char **words) {\n"
    "#pragma nounroll\n"
    "    for (unsigned i = 0; i < 1000U * count; i++) {\n"
    "        steps[i % 4](i + 1);\n"
    "        if (i > 5000)\n"
    "            odd(sink);\n"
    "    }\n"
    "}\n";

#define PROBES "-gline-tables-only -fpseudo-probe-for-profiling "
#define TO_TEXT "profkit convert --to text "

static void build_and_run(void)
{
    write_file("p.c", source);
    output_of(BOLT_CLANG PROBES "p.c -o app");
    instrument_and_run("app", "");
}

/* llvm-bolt may crash or hang once it has written such a file, so the wait is for the file. */
static void list_probes(void)
{
    output_of(
        "timeout -s KILL 60 llvm-bolt app -o /dev/null -data app.fdata -w probes.yaml "
        "--profile-write-pseudo-probes >log 2>&1 &\n"
        "for _ in {1..1200}; do grep -sqx '\\.\\.\\.' probes.yaml && break; sleep 0.05; done\n"
        "kill -KILL -- -$! 2>log || true; grep -q pseudo_probe_desc probes.yaml");
}

static void expect_clang_to_use(const char *profile)
{
    outcome result = run(formatted("clang -O2 " PROBES "-S -emit-llvm p.c -o - "
                                   "-fprofile-sample-use=%s -mllvm -report-profile-staleness",
                                   profile));
    ck_assert_int_eq(result.status, 0);
    assert_contains(result.err, "(0/3) of functions' profile are invalid");
    assert_contains(result.out, "\"function_entry_count\", i64 750");
    assert_contains(result.out, "\"function_entry_count\", i64 250");
    assert_contains(result.out, "\"branch_weights\"");
}

TEST(one_run_feeds_the_compiler)
{
    build_and_run();
    char *text = output_of(TO_TEXT "app.fdata --program app");
    assert_contains(text, "\neven:750:750\n 1: 750\n");
    assert_contains(text, ": 1000 even:750 _ZL3oddj.__uniq.");
    assert_contains(text, "  1: 250\n  2: 50\n  3: 250\n");
    assert_contains(text, ": 0\n");
    expect_output(TO_TEXT "app.yaml --program app", text);
    expect_output("profkit merge app.fdata --program app -o out.txt; cat out.txt", text);
    output_of("profkit convert app.fdata --program app --to extbinary -o named");
    expect_clang_to_use("named");
    expect_output("profkit convert app.fdata --program app -o app.afdo; cmp named app.afdo", "");
    expect_message("profkit merge app.fdata -o app.afdo", 1, "is given with --program");

    list_probes();
    expect_output(TO_TEXT "probes.yaml --program app", text);
    output_of("profkit convert probes.yaml --to extbinary -o hashed");
    expect_clang_to_use("hashed");
    assert_contains(output_of("profkit overlap named hashed"), "sample overlap: 100.000%");
}

TEST(another_build_gives_only_names)
{
    build_and_run();
    list_probes();
    output_of("sed 's/sink += x/if (x > sink) sink += x/' p.c >q.c; mv q.c p.c\n" BOLT_CLANG PROBES
              "p.c -o new");
    expect_message(TO_TEXT "app.yaml --program new", 1, "('even' has another number of blocks)");
    expect_message(TO_TEXT "app.yaml --program new --allow-loss >out; ! grep ^even out", 0,
                   "dropped 1 function");
    expect_message(TO_TEXT "probes.yaml --program new >out", 0, "only names were taken");
    expect_same_output("grep -v ': 0$' out", TO_TEXT "app.yaml --program app | grep -v ': 0$'");
}

TEST(a_function_that_was_not_instrumented_does_not_seem_cold)
{
    write_file("p.c",
               "volatile int sink;\n"
               "__attribute__((noinline)) void jumps(int x) {\n"
               "    if (x > 9) __asm__ volatile(\"add %%rbx, %%rax; jmp *%%rax\" ::: \"rax\");\n"
               "    if (x) sink = x;\n"
               "}\n"
               "int main(int count, char **words) { jumps(count); }\n");
    output_of(BOLT_CLANG PROBES "p.c -o app");
    instrument_and_run("app", "");
    expect_output("grep -c ' jumps ' app.fdata;" TO_TEXT
                  "app.fdata --program app | grep -o '^[a-z]*:'",
                  "1\nmain:\n");
}

TEST(samples_without_branches_are_spread_over_the_probes)
{
    build_and_run();
    assert_contains(output_of("printf 'no_lbr cycles\\n1 even 0 40\\n' >in\n" TO_TEXT
                              "in --program app | grep -v ':0$'"),
                    "even:");
}

TEST(probes_are_needed)
{
    write_file("p.c", source);
    write_file("in", "1 main 0 1 even 0 0 1\n");
    output_of(BOLT_CLANG "p.c -o plain; " BOLT_CLANG "-g p.c -o lines");
    expect_message(TO_TEXT "in --program plain", 1, "plain: the binary has no pseudo probes");
    expect_message(TO_TEXT "in --program lines", 1, "lines: the binary has no pseudo probes");
    expect_message(TO_TEXT "in --program in", 1, "in: not an ELF file");
    expect_message(TO_TEXT "in", 1, "is given with --program");
}

TEST(listed_probes_get_their_blocks_counts)
{
    write_file(
        "in", "header: {profile-version: 1, binary-name: a, profile-flags: [lbr]}\nfunctions:\n"
              "- {name: main, fid: 1, hash: 1, exec: 2, nblocks: 3, blocks: [\n"
              "   {bid: 0, insns: 1, exec: 2, succ: [{bid: 1, cnt: 2}], probes: [{}]},\n"
              "   {bid: 1, insns: 1, succ: [{bid: 1, cnt: 7}, {bid: 2, cnt: 2}],\n"
              "    calls: [{off: 0, fid: 2, cnt: 8, pp: 4, ppn: 1}, {off: 0, fid: 9, cnt: 1, pp: "
              "4, ppn: 1}],\n"
              "    probes: [{ids: [1, 2]}, {blk: [2]}]},\n"
              "   {bid: 2, insns: 1, probes: [{blk: [2]}, {call: [6]}]}],\n"
              "   inline_tree: [{}, {g: 1, cs: 3}, {g: 2}]}\n"
              "- {name: f/1, fid: 2, hash: 1, exec: 8, nblocks: 0}\n"
              "pseudo_probe_desc: {gs: [0xDB956436E78DD5FA, 55, 66], gh: [0, 1, 1], hs: [7, 8]}\n");
    assert_contains(output_of("profkit convert in --to yaml"), "md5");
    char *text = output_of(TO_TEXT "in 2>log");
    assert_contains(text, "\n 1: 2\n 2: 11\n 6: 2\n 3: ");
    assert_contains(text, "55:18\n  1: 9\n  4: 9 f:8\n  !CFGChecksum: 8\n !CFGChecksum: 7\n");
    assert_contains(text, "66:9:9\n 1: 9\n");
}
