/* Where a profile's samples are, and how to list functions by some figure. */
#ifndef PFK_VIEW_SHOW_HEAT_H
#define PFK_VIEW_SHOW_HEAT_H

#include "base/memory/sort.h"
#include "model/measure/ranking.h"
#include "model/profile.h"
#include "view/layout.h"

#include <profkit/compare.h>

/* Samples by key: a context id under PFK_BY_CONTEXT, and otherwise a name id. */
typedef struct pfk_heat {
    const pfk_pool *pool;
    pfk_grouping grouping;
    uint32_t key_end;
    pfk_u128 *samples;
    bool *present; /* a function may be there and have no samples */
    size_t count;  /* of those present */
    pfk_u128 total;
} pfk_heat;

/* Counts what pfk_profile_samples() does. False for lack of memory. Free it either way. */
PFK_NODISCARD bool pfk_heat_of(const pfk_profile *profile, pfk_grouping grouping, pfk_heat *heat);
void pfk_heat_free(pfk_heat *heat);

static inline double pfk_heat_share(const pfk_heat *heat, uint32_t key)
{
    return pfk_share_of(heat->samples[key], heat->total);
}

void pfk_spell_key(pfk_buffer *out, pfk_spelling spelling, const pfk_heat *heat, uint32_t key);

/* The summary that the profile's file stored, or else a computed one. */
PFK_NODISCARD bool pfk_stated_summary(const pfk_profile *profile, bool per_context,
                                      unsigned threads, pfk_summary *summary, pfk_error *err);

#endif
