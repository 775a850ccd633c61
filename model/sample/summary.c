/* LLVM's profile summary: how the line counts are distributed. */
#include "base/memory/sort.h"
#include "model/bolt/totals.h"
#include "model/sample/attributes.h"
#include "model/sample/sum.h"

enum {
    SMALL_COUNTS = 1024,
    CUTOFF_SCALE = 1000000,
};

static const uint32_t cutoffs[] = {10000,  100000, 200000, 300000, 400000, 500000, 600000, 700000,
                                   800000, 900000, 950000, 990000, 999000, 999900, 999990, 999999};

/* One thread's findings. */
typedef struct tally {
    _Alignas(PFK_CACHE_LINE) uint64_t small[SMALL_COUNTS]; /* how often each small count occurs */
    PFK_VEC(pfk_sort_item) large;                          /* (inverted count, how often) */
    uint64_t max_head, functions;
    pfk_workspace work;
    pfk_sum sum;
    pfk_records copy;
} tally;

typedef struct census {
    const pfk_profile *profile;
    uint32_t *by_name; /* function indices, the contexts of a function together; or NULL */
    pfk_ids starts;
    tally *tallies;
} census;

pfk_u128 pfk_function_samples(const pfk_pool *pool, const pfk_function *function)
{
    bool duplicates = pool->attributes & PFK_COUNTED_IN_BASE;
    pfk_u128 total = 0;
    const pfk_record *end = pfk_end(function);
    for (const pfk_record *record = function->records; record < end; record++) {
        if (duplicates && (record = pfk_skip_duplicated(pool, record, end)) == end)
            break;
        total += record->count & -(uint64_t)pfk_is_line(record);
    }
    return total;
}

pfk_u128 pfk_profile_samples(const pfk_profile *profile)
{
    pfk_u128 total = 0;
    for (size_t i = 0; i < profile->functions.count; i++)
        total += pfk_function_samples(profile->pool, &profile->functions.items[i]);
    return total;
}

static bool count_lines(tally *found, const pfk_function *function)
{
    const pfk_pool *pool = found->work.pool;
    bool duplicates = pool->attributes & PFK_COUNTED_IN_BASE;
    if (!pfk_vec_reserve(&found->large, function->count))
        return false;
    pfk_sort_item *large = found->large.items + found->large.count;
    const pfk_record *end = pfk_end(function);
    for (const pfk_record *record = function->records; record < end; record++) {
        if (duplicates && (record = pfk_skip_duplicated(pool, record, end)) == end)
            break;
        /* Without branches: neither a record's kind nor its size can be predicted. */
        bool is_line = pfk_is_line(record);
        bool is_small = record->count < SMALL_COUNTS;
        found->small[record->count % SMALL_COUNTS] += is_line & is_small;
        *large = (pfk_sort_item){~record->count, 1};
        large += is_line & !is_small;
    }
    found->large.count = (size_t)(large - found->large.items);
    return true;
}

/* Count the contexts `by_name[first]` to `by_name[end - 1]` as one function. */
static bool count_contexts(const census *job, tally *found, size_t first, size_t end)
{
    pfk_sum_clear(&found->sum);
    for (size_t i = first; i < end; i++) {
        pfk_function context = job->profile->functions.items[job->by_name[i]];
        if (end - first == 1)
            return count_lines(found, &context);
        /* Only a checksum may keep two contexts apart here. */
        pfk_meta meta = pfk_meta_of(found->work.pool, pfk_root(&context));
        if (meta.attributes & PFK_COUNTED_IN_BASE) {
            found->copy.count = 0;
            meta.attributes = 0;
            if (!pfk_append_as_function(&found->copy, context.records, pfk_end(&context), 0) ||
                !pfk_set_meta(found->work.pool, found->copy.items, meta))
                return false;
            context.records = found->copy.items;
        }
        context.fractions = NULL;
        if (!pfk_sum_add(&found->work, &found->sum, &context))
            return false;
    }
    return pfk_sum_finish(&found->work, &found->sum) && count_lines(found, &found->sum.function);
}

static const pfk_function *function_at(const census *job, size_t position)
{
    return &job->profile->functions.items[job->by_name ? job->by_name[position] : position];
}

/* Whether the function at `position` is a further context of the one before. */
static bool continues(const census *job, size_t position)
{
    return job->by_name && position && position < job->profile->functions.count &&
           pfk_root(function_at(job, position))->name ==
               pfk_root(function_at(job, position - 1))->name;
}

/* A function belongs to the piece that has its first context. */
static bool count_piece(void *context, unsigned worker, size_t piece, pfk_error *err)
{
    const census *job = context;
    tally *found = &job->tallies[worker];
    size_t stop = job->starts.items[piece + 1];
    size_t first = job->starts.items[piece];
    while (first < stop && continues(job, first))
        first++;
    for (size_t end = first; first < stop; first = end) {
        uint64_t head = 0;
        do {
            if (end + 8 < stop)
                __builtin_prefetch(function_at(job, end + 8)->records);
            pfk_add_to(&head, pfk_head(function_at(job, end))->count);
        } while (continues(job, ++end));
        found->max_head = PFK_MAX(found->max_head, head);
        found->functions++;
        if (!(job->by_name ? count_contexts(job, found, first, end)
                           : count_lines(found, function_at(job, first))))
            return pfk_fail_memory(err);
    }
    return true;
}

/* A counting sort of the functions by name id. */
static uint32_t *group_by_name(const pfk_profile *profile)
{
    const pfk_functions *functions = &profile->functions;
    size_t name_end = pfk_interner_end(&profile->pool->names);
    uint32_t *next = pfk_allocate_zeroed(name_end + 1, sizeof *next);
    uint32_t *order = next ? pfk_allocate_zeroed(functions->count, sizeof *order) : NULL;
    if (order) {
        for (size_t i = 0; i < functions->count; i++)
            next[pfk_root(&functions->items[i])->name + 1]++;
        for (size_t name = 1; name < name_end; name++)
            next[name] += next[name - 1];
        for (uint32_t i = 0; i < functions->count; i++)
            order[next[pfk_root(&functions->items[i])->name]++] = i;
    }
    free(next);
    return order;
}

/* Leave in the first tally's `large` all the counts, descending. */
static bool gather(tally *tallies, unsigned count)
{
    tally *all = tallies;
    for (const tally *other = tallies + 1; other < tallies + count; other++) {
        if (!pfk_vec_reserve(&all->large, other->large.count))
            return false;
        for (size_t i = 0; i < other->large.count; i++)
            all->large.items[all->large.count++] = other->large.items[i];
        for (size_t i = 0; other->functions && i < SMALL_COUNTS; i++)
            all->small[i] += other->small[i];
        all->max_head = PFK_MAX(all->max_head, other->max_head);
        all->functions += other->functions;
    }
    if (!pfk_sort(all->large.items, all->large.count))
        return false;
    for (uint64_t small = SMALL_COUNTS; small--;)
        if (all->small[small] &&
            !pfk_vec_push(&all->large, (pfk_sort_item){~small, all->small[small]}))
            return false;
    return true;
}

static void describe(const tally *all, pfk_summary *summary)
{
    const pfk_sort_item *groups = all->large.items;
    size_t count = all->large.count;
    *summary = (pfk_summary){.max_count = count ? ~groups[0].key : 0,
                             .max_head = all->max_head,
                             .functions = all->functions,
                             .cutoff_count = PFK_COUNT_OF(cutoffs)};
    pfk_u128 total = 0;
    for (size_t i = 0; i < count; i++) {
        total += (pfk_u128)~groups[i].key * groups[i].value;
        summary->counts += groups[i].value;
    }
    summary->total = (uint64_t)PFK_MIN(total, UINT64_MAX);

    pfk_u128 sum = 0;
    pfk_cutoff reached = {0};
    for (size_t c = 0, i = 0; c < PFK_COUNT_OF(cutoffs); c++) {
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

static bool count_arrivals(const pfk_profile *profile, tally *all)
{
    pfk_table arrivals = {0};
    bool ok = pfk_count_arrivals(profile, &arrivals);
    pfk_table_pack(&arrivals);
    for (size_t i = 0; i < arrivals.count; i++)
        if (!arrivals.entries[i].minor)
            all->max_head = PFK_MAX(all->max_head, arrivals.entries[i].value);
    free(arrivals.entries);
    return ok;
}

bool pfk_profile_summary(const pfk_profile *profile, bool per_context, unsigned threads,
                         pfk_summary *summary, pfk_error *err)
{
    census job = {.profile = profile};
    bool grouped = profile->flags & PFK_CONTEXTS && !per_context;
    job.by_name = grouped ? group_by_name(profile) : NULL;
    bool ok =
        (!grouped || job.by_name) && pfk_cut_into_pieces(profile->functions.items, job.by_name,
                                                         profile->functions.count, &job.starts);
    threads = ok ? (unsigned)PFK_MIN(pfk_thread_count(threads), job.starts.count) : 0;
    job.tallies = ok ? pfk_allocate_per_thread(threads, sizeof *job.tallies) : NULL;
    for (unsigned i = 0; job.tallies && i < threads; i++)
        job.tallies[i].work.pool = profile->pool;

    ok = job.tallies && pfk_parallel_for(job.starts.count - 1, threads, count_piece, &job, err) &&
         gather(job.tallies, threads) && count_arrivals(profile, job.tallies);
    if (ok)
        describe(job.tallies, summary);

    for (unsigned i = 0; job.tallies && i < threads; i++) {
        free(job.tallies[i].large.items);
        free(job.tallies[i].copy.items);
        pfk_sum_free(&job.tallies[i].sum);
        pfk_workspace_free(&job.tallies[i].work);
    }
    free(job.tallies);
    free(job.starts.items);
    free(job.by_name);
    return ok || pfk_fail_memory(err);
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
