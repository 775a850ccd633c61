#include "model/bolt/totals.h"

/* False for lack of memory. */
typedef bool tally_counter(void *sums, const pfk_tally *tally);

static inline bool count_tallies(const pfk_profile *profile, tally_counter *count, void *sums)
{
    pfk_flow_body body = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < profile->sample->functions.count; i++) {
        ok = pfk_unpack_flow(profile->pool, &profile->sample->functions.items[i], &body);
        for (size_t j = 0; ok && j < body.tallies.count; j++)
            ok = count(sums, &body.tallies.items[j]);
    }
    pfk_flow_body_free(&body);
    return ok;
}

static bool add_to_totals(void *totals, const pfk_tally *tally)
{
    struct pfk_tally_total *total = &((pfk_flow_totals *)totals)->of[tally->kind];
    total->places += tally->count != 0;
    total->count += tally->count;
    total->mispredictions += tally->mispredictions;
    return true;
}

bool pfk_total_flow(const pfk_profile *profile, pfk_flow_totals *totals)
{
    *totals = (pfk_flow_totals){0};
    return count_tallies(profile, add_to_totals, totals);
}

static bool add_arrival(void *arrivals, const pfk_tally *tally)
{
    return tally->kind != PFK_TALLY_CALL || tally->to_foreign ||
           pfk_table_add(arrivals, tally->target, tally->to, tally->count);
}

bool pfk_count_arrivals(const pfk_profile *profile, pfk_table *arrivals)
{
    return !pfk_is_by_offsets(profile->flags) || count_tallies(profile, add_arrival, arrivals);
}
