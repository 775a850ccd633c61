/* The totals, entry counts and summary of a BOLT profile. */
#include "model/bolt/totals.h"

#include "model/summary.h"

/* False for lack of memory. */
typedef bool record_counter(void *sums, const pfk_bolt_record *record);

static inline bool count_records(const pfk_profile *profile, record_counter *count, void *sums)
{
    for (size_t i = 0; i < profile->bolt->functions.count; i++) {
        const pfk_bolt_body *body = &profile->bolt->functions.items[i];
        for (size_t j = 0; j < body->records.count; j++)
            if (!count(sums, &body->records.items[j]))
                return false;
    }
    return true;
}

static bool add_to_totals(void *totals, const pfk_bolt_record *record)
{
    struct pfk_bolt_total *total = &((pfk_bolt_totals *)totals)->of[record->kind];
    total->places += record->count != 0;
    total->count += record->count;
    total->mispredictions += record->mispredictions;
    return true;
}

bool pfk_total_bolt_counts(const pfk_profile *profile, pfk_bolt_totals *totals)
{
    *totals = (pfk_bolt_totals){0};
    return count_records(profile, add_to_totals, totals);
}

static bool add_arrival(void *arrivals, const pfk_bolt_record *record)
{
    return record->kind != PFK_BOLT_CALL || record->to_foreign ||
           pfk_table_add(arrivals, record->target, record->to, record->count);
}

bool pfk_count_arrivals(const pfk_profile *profile, pfk_table *arrivals)
{
    return !pfk_is_by_offsets(profile->flags) || count_records(profile, add_arrival, arrivals);
}

/* A summary counts each record, but the calls that differ only in their callee as one. */
static bool count_sites(const pfk_bolt_body *body, pfk_histogram *histogram)
{
    const pfk_bolt_record *records = body->records.items;
    for (size_t first = 0, end = 0;
         first < body->records.count && pfk_is_counted(records[first].kind); first = end) {
        /* By which of the ends are foreign. */
        uint64_t counts[4] = {0};
        unsigned present = 0;
        for (;
             end < body->records.count && pfk_same_call_site(&records[first], &records[end], true);
             end++) {
            unsigned ends = records[end].from_foreign + 2U * records[end].to_foreign;
            present |= 1U << ends;
            pfk_add_to(&counts[ends], records[end].count);
        }
        for (; present; present &= present - 1)
            if (!pfk_histogram_add(histogram, counts[__builtin_ctz(present)]))
                return false;
    }
    return true;
}

bool pfk_summarize_bolt(const pfk_profile *profile, bool per_context, unsigned threads,
                        pfk_summary *summary)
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
        ok = count_sites(&functions->items[i], &counts);
    }
    ok = ok && pfk_summarize(&counts, summary);
    free(arrivals.entries);
    free(counts.large.items);
    return ok;
}
