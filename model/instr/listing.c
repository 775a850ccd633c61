/* Putting records in order, by a radix sort, and summarising them. */
#include "model/instr/listing.h"

#include "model/summary.h"

typedef struct sorting {
    const pfk_instr_record *records;
    pfk_instr_order order;
} sorting;

static int compare_records(const void *left, const void *right, void *context)
{
    const sorting *job = context;
    const pfk_instr_record *a = &job->records[*(const uint32_t *)left];
    const pfk_instr_record *b = &job->records[*(const uint32_t *)right];
    bool by_rank = job->order == PFK_BY_RANK;
    const uint64_t fields[][2] = {
        {by_rank ? a->rank : 0, by_rank ? b->rank : 0},
        {a->key.hash, b->key.hash},
        {a->key.counter_count, b->key.counter_count},
        {a->key.bitmap_size, b->key.bitmap_size},
        {a->key.site_counts[0], b->key.site_counts[0]},
        {a->key.site_counts[1], b->key.site_counts[1]},
        {a->key.site_counts[2], b->key.site_counts[2]},
        {a->pseudo, b->pseudo},
        {a->rank, b->rank},
    };
    for (size_t i = 0; i < PFK_COUNT_OF(fields); i++)
        if (fields[i][0] != fields[i][1])
            return fields[i][0] < fields[i][1] ? -1 : 1;
    return 0;
}

void pfk_order_records(const pfk_instr_profile *body, uint32_t *indices, size_t count,
                       pfk_instr_order order)
{
    if (count > 1)
        qsort_r(indices, count, sizeof *indices, compare_records,
                &(sorting){body->records.items, order});
}

bool pfk_instr_list_on_threads(const pfk_profile *profile, pfk_instr_order order, unsigned threads,
                               pfk_ids *listing)
{
    const pfk_instr_profile *body = profile->instr;
    size_t count = body->records.count;
    *listing = (pfk_ids){0};
    pfk_sort_item *items = pfk_allocate(count, sizeof *items);
    for (size_t i = 0; items && i < count; i++)
        items[i].value = (uint64_t)i << 32 | body->records.items[i].key.name;
    bool ok = items && pfk_sort_by_strings(profile->pool, items, count, threads) &&
              pfk_vec_reserve(listing, count);
    for (size_t start = 0; ok && start < count; start = listing->count) {
        do
            listing->items[listing->count] = (uint32_t)(items[listing->count].value >> 32);
        while (++listing->count < count &&
               (uint32_t)items[listing->count].value == (uint32_t)items[start].value);
        pfk_order_records(body, listing->items + start, listing->count - start, order);
    }
    free(items);
    return ok;
}

void pfk_instr_drop_unexecuted(const pfk_instr_profile *body, pfk_ids *listing)
{
    size_t kept = 0;
    for (size_t start = 0, end; start < listing->count; start = end) {
        end = pfk_instr_name_end(body, listing, start);
        bool is_zero = true;
        for (size_t i = start; is_zero && i < end; i++)
            is_zero = pfk_instr_is_zero(body, &body->records.items[listing->items[i]]);
        for (size_t i = start; !is_zero && i < end; i++)
            listing->items[kept++] = listing->items[i];
    }
    listing->count = kept;
}

bool pfk_copy_sorted_names(const pfk_pool *pool, const pfk_ids *names, pfk_ids *sorted)
{
    *sorted = (pfk_ids){0};
    if (!pfk_vec_reserve(sorted, names->count))
        return false;
    for (; sorted->count < names->count; sorted->count++)
        sorted->items[sorted->count] = names->items[sorted->count];
    return pfk_sort_names(pool, sorted);
}

bool pfk_instr_summarize(const pfk_profile *profile, const pfk_ids *listing, pfk_instr_part part,
                         pfk_summary *summary, uint64_t *max_internal)
{
    const pfk_instr_profile *body = profile->instr;
    /* A listing of all the records is gone through in the order of memory instead. */
    listing = listing && listing->count < body->records.count ? listing : NULL;
    pfk_histogram histogram = {0};
    uint64_t highest = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < (listing ? listing->count : body->records.count); i++) {
        const pfk_instr_record *record = &body->records.items[listing ? listing->items[i] : i];
        if (record->pseudo ||
            (part != PFK_ALL_RECORDS && pfk_instr_is_cs(profile, record) != (part == PFK_CS_ONLY)))
            continue;
        const uint64_t *counters = pfk_instr_counters(body, record);
        histogram.functions++;
        histogram.max_head = PFK_MAX(histogram.max_head, counters[0]);
        for (size_t j = 0; j < record->key.counter_count; j++) {
            highest = PFK_MAX(highest, j ? counters[j] : 0);
            ok &= pfk_histogram_add(&histogram, counters[j]);
        }
    }
    *max_internal = highest;
    ok = ok && pfk_summarize(&histogram, summary);
    free(histogram.large.items);
    return ok;
}
