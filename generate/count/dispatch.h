/* Handing each sample to the counters of the binaries that it has addresses in. */
#ifndef PFK_GENERATE_COUNT_DISPATCH_H
#define PFK_GENERATE_COUNT_DISPATCH_H

#include "generate/count/counter.h"

/* One thread's. Set `targets` and zero the rest. */
typedef struct pfk_counter_set {
    /* What belongs to no one binary: how many samples were read, and the events left out. */
    pfk_counter common;
    const pfk_targets *targets;
    pfk_counter **by_binary; /* NULL, as is each item, until it is needed */
    bool has_counted;        /* some address in a binary */

    /* The process of the latest sample. */
    uint32_t pid;
    uint64_t since;
    pfk_spaces spaces;

    /* A sample of a kernel, with the addresses that its file has. */
    PFK_VEC(pfk_branch) branches;
    PFK_VEC(uint64_t) stack;
} pfk_counter_set;

/* Call after new events, which may concern the latest process. */
static inline void pfk_forget_process(pfk_counter_set *counters)
{
    counters->spaces.until = 0;
}

/* NULL if nothing was counted for the binary. */
static inline pfk_counter *pfk_existing_counter(const pfk_counter_set *counters, size_t binary)
{
    return counters->by_binary ? counters->by_binary[binary] : NULL;
}

/* These two are false for lack of memory. */

/* This loads the binary. If that fails, the counter has no `map` and must be given nothing. */
PFK_NODISCARD bool pfk_counter_for(pfk_counter_set *counters, uint32_t binary,
                                   pfk_counter **counter);

PFK_NODISCARD bool pfk_count_sample(pfk_counter_set *counters, pfk_processes *processes,
                                    const pfk_sample *sample);

/* Leaves it as it was at the start. */
void pfk_counter_set_free(pfk_counter_set *counters);
void pfk_drop_counter(pfk_counter_set *counters, size_t binary);

#endif
