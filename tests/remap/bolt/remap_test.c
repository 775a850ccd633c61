/* A program is built twice and profiled by instrumentation. llvm-bolt judges what is remapped. */
#include "tests/support/bolt.h"

/* Leaves the binaries v1 and v2, and for each its fdata and its YAML. */
static void build_and_profile(const char *flags)
{
    output_of(
        formatted("cp \"$SOURCE_DIR/tests/remap/bolt/program.c.in\" a.c; printf '#define SIDE\\n"
                  "#include \"a.c\"\\n' >b.c\n" BOLT_CLANG
                  "%1$s -DVERSION=1 a.c b.c -o v1\n" BOLT_CLANG "%1$s -DVERSION=2 b.c a.c -o v2",
                  flags));
    instrument_and_run("v1", "");
    instrument_and_run("v2", "");
}

/* What llvm-bolt says of a profile in which it finds nothing stale. It leaves read.yaml. */
static char *accepted(const char *binary, const char *profile)
{
    char *log = output_of(
        formatted(LLVM_BOLT "%s -data %s --stale-threshold=0 -w read.yaml 2>&1", binary, profile));
    ck_assert_msg(!strstr(log, "invalid"), "%s", log);
    return log;
}

/* The share of the edge counts of v2.yaml that read.yaml has, in percent. */
static double overlap(void)
{
    return strtod(output_of("awk '$2 == \"name:\" { name = $3 } $2 == \"bid:\" { block = $3 }\n"
                            "$1 == \"succ:\" { for (i = 2; i < NF; i++) if ($i == \"bid:\") {\n"
                            "  edge = name SUBSEP block SUBSEP $(i + 1); edges[edge]\n"
                            "  count[FILENAME, edge] += $(i + 3); sum[FILENAME] += $(i + 3) } }\n"
                            "END { for (edge in edges) {\n"
                            "  a = count[ARGV[1], edge] / sum[ARGV[1]]\n"
                            "  b = count[ARGV[2], edge] / sum[ARGV[2]]; shared += a < b ? a : b }\n"
                            "  print 100 * shared }' read.yaml v2.yaml"),
                  NULL);
}

static char *lines_of(const char *function, const char *file)
{
    return output_of(formatted("awk '$2 == \"%s\"' %s | sort", function, file));
}

static const char *const builds[] = {"", "-g"};

TEST_LOOP(with_both_binaries_little_is_lost_of_what_bolt_loses, PFK_COUNT_OF(builds))
{
    build_and_profile(builds[_i]);
    output_of(LLVM_BOLT "v2 -data v1.yaml -w read.yaml --infer-stale-profile "
                        "--match-profile-with-function-hash");
    ck_assert_double_lt(overlap(), 70);
    for (const char *const *old = (const char *[]){"v1.fdata", "v1.yaml", NULL}; *old; old++) {
        expect_message(
            formatted("profkit remap %s --old-program v1 --program v2 -o out.fdata", *old), 0,
            " 4 renamed, 0 not found");
        assert_contains(accepted("v2", "out.fdata"), "CFG flow conservation gap 0.00%");
        ck_assert_double_gt(overlap(), 97);
        ck_assert_str_ne(lines_of("steady", "v2.fdata"), "");
        ck_assert_str_eq(lines_of("local/1", "out.fdata"), lines_of("local/1", "v2.fdata"));
        ck_assert_str_eq(lines_of("local/2", "out.fdata"), lines_of("local/2", "v2.fdata"));
    }
    expect_same_output("profkit remap v1.fdata --old-program v1 --program v2 -j1 2>&1",
                       "profkit remap v1.fdata --old-program v1 --program v2 -j3 2>&1");
    expect_output("for old in v1 v2; do profkit remap v2.fdata --old-program $old --program v2 "
                  "--allow-mismatch | "
                  "cmp - <(profkit convert v2.fdata); done\n"
                  "profkit remap v2.yaml --program v2 | cmp - <(profkit convert v2.yaml)",
                  "");
} END_TEST

TEST(targets_mispredictions_and_memory_lines_are_kept)
{
    build_and_profile("");
    output_of("awk '$2 == \"edited\" { $7 = int($8 / 4) } 1' v1.fdata >in.fdata\n"
              "printf '4 steady 0 4 sink 0 7\\n4 gone 0 4 sink 0 5\\n' >>in.fdata");
    expect_message("profkit remap in.fdata --old-program v1 --program v2 -o out.fdata --report r",
                   0, "5 accesses dropped");
    assert_contains(read_file("r", NULL), "\"dropped_memory_accesses\": 5,");
    accepted("v2", "out.fdata");
    ck_assert_str_eq(lines_of("steady", "out.fdata"), lines_of("steady", "in.fdata"));
    expect_output(
        "awk '$2 == \"edited\" && $5 ~ /^(red|green)$/ { print $5, $7, $8 }' out.fdata | sort",
        "green 250 1000\nred 750 3000\n");
    /* The guard of the jump table, which is taken for 6 and 7. */
    expect_output("awk '$2 == \"edited\" && $5 == $2 && $7 == 250 && $8 == 1000' out.fdata | wc -l",
                  "1\n");
} END_TEST

TEST(without_the_old_binary_yaml_still_finds_most)
{
    build_and_profile("");
    output_of("profkit remap v1.yaml --program v2.yaml -o out.yaml\n"
              "profkit remap v1.yaml --program v2 -o out.fdata");
    accepted("v2", "out.yaml");
    ck_assert_double_gt(overlap(), 90);
    accepted("v2", "out.fdata");
    ck_assert_double_gt(overlap(), 90);
    expect_message("profkit remap v1.yaml --program v2 -o out.yaml", 1, "llvm-bolt");

    expect_message("profkit remap v1.fdata --program v2 -o out.fdata", 0, "with --old-program");
    accepted("v2", "out.fdata");
    ck_assert_str_eq(lines_of("steady", "out.fdata"), lines_of("steady", "v1.fdata"));
    ck_assert_str_eq(lines_of("edited", "out.fdata"), "");
    expect_output(
        "awk '$5 == \"steady\" && $6 == 0 { n += $8 } END { print n }' out.fdata",
        output_of("awk '$5 == \"steady\" && $6 == 0 { n += $8 } END { print n }' v1.fdata"));
    expect_message("profkit remap v1.fdata --program v2.yaml", 1, "--old-program");
    expect_message("profkit remap v1.yaml --program v2.fdata", 1, "says nothing of the code");
} END_TEST

/* A sample for each fifty times that an edge is taken, where it leads. */
static void make_samples(const char *name)
{
    output_of(formatted("(echo no_lbr cycles; awk '$2 == $5 && $8 >= 50 "
                        "{ print 1, $2, $6, int($8 / 50) }' %1$s.fdata) >%1$s.samples",
                        name));
}

TEST(samples_follow_their_code_and_can_become_edges)
{
    build_and_profile("");
    make_samples("v1");
    output_of("profkit remap v1.samples --old-program v1 --program v2 -o out.fdata");
    accepted("v2", "out.fdata");
    expect_output("head -1 out.fdata; grep -c collatz out.fdata || true", "no_lbr cycles\n0\n");
    ck_assert_str_ne(lines_of("common_divisor", "out.fdata"), "");
    double kept = strtod(output_of("awk 'FNR > 1 { n[FILENAME] += $4 } END { print n[ARGV[1]] / "
                                   "n[ARGV[2]] }' out.fdata v1.samples"),
                         NULL);
    ck_assert_double_eq_tol(kept, 1, 0.02);

    make_samples("v2");
    expect_message("profkit infer v2.samples --program v2 -o out.fdata", 0, "profile of branches");
    assert_contains(accepted("v2", "out.fdata"), "CFG flow conservation gap 0.00%");
    ck_assert_double_gt(overlap(), 60);
} END_TEST

TEST(inference_repairs_noise_and_leaves_exact_counts_alone)
{
    build_and_profile("");
    expect_output("profkit infer v2.fdata --program v2 | cmp - <(profkit convert v2.fdata)\n"
                  "profkit infer v2.yaml | cmp - <(profkit convert v2.yaml)",
                  "");
    output_of("awk 'NR % 9 { $8 = int($8 * (0.7 + NR * 37 % 60 / 100)); print }' <(sort v2.fdata) "
              ">noisy.fdata");
    ck_assert(!strstr(accepted("v2", "noisy.fdata"), "CFG flow conservation gap 0.00%"));
    double before = overlap();
    output_of("cp read.yaml noisy.yaml");
    static const char *const inputs[] = {"noisy.fdata --program v2", "noisy.yaml",
                                         "noisy.yaml --program v2"};
    for (size_t i = 0; i < PFK_COUNT_OF(inputs); i++) {
        expect_message(formatted("profkit infer %s >out", inputs[i]), 0, "inferred");
        char *log = accepted("v2", "out");
        assert_contains(log, "discontinuity 0.00%");
        assert_contains(log, "CFG flow conservation gap 0.00%");
        ck_assert_double_gt(overlap(), before);
    }
    expect_message("profkit infer v2.fdata", 2, "--program");
    expect_message("profkit infer v1.fdata --program v2 -o out.fdata", 0, "would call stale");
} END_TEST

TEST(a_merge_carries_other_builds_onto_the_chosen_one)
{
    build_and_profile("");
    expect_message("profkit merge v1.yaml v2.yaml -o out.yaml", 1, "--program");
    static const char *const choices[] = {"--program v2.yaml", "--program v2", "--heaviest"};
    for (size_t i = 0; i < PFK_COUNT_OF(choices); i++) {
        expect_message(
            formatted("profkit merge v1.yaml v2.yaml v2.yaml %s -o out.yaml", choices[i]), 0,
            "carried over");
        expect_output(formatted("profkit merge v2.yaml v2.yaml v1.yaml -j3 %s 2>/dev/null | "
                                "cmp - out.yaml",
                                choices[i]),
                      "");
        expect_output("grep -A3 'name: *edited' out.yaml | awk '$1 == \"exec:\" { print $2 }'",
                      "12000\n");
        /* The heaviest version of a function need not be that of v2. */
        output_of(formatted(LLVM_BOLT "v2 -data out.yaml -w read.yaml %s",
                            i < 2 ? "--stale-threshold=0" : ""));
        ck_assert_double_gt(overlap(), 93);
    }
    expect_output("profkit merge v1.yaml --program v2.yaml --keep-versions -o part 2>/dev/null\n"
                  "profkit merge part v2.yaml --program v2.yaml 2>/dev/null | "
                  "cmp - <(profkit merge v1.yaml v2.yaml --program v2.yaml 2>/dev/null)",
                  "");
    expect_output("profkit merge v2.fdata v2.fdata --program v2 | "
                  "cmp - <(profkit merge v2.fdata v2.fdata)",
                  "");
    expect_message("profkit merge v1.fdata v2.fdata --program v2 -o out.fdata", 0,
                   "dropped for lack of a place");
    accepted("v2", "out.fdata");
} END_TEST

TEST(a_merge_onto_the_binary_follows_renames_and_counts_what_stays_stale)
{
    build_and_profile("");
    output_of("profkit merge v1.yaml v2.yaml --program v2 -o out.yaml 2>log");
    accepted("v2", "out.yaml");
    expect_output(
        "grep -c count_digits out.yaml || true\n"
        "grep -A3 'name: *number_of_digits' out.yaml | awk '$1 == \"exec:\" { print $2 }'",
        "0\n1000\n");
    expect_message("profkit merge v1.yaml v1.yaml --program v2 -o out.yaml", 0, "call stale");
    expect_output("profkit merge v2.yaml v2.yaml --program v2 -o out.yaml 2>&1", "");
} END_TEST

TEST(functions_that_a_yaml_program_lacks_are_announced)
{
    build_and_profile("");
    output_of("profkit convert v2.yaml --function '^edited$' -o v2.part.yaml");
    expect_message("profkit remap v1.yaml --program v2.part.yaml -o out.yaml --report r", 0,
                   "may call them stale");
    assert_contains(read_file("r", NULL), "\"unchecked_functions\": ");
    expect_message("profkit merge v1.yaml --program v2.part.yaml -o out.yaml", 0, "call stale");
    expect_output("profkit remap v2.yaml --program v2.part.yaml -o out.yaml 2>&1", "");
} END_TEST

TEST(of_two_versions_with_equal_sizes_the_binary_gets_its_own)
{
    output_of("echo 'volatile int s; int main(int n, char **v) { for (int i = 0; i < 99 * n; i++) "
              "s = s OP i; }' >a.c; echo 'void first(void) {}' >b.c\n" BOLT_CLANG
              "-Os -DOP=^ a.c -o v1\n" BOLT_CLANG "-Os -DOP=+ b.c a.c -o v2");
    instrument_and_run("v1", "much longer");
    instrument_and_run("v2", "");
    expect_output("profkit remap v1.yaml --program v2 -o same.yaml 2>&1", "");
    expect_message("profkit merge v1.yaml v2.yaml --program v2 -o out.yaml", 0, "carried over");
    accepted("v2", "out.yaml");
} END_TEST
