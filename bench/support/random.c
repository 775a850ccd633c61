#include "bench/support/random.h"

#include <math.h>

/* SplitMix64. */
uint64_t roll(dice *d)
{
    uint64_t bits = d->state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

dice dice_for(uint64_t seed, uint64_t item)
{
    dice d = {seed};
    d.state = roll(&d) ^ item;
    return (dice){roll(&d)};
}

uint64_t roll_below(dice *d, uint64_t bound)
{
    return roll(d) % bound;
}

double roll_fraction(dice *d)
{
    return ((double)(roll(d) >> 12) + 0.5) * 0x1p-52;
}

bool roll_chance(dice *d, double probability)
{
    return roll_fraction(d) < probability;
}

static double roll_normal(dice *d)
{
    double radius = sqrt(-2 * log(roll_fraction(d)));
    return radius * cos(2 * M_PI * roll_fraction(d));
}

double roll_log_normal(dice *d, double median, double spread)
{
    return median * exp(spread * roll_normal(d));
}

uint64_t roll_poisson(dice *d, double mean)
{
    if (mean > 20)
        return (uint64_t)fmin(fmax(mean + sqrt(mean) * roll_normal(d) + 0.5, 0), 0x1p62);
    uint64_t events = 0;
    for (double time = mean; time > 0 && (time += log(roll_fraction(d))) > 0;)
        events++;
    return events;
}
