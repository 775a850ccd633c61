/* Running sums of functions: of one, and of a whole table of them. */
#ifndef PFK_MODEL_SAMPLE_SUM_H
#define PFK_MODEL_SAMPLE_SUM_H

#include "model/sample/profile.h"

/* Zero it to start. The arrays are its own. */
typedef struct pfk_sum {
    pfk_function function;
    uint32_t sorted; /* records before this are canonical; later ones wait to be folded in */
    uint32_t capacity;
} pfk_sum;

/* Add a canonical function of any context, in amortised linear time. False for lack of memory. */
PFK_NODISCARD bool pfk_sum_add(pfk_workspace *work, pfk_sum *sum, const pfk_function *function);

/* Make `sum->function` canonical. It has several roots if variants had to stay apart. */
PFK_NODISCARD bool pfk_sum_finish(pfk_workspace *work, pfk_sum *sum);

/* Start again from nothing, keeping the memory. */
static inline void pfk_sum_clear(pfk_sum *sum)
{
    sum->function.count = sum->sorted = 0;
}

void pfk_sum_free(pfk_sum *sum);

/* A sum for each context. Any number of threads may add at once, each with its own workspace. */
typedef struct pfk_collector pfk_collector;

pfk_collector *pfk_collector_new(void);
void pfk_collector_free(pfk_collector *collector);

/*
 * Add canonical functions to the sums of their contexts. Threads that pass different values of
 * `turn` start at different places, and so keep out of each other's way. False for lack of memory.
 */
PFK_NODISCARD bool pfk_collect_all(pfk_collector *collector, pfk_workspace *work,
                                   const pfk_functions *functions, size_t turn);

/* Move the sums to the end of `profile`, whose pool they use. False for lack of memory. */
PFK_NODISCARD bool pfk_collector_finish(pfk_collector *collector, pfk_profile *profile);

/*
 * Add up the functions of `profile` that have the same context. A tool that changes contexts or
 * appends functions ends with this. False for lack of memory.
 */
PFK_NODISCARD bool pfk_fold_repeats(pfk_profile *profile);

#endif
