/* Profiles for BOLT. */
#include "tests/generate/recorded.h"

#define FIXED "-fno-pic -no-pie -Wl,--emit-relocs "
#define AGGREGATE "awk -f " HERE "aggregate.awk branches >records\n"
#define PERF2BOLT "perf2bolt app --pa -p records -o theirs "
#define FDATA "profkit generate --program app --to fdata "
#define IMPUTE "--impute-trace-fall-through "

/* The blocks of f start at 0, 4, 9, d, f, 13 and 19. It calls g at 4, which returns from 400209. */
static void build_example(void)
{
    write_file("app.s", ".macro function name, at; .org \\at, 0xcc; .globl \\name; .type \\name, "
                        "@function; \\name:\n.endm\n"
                        "function _start, 0; call f; hlt; .size _start, . - _start\n"
                        "function f, 0x100; test %edi, %edi; je 1f; call g\n"
                        "1: test %eax, %eax; je 2f; inc %eax\n"
                        "2: test %esi, %esi; je 3f; call f; push %rax\n"
                        "3: ret; .size f, . - f\n"
                        "function g, 0x200; .fill 9, 1, 0x90; ret; .size g, . - g\n");
    output_of(
        "gcc -nostdlib -static app.s "
        "-Wl,-Ttext-segment=0x3ff000,-Ttext=0x400000,--build-id=0xabcdef12,--emit-relocs -o app");
}

#define CONTINUATION "1 f 4 1 f 9 0 5\n"

static const struct {
    const char *records, *options, *lines;
} examples[] = {
    {"T 400000 400100 400104 5", "", "1 _start 0 1 f 0 0 5\n1 f 2 1 f 4 0 5\n"},
    {"T 400209 400109 40010b 5", "", CONTINUATION},
    {"R X:0 400109 40010b 5", "", CONTINUATION},
    {"f 400109 40010b 2\nr 400109 40010b 3", "", CONTINUATION},
    {"T X:0 400109 40010b 5", "", "0 [unknown] 0 1 f 9 0 5\n" CONTINUATION},
    {"R 400200 400109 40010b 2\nT 400200 400109 40010b 3", "", CONTINUATION},
    {"F 400109 40010b 5\nB 400209 400109 5 1\nB 400104 X:7f00 5 1", "",
     "1 f 4 0 [unknown] 0 1 5\n"},
    {"B 400113 400100 4 0\nF 40010d 400100 1\nF 400100 400200 1", "", "1 f 13 1 f 0 0 4\n"},
    {"T 400000 400100 400102 1\nT 400000 400100 400111 3\nB 400000 400100 100 0", IMPUTE,
     "1 _start 0 1 f 0 0 104\n1 f 2 1 f 4 0 103\n1 f 4 1 f 9 0 103\n1 f b 1 f d 0 103\n1 f d 1 f f "
     "0 3\n"},
    {"B 400209 400109 5 0", IMPUTE, CONTINUATION},
    {"E cycles\nS 400102 2\nS 400102 3\nS 12 1", "--ba", "no_lbr cycles\n1 f 2 5\n"},
};

TEST(records_of_every_kind_give_what_perf2bolt_gives)
{
    build_example();
    for (size_t i = 0; i < PFK_COUNT_OF(examples); i++) {
        write_file("records", formatted("%s\n", examples[i].records));
        ck_assert_str_eq(output_of(formatted(FDATA "records %s", examples[i].options)),
                         examples[i].lines);
        ck_assert_str_eq(
            output_of(formatted(
                PERF2BOLT
                "%s >&2; grep no_lbr theirs || true; grep -v no_lbr theirs | LC_ALL=C sort",
                examples[i].options)),
            examples[i].lines);
    }
} END_TEST

static void expect_lines(const char *records, const char *options, const char *lines)
{
    write_file("records", records);
    ck_assert_str_eq(output_of(formatted(FDATA "records %s", options)), lines);
}

TEST(imputing_has_none_of_the_faults_of_perf2bolt)
{
    build_example();
    static const char *const unsound_ends[] = {"400000", "X:0", "400209"};
    for (size_t i = 0; i < PFK_COUNT_OF(unsound_ends); i++)
        expect_lines(
            formatted("T 400000 400100 400104 1\nT 400000 400100 %s 9\nB 400000 400100 5 0\n",
                      unsound_ends[i]),
            IMPUTE, "1 _start 0 1 f 0 0 15\n1 f 2 1 f 4 0 6\n");
    expect_lines("B X:0 400109 5 0\nf 400109 40010b 5\n", IMPUTE,
                 "0 [unknown] 0 1 f 9 0 5\n" CONTINUATION);
    expect_lines("B 400209 400109 5 0\nF 400109 40010b 5\n", IMPUTE, CONTINUATION);
} END_TEST

TEST(a_prefix_says_whose_address_it_is)
{
    build_example();
    expect_lines(
        "B X:400000 ABCDEF12:400100 1 0\nB 400104 abcdef13:400200 2 0\nT -1 400109 40010d 4\nT "
        "400102 0x400109 -1 8\n",
        "", "0 [unknown] 0 1 f 0 0 1\n1 f 2 1 f 9 0 8\n1 f 4 0 [unknown] 0 0 2\n1 f b 1 f d 0 4\n");
} END_TEST

TEST(bad_input_and_wishes_are_explained)
{
    build_example();
    expect_lines("\xef\xbb\xbf\r\nT  400209\t400109 40010b 5 \r\n\r\n", "", CONTINUATION);
    expect_message("echo 'B notahex 200 1 0' | " FDATA "-", 1,
                   ":1: expected B BRANCH FROM COUNT MISPREDICTIONS");
    expect_message(
        "{ yes 'F 400100 400104 1' | head -n 50000 || true; echo 'F 1 2'; echo Z; } >long; " FDATA
        "long",
        1, "long:50001: expected F FROM TO COUNT");
    expect_message("printf 'S 400100 1\\rS 400100 1\\r' | " FDATA "-", 1, "a carriage return");
    expect_message("echo Z 1 | " FDATA "--pa -", 1, ":1: expected a pre-aggregated record");
    expect_message("printf 'F 400100 400104 1' | " FDATA "-", 0, "may be cut short");
    expect_message("echo 'F 100 104 1' | " FDATA "-", 1, "the records are of another binary");
    expect_message("echo 'F 400109 40010b 5' | " FDATA "-", 1, "give no call, edge or place");
    expect_message("profkit generate --program app records --to bolt-yaml", 2, "write fdata");
    expect_message("profkit generate --program app records -o out " IMPUTE, 2, "pass --to fdata");
    expect_output("profkit generate app --pa -p records -o out; cat out", CONTINUATION);
    expect_message("profkit generate app -p records -o out.yaml", 2, "write fdata");
    expect_message("profkit generate app -p records -o out -w yaml", 2, "write fdata");
    expect_message("profkit generate --program app records -o out.yaml", 1, "pass --to fdata");
    expect_message("profkit generate app -p records -o ./app", 2, "would replace");
    expect_message("profkit generate app -p records -o records", 2, "would replace");
    expect_message("cp app debug; profkit generate app -p records --debug-file debug -o debug", 2,
                   "would replace");
    expect_message("strip app; " FDATA "records", 1, "stripped");
} END_TEST

TEST(records_are_recognised_however_they_are_kept)
{
    build_example();
    expect_lines(" \n  T 400209 400109 40010b 5\n", "", CONTINUATION);
    expect_lines("E 4k_alias\nT 400209 400109 40010b 5\n", "--strict=0 -v=1", CONTINUATION);
    expect_message("{ echo '# host'; cat records; } | " FDATA "-", 1,
                   ":1: expected a pre-aggregated record");
    expect_output("mkdir -p hosts/b; echo 'r 400109 40010b 2' >hosts/a; echo junk >hosts/.hidden\n"
                  "echo 'r 400109 40010b 3' | gzip >hosts/b/c; " FDATA "hosts",
                  CONTINUATION);
}
END_TEST

/* The prelude never runs. The stubs of `f` and `alias` both take the first name of their code. */
TEST(aliases_and_preludes_are_seen_as_bolt_sees_them)
{
    write_file("app.s",
               ".macro function name; .globl \\name; .type \\name, @function; \\name:\n.endm\n"
               "function prelude; inc %edi; jmp 1f; .size prelude, . - prelude\n"
               "function f; .type local, @function; local:; function alias\n"
               "dec %edi; 1: call f@PLT; call alias@PLT; ret; .size f, . - f\n");
    output_of("gcc -nostdlib -shared app.s -o app "
              "-Wl,-Ttext=0x2000,--section-start=.plt=0x1000,--emit-relocs");
    write_file("records", "T X:0 2004 2006 5\nB 2006 1010 5 0\nB 200b 1020 5 0\n");
    assert_contains(output_of(PERF2BOLT ">&2; sort theirs"), "1 local/1 0 1 local/1 2 0 5\n");
    expect_same_output(FDATA "records | sort", "sort theirs");
} END_TEST

TEST(samples_keep_their_event_and_interrupts_are_left_out)
{
    build_example();
    expect_lines("app 7 1.5: 1 cycles:u:           400102 f+0x2 (app)\n", "",
                 "no_lbr cycles:u:\n1 f 2 1\n");
    const char *sample = " 400109 0x400102/0x400109/M/-/-/0 0xffffffff81000010/0x400102/P/-/-/0 "
                         "0x400100/0xffffffff81000000/P/-/-/0 0x400000/0x400100/P/-/-/0\n";
    expect_lines(sample, "", "1 _start 0 1 f 0 0 1\n1 f 2 1 f 9 1 1\n");
    expect_lines(sample, "-nl", "no_lbr\n1 f 9 1\n");

    output_of("gcc -O2 \"$SOURCE_DIR/examples/machine/machine.c\" -o app\n"
              "perf record -q -N -e cpu-clock:u -F 5000 -o data ./app 5000\n"
              "perf2bolt app --ba -p data -o theirs");
    expect_same_output(FDATA "data | sort", "sort theirs");
    expect_output(
        "perf record -q -N -e cpu-clock:u -F 5000 -o - sh -c './app 5000 >/dev/null' | " FDATA
        "- 2>/dev/null | sed -n 1p",
        "no_lbr cpu-clock:u:\n");
} END_TEST

static void expect_as_perf2bolt(const char *original)
{
    output_of("sed -i '0~3s,/P/,/M/,5' branches\n" AGGREGATE);
    for (int imputes = 0; imputes < 2; imputes++) {
        const char *option = imputes ? IMPUTE : "";
        output_of(formatted(PERF2BOLT "%s; (($(wc -l <theirs) > 20))", option));
        expect_same_output(formatted(FDATA "records %s | sort", option), "sort theirs");
        expect_same_output(formatted(FDATA "branches %s | tee ours | sort", option), "sort theirs");
    }
    output_of(formatted("llvm-bolt %s -data ours -o /dev/null --stale-threshold=0", original));
}

TEST_LOOP(real_traces_give_what_perf2bolt_gives, 2)
{
    record(_i ? "gcc -O2 " FIXED WORDS : "clang -O2 -fno-pic -no-pie " CALLS, 4);
    expect_as_perf2bolt("app");
    output_of("objcopy --only-keep-debug app debug; strip app");
    expect_same_output(FDATA "branches --debug-file debug " IMPUTE, "cat ours");
} END_TEST

TEST(a_binary_that_bolt_rewrote_is_translated_back_or_refused)
{
    record("gcc -O2 " FIXED CALLS, 4);
    output_of(FDATA "branches -o first; mv app original\n"
                    "llvm-bolt original -data first -o plain\n"
                    "llvm-bolt original -data first -o app --enable-bat "
                    "--reorder-blocks=ext-tsp --split-functions --split-strategy=random2\n"
                    "./app 4 3 >branches");
    expect_as_perf2bolt("original");
    expect_output("head -n 1 ours", "boltedcollection\n");
    expect_message("profkit generate plain -p records", 1, "--enable-bat");
}
END_TEST

/* Unsymbolized counts lack the PLT, and there a return always counts as the way on from its call.
 */
TEST(each_kind_of_input_gives_each_kind_of_profile)
{
    record(LINES FIXED CALLS, 4);
    output_of(AGGREGATE "profkit generate --program app --skip-symbolization stacks -o contexts\n"
                        "profkit generate --program app --skip-symbolization stacks "
                        "--ignore-stack-samples -o plain");
    expect_same_output(GENERATE "records", GENERATE "branches");
    expect_same_output(FDATA "stacks", FDATA "branches");
    expect_same_output(FDATA "contexts | cut -d ' ' -f -6", FDATA "plain | cut -d ' ' -f -6");
    output_of(FDATA "contexts -o ours; (($(wc -l <ours) > 20))\n"
                    "llvm-bolt app -data ours -o /dev/null --stale-threshold=0");
} END_TEST
