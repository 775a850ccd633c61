/* Where a profile's samples are: their sums by function, by context or by source function. */
#ifndef PFK_MODEL_MEASURE_HOTNESS_H
#define PFK_MODEL_MEASURE_HOTNESS_H

#include "base/text/figures.h"
#include "model/profile.h"
#include "model/spelling.h"

#include <profkit/compare.h>

/* Samples by key: a context id under PFK_BY_CONTEXT, and otherwise a name id. */
typedef struct pfk_hotness {
    const pfk_pool *pool;
    pfk_grouping grouping;
    uint32_t key_end;
    pfk_u128 *samples;
    bool *present; /* a function may be there and have no samples */
    size_t count;  /* of those present */
    pfk_u128 total;
} pfk_hotness;

/* Counts what pfk_profile_samples() does. False for lack of memory. Free it either way. */
PFK_NODISCARD bool pfk_hotness_of(const pfk_profile *profile, pfk_grouping grouping,
                                  pfk_hotness *hotness);
void pfk_hotness_free(pfk_hotness *hotness);

static inline void pfk_add_hotness(pfk_hotness *hotness, uint32_t key, pfk_u128 samples)
{
    hotness->count += !hotness->present[key];
    hotness->present[key] = true;
    hotness->samples[key] += samples;
    hotness->total += samples;
}

static inline double pfk_hotness_share(const pfk_hotness *hotness, uint32_t key)
{
    return pfk_share_of(hotness->samples[key], hotness->total);
}

void pfk_spell_key(pfk_buffer *out, pfk_spelling spelling, const pfk_hotness *hotness,
                   uint32_t key);

/* A function's context, which in some families is just its name. 0 for lack of memory. */
static inline uint32_t pfk_context_of(const pfk_profile *profile, size_t index)
{
    pfk_function_header header = pfk_function_header_at(profile, index);
    return header.context ? header.context : pfk_plain_context(profile->pool, header.name);
}

/* The summary that the profile's file stored, or else a computed one. */
PFK_NODISCARD bool pfk_stated_summary(const pfk_profile *profile, bool per_context,
                                      unsigned threads, pfk_summary *summary, pfk_error *err);

#endif
