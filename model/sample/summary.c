/* The histogram of a sample profile's line counts, for its summary. */
#include "model/summary.h"
#include "model/sample/attributes.h"
#include "model/sample/sum.h"

/* One thread's findings. */
typedef struct worker {
    _Alignas(PFK_CACHE_LINE) pfk_histogram counts;
    pfk_workspace work;
    pfk_sum sum;
    pfk_records copy;
} worker;

typedef struct summarizing {
    const pfk_profile *profile;
    uint32_t *by_name; /* function indices, the contexts of a function together; or NULL */
    pfk_ids starts;
    worker *workers;
} summarizing;

pfk_u128 pfk_function_samples(const pfk_pool *pool, const pfk_function *function)
{
    bool duplicates = pool->attributes & PFK_COUNTED_IN_BASE;
    pfk_u128 total = 0;
    const pfk_record *end = pfk_end(function);
    for (const pfk_record *record = function->records; record < end; record++) {
        if (duplicates && (record = pfk_skip_duplicated(pool, record, end)) == end)
            break;
        pfk_prefetch_ahead(record);
        total += record->count & -(uint64_t)pfk_is_line(record);
    }
    return total;
}

static bool count_lines(worker *found, const pfk_function *function)
{
    const pfk_pool *pool = found->work.pool;
    bool duplicates = pool->attributes & PFK_COUNTED_IN_BASE;
    if (!pfk_vec_reserve(&found->counts.large, function->count))
        return false;
    pfk_sort_item *large = found->counts.large.items + found->counts.large.count;
    const pfk_record *end = pfk_end(function);
    for (const pfk_record *record = function->records; record < end; record++) {
        if (duplicates && (record = pfk_skip_duplicated(pool, record, end)) == end)
            break;
        pfk_prefetch_ahead(record);
        /* Without branches: neither a record's kind nor its size can be predicted. */
        bool is_line = pfk_is_line(record);
        bool is_small = record->count < PFK_SMALL_COUNTS;
        found->counts.small[record->count % PFK_SMALL_COUNTS] += is_line & is_small;
        *large = (pfk_sort_item){~record->count, 1};
        large += is_line & !is_small;
    }
    found->counts.large.count = (size_t)(large - found->counts.large.items);
    return true;
}

/* Count the contexts `by_name[first]` to `by_name[end - 1]` as one function. */
static bool count_contexts(const summarizing *job, worker *found, size_t first, size_t end)
{
    pfk_sum_clear(&found->sum);
    for (size_t i = first; i < end; i++) {
        pfk_function context = job->profile->sample->functions.items[job->by_name[i]];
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

static const pfk_function *function_at(const summarizing *job, size_t position)
{
    return &job->profile->sample->functions.items[job->by_name ? job->by_name[position] : position];
}

/* Whether the function at `position` is a further context of the one before. */
static bool continues(const summarizing *job, size_t position)
{
    return job->by_name && position && position < job->profile->sample->functions.count &&
           pfk_root(function_at(job, position))->name ==
               pfk_root(function_at(job, position - 1))->name;
}

/* A function belongs to the piece that has its first context. */
static bool count_piece(void *context, unsigned index, size_t piece, pfk_error *err)
{
    const summarizing *job = context;
    worker *found = &job->workers[index];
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
        found->counts.max_head = PFK_MAX(found->counts.max_head, head);
        found->counts.functions++;
        if (!(job->by_name ? count_contexts(job, found, first, end)
                           : count_lines(found, function_at(job, first))))
            return pfk_fail_memory(err);
    }
    return true;
}

/* A counting sort of the functions by name id. */
static uint32_t *group_by_name(const pfk_profile *profile)
{
    const pfk_functions *functions = &profile->sample->functions;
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

bool pfk_summarize_samples(const pfk_profile *profile, bool per_context, unsigned threads,
                           pfk_summary *summary)
{
    summarizing job = {.profile = profile};
    bool grouped = profile->flags & PFK_CONTEXTS && !per_context;
    job.by_name = grouped ? group_by_name(profile) : NULL;
    bool ok =
        (!grouped || job.by_name) &&
        pfk_cut_into_pieces(profile, job.by_name, profile->sample->functions.count, &job.starts);
    threads = ok ? (unsigned)PFK_MIN(pfk_thread_count(threads), job.starts.count) : 0;
    job.workers = ok ? pfk_allocate_per_thread(threads, sizeof *job.workers) : NULL;
    for (unsigned i = 0; job.workers && i < threads; i++)
        job.workers[i].work.pool = profile->pool;

    pfk_error err;
    ok = job.workers && pfk_parallel_for(job.starts.count - 1, threads, count_piece, &job, &err);
    for (unsigned i = 1; ok && i < threads; i++)
        ok = pfk_histogram_join(&job.workers->counts, &job.workers[i].counts);
    ok = ok && pfk_summarize(&job.workers->counts, summary);

    for (unsigned i = 0; job.workers && i < threads; i++) {
        free(job.workers[i].counts.large.items);
        free(job.workers[i].copy.items);
        pfk_sum_free(&job.workers[i].sum);
        pfk_workspace_free(&job.workers[i].work);
    }
    free(job.workers);
    free(job.starts.items);
    free(job.by_name);
    return ok;
}
