/* Adds up BOLT's functions by a two-way merge of their sorted records, sharded by name. */
#include "model/bolt/sum.h"

#include "model/bolt/code.h"

enum {
    /* A two-way merge walks the whole sum, so much smaller sources wait and are sorted in later. */
    LOPSIDED = 64,
    SHARDS = 32,
};

/* The running sum of one function, which owns its lists. */
typedef struct function_sum {
    pfk_bolt_body body;
    size_t sorted; /* records before this are canonical; later ones wait */
} function_sum;

/* The sums of many functions. Zero it to start. */
typedef struct function_sums {
    pfk_table index; /* by name, number of blocks and hash: one more than the place in `list` */
    PFK_VEC(function_sum) list;
    bool saturated;
} function_sums;

/* Make room for `count` records, and for as many fractions if `wide`; those that are new are 0. */
static bool reserve(pfk_bolt_body *sum, size_t count, bool wide)
{
    size_t capacity = sum->records.capacity;
    bool grows = count > capacity || !sum->records.items;
    if (grows) {
        /* A first size is exact, as many functions never grow. Those that do tend to go on. */
        capacity = capacity ? count + count / 8 : PFK_MAX(count, 1);
        pfk_bolt_record *records = reallocarray(sum->records.items, capacity, sizeof *records);
        if (!records)
            return false;
        sum->records.items = records;
    }
    if (sum->fractions ? grows : wide) {
        pfk_bolt_fractions *fractions = calloc(PFK_MAX(capacity, 1), sizeof *fractions);
        if (!fractions)
            return false;
        if (sum->fractions)
            memcpy(fractions, sum->fractions, sum->records.count * sizeof *fractions);
        free(sum->fractions);
        sum->fractions = fractions;
    }
    sum->records.capacity = capacity;
    return true;
}

static inline void put_record(const pfk_bolt_body *sum, size_t i, const pfk_bolt_body *source,
                              size_t j)
{
    sum->records.items[i] = source->records.items[j];
    if (sum->fractions)
        sum->fractions[i] = source->fractions ? source->fractions[j] : (pfk_bolt_fractions){0};
}

/* Add, in place, the records that the sum has already, and count the others. */
static size_t add_known(const pfk_pool *pool, const pfk_bolt_body *sum, const pfk_bolt_body *source,
                        bool *saturated)
{
    size_t missing = 0;
    bool fits = true;
    for (size_t i = 0, j = 0; j < source->records.count; j++) {
        const pfk_bolt_record *record = &source->records.items[j];
        pfk_prefetch_ahead(sum->records.items + i);
        pfk_prefetch_ahead(record);
        int order = 1;
        while (i < sum->records.count &&
               (order = pfk_compare_bolt_records(pool, &sum->records.items[i], record)) < 0)
            i++;
        if (order) {
            missing++;
            continue;
        }
        fits &= pfk_add_to_bolt_record(&sum->records.items[i],
                                       sum->fractions ? &sum->fractions[i] : NULL, record,
                                       source->fractions ? &source->fractions[j] : NULL);
        i++;
    }
    *saturated |= !fits;
    return missing;
}

/* Merge from the back, so that nothing is moved twice. The sum has room. */
static void insert_missing(const pfk_pool *pool, pfk_bolt_body *sum, const pfk_bolt_body *source,
                           size_t missing)
{
    size_t i = sum->records.count;
    sum->records.count += missing;
    for (size_t j = source->records.count; missing;) {
        int order = i ? pfk_compare_bolt_records(pool, &sum->records.items[i - 1],
                                                 &source->records.items[j - 1])
                      : -1;
        i -= order >= 0;
        j -= order <= 0;
        missing -= order < 0;
        put_record(sum, i + missing, order < 0 ? source : sum, order < 0 ? j : i);
    }
}

static bool sort_in_waiting(const pfk_pool *pool, function_sum *sum, bool *saturated)
{
    if (sum->sorted < sum->body.records.count &&
        !pfk_sort_bolt_records(pool, &sum->body, saturated))
        return false;
    sum->sorted = sum->body.records.count;
    return true;
}

static bool add_records(const pfk_pool *pool, function_sum *sum, const pfk_bolt_body *source,
                        bool *saturated)
{
    pfk_bolt_body *body = &sum->body;
    size_t count = source->records.count;
    if (sum->sorted / LOPSIDED > count + LOPSIDED) {
        if (!reserve(body, body->records.count + count, source->fractions))
            return false;
        for (size_t j = 0; j < count; j++)
            put_record(body, body->records.count++, source, j);
        return body->records.count - sum->sorted < sum->sorted / 2 ||
               sort_in_waiting(pool, sum, saturated);
    }
    if (!sort_in_waiting(pool, sum, saturated) ||
        !reserve(body, PFK_MAX(body->records.count, count), source->fractions))
        return false;
    size_t missing = add_known(pool, body, source, saturated);
    if (!reserve(body, body->records.count + missing, false))
        return false;
    insert_missing(pool, body, source, missing);
    sum->sorted = body->records.count;
    return true;
}

static bool add_function(const pfk_pool *pool, function_sums *sums, const pfk_bolt_body *source)
{
    uint64_t *place =
        pfk_table_at(&sums->index, pfk_pair(source->block_count, source->name), source->hash);
    if (!place)
        return false;
    if (!*place) {
        pfk_bolt_body empty = {.name = source->name,
                               .hash = source->hash,
                               .id = source->id,
                               .block_count = source->block_count};
        if (!pfk_vec_push(&sums->list, (function_sum){empty}))
            return false;
        *place = sums->list.count;
    }
    function_sum *sum = &sums->list.items[*place - 1];
    if (!pfk_add_count(&sum->body.head, &sum->body.head_fraction, source->head,
                       source->head_fraction))
        sums->saturated = true;
    bool has_code = source->id != sum->body.id || source->blocks.count || source->tree.count ||
                    source->probes.count;
    return add_records(pool, sum, source, &sums->saturated) &&
           (!has_code || pfk_join_code(&sum->body, source));
}

/* Append the sums to `profile`, whose arena takes over their lists. */
static bool hand_over(function_sums *sums, pfk_profile *profile)
{
    for (size_t i = 0; i < sums->list.count; i++) {
        function_sum *sum = &sums->list.items[i];
        if (!sort_in_waiting(profile->pool, sum, &sums->saturated))
            return false;
        pfk_bolt_body body = sum->body;
        void *lists[] = {body.records.items,    body.fractions,  body.blocks.items,
                         body.successors.items, body.tree.items, body.probes.items};
        sums->saturated |= !pfk_count_total(&body);
        if (!pfk_vec_reserve(&profile->arena.blocks, PFK_COUNT_OF(lists)) ||
            !pfk_vec_push(&profile->bolt->functions, body))
            return false;
        *sum = (function_sum){0};
        for (size_t j = 0; j < PFK_COUNT_OF(lists); j++)
            if (lists[j] && !pfk_arena_adopt(&profile->arena, lists[j]))
                return false;
    }
    profile->saturated |= sums->saturated;
    return true;
}

static void free_sums(function_sums *sums)
{
    for (size_t i = 0; i < sums->list.count; i++)
        pfk_bolt_body_free(&sums->list.items[i].body);
    free(sums->list.items);
    free(sums->index.entries);
}

/* Only the functions that share a slot by name can repeat, so only those are taken out and summed.
 */
bool pfk_fold_bolt_repeats(pfk_profile *profile)
{
    pfk_bolt_functions *functions = &profile->bolt->functions;
    uint32_t mask = pfk_interner_mask(&profile->pool->names, functions->count);
    uint8_t *uses = pfk_allocate_zeroed((size_t)mask + 1, 1);
    if (!uses)
        return false;
    for (size_t i = 0; i < functions->count; i++) {
        uint8_t *use = &uses[functions->items[i].name & mask];
        *use = *use ? 2 : 1;
    }
    function_sums sums = {0};
    bool ok = true;
    size_t kept = 0;
    for (size_t i = 0; ok && i < functions->count; i++) {
        if (uses[functions->items[i].name & mask] > 1)
            ok = add_function(profile->pool, &sums, &functions->items[i]);
        else if (kept++ < i)
            functions->items[kept - 1] = functions->items[i];
    }
    functions->count = kept;
    ok = ok && hand_over(&sums, profile);
    free_sums(&sums);
    free(uses);
    return ok;
}

typedef struct profile_sum {
    struct shard {
        _Alignas(PFK_CACHE_LINE) pthread_mutex_t lock;
        function_sums sums;
    } shards[SHARDS];
    pthread_mutex_t lock; /* guards the rest */
    pfk_profile *labels;  /* has no functions */
} profile_sum;

void *pfk_bolt_sum_new(pfk_pool *pool, unsigned workers)
{
    (void)workers;
    profile_sum *all = pfk_allocate_per_thread(1, sizeof *all);
    if (!all || !(all->labels = pfk_profile_new(&pfk_bolt_family, pool))) {
        free(all);
        return NULL;
    }
    for (size_t i = 0; i < SHARDS; i++)
        pfk_lock_init(&all->shards[i].lock);
    pfk_lock_init(&all->lock);
    return all;
}

bool pfk_bolt_sum_add(void *sum, unsigned worker, size_t index, pfk_profile *input)
{
    (void)worker;
    profile_sum *all = sum;
    const pfk_bolt_functions *functions = &input->bolt->functions;
    pthread_mutex_lock(&all->lock);
    bool ok = pfk_copy_labels(all->labels, input);
    pthread_mutex_unlock(&all->lock);

    /* The functions of each shard, as a chain of indices plus 1. */
    uint32_t first[SHARDS] = {0};
    uint32_t *next = ok ? pfk_allocate(functions->count, sizeof *next) : NULL;
    for (uint32_t i = (uint32_t)functions->count; next && i; i--) {
        uint32_t *start = &first[functions->items[i - 1].name % SHARDS];
        next[i - 1] = *start;
        *start = i;
    }
    ok = next;
    /* Inputs start at different shards, to keep the threads out of each other's way. */
    for (size_t step = 0; ok && step < SHARDS; step++) {
        size_t place = (step + index * (SHARDS * 5 / 13)) % SHARDS;
        struct shard *shard = &all->shards[place];
        pthread_mutex_lock(&shard->lock);
        for (uint32_t i = first[place]; ok && i; i = next[i - 1])
            ok = add_function(input->pool, &shard->sums, &functions->items[i - 1]);
        pthread_mutex_unlock(&shard->lock);
    }
    free(next);
    return ok;
}

bool pfk_bolt_sum_finish(void *sum, pfk_profile *result, unsigned threads)
{
    (void)threads;
    profile_sum *all = sum;
    size_t count = 0;
    for (size_t i = 0; i < SHARDS; i++)
        count += all->shards[i].sums.list.count;
    bool ok =
        pfk_copy_labels(result, all->labels) && pfk_vec_reserve(&result->bolt->functions, count);
    for (size_t i = 0; ok && i < SHARDS; i++)
        ok = hand_over(&all->shards[i].sums, result);
    return ok;
}

void pfk_bolt_sum_free(void *sum)
{
    profile_sum *all = sum;
    for (size_t i = 0; i < SHARDS; i++)
        free_sums(&all->shards[i].sums);
    pfk_profile_free(all->labels);
    free(all);
}
