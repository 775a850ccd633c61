#include "tests/support/test.h"
#include "view/layout.h"

static char *finished(pfk_buffer *text)
{
    pfk_put_char(text, '\0');
    return kept(text->data);
}

TEST(percentages_are_rounded_as_printf_rounds)
{
    uint64_t random = 1;
    for (int i = 0; i < 20000; i++) {
        /* Powers of two give exact ties, and powers of ten near ones. */
        uint64_t whole = i % 3 == 0 ? 1ULL << random_below(&random, 12)
                         : i % 3 == 1
                             ? 200000
                             : 1 + (next_random(&random) >> random_below(&random, 63) >> 1);
        double percent =
            (double)random_below(&random, PFK_MIN(whole + 1, 300000)) / (double)whole * 100;
        unsigned decimals = 1 + (unsigned)random_below(&random, 3);
        pfk_buffer text = {0};
        pfk_put_percent(&text, percent, decimals);
        char *expected = formatted("%.*f%%", (int)decimals, percent);
        if (strcmp(finished(&text), expected) != 0)
            ck_abort_msg("%a is %s, not %s", percent, expected, text.data);
    }
} END_TEST

TEST(figures_are_grouped_in_threes)
{
    ck_assert(!strcmp(pfk_figure_of(999).text, "999"));
    ck_assert(!strcmp(pfk_figure_of(1000).text, "1,000"));
    ck_assert(!strcmp(pfk_figure_of(UINT64_MAX).text, "18,446,744,073,709,551,615"));
} END_TEST

TEST(long_lines_are_cut_between_characters)
{
    pfk_buffer text = {0};
    pfk_put_string(&text, repeated("\xc3\xa9", 50));
    pfk_end_line(&text, 0, 80);
    char *line = finished(&text);
    ck_assert_str_eq(line, formatted("%s...\n", repeated("\xc3\xa9", 38)));
} END_TEST
