/* Profiles from samples without branch records. */
#include "tests/generate/recorded.h"

/* The overlap of two profiles' counts, each as shares of their sum, in percent. */
static long overlap(const char *a, const char *b)
{
    return strtol(
        output_of(formatted(
            "awk 'FNR == 1 { side++ } /^ *!/ { next } { depth = match($0, /[^ ]/) }\n"
            "  depth == 1 || $2 !~ /^[0-9]/ { key = $0; sub(/(:[0-9]+)+$/, \"\", key); at[depth] = "
            "at[depth - 1] key; next }\n"
            "  { key = at[depth - 1] $1; keys[key]; count[side, key] = $2; sum[side] += $2 }\n"
            "  END { for (key in keys) { a = count[1, key] / sum[1]; b = count[2, key] / sum[2]; "
            "both += a < b ? a : b }\n"
            "        printf \"%%d\", 100 * both }' %s %s",
            a, b)),
        NULL, 10);
}

/* The samples are those of a processor that takes as long for every instruction. */
TEST_LOOP(counts_are_recovered_from_even_samples, 2)
{
    record(_i ? PROBES CALLS : LINES CALLS, 48);
    output_of("./app 48 7 steps >timer\n" GENERATE "timer -o inferred\n" GENERATE
              "branches -o exact");
    ck_assert_int_ge(overlap("inferred", "exact"), 88);
    /* A tail call, in a block that is too short to be sure of samples. */
    assert_contains(output_of("grep -A9 ^last_hop: inferred"), " leaf:");
    expect_output("grep -c '^leaf:[0-9]*:[1-9]' inferred", "1\n");
    expect_same_output("profkit generate timer --program app --skip-symbolization | " GENERATE "-",
                       "cat inferred");
}

TEST(the_example_is_recorded_and_rebuilt)
{
    outcome loop = run("\"$SOURCE_DIR/examples/machine/optimise.sh\" out 20000");
    ck_assert_msg(!loop.status, "%s", loop.err);
    ck_assert_str_eq(loop.out, "1834634 steps\n1834634 steps\n1834634 steps\n");
    assert_contains(loop.err, "the counts are inferred");
    assert_contains(
        output_of("clang -O2 -g -fpseudo-probe-for-profiling -fprofile-sample-use=out/machine.afdo "
                  "-S -emit-llvm \"$SOURCE_DIR/examples/machine/machine.c\" -o -"),
        "branch_weights");
}
