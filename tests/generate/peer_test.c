/* The same command line gives the same text as llvm-profgen's. */
#include "tests/generate/recorded.h"

static void expect_same_as_llvm(const char *arguments)
{
    expect_output(formatted("set -- --binary app --format=text %s\n"
                            "llvm-profgen \"$@\" -o theirs >/dev/null 2>&1\n"
                            "profkit generate \"$@\" -o ours 2>said || cat said\n"
                            "test -s theirs\n"
                            "diff theirs ours >changes || { echo \"$@\"; head changes; }",
                            arguments),
                  "");
}

static const char *const builds[] = {
    LINES CALLS, PROBES CALLS, LINES FLOW_SENSITIVE "-no-pie " CALLS, PROBES FLOW_SENSITIVE CALLS,
    LINES WORDS, PROBES WORDS,
};

TEST_LOOP(each_kind_of_build_with_and_without_stacks, PFK_COUNT_OF(builds))
{
    record(builds[_i], 24);
    expect_same_as_llvm("--perfscript branches");
    expect_same_as_llvm("--perfscript stacks");
    expect_same_as_llvm("--perfscript stacks --csspgo-preinliner=0 --csprof-merge-cold-context=0 "
                        "--gen-cs-nested-profile=0");
}

TEST_LOOP(each_option_by_line_and_by_probe, 2)
{
    static const char *const options[] = {
        "branches --skip-symbolization --use-offset=0",
        "branches --update-total-samples --fill-zero-for-all-funcs",
        "branches --trim-cold-profile --profile-summary-cold-count=3000",
        "stacks --skip-symbolization --use-first-loadable-segment-as-base",
        "stacks --ignore-stack-samples --use-dwarf-correlation",
        "stacks --csspgo-preinliner=0 --profile-summary-hot-count=300 "
        "--csprof-max-cold-context-depth=2",
        "stacks --generate-merged-base-profiles --update-total-samples --infer-missing-frames=0",
        "stacks --csprof-max-context-depth=2 --compress-recursion=1 --max-search-depth=1 "
        "--mark-all-context-preinlined",
        "stacks --sample-profile-inline-limit-max=400 --sample-profile-hot-inline-threshold=2 "
        "--trim-cold-profile",
        "stacks --csspgo-replay-preinline --use-context-cost-for-preinliner=0",
    };
    record(builds[_i], 24);
    for (size_t i = 0; i < PFK_COUNT_OF(options); i++)
        expect_same_as_llvm(formatted("--perfscript %s", options[i]));
}

TEST(damaged_traces_repeat_counts_and_unsymbolized_input)
{
    record(PROBES CALLS, 24);
    output_of("awk '/^$/ { print NR % 4 + 1; next }\n"
              "  NF > 20 && NR % 5 == 0 { $9 = $8; $15 = \"\"; print \" \" $0; next } 1' stacks "
              ">damaged\n"
              "profkit generate damaged --program app --skip-symbolization --ignore-stack-samples "
              "-o counts");
    expect_same_as_llvm("--perfscript damaged");
    assert_contains(read_file("said", NULL), " ranges, which cannot have run without a branch");
    expect_same_as_llvm("--perfscript damaged --use-dwarf-correlation");
    expect_same_as_llvm("--unsymbolized-profile counts");

    /* llvm-profgen cannot read these back. */
    expect_same_output("profkit generate damaged --program app --skip-symbolization | " GENERATE
                       "-",
                       GENERATE "damaged");
}

TEST(a_shared_library)
{
    output_of(PROBES "-shared -fPIC " CALLS "-o app\n" CLANG "./app " RECORDER "-o host\n"
                     "./host 24 3 stacks >stacks");
    expect_same_as_llvm("--perfscript stacks");
}

TEST(preinline_plans_a_stored_profile_as_generate_does)
{
    record(PROBES CALLS, 24);
    output_of(GENERATE "stacks --no-preinline --keep-contexts -o contexts");
    const char *budget = "--sample-profile-inline-limit-max=400";
    expect_same_output(formatted("profkit preinline contexts --program app --to text %s", budget),
                       formatted(GENERATE "stacks %s", budget));
    expect_same_as_llvm(formatted("--llvm-sample-profile contexts %s", budget));
}
