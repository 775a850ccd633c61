/* Building and emptying the body of an instrumentation profile. */
#include "model/instr/body.h"

pfk_u128 pfk_instr_total(const pfk_instr_profile *body, const pfk_instr_record *record)
{
    const uint64_t *counters = pfk_instr_counters(body, record);
    pfk_u128 total = 0;
    for (size_t i = 0; i < record->key.counter_count; i++)
        total += counters[i];
    return total;
}

bool pfk_instr_is_zero(const pfk_instr_profile *body, const pfk_instr_record *record)
{
    for (size_t i = 0; i < record->key.bitmap_size; i++)
        if (pfk_instr_bitmap(body, record)[i])
            return false;
    return !record->pseudo && !pfk_instr_total(body, record);
}

#define reserve_indexed(vec, extra)                                                                \
    ((extra) <= UINT32_MAX - (vec)->count && pfk_vec_reserve(vec, extra))

bool pfk_instr_reserve(pfk_instr_profile *body, size_t records, size_t counters,
                       size_t bitmap_bytes, size_t sites)
{
    return reserve_indexed(&body->records, records) && reserve_indexed(&body->counters, counters) &&
           reserve_indexed(&body->bitmaps, bitmap_bytes) && reserve_indexed(&body->sites, sites) &&
           (body->values.items || pfk_vec_reserve(&body->values, 1));
}

#define append_zeros(vec, extra)                                                                   \
    ((extra) ? memset((vec)->items + (vec)->count, 0, (extra) * sizeof *(vec)->items) : NULL,      \
     (vec)->count += (extra))

bool pfk_instr_extend_fractions(pfk_instr_profile *body)
{
    size_t missing = body->counters.count - body->fractions.count;
    if (!pfk_vec_reserve(&body->fractions, missing))
        return false;
    append_zeros(&body->fractions, missing);
    return true;
}

pfk_instr_record *pfk_instr_append(pfk_instr_profile *body, const pfk_instr_key *key)
{
    size_t sites = pfk_instr_site_count(key);
    if (!pfk_instr_reserve(body, 1, key->counter_count, key->bitmap_size, sites))
        return NULL;
    pfk_instr_record *record = &body->records.items[body->records.count];
    *record = (pfk_instr_record){.key = *key,
                                 .counters = (uint32_t)body->counters.count,
                                 .bitmap = (uint32_t)body->bitmaps.count,
                                 .sites = (uint32_t)body->sites.count,
                                 .rank = body->records.count++};
    append_zeros(&body->counters, key->counter_count);
    append_zeros(&body->bitmaps, key->bitmap_size);
    append_zeros(&body->sites, sites);
    return !body->fractions.count || pfk_instr_extend_fractions(body) ? record : NULL;
}

static bool copy_sites(pfk_instr_profile *body, pfk_instr_site *sites,
                       const pfk_instr_profile *source, const pfk_instr_site *originals,
                       size_t count)
{
    for (size_t i = 0; i < count; i++) {
        pfk_instr_value *values = pfk_instr_fill_site(body, &sites[i], originals[i].count);
        if (!values)
            return false;
        for (size_t j = 0; j < originals[i].count; j++)
            values[j] = pfk_instr_values(source, &originals[i])[j];
    }
    return true;
}

bool pfk_instr_append_copy(pfk_instr_profile *body, const pfk_instr_key *key,
                           const pfk_instr_profile *source, const pfk_instr_record *record)
{
    pfk_instr_record *copy = pfk_instr_append(body, key);
    if (!copy || (source->fractions.count && !pfk_instr_extend_fractions(body)))
        return false;
    copy->pseudo = record->pseudo;
    copy->rank = record->rank;
    copy->guid = key->name == record->key.name ? record->guid : 0;
    size_t size = key->counter_count * sizeof(uint64_t);
    memcpy(pfk_instr_counters(body, copy), pfk_instr_counters(source, record), size);
    if (source->fractions.count)
        memcpy(body->fractions.items + copy->counters, source->fractions.items + record->counters,
               size);
    if (key->bitmap_size && record->key.bitmap_size)
        memcpy(pfk_instr_bitmap(body, copy), pfk_instr_bitmap(source, record), key->bitmap_size);
    for (unsigned kind = 0; kind < PFK_VALUE_KINDS; kind++)
        if (record->key.site_counts[kind] &&
            !copy_sites(body, pfk_instr_sites(body, copy, kind), source,
                        pfk_instr_sites(source, record, kind), record->key.site_counts[kind]))
            return false;
    return true;
}

bool pfk_instr_add_binary_id(pfk_instr_profile *body, const uint8_t *bytes, size_t size)
{
    pfk_binary_id id = {.size = (uint8_t)size};
    memcpy(id.bytes, bytes, size);
    return pfk_vec_push(&body->binary_ids, id);
}

/* The lower of two versions, where 0 is none. */
static uint8_t older(unsigned a, unsigned b)
{
    return (uint8_t)(a && b ? PFK_MIN(a, b) : a | b);
}

void pfk_instr_note_versions(pfk_instr_profile *body, pfk_hash_versions hashes, unsigned raw)
{
    body->hash_versions.oldest = older(body->hash_versions.oldest, hashes.oldest);
    body->hash_versions.newest = PFK_MAX(body->hash_versions.newest, hashes.newest);
    body->oldest_raw_version = older(body->oldest_raw_version, raw);
}

static int compare_binary_ids(const void *left, const void *right)
{
    const pfk_binary_id *a = left;
    const pfk_binary_id *b = right;
    int order = memcmp(a->bytes, b->bytes, PFK_MIN(a->size, b->size));
    return order ? order : a->size - b->size;
}

static int compare_name_ids(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

/* Returns how many items are left. */
static size_t sort_distinct(void *items, size_t count, size_t size,
                            int (*compare)(const void *, const void *))
{
    if (count < 2)
        return count;
    qsort(items, count, size, compare);
    char *bytes = items;
    size_t kept = 1;
    for (size_t i = 1; i < count; i++)
        if (compare(bytes + (kept - 1) * size, bytes + i * size))
            memmove(bytes + kept++ * size, bytes + i * size, size);
    return kept;
}

#define tidy(vec, compare)                                                                         \
    ((vec)->count = sort_distinct((vec)->items, (vec)->count, sizeof *(vec)->items, compare))

void pfk_instr_tidy_lists(pfk_instr_profile *body)
{
    tidy(&body->binary_ids, compare_binary_ids);
    tidy(&body->vtable_names, compare_name_ids);
    tidy(&body->other_names, compare_name_ids);
}

void pfk_instr_swap_records(pfk_instr_profile *body, pfk_instr_profile *other)
{
    pfk_instr_profile old[2] = {*other, *body};
    pfk_instr_profile *to[2] = {body, other};
    for (size_t i = 0; i < 2; i++) {
        to[i]->records = old[i].records;
        to[i]->counters = old[i].counters;
        to[i]->fractions = old[i].fractions;
        to[i]->bitmaps = old[i].bitmaps;
        to[i]->sites = old[i].sites;
        to[i]->values = old[i].values;
    }
}

void pfk_instr_clear(pfk_instr_profile *body)
{
    while (body->traces.count)
        free(body->traces.items[--body->traces.count].guids);
    body->records.count = body->counters.count = body->fractions.count = body->bitmaps.count = 0;
    body->sites.count = body->values.count = body->binary_ids.count = 0;
    body->vtable_names.count = body->other_names.count = 0;
    body->traces_seen = body->cut_sites = 0;
    body->traces_are_joined = body->had_memprof = body->lost_names = false;
    body->hash_versions = (pfk_hash_versions){0};
    body->oldest_raw_version = body->bitmap_layouts = 0;
    body->source = (struct pfk_instr_source){0};
}

void pfk_instr_release(pfk_instr_profile *body)
{
    pfk_instr_clear(body);
    if (body->cache)
        body->cache->release(body->cache);
    free(body->records.items);
    free(body->counters.items);
    free(body->fractions.items);
    free(body->bitmaps.items);
    free(body->sites.items);
    free(body->values.items);
    free(body->binary_ids.items);
    free(body->vtable_names.items);
    free(body->other_names.items);
    free(body->traces.items);
    *body = (pfk_instr_profile){0};
}
