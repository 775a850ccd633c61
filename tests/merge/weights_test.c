#include "tests/support/profiles.h"
#include "tests/support/shell.h"

#include <profkit/merge.h>

#define MERGE "profkit merge --text "

static const char *const spellings[][2] = {
    {"1", "1"},
    {"007", "7"},
    {"0.9", "0.9"},
    {".5", "0.5"},
    {"2.", "2"},
    {"1.250", "1.25"},
    {"1e3", "1000"},
    {"1e-05", "0.00001"},
    {"2.5E+1", "25"},
    {"0.3333333333", "0.3333333333"},
    {"18446744073709551615", "18446744073709551615"},
    {"0", NULL},
    {"0.0", NULL},
    {"-1", NULL},
    {"", NULL},
    {".", NULL},
    {"1.2.3", NULL},
    {"1e", NULL},
    {"nan", NULL},
    {"1e999", NULL},
    {"90%", NULL},
    {"18446744073709551616", NULL},
};

TEST_LOOP(weights_are_positive_decimals, PFK_COUNT_OF(spellings))
{
    pfk_weight weight;
    pfk_error err;
    bool parsed = pfk_parse_weight(spellings[_i][0], strlen(spellings[_i][0]), &weight, &err);
    char text[PFK_WEIGHT_SIZE];
    ck_assert_pstr_eq(parsed ? pfk_format_weight(weight, text) : NULL, spellings[_i][1]);
}

TEST(fractions_are_rounded_once)
{
    write_file("a", "f:1:5\n 1: 1 g:3\n 2: 4\n");
    expect_output(MERGE "0.1,a", "f:0:1\n 1: 0 g:0\n 2: 0\n");
    expect_output(MERGE "0.3,a 0.3,a 0.3,a", "f:1:5\n 1: 1 g:3\n 2: 4\n");
    expect_output(MERGE "a 0.9,a 0.6,a", "f:3:13\n 1: 3 g:8\n 2: 10\n");
}

TEST(large_counts_stay_exact)
{
    write_file("a", "f:18446744073709551614:9007199254740993\n");
    expect_output(MERGE "0.25,a 0.75,a", "f:18446744073709551614:9007199254740993\n");
    outcome result = run(MERGE "0.75,a 0.75,a");
    ck_assert_str_eq(result.out, "f:18446744073709551615:13510798882111490\n");
    assert_contains(result.err, "counter overflow");
}

TEST(normalising_makes_inputs_count_equally)
{
    write_file("small", "f:10:2\n 1: 7\n 2: 3\n");
    write_file("large", "g:590:59\n 1: 590\n");
    expect_output(MERGE "--normalize small large",
                  "f:300:60\n 1: 210\n 2: 90\ng:300:30\n 1: 300\n");
    expect_output(MERGE "--normalize 2,small large --report r",
                  "f:400:80\n 1: 280\n 2: 120\ng:200:20\n 1: 200\n");
    assert_contains(read_file("r", NULL), "\"samples\": 590, \"share\": 0.333333333");
    write_file("idle", "h:0:0\n 1: 0\n");
    expect_output(MERGE "--normalize small idle", "f:10:2\n 1: 7\n 2: 3\nh:0:0\n 1: 0\n");
}

TEST_LOOP(normalising_one_input_changes_nothing, 4)
{
    write_file("in", random_text((uint64_t)_i, 0, 40));
    expect_same_output(formatted(MERGE "--normalize %d.3e%d,in", _i, 3 * _i - 3), MERGE "in");
}

TEST(normalising_keeps_a_profile_of_heads_alone)
{
    write_file("heads", "h:0:5\n");
    expect_output(MERGE "--normalize heads", "h:0:5\n");
}

TEST(normalising_refuses_weights_that_it_cannot_be_exact_with)
{
    write_file("a", "f:1000:1\n 1: 10\n");
    write_file("b", "g:10:1\n 1: 10\n");
    expect_message(MERGE "--normalize 1e18,a", 1, "weights are too large");
    expect_message(MERGE "--normalize 1e19,b 1e19,<(echo h:1:1)", 1, "weights are too large");
    expect_message(MERGE "--normalize 1e-19,a 2e-19,b", 1, "weights are too small");
    expect_same_output(MERGE "--normalize 1e-12,a 2e-12,b", MERGE "--normalize 1e12,a 2e12,b");
}
