#include "tests/support/profiles.h"

#include <profkit/merge.h>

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
