/* From counts of ranges and branches to the counts of locations, by llvm-profgen's rules. */
#ifndef PFK_GENERATE_SAMPLE_FILL_H
#define PFK_GENERATE_SAMPLE_FILL_H

#include "convert/sample/preinline/sizes.h"
#include "generate/count/counts.h"
#include "generate/sample/draft.h"

/* When memory runs out, the draft's `failed` is set. */
typedef struct pfk_profile_filler {
    pfk_counts *counts; /* packed */
    pfk_symbolizer *symbolizer;
    const pfk_generate_options *options;
    pfk_draft draft;
    uint8_t *sampling; /* by name: a pfk_sampling */
} pfk_profile_filler;

enum pfk_sampling {
    PFK_UNSAMPLED,
    PFK_TOUCHED, /* by a branch or a stack */
    PFK_RUN,     /* a range starts in it */
};

/* Instructions [start, end), each of which ran `hits` times in a context. */
typedef struct pfk_counted_range {
    uint32_t key;
    pfk_pc start, end;
    uint64_t hits;
} pfk_counted_range;

typedef void pfk_range_visitor(void *context, pfk_counted_range counted);

/*
 * Add up the ranges that overlap, and visit the results, key by key. Without contexts, the rest of
 * each function that ran is visited too, with no hits.
 */
void pfk_visit_disjoint_ranges(pfk_profile_filler *job, pfk_range_visitor *visit, void *context);

/*
 * Refuse if a noticeable share of what ran is in code that cannot give a profile which its compiler
 * will match. A smaller share, or any if loss is allowed, is left out with a warning.
 */
PFK_NODISCARD bool pfk_check_sampled_code(const pfk_profile_filler *job, pfk_error *err);

void pfk_fill_by_line(pfk_profile_filler *job);
void pfk_fill_by_probe(pfk_profile_filler *job);

/* Say that the inlinees which only probes tell of have no code. False for lack of memory. */
PFK_NODISCARD bool pfk_add_probe_sizes(const pfk_profile_filler *job, pfk_sizes *sizes);

/* Fill and finish a profile that is empty. */
PFK_NODISCARD bool pfk_symbolize(pfk_counts *counts, pfk_symbolizer *symbolizer,
                                 const pfk_generate_options *options, pfk_profile *profile,
                                 pfk_error *err);

#endif
