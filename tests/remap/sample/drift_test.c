/* A real program is built, profiled, edited and rebuilt. LLVM judges the remapped profile. */
#include "tests/support/shell.h"

static const char *const builds[] = {"-fpseudo-probe-for-profiling", "-fdebug-info-for-profiling"};

/* Leaves the binaries old and new, their profiles old.txt and new.txt, and the new source a.c. */
static void build_and_profile(const char *flags)
{
    output_of(formatted(
        "clang -O1 -c -x c \"$SOURCE_DIR/tests/remap/sample/tracer.c.in\" -o tracer.o\n"
        "for v in old new; do\n"
        "  cp \"$SOURCE_DIR/tests/remap/sample/$v.c.in\" a.c\n"
        "  clang -O2 -g %s -fno-pic -no-pie -fuse-ld=lld a.c tracer.o -o $v\n"
        "  ./$v >trace\n"
        "  llvm-profgen --binary $v --unsymbolized-profile trace --use-offset=0 --format=text "
        "-o $v.txt\n"
        "done",
        flags));
}

/* Compiles to a.ll with salvage off, and gives what clang says of stale functions. */
static char *compile_with(const char *profile)
{
    return output_of(formatted("clang -O2 -g %s -fprofile-sample-use=%s -S -emit-llvm a.c "
                               "-mllvm -salvage-stale-profile=0 -mllvm -salvage-unused-profile=0 "
                               "-mllvm -report-profile-staleness 2>&1",
                               builds[0], profile));
}

/* The weights of the branches of a function in a.ll, one branch to a line. */
static char *weights_in(const char *function)
{
    return output_of(formatted("for id in $(sed -n '/^define.*@%s(/,/^}/p' a.ll | "
                               "sed -n 's/.*br i1.*!prof \\(![0-9]*\\).*/\\1/p'); do\n"
                               "  sed -n \"s/^$id = .*weights\\\", i32 \\(.*\\), i32 \\(.*\\)}/"
                               "\\1:\\2/p\" a.ll\n"
                               "done",
                               function));
}

TEST(clang_takes_the_remapped_profile_as_fresh)
{
    build_and_profile(builds[0]);
    assert_contains(compile_with("old.txt"), "(2/7) of functions' profile are invalid");
    expect_message("profkit remap old.txt --program new -o remapped.afdo", 0, "1 renamed");
    assert_contains(compile_with("remapped.afdo"), "(0/8) of functions' profile are invalid");
    /* Nothing is known of the new branch, so the compiler shares its count evenly. */
    ck_assert_str_eq(weights_in("edited"), "100:100\n20:180\n");
} END_TEST

static double similarity(const char *profile)
{
    return strtod(output_of(formatted("llvm-profdata overlap --sample %s new.txt | "
                                      "sed -n 's/.*Whole program profile similarity: //p'",
                                      profile)),
                  NULL);
}

TEST_LOOP(the_remapped_profile_is_nearly_the_fresh_one, PFK_COUNT_OF(builds))
{
    build_and_profile(builds[_i]);
    output_of("profkit remap old.txt --program new -o with-new.txt\n"
              "profkit remap old.txt --program new --old-program old -o with-both.txt");
    ck_assert_double_lt(similarity("old.txt"), 60);
    ck_assert_double_gt(similarity("with-new.txt"), 80);
    ck_assert_double_gt(similarity("with-both.txt"), 93);

    expect_output("profkit inspect old -o old.yaml; profkit inspect new -o new.yaml\n"
                  "profkit remap old.txt --program new.yaml --old-program old.yaml --to text "
                  "2>/dev/null | cmp - with-both.txt\n"
                  "profkit remap new.txt --program new --old-program old --allow-mismatch --to "
                  "text | cmp - new.txt",
                  "");
} END_TEST
