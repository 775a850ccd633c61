/* From one of BOLT's profiles to a probe-based sample profile. */
#ifndef PFK_GENERATE_BOLT_TO_PROBES_H
#define PFK_GENERATE_BOLT_TO_PROBES_H

#include "convert/bolt/offsets.h"
#include "generate/count/counts.h"

/*
 * What is known of how often blocks ran, each under a number other than 0. Zero it to start, and
 * free() its entries. Sampled counts do not conserve flow, so a block gets the largest figure.
 */
typedef pfk_table pfk_block_evidence;

typedef enum pfk_block_figure {
    PFK_FLOWS_IN,
    PFK_FLOWS_OUT,
    PFK_AT_LEAST,
} pfk_block_figure;

/* Flows add up, and lower bounds do not. False for lack of memory. */
PFK_NODISCARD static inline bool pfk_note_block(pfk_block_evidence *evidence, uint64_t block,
                                                pfk_block_figure figure, uint64_t count)
{
    uint64_t *known = pfk_table_at(evidence, block, figure);
    if (known)
        *known =
            figure == PFK_AT_LEAST ? PFK_MAX(*known, count) : pfk_saturating_add(*known, count);
    return known;
}

static inline uint64_t pfk_block_count(const pfk_block_evidence *evidence, uint64_t block)
{
    uint64_t count = 0;
    for (unsigned figure = PFK_FLOWS_IN; figure <= PFK_AT_LEAST; figure++) {
        const uint64_t *known = pfk_table_find(evidence, block, figure);
        count = known ? PFK_MAX(count, *known) : count;
    }
    return count;
}

/*
 * The ranges and calls, packed, of a profile by offsets. `program` has the machine code of the
 * mapped binary. What does not fit is appended to `stale`. False for lack of memory.
 */
PFK_NODISCARD bool pfk_count_block_ranges(const pfk_profile *profile, const pfk_program *program,
                                          pfk_code_map *map, unsigned threads, pfk_counts *counts,
                                          pfk_stale_list *stale);

/*
 * Fill an empty profile by the probes that a profile by blocks lists. `known` may be NULL; its
 * names are in the pool of `result`.
 */
PFK_NODISCARD bool pfk_fill_by_listed_probes(const pfk_profile *profile, const pfk_probes *known,
                                             pfk_profile *result, pfk_error *err);

#endif
