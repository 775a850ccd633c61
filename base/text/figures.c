/* Spelling numbers and shares for a person to read. */
#include "base/text/figures.h"

#include <math.h>

void pfk_put_percent(pfk_buffer *out, double percent, unsigned decimals)
{
    pfk_put_fixed(out, percent, decimals);
    pfk_put_char(out, '%');
}

pfk_figure pfk_figure_of(uint64_t number)
{
    char digits[PFK_DECIMAL_ROOM];
    size_t count = (size_t)(pfk_encode_decimal(digits, number) - digits);
    pfk_figure figure = {0};
    for (size_t i = 0, at = 0; i < count; i++) {
        if (i && (count - i) % 3 == 0)
            figure.text[at++] = ',';
        figure.text[at++] = digits[i];
    }
    return figure;
}

pfk_figure pfk_share_figure(double share)
{
    pfk_figure figure = {0};
    *pfk_encode_fixed(figure.text, fabs(share) * 100, 2) = '%';
    return figure;
}

pfk_figure pfk_change_figure(int sign, double share)
{
    pfk_figure figure = {{sign < 0 ? '-' : '+'}};
    *pfk_encode_fixed(figure.text + 1, fabs(share) * 100, 2) = '%';
    return figure;
}
