#include "tests/generate/recorded.h"

TEST(the_profile_does_not_depend_on_the_threads)
{
    record(PROBES CALLS, 16);
    output_of("grep $'^\\t\\|PERF' stacks | tr -d '\\t' | sed '/PERF/!s/^/ /' >timer");
    static const char *const inputs[] = {"stacks", "branches{,,,,,,,,,,,,}", "timer"};
    for (size_t i = 0; i < PFK_COUNT_OF(inputs); i++)
        expect_same_output(formatted(GENERATE "%s -j3", inputs[i]),
                           formatted(GENERATE "%s -j1", inputs[i]));
    output_of(
        "gcc -static -O2 " CALLS RECORDER
        "-o app; nm app | awk '$2 ~ /^[tT]$/ { for (i = 0; i < 20; i++) print \"f\", $1, $1, i "
        "\"\\nB X:0\", $1, i, 1 }' >records");
    expect_same_output("profkit generate --program app --to fdata records -j3",
                       "profkit generate --program app --to fdata records -j1");
}
