#include "model/bolt/totals.h"

#include "model/summary.h"

/* False for lack of memory. */
typedef bool tally_counter(void *sums, const pfk_tally *tally);

static inline bool count_tallies(const pfk_profile *profile, tally_counter *count, void *sums)
{
    for (size_t i = 0; i < profile->bolt->functions.count; i++) {
        const pfk_flow_body *body = &profile->bolt->functions.items[i];
        for (size_t j = 0; j < body->tallies.count; j++)
            if (!count(sums, &body->tallies.items[j]))
                return false;
    }
    return true;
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

bool pfk_visit_sites(const pfk_flow_body *body, pfk_site_visitor *visit, void *context)
{
    const pfk_tally *tallies = body->tallies.items;
    for (size_t first = 0, end = 0; first < body->tallies.count && pfk_is_counted(tallies[first].kind); first = end) {
        /* By which of the ends are foreign. */
        uint64_t counts[4] = {0};
        unsigned present = 0;
        for (; end < body->tallies.count && pfk_same_call_site(&tallies[first], &tallies[end], true); end++) {
            unsigned ends = tallies[end].from_foreign + 2U * tallies[end].to_foreign;
            present |= 1U << ends;
            pfk_add_to(&counts[ends], tallies[end].count);
        }
        for (; present; present &= present - 1) {
            int ends = __builtin_ctz(present);
            pfk_tally site = {tallies[first].from, tallies[first].to, counts[ends], .kind = tallies[first].kind, .from_foreign = ends & 1, .to_foreign = ends & 2};
            if (!visit(context, &site))
                return false;
        }
    }
    return true;
}

static bool count_site(void *histogram, const pfk_tally *site)
{
    return pfk_histogram_add(histogram, site->count);
}

bool pfk_summarize_bolt(const pfk_profile *profile, bool per_context, unsigned threads, pfk_summary *summary)
{
    (void)per_context, (void)threads;
    const pfk_bolt_functions *functions = &profile->bolt->functions;
    pfk_histogram counts = {.functions = functions->count};
    pfk_table arrivals = {0};
    bool ok = pfk_count_arrivals(profile, &arrivals);
    pfk_table_pack(&arrivals);
    for (size_t i = 0; i < arrivals.count; i++)
        if (!arrivals.entries[i].minor)
            counts.max_head = PFK_MAX(counts.max_head, arrivals.entries[i].value);
    for (size_t i = 0; ok && i < functions->count; i++) {
        counts.max_head = PFK_MAX(counts.max_head, functions->items[i].head);
        ok = pfk_visit_sites(&functions->items[i], count_site, &counts);
    }
    ok = ok && pfk_summarize(&counts, summary);
    free(arrivals.entries);
    free(counts.large.items);
    return ok;
}
