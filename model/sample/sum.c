/*
 * Summing functions by a two-way merge of their records, in place until a record is missing. The
 * sums of a whole profile are sharded by context, so that threads rarely wait for each other.
 */
#include "model/sample/sum.h"

#include "base/memory/sort.h"

enum {
    /* A two-way merge walks the whole sum, so much smaller sources wait and are sorted in later. */
    LOPSIDED = 64,
    SHARDS = 256,
    AHEAD = 4, /* functions, for prefetching */
};

void pfk_sum_free(pfk_sum *sum)
{
    free(sum->function.records);
    free(sum->function.fractions);
    *sum = (pfk_sum){0};
}

/* Make room for `count` records, of which the first `kept` have to survive. */
static bool reserve(pfk_sum *sum, size_t count, size_t kept, bool wide)
{
    if (count <= sum->capacity)
        return true;
    /* A first size is exact, as many functions never grow. Those that do tend to go on. */
    size_t capacity = sum->capacity ? count + count / 8 : count;
    if (capacity > UINT32_MAX)
        return false;
    pfk_function *function = &sum->function;
    pfk_record *records = malloc(capacity * sizeof *records);
    uint64_t *fractions = wide ? malloc(capacity * sizeof *fractions) : NULL;
    if (!records || (wide && !fractions)) {
        free(records);
        free(fractions);
        return false;
    }
    if (kept)
        memcpy(records, function->records, kept * sizeof *records);
    if (kept && wide)
        memcpy(fractions, function->fractions, kept * sizeof *fractions);
    free(function->records);
    free(function->fractions);
    function->records = records;
    function->fractions = fractions;
    sum->capacity = (uint32_t)capacity;
    return true;
}

/* Replace the records from `start` on. */
static bool replace_tail(pfk_sum *sum, size_t start, const pfk_record *records,
                         const uint64_t *fractions, size_t count)
{
    if (!reserve(sum, start + count, start, fractions))
        return false;
    memcpy(sum->function.records + start, records, count * sizeof *records);
    if (fractions)
        memcpy(sum->function.fractions + start, fractions, count * sizeof *fractions);
    sum->function.count = (uint32_t)(start + count);
    return true;
}

static inline bool is_same(const pfk_record *a, const pfk_record *b)
{
    return a->key == b->key && a->name == b->name && a->meta == b->meta;
}

static inline int compare(const pfk_pool *pool, const pfk_record *a, const pfk_record *b)
{
    if (is_same(a, b))
        return 0;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return pfk_compare_records(pool, a, b);
}

/* pfk_add_record(), with its usual case inline. `wide` is a constant in each caller. */
__attribute__((always_inline)) static inline bool add(pfk_workspace *work, const pfk_function *sum,
                                                      size_t i, const pfk_function *source,
                                                      size_t j, bool wide)
{
    pfk_record *record = &sum->records[i];
    uint64_t fraction = 0;
    bool carry = wide && __builtin_add_overflow(sum->fractions[i], source->fractions[j], &fraction);
    uint64_t count;
    if (pfk_unlikely(__builtin_add_overflow(record->count, source->records[j].count, &count) ||
                     (wide && count >= UINT64_MAX - 1) || record->meta != source->records[j].meta))
        return pfk_add_record(work, record, wide ? &sum->fractions[i] : NULL, &source->records[j],
                              wide ? &source->fractions[j] : NULL);
    record->count = count + carry;
    if (wide)
        sum->fractions[i] = fraction;
    return true;
}

__attribute__((always_inline)) static inline void
copy(const pfk_function *to, size_t i, const pfk_function *from, size_t j, size_t count, bool wide)
{
    memcpy(to->records + i, from->records + j, count * sizeof *to->records);
    if (wide)
        memcpy(to->fractions + i, from->fractions + j, count * sizeof *to->fractions);
}

/* Add in place until the sum lacks a record, then merge what is left of both into a new tail. */
__attribute__((always_inline)) static inline bool merge(pfk_workspace *work, pfk_sum *sum,
                                                        const pfk_function source, bool wide)
{
    const pfk_function old = sum->function;
    size_t i = 0;
    size_t j = 0;
    for (; i < old.count; i++) {
        pfk_prefetch_ahead(&old.records[i]);
        pfk_prefetch_ahead(&source.records[j]);
        int order = compare(work->pool, &old.records[i], &source.records[j]);
        if (order < 0)
            continue;
        if (order > 0)
            break;
        if (!add(work, &old, i, &source, j, wide))
            return false;
        if (++j == source.count)
            return true;
    }

    size_t start = i;
    size_t most = (old.count - i) + (source.count - j);
    if (!pfk_vec_reserve(&work->records, most) ||
        (wide && !pfk_vec_reserve(&work->fractions, most)))
        return false;
    const pfk_function tail = {work->records.items, wide ? work->fractions.items : NULL, 0, 0};
    size_t count = 0;
    for (; i < old.count && j < source.count; count++) {
        pfk_prefetch_ahead(&old.records[i]);
        pfk_prefetch_ahead(&source.records[j]);
        int order = compare(work->pool, &old.records[i], &source.records[j]);
        if (order > 0) {
            copy(&tail, count, &source, j++, 1, wide);
            continue;
        }
        copy(&tail, count, &old, i++, 1, wide);
        if (order == 0 && !add(work, &tail, count, &source, j++, wide))
            return false;
    }
    copy(&tail, count, &old, i, old.count - i, wide);
    count += old.count - i;
    copy(&tail, count, &source, j, source.count - j, wide);
    count += source.count - j;
    if (!replace_tail(sum, start, tail.records, tail.fractions, count))
        return false;
    sum->sorted = sum->function.count;
    return true;
}

bool pfk_sum_finish(pfk_workspace *work, pfk_sum *sum)
{
    if (sum->sorted < sum->function.count && !pfk_canonicalize(work, &sum->function))
        return false;
    sum->sorted = sum->function.count;
    return true;
}

/* Where only one of the two has fractions, give the other zeros. */
static bool match_widths(pfk_workspace *work, pfk_sum *sum, pfk_function *source)
{
    if (source->fractions && !sum->function.fractions && sum->capacity)
        return (sum->function.fractions = calloc(sum->capacity, sizeof(uint64_t))) != NULL;
    if (source->fractions || !sum->function.fractions)
        return true;
    if (!pfk_vec_reserve(&work->zeros, source->count))
        return false;
    source->fractions = memset(work->zeros.items, 0, source->count * sizeof(uint64_t));
    return true;
}

bool pfk_sum_add(pfk_workspace *work, pfk_sum *sum, const pfk_function *function)
{
    pfk_function widened = *function;
    const pfk_function *source = &widened;
    if (!match_widths(work, sum, &widened))
        return false;
    sum->function.context = source->context;
    if (!sum->function.count) {
        sum->sorted = source->count;
        return replace_tail(sum, 0, source->records, source->fractions, source->count);
    }
    size_t waiting = sum->function.count - sum->sorted;
    if (sum->sorted / LOPSIDED > source->count + LOPSIDED)
        return replace_tail(sum, sum->function.count, source->records, source->fractions,
                            source->count) &&
               (waiting < sum->sorted / 2 || pfk_sum_finish(work, sum));
    if (waiting && !pfk_sum_finish(work, sum))
        return false;
    return source->fractions ? merge(work, sum, *source, true) : merge(work, sum, *source, false);
}

/* The sum of context c is item c / SHARDS of shard c % SHARDS. */
struct pfk_collector {
    struct shard {
        _Alignas(PFK_CACHE_LINE) pthread_mutex_t lock;
        PFK_VEC(pfk_sum) sums;
    } shards[SHARDS];
};

pfk_collector *pfk_collector_new(void)
{
    pfk_collector *collector = pfk_allocate_per_thread(1, sizeof *collector);
    for (size_t i = 0; collector && i < SHARDS; i++)
        pfk_lock_init(&collector->shards[i].lock);
    return collector;
}

void pfk_collector_free(pfk_collector *collector)
{
    for (size_t i = 0; collector && i < SHARDS; i++) {
        struct shard *shard = &collector->shards[i];
        for (size_t j = 0; j < shard->sums.count; j++)
            pfk_sum_free(&shard->sums.items[j]);
        free(shard->sums.items);
    }
    free(collector);
}

__attribute__((always_inline)) static inline void prefetch_records(const pfk_function *function)
{
    __builtin_prefetch(function->records);
    pfk_prefetch_at(function->records, PFK_CACHE_LINE);
    pfk_prefetch_at(function->records, 2 * (size_t)PFK_CACHE_LINE);
}

/* The shard's lock is held. */
static pfk_sum *sum_of(struct shard *shard, uint32_t context)
{
    size_t index = context / SHARDS;
    while (shard->sums.count <= index)
        if (!pfk_vec_push(&shard->sums, (pfk_sum){0}))
            return NULL;
    return &shard->sums.items[index];
}

/* Add the functions with these indices, which all belong to `shard`. */
static bool add_to_shard(struct shard *shard, pfk_workspace *work, const pfk_function *functions,
                         const uint32_t *indices, size_t count)
{
    bool ok = true;
    pthread_mutex_lock(&shard->lock);
    for (size_t i = 0; ok && i < count + AHEAD; i++) {
        if (i + AHEAD < count) {
            const pfk_function *later = &functions[indices[i + AHEAD]];
            __builtin_prefetch(&functions[indices[PFK_MIN(i + AHEAD + AHEAD, count - 1)]]);
            pfk_prefetch_at(shard->sums.items, later->context / SHARDS * sizeof(pfk_sum));
        }
        if (i < count) {
            const pfk_function *coming = &functions[indices[i]];
            const pfk_sum *sum = sum_of(shard, coming->context);
            ok = sum;
            if (ok)
                prefetch_records(&sum->function);
            prefetch_records(coming);
        }
        if (ok && i >= AHEAD) {
            const pfk_function *function = &functions[indices[i - AHEAD]];
            ok = pfk_sum_add(work, &shard->sums.items[function->context / SHARDS], function);
        }
    }
    pthread_mutex_unlock(&shard->lock);
    return ok;
}

bool pfk_collect_all(pfk_collector *collector, pfk_workspace *work, const pfk_functions *functions,
                     size_t turn)
{
    uint32_t *by_shard = pfk_allocate(functions->count, sizeof *by_shard);
    if (!by_shard)
        return false;
    size_t starts[SHARDS + 1] = {0};
    for (size_t i = 0; i < functions->count; i++)
        starts[functions->items[i].context % SHARDS]++;
    for (size_t shard = 1; shard <= SHARDS; shard++)
        starts[shard] += starts[shard - 1];
    for (size_t i = functions->count; i--;)
        by_shard[--starts[functions->items[i].context % SHARDS]] = (uint32_t)i;
    bool ok = true;
    for (size_t step = 0; ok && step < SHARDS; step++) {
        size_t shard = (step + turn * (SHARDS * 5 / 13)) % SHARDS;
        size_t count = starts[shard + 1] - starts[shard];
        ok = !count || add_to_shard(&collector->shards[shard], work, functions->items,
                                    by_shard + starts[shard], count);
    }
    free(by_shard);
    return ok;
}

static bool hand_over(pfk_workspace *work, pfk_sum *sum, pfk_profile *profile)
{
    if (!pfk_sum_finish(work, sum) || !pfk_vec_reserve(&profile->arena.blocks, 2))
        return false;
    pfk_function function = sum->function;
    *sum = (pfk_sum){0};
    return pfk_arena_adopt(&profile->arena, function.records) &&
           (!function.fractions || pfk_arena_adopt(&profile->arena, function.fractions)) &&
           pfk_append_function(&profile->sample->functions, profile->pool, function);
}

bool pfk_collector_finish(pfk_collector *collector, pfk_profile *profile)
{
    pfk_workspace work = {.pool = profile->pool};
    bool ok = true;
    for (size_t i = 0; i < SHARDS; i++) {
        struct shard *shard = &collector->shards[i];
        for (size_t j = 0; ok && j < shard->sums.count; j++)
            ok = !shard->sums.items[j].function.count ||
                 hand_over(&work, &shard->sums.items[j], profile);
    }
    profile->saturated |= work.saturated;
    pfk_workspace_free(&work);
    return ok;
}

/* Add up the functions of `sorted`, by (context, index) in `candidates`, onto the profile. */
static bool add_up_runs(pfk_profile *profile, const pfk_function *candidates,
                        const pfk_sort_item *sorted, size_t count)
{
    pfk_workspace work = {.pool = profile->pool};
    pfk_sum sum = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        if (i + AHEAD + AHEAD < count) {
            __builtin_prefetch(&candidates[sorted[i + AHEAD + AHEAD].value]);
            prefetch_records(&candidates[sorted[i + AHEAD].value]);
        }
        const pfk_function *function = &candidates[sorted[i].value];
        bool is_last = i + 1 == count || sorted[i + 1].key != sorted[i].key;
        if (is_last && !sum.function.count)
            ok = pfk_vec_push(&profile->sample->functions, *function);
        else
            ok =
                pfk_sum_add(&work, &sum, function) && (!is_last || hand_over(&work, &sum, profile));
    }
    profile->saturated |= work.saturated;
    pfk_sum_free(&sum);
    pfk_workspace_free(&work);
    return ok;
}

/* Take out the functions whose slot has several uses, and put back one sum for each context. */
static bool fold(pfk_profile *profile, const uint8_t *uses, uint32_t mask)
{
    pfk_functions *functions = &profile->sample->functions;
    pfk_functions candidates = {0};
    PFK_VEC(pfk_sort_item) order = {0};
    bool ok = true;
    size_t kept = 0;
    for (size_t i = 0; ok && i < functions->count; i++) {
        pfk_function function = functions->items[i];
        if (uses[function.context & mask] > 1)
            ok = pfk_vec_push(&order, (pfk_sort_item){function.context, candidates.count}) &&
                 pfk_vec_push(&candidates, function);
        else
            functions->items[kept++] = function;
    }
    functions->count = kept;
    ok = ok && pfk_sort(order.items, order.count) &&
         add_up_runs(profile, candidates.items, order.items, order.count);
    free(candidates.items);
    free(order.items);
    return ok;
}

bool pfk_fold_repeats(pfk_profile *profile)
{
    uint32_t mask = pfk_interner_mask(&profile->pool->contexts, profile->sample->functions.count);
    uint8_t *uses = pfk_allocate_zeroed((size_t)mask + 1, 1);
    if (!uses)
        return false;
    bool repeats = false;
    for (size_t i = 0; i < profile->sample->functions.count; i++) {
        uint8_t *use = &uses[profile->sample->functions.items[i].context & mask];
        repeats |= *use;
        *use = *use ? 2 : 1;
    }
    bool ok = !repeats || fold(profile, uses, mask);
    free(uses);
    return ok;
}
