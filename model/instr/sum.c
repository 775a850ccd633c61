/*
 * Adding instrumentation profiles up. Profiles of one binary list the same records in the same
 * order, so the sum expects each record to follow the one before, and only looks it up if it does
 * not. The counters of a run of such records are added as one vector.
 */
#include "model/instr/sum.h"

#include "base/memory/table.h"
#include "model/instr/traces.h"
#include "model/scale.h"

/* Finds a record by its key. The values are one more than an index, or 0. */
typedef struct pfk_record_index {
    pfk_ids first_by_name;
    pfk_table others; /* the later records of a name, by a hash of their key and a probe number */
} record_index;

static inline bool is_same(const pfk_instr_record *a, const pfk_instr_record *b)
{
    return !memcmp(&a->key, &b->key, sizeof a->key) && !a->pseudo == !b->pseudo;
}

static bool cover_name(pfk_ids *by_name, uint32_t name)
{
    if (pfk_likely(name < by_name->count))
        return true;
    if (!pfk_vec_reserve(by_name, name + 1 - by_name->count))
        return false;
    memset(by_name->items + by_name->count, 0,
           (by_name->capacity - by_name->count) * sizeof *by_name->items);
    by_name->count = by_name->capacity;
    return true;
}

/*
 * The index of the record in `records` that is the same as `wanted`. If there is none, that is
 * `next`, where the caller has to put it. SIZE_MAX for lack of memory.
 */
static size_t find_or_note(record_index *index, const pfk_instr_record *records,
                           const pfk_instr_record *wanted, size_t next)
{
    if (!cover_name(&index->first_by_name, wanted->key.name))
        return SIZE_MAX;
    uint32_t *first = &index->first_by_name.items[wanted->key.name];
    if (!*first)
        *first = (uint32_t)next + 1;
    if (*first == next + 1 || is_same(&records[*first - 1], wanted))
        return *first - 1;
    uint64_t hash = pfk_hash(&wanted->key, sizeof wanted->key);
    for (uint64_t probe = 1;; probe++) {
        uint64_t *other = pfk_table_at(&index->others, probe, hash);
        if (!other)
            return SIZE_MAX;
        if (!*other)
            *other = next + 1;
        if (*other == next + 1 || is_same(&records[*other - 1], wanted))
            return (size_t)*other - 1;
    }
}

static void free_index(record_index *index)
{
    free(index->first_by_name.items);
    free(index->others.entries);
}

/* At least the highest of them. */
static uint64_t bound_of(const uint64_t *counters, size_t count)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < count; i++)
        bits |= counters[i];
    return bits;
}

static void add_vector(uint64_t *restrict sums, const uint64_t *restrict counters, size_t count)
{
    for (size_t i = 0; i < count; i++)
        sums[i] += counters[i];
}

static void add_counters(pfk_instr_sum *sum, size_t to, const pfk_instr_profile *input, size_t from,
                         size_t count)
{
    uint64_t *sums = sum->body.counters.items + to;
    const uint64_t *counters = input->counters.items + from;
    if (sum->bound < PFK_INSTR_MAX_COUNT && !input->fractions.count) {
        add_vector(sums, counters, count);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        uint64_t *fraction = sum->body.fractions.count ? sum->body.fractions.items + to + i : NULL;
        (void)pfk_add_count(&sums[i], fraction, counters[i],
                            input->fractions.count ? input->fractions.items[from + i] : 0);
        sum->adder.saturated |= !pfk_instr_clamp(&sums[i], fraction);
    }
}

/* Add the input's records from `first` on to the sum's from `target` on, for as long as they agree.
 */
static bool add_run(pfk_instr_sum *sum, size_t target, pfk_instr_profile *input, size_t first,
                    uint64_t first_rank, size_t *length)
{
    pfk_instr_profile *body = &sum->body;
    pfk_instr_record *to = &body->records.items[target];
    const pfk_instr_record *from = &input->records.items[first];
    size_t most = PFK_MIN(body->records.count - target, input->records.count - first);
    size_t count = 0;
    do {
        pfk_prefetch_ahead(&to[count]);
        pfk_prefetch_ahead(&from[count]);
        if (pfk_unlikely(from[count].rank + first_rank < to[count].rank))
            to[count].rank = from[count].rank + first_rank;
        if (pfk_unlikely(from[count].pseudo > to[count].pseudo))
            to[count].pseudo = from[count].pseudo;
    } while (++count < most && is_same(&to[count], &from[count]));
    *length = count;

    const pfk_instr_record *last = &from[count - 1];
    add_counters(sum, to->counters, input, from->counters,
                 last->counters + last->key.counter_count - from->counters);
    uint8_t *bitmap = pfk_instr_bitmap(body, to);
    const uint8_t *bits = pfk_instr_bitmap(input, from);
    for (size_t i = 0, size = last->bitmap + last->key.bitmap_size - from->bitmap; i < size; i++)
        bitmap[i] |= bits[i];
    pfk_instr_site *sites = pfk_instr_sites(body, to, 0);
    const pfk_instr_site *end = pfk_instr_sites(input, last, PFK_VALUE_KINDS);
    for (const pfk_instr_site *site = pfk_instr_sites(input, from, 0); site < end;
         site++, sites++) {
        if (end - site > 8)
            __builtin_prefetch(pfk_instr_values(body, sites + 8));
        pfk_prefetch_ahead(pfk_instr_values(input, site));
        if ((site->count || !sites->is_sorted) &&
            !pfk_add_to_site(&sum->adder, body, sites, pfk_instr_values(input, site), site->count))
            return false;
    }
    return true;
}

static bool add_records(pfk_instr_sum *sum, pfk_instr_profile *input, uint64_t first_rank)
{
    pfk_instr_profile *body = &sum->body;
    if (!sum->index && !(sum->index = calloc(1, sizeof *sum->index)))
        return false;
    if (!body->records.count &&
        !pfk_instr_reserve(body, input->records.count, input->counters.count, input->bitmaps.count,
                           input->sites.count))
        return false;
    /* Sites move as they grow. Room that is not needed for that stays untouched. */
    if (!body->records.count && !pfk_vec_reserve(&body->values, 4 * input->values.count))
        return false;
    if (input->fractions.count && !pfk_instr_extend_fractions(body))
        return false;
    uint64_t input_bound = bound_of(input->counters.items, input->counters.count);
    /* A counter of the sum gets at most one from each record of the input. */
    uint64_t most_added;
    if (__builtin_mul_overflow(input_bound, input->records.count, &most_added))
        most_added = UINT64_MAX;
    if (sum->bound >= PFK_INSTR_MAX_COUNT - PFK_MIN(most_added, PFK_INSTR_MAX_COUNT))
        sum->bound = bound_of(body->counters.items, body->counters.count);
    pfk_add_to(&sum->bound, most_added);
    pfk_add_to(&sum->bound, input->fractions.count ? input->records.count : 0);

    for (size_t i = 0, length = 1; i < input->records.count; i += length) {
        const pfk_instr_record *record = &input->records.items[i];
        size_t target = find_or_note(sum->index, body->records.items, record, body->records.count);
        if (target == SIZE_MAX)
            return false;
        if (target < body->records.count) {
            if (!add_run(sum, target, input, i, first_rank, &length))
                return false;
            continue;
        }
        if (!pfk_instr_append_copy(body, &record->key, input, record))
            return false;
        body->records.items[target].rank += first_rank;
        length = 1;
    }
    return true;
}

#define append_all(vec, more)                                                                      \
    (!(more)->count ||                                                                             \
     (pfk_vec_reserve(vec, (more)->count) &&                                                       \
      (memcpy((vec)->items + (vec)->count, (more)->items, (more)->count * sizeof *(vec)->items),   \
       (vec)->count += (more)->count)))

/* Whether `list` ends with `more`, as it does after another profile of the same binary. */
#define ends_with(list, more)                                                                      \
    ((more)->count && (list)->count >= (more)->count &&                                            \
     !memcmp((list)->items + (list)->count - (more)->count, (more)->items,                         \
             (more)->count * sizeof *(list)->items))

#define add_list(list, more) (ends_with(list, more) || append_all(list, more))

static size_t size_of_lists(const pfk_instr_profile *body)
{
    return body->binary_ids.count + body->vtable_names.count + body->other_names.count;
}

static bool add_lists(pfk_instr_sum *sum, const pfk_instr_profile *input)
{
    pfk_instr_profile *body = &sum->body;
    if (size_of_lists(body) > 2 * sum->tidy_size + 2 * size_of_lists(input)) {
        pfk_instr_tidy_lists(body);
        sum->tidy_size = size_of_lists(body);
    }
    return add_list(&body->binary_ids, &input->binary_ids) &&
           add_list(&body->vtable_names, &input->vtable_names) &&
           add_list(&body->other_names, &input->other_names);
}

bool pfk_instr_sum_add(pfk_instr_sum *sum, pfk_instr_profile *input, uint64_t first_rank)
{
    pfk_instr_note_versions(&sum->body, input->hash_versions, input->oldest_raw_version);
    sum->body.lost_names |= input->lost_names;
    sum->body.bitmap_layouts |= (uint8_t)pfk_bitmap_layouts(input);
    sum->body.had_memprof |= input->had_memprof;
    sum->body.cut_sites += input->cut_sites;
    return add_records(sum, input, first_rank) && add_lists(sum, input) &&
           pfk_instr_take_traces(&sum->body, input, first_rank);
}

void pfk_instr_sum_finish(pfk_instr_sum *sum, pfk_profile *profile)
{
    pfk_instr_tidy_lists(&sum->body);
    pfk_instr_tidy_traces(&sum->body);
    pfk_instr_release(profile->instr);
    *profile->instr = sum->body;
    sum->body = (pfk_instr_profile){0};
    profile->saturated |= sum->adder.saturated;
}

void pfk_instr_sum_free(pfk_instr_sum *sum)
{
    pfk_instr_release(&sum->body);
    if (sum->index)
        free_index(sum->index);
    free(sum->index);
    free(sum->adder.scratch.items);
    *sum = (pfk_instr_sum){0};
}

static bool find_repeat(const pfk_instr_profile *body, bool *has_repeat)
{
    record_index index = {0};
    size_t found = 0;
    size_t i = 0;
    for (; i < body->records.count; i++)
        if ((found = find_or_note(&index, body->records.items, &body->records.items[i], i)) != i)
            break;
    free_index(&index);
    *has_repeat = i < body->records.count;
    return found != SIZE_MAX;
}

bool pfk_instr_fold(pfk_profile *profile)
{
    return pfk_instr_fold_as(profile, false);
}

bool pfk_instr_fold_as(pfk_profile *profile, bool as_llvm)
{
    pfk_instr_profile *body = profile->instr;
    pfk_instr_tidy_lists(body);
    pfk_instr_tidy_traces(body);
    for (size_t i = 0; i < body->traces.count; i++)
        body->traces.items[i].takes_weight = false;
    bool has_repeat = false;
    if (!body->source.lacks_names && !find_repeat(body, &has_repeat))
        return false;
    pfk_instr_sum sum = {.adder.as_llvm = as_llvm};
    bool ok = !has_repeat || add_records(&sum, body, 0);
    if (ok && has_repeat)
        pfk_instr_swap_records(body, &sum.body);
    profile->saturated |= sum.adder.saturated;
    body->cut_sites += sum.body.cut_sites;
    pfk_instr_sum_free(&sum);
    return ok;
}
