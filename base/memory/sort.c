/* Stable radix sorts, by one 64-bit key or by a sequence of digits, and binary search. */
#include "base/memory/sort.h"

#include "base/memory/memory.h"
#include "base/threads.h"

enum {
    INSERTION_LIMIT = 40
};

static void insertion_sort(pfk_sort_item *items, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        pfk_sort_item item = items[i];
        size_t j = i;
        for (; j && items[j - 1].key > item.key; j--)
            items[j] = items[j - 1];
        items[j] = item;
    }
}

/* Splits on the highest eight bits that differ, so it recurses at most eight deep. */
static void radix_sort(pfk_sort_item *items, size_t count, pfk_sort_item *scratch)
{
    if (count <= INSERTION_LIMIT) {
        insertion_sort(items, count);
        return;
    }
    uint64_t differing = 0;
    bool sorted = true;
    for (size_t i = 1; i < count; i++) {
        differing |= items[i].key ^ items[0].key;
        sorted &= items[i - 1].key <= items[i].key;
    }
    if (sorted)
        return;
    int shift = 56 - __builtin_clzll(differing | 0xff);

    size_t ends[257] = {0};
    for (size_t i = 0; i < count; i++)
        ends[(items[i].key >> shift & 0xff) + 1]++;
    for (size_t bucket = 1; bucket < 256; bucket++)
        ends[bucket] += ends[bucket - 1];
    for (size_t i = 0; i < count; i++)
        scratch[ends[items[i].key >> shift & 0xff]++] = items[i];
    memcpy(items, scratch, count * sizeof *items);

    for (size_t bucket = 0, start = 0; shift && bucket < 256; start = ends[bucket++])
        if (ends[bucket] - start > 1)
            radix_sort(items + start, ends[bucket] - start, scratch);
}

bool pfk_sort(pfk_sort_item *items, size_t count)
{
    if (count <= INSERTION_LIMIT) {
        insertion_sort(items, count);
        return true;
    }
    pfk_sort_item *scratch = pfk_allocate(count, sizeof *items);
    if (!scratch)
        return false;
    radix_sort(items, count, scratch);
    free(scratch);
    return true;
}

bool pfk_sort_distinct(pfk_sort_item *items, size_t *count)
{
    if (!pfk_sort(items, *count))
        return false;
    size_t kept = 0;
    for (size_t i = 0; i < *count; i++)
        if (!kept || items[i].key != items[kept - 1].key)
            items[kept++] = items[i];
    *count = kept;
    return true;
}

size_t pfk_count_below(const pfk_sort_item *items, size_t count, uint64_t key)
{
    size_t low = 0;
    for (; count > 1; count -= count / 2)
        low += items[low + count / 2 - 1].key < key ? count / 2 : 0;
    return low + (count && items[low].key < key);
}

const pfk_sort_item *pfk_find_key(const pfk_sort_item *items, size_t count, uint64_t key)
{
    size_t index = pfk_count_below(items, count, key);
    return index < count && items[index].key == key ? &items[index] : NULL;
}

/* Items whose digits below `level` are equal. */
typedef struct tie {
    pfk_sort_item *items;
    size_t count, level;
} tie;

typedef PFK_VEC(tie) ties;

typedef struct digit_sort {
    pfk_sort_item *items, *scratch;
    pfk_load_digits *load;
    const void *context;
    ties parts; /* for the threads to share out */
} digit_sort;

/* Sort a tie to the end, but leave in `job->parts` what comes to have at most `part_size` items. */
static bool sort_tie(digit_sort *job, tie group, size_t part_size)
{
    ties open = {0};
    bool ok = true;
    for (;; group = open.items[--open.count]) {
        job->load(job->context, group.items, group.count, group.level);
        radix_sort(group.items, group.count, job->scratch + (group.items - job->items));
        for (size_t start = 0, end = 0; ok && start < group.count; start = end) {
            uint64_t digit = group.items[start].key;
            while (end < group.count && group.items[end].key == digit)
                end++;
            ties *list = end - start <= part_size ? &job->parts : &open;
            if (digit && end - start > 1)
                ok = pfk_vec_push(list, (tie){group.items + start, end - start, group.level + 1});
        }
        if (!ok || !open.count)
            break;
    }
    free(open.items);
    return ok;
}

static bool sort_part(void *context, unsigned worker, size_t part)
{
    (void)worker;
    digit_sort *job = context;
    return sort_tie(job, job->parts.items[part], 0);
}

bool pfk_sort_by_digits_on_threads(pfk_sort_item *items, size_t count, unsigned threads,
                                   pfk_load_digits *load, const void *context)
{
    enum {
        ITEMS_WORTH_A_THREAD = 2000,
        BATCHES_PER_THREAD = 16,
    };
    threads = (unsigned)PFK_MAX(PFK_MIN(threads, count / ITEMS_WORTH_A_THREAD), 1);
    digit_sort job = {items, pfk_allocate(count, sizeof *items), load, context};
    bool ok =
        job.scratch &&
        sort_tie(&job, (tie){items, count, 0}, threads > 1 ? count / threads / 2 : 0) &&
        (!job.parts.count ||
         pfk_for_each_item(job.parts.count, job.parts.count / threads / BATCHES_PER_THREAD + 1,
                           threads, sort_part, &job));
    free(job.parts.items);
    free(job.scratch);
    return ok;
}
