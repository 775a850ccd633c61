/* Seeded random numbers for making inputs. */
#ifndef BENCH_SUPPORT_RANDOM_H
#define BENCH_SUPPORT_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

typedef struct dice {
    uint64_t state;
} dice;

/* A stream of its own for each pair, so that one item's draws do not move another's. */
dice dice_for(uint64_t seed, uint64_t item);

uint64_t roll(dice *d);
uint64_t roll_below(dice *d, uint64_t bound);

/* Above 0 and below 1. */
double roll_fraction(dice *d);
bool roll_chance(dice *d, double probability);

/* The logarithm is normal, with the standard deviation `spread`. */
double roll_log_normal(dice *d, double median, double spread);
uint64_t roll_poisson(dice *d, double mean);

#endif
