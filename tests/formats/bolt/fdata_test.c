#include "tests/support/profiles.h"

#define EDGE "1 f 4 1 f 9 0 5\n"

static char *rewritten(const char *text)
{
    return written_as(profile_from(text), "fdata").data;
}

static const struct {
    const char *typed, *clean;
} spellings[] = {
    {"1 f 4 1 f 9 0 5\r\n", EDGE},
    {"\xef\xbb\xbf" EDGE, EDGE},
    {"\n# a note\n" EDGE "\n  \r\n", EDGE},
    {"  1   f\t4 1 f 9  0 5 \t\n", EDGE},
    {"1 f 4 1 f 9 0 5", EDGE},
    {"1 f 0A 2 f 00000000000000000009 1 2\n2 f a 1 f 9 1 03\n", "1 f a 1 f 9 2 5\n"},
    {"1 \\f 4 1 f 9 0 5\n", EDGE},
    {"5 f 4 5 t 0 1\n" EDGE "4 f 4 4 t 0 1\n", EDGE "4 f 4 4 t 0 2\n"},
    {"boltedcollection\r\nno_lbr b a\r\n1 f 0 1\r\n", "no_lbr a b\nboltedcollection\n1 f 0 1\n"},
    {"no_lbr a\n1 f 0 1\nno_lbr b a\n1 f 0 2\n", "no_lbr a b\n1 f 0 3\n"},
};

TEST_LOOP(a_file_as_people_save_it_reads_like_a_clean_one, PFK_COUNT_OF(spellings))
{
    ck_assert_str_eq(rewritten(spellings[_i].typed), spellings[_i].clean);
}

static const struct {
    const char *text, *message;
} mistakes[] = {
    {EDGE "1 f 4 1 f 9 0\n", "2: the line ends where a count"},
    {EDGE "1 f 4 1 f\n", "2: the line ends where a hexadecimal offset"},
    {EDGE "1\n", "2: the line ends where a name"},
    {"no_lbr a\r1 f 0 1\r", "1: a carriage return without a line feed"},
    {EDGE "1 f \r4 1 f 9 0 1\n", "2: a carriage return without a line feed"},
    {EDGE "# note\r" EDGE, "2: a carriage return without a line feed"},
    {"1 f 4 5\n", "1: the line is cut short, or is a sample"},
    {"no_lbr\n" EDGE, "2: expected the end of the line, as the file starts with no_lbr"},
    {"no_lbr\nmain 1\n",
     "2: expected a header, or a record that starts with a digit from 0 to 5, but found 'main'"},
    {EDGE "no_lbr\n", "2: no_lbr after the first record"},
    {EDGE "boltedcollection\n", "2: boltedcollection after the first record"},
    {"1 f 0x4 1 f 9 0 5\n", "1: expected a hexadecimal offset"},
    {"1 f 10000000000000000 1 f 9 0 5\n", "1: expected a hexadecimal offset"},
    {"1 f 4 1 f 9 0 -5\n", "1: expected a count from 0 to 2^64-1, but found '-5'"},
    {"1 f 4 1 f 9 0 18446744073709551616\n", "1: expected a count"},
    {"1 f 4 1 f 9 0 5 6\n", "1: expected the end of the line, but found '6'"},
    {"1 f 4 4 f 9 0 5\n", "1: expected 0, 1 or 2"},
    {"4 f 4 1 t 9 5\n", "1: expected 3, 4 or 5"},
};

TEST_LOOP(a_bad_line_is_located, PFK_COUNT_OF(mistakes))
{
    assert_contains(read_error(mistakes[_i].text, strlen(mistakes[_i].text)), mistakes[_i].message);
}

TEST(llvm_text_that_starts_like_fdata_is_still_text)
{
    ck_assert(!(pfk_profile_flags(profile_from("no_lbr x:10:0\n 1: 10\n")) & PFK_BOLT));
}
