/* Computing the profile summary from a histogram, and the hot and cold thresholds from that. */
#include "model/summary.h"

#include "base/error.h"

enum {
    CUTOFF_SCALE = 1000000
};

static const uint32_t usual_cutoffs[] = {10000,  100000, 200000, 300000, 400000, 500000,
                                         600000, 700000, 800000, 900000, 950000, 990000,
                                         999000, 999900, 999990, 999999};

bool pfk_histogram_join(pfk_histogram *histogram, const pfk_histogram *other)
{
    if (!pfk_vec_reserve(&histogram->large, other->large.count))
        return false;
    for (size_t i = 0; i < other->large.count; i++)
        histogram->large.items[histogram->large.count++] = other->large.items[i];
    for (size_t i = 0; other->functions && i < PFK_SMALL_COUNTS; i++)
        histogram->small[i] += other->small[i];
    histogram->max_head = PFK_MAX(histogram->max_head, other->max_head);
    histogram->functions += other->functions;
    return true;
}

/* `large` has all the counts, descending. */
static void describe(const pfk_histogram *all, pfk_summary *summary)
{
    const pfk_sort_item *groups = all->large.items;
    size_t count = all->large.count;
    const uint32_t *cutoffs = all->cutoff_count ? all->cutoffs : usual_cutoffs;
    *summary = (pfk_summary){.max_count = count ? ~groups[0].key : 0,
                             .max_head = all->max_head,
                             .functions = all->functions,
                             .cutoff_count = all->cutoff_count ? all->cutoff_count
                                                               : PFK_COUNT_OF(usual_cutoffs)};
    pfk_u128 total = 0;
    for (size_t i = 0; i < count; i++) {
        total += (pfk_u128)~groups[i].key * groups[i].value;
        summary->counts += groups[i].value;
    }
    summary->total = (uint64_t)PFK_MIN(total, UINT64_MAX);

    pfk_u128 sum = 0;
    pfk_cutoff reached = {0};
    for (size_t c = 0, i = 0; c < summary->cutoff_count; c++) {
        pfk_u128 wanted = total * cutoffs[c] / CUTOFF_SCALE;
        /* Equal counts are taken together. */
        while (i < count && (sum < wanted || (i && groups[i].key == groups[i - 1].key))) {
            reached.min_count = ~groups[i].key;
            reached.counts += groups[i].value;
            sum += (pfk_u128)reached.min_count * groups[i++].value;
        }
        reached.cutoff = cutoffs[c];
        summary->cutoffs[c] = reached;
    }
}

bool pfk_summarize(pfk_histogram *histogram, pfk_summary *summary)
{
    if (!pfk_sort(histogram->large.items, histogram->large.count))
        return false;
    for (uint64_t small = PFK_SMALL_COUNTS; small--;)
        if (histogram->small[small] &&
            !pfk_vec_push(&histogram->large, (pfk_sort_item){~small, histogram->small[small]}))
            return false;
    describe(histogram, summary);
    return true;
}

bool pfk_profile_summary(const pfk_profile *profile, bool per_context, unsigned threads,
                         pfk_summary *summary, pfk_error *err)
{
    return profile->family->summarize(profile, per_context, threads, summary) ||
           pfk_fail_memory(err);
}

/* The first entry with at least the wanted cutoff, or else the last. No count is needed for 0. */
static uint64_t threshold(const pfk_summary *summary, struct pfk_threshold wanted,
                          uint32_t default_cutoff)
{
    if (wanted.has_count || !summary->cutoff_count)
        return wanted.has_count ? wanted.count : 0;
    uint32_t cutoff = wanted.has_cutoff ? wanted.cutoff : default_cutoff;
    if (!cutoff)
        return UINT64_MAX;
    size_t i = 0;
    while (i + 1 < summary->cutoff_count && summary->cutoffs[i].cutoff < cutoff)
        i++;
    return summary->cutoffs[i].min_count;
}

uint64_t pfk_hot_threshold(const pfk_summary *summary, const pfk_thresholds *thresholds)
{
    return threshold(summary, thresholds->hot, 990000);
}

uint64_t pfk_cold_threshold(const pfk_summary *summary, const pfk_thresholds *thresholds)
{
    return threshold(summary, thresholds->cold, 999999);
}
