/* The ranges and branches of all recordings, by context: a profile before it is symbolized. */
#ifndef PFK_GENERATE_COUNT_COUNTS_H
#define PFK_GENERATE_COUNT_COUNTS_H

#include "generate/count/counter.h"
#include "generate/sample/symbolizer.h"

/* Zero it to start. Key 0 is the empty context. */
typedef struct pfk_counts {
    bool has_contexts;
    pfk_trie keys;              /* contexts; with probes, stacks whose names are the pcs of calls */
    pfk_table was_inlined;      /* by key */
    pfk_table ranges, branches; /* by pair of pcs, and key; packed once all is counted */
    pfk_table traces, hits, events; /* if traces are counted: as a counter has them */
} pfk_counts;

static inline pfk_pc pfk_first_pc(const pfk_table_entry *entry)
{
    return (pfk_pc)(entry->major >> 32);
}

static inline pfk_pc pfk_second_pc(const pfk_table_entry *entry)
{
    return (pfk_pc)entry->major;
}

void pfk_counts_free(pfk_counts *counts);

/* These are false only for lack of memory. */

/* Turn the stacks of a counter into keys. It is only fit to be freed afterwards. */
PFK_NODISCARD bool pfk_add_counter(pfk_counts *counts, pfk_counter *counter,
                                   pfk_symbolizer *symbolizer, const pfk_generate_options *options);

/*
 * Infer ranges and calls from samples without branch records, which `hits` has as a counter does.
 * `samples` is how many there were before any weights, or UINT64_MAX if that is not known.
 */
PFK_NODISCARD bool pfk_add_hits(pfk_counts *counts, const pfk_table *hits, uint64_t samples,
                                pfk_code_map *map, unsigned threads);

/* Remove repeats from all but the last `kept` frames, and cut those to the options' depth. */
void pfk_shorten_context(pfk_frame_list *frames, size_t kept, const pfk_generate_options *options);

#endif
