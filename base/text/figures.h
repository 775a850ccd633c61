/* Counts and shares, as a person reads them. */
#ifndef PFK_BASE_TEXT_FIGURES_H
#define PFK_BASE_TEXT_FIGURES_H

#include "base/memory/buffer.h"

/* "12.50%". */
void pfk_put_percent(pfk_buffer *out, double percent, unsigned decimals);

/* "1,234,567". */
typedef struct pfk_figure {
    char text[28];
} pfk_figure;

pfk_figure pfk_figure_of(uint64_t number);

/* "12.50%". */
pfk_figure pfk_share_figure(double share);

/* "+12.50%" or "-12.50%": the sign of `sign`, and the size of `share`. */
pfk_figure pfk_change_figure(int sign, double share);

/* 0 if `whole` is 0. */
__extension__ static inline double pfk_share_of(unsigned __int128 part, unsigned __int128 whole)
{
    return whole ? (double)part / (double)whole : 0;
}

__extension__ static inline uint64_t pfk_saturated(unsigned __int128 sum)
{
    return (uint64_t)PFK_MIN(sum, UINT64_MAX);
}

#endif
