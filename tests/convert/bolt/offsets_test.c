/* llvm-bolt is the judge: it has to make the same YAML of the fdata that it was converted to. */
#include "tests/support/bolt.h"

#define SOURCE "-x c++ \"$SOURCE_DIR/tests/convert/bolt/throwing.cpp.in\" -lstdc++ "

static void build_and_run(void)
{
    output_of(BOLT_CLANG SOURCE "-o app");
    instrument_and_run("app", "100");
}

static void expect_round_trip(const char *yaml, const char *bolt_options)
{
    expect_output(formatted("profkit convert %1$s --program app -o out.fdata\n" LLVM_BOLT
                            "app -data out.fdata --stale-threshold=0 -w again.yaml %2$s >log 2>&1\n"
                            "diff <(sed 1,8d %1$s) <(sed 1,8d again.yaml)",
                            yaml, bolt_options),
                  "");
}

TEST(counts_survive_in_both_orders_of_blocks)
{
    build_and_run();
    output_of("grep -q 'disc: 1' app.yaml; grep -q extern app.yaml");
    expect_round_trip("app.yaml", "");
    output_of("grep -qE '^1 large [0-9a-f]{5} ' out.fdata");
    output_of(LLVM_BOLT
              "app -data app.fdata -w dfs.yaml --profile-use-dfs; ! cmp app.yaml dfs.yaml");
    expect_round_trip("dfs.yaml", "--profile-use-dfs");

    /* As LLVM 16 writes it, and from a pipe. */
    expect_same_output("sed '/^        hash:/d; /dfs-order/d; /hash-func/d' dfs.yaml |"
                       "profkit convert - --program app --to fdata",
                       "cat out.fdata");
    expect_same_output("profkit merge app.yaml app.yaml --program app --to fdata",
                       "profkit merge 2,out.fdata");
}

TEST(llvm_bolt_accepts_a_merge_and_counts_the_same)
{
    build_and_run();
    output_of(
        "sed \"s/events:  ''/events: a,b/; s/origin: .*/origin: other/;\""
        "\"s/^        insns:.*/&\\\\n        probes: [{call: [2]}]/\" app.yaml >other.yaml\n"
        "profkit merge app.yaml other.yaml -o sum.yaml; grep -q 'call: ' sum.yaml\n" LLVM_BOLT
        "app -data sum.yaml --stale-threshold=0 -w again.yaml; grep -q 'events:  a b' sum.yaml");
    expect_same_output("sed 1,8d again.yaml", "profkit merge 2,app.yaml | sed 1,8d");
}

TEST(mispredictions_survive)
{
    build_and_run();
    output_of("awk '{ $7 = int($8 / 3) } 1' app.fdata >in\n" LLVM_BOLT
              "app -data in -w missed.yaml; grep -q 'calls:.*mis:' missed.yaml");
    expect_round_trip("missed.yaml", "");
}

TEST(entries_that_no_listed_call_explains_are_kept)
{
    build_and_run();
    output_of("profkit convert app.yaml --no-function '^main$' -o part.yaml 2>log\n"
              "profkit convert part.yaml --program app -o out.fdata\n" LLVM_BOLT
              "app -data out.fdata --stale-threshold=0 -w again.yaml");
    expect_same_output("grep -E '^ *(exec|extern):' part.yaml",
                       "grep -E '^ *(exec|extern):' again.yaml");
}

TEST(samples_lose_bolts_scaling)
{
    build_and_run();
    const char *const events[] = {"cpu-clock", "cycles:u", "branches"};
    for (size_t i = 0; i < PFK_COUNT_OF(events); i++) {
        output_of(formatted(
            "{ echo no_lbr %s; awk '$1 { print 1, $2, $3, $8 }' app.fdata; } >in\n" LLVM_BOLT
            "app -data in -w samples.yaml; grep -q events: samples.yaml",
            events[i]));
        expect_round_trip("samples.yaml", "");
    }
}

TEST(a_function_that_does_not_fit_is_not_converted)
{
    build_and_run();
    output_of("sed 's/sink = x \\/ 3/sink = x \\/ 3 * sink/' "
              "\"$SOURCE_DIR/tests/convert/bolt/throwing.cpp.in\" |" BOLT_CLANG
              "-x c++ - -lstdc++ -o new");
    expect_message("profkit convert app.yaml --program new -o out.fdata", 1,
                   "does not fit ('chosen' has other instructions)");
    expect_message("profkit convert app.yaml --program new -o out.fdata --allow-loss", 0,
                   "dropped 1 function");
    output_of(
        "test $(grep -c '^1 chosen' out.fdata) = 0; grep -q ' 1 chosen 0 ' out.fdata\n" LLVM_BOLT
        "new -data out.fdata --stale-threshold=0");
    expect_message("profkit convert app.yaml --to fdata", 1, "give its binary with --program");
    expect_message("profkit convert app.yaml --program app.yaml --to fdata", 1,
                   "only the ELF file");
    expect_message("profkit convert app.fdata --program app --to bolt-yaml", 1, "llvm-bolt BINARY");
}
