/* Interning, comparing and spelling the names, contexts and metadata of a pool. */
#include "model/pool.h"

#include "base/error.h"
#include "base/files/cursor.h"

#include <md5.h>

pfk_pool *pfk_pool_new(void)
{
    pfk_pool *pool = calloc(1, sizeof *pool);
    if (!pool)
        return NULL;
    pfk_interner_init(&pool->names);
    pfk_interner_init(&pool->contexts);
    pfk_interner_init(&pool->metas);
    pthread_mutex_init(&pool->gcov_notes_lock, NULL);
    return pfk_pool_share(pool);
}

pfk_pool *pfk_pool_share(pfk_pool *pool)
{
    pool->references++;
    return pool;
}

void pfk_pool_release(pfk_pool *pool)
{
    if (!pool || --pool->references)
        return;
    pfk_interner_free(&pool->names);
    pfk_interner_free(&pool->contexts);
    pfk_interner_free(&pool->metas);
    free(pool->gcov_notes.entries);
    free(pool);
}

uint32_t pfk_intern_string(pfk_pool *pool, const char *string, size_t size)
{
    pfk_note(&pool->has_strings);
    return pfk_intern(&pool->names, PFK_NAME_STRING, string, size);
}

uint32_t pfk_intern_guid(pfk_pool *pool, uint64_t guid)
{
    pfk_note(&pool->has_guids);
    return pfk_intern(&pool->names, PFK_NAME_GUID, &guid, sizeof guid);
}

bool pfk_intern_strings(pfk_pool *pool, const pfk_bytes *strings, size_t count, uint32_t *ids)
{
    for (size_t first = 0; first < count; first += PFK_INTERN_BATCH) {
        pfk_note(&pool->has_strings);
        if (!pfk_intern_batch(&pool->names, PFK_NAME_STRING, strings + first,
                              PFK_MIN(count - first, PFK_INTERN_BATCH), ids + first))
            return false;
    }
    return true;
}

bool pfk_intern_names(pfk_pool *pool, const pfk_name *names, size_t count, uint32_t *ids)
{
    pfk_bytes spans[PFK_INTERN_BATCH];
    bool are_strings = names->string;
    for (size_t i = 0; i < count; i++)
        spans[i] = are_strings ? (pfk_bytes){names[i].string, names[i].size}
                               : (pfk_bytes){&names[i].guid, sizeof names[i].guid};
    pfk_note(are_strings ? &pool->has_strings : &pool->has_guids);
    return pfk_intern_batch(&pool->names, are_strings ? PFK_NAME_STRING : PFK_NAME_GUID, spans,
                            count, ids);
}

bool pfk_intern_public_name(pfk_pool *pool, pfk_name name, uint32_t *id, pfk_error *err)
{
    size_t size = name.string && !name.size ? strlen(name.string) : name.size;
    if (size > PFK_MAX_NAME_SIZE)
        return pfk_fail(err, PFK_E_LIMIT, "a name is longer than 16 MiB");
    *id =
        name.string ? pfk_intern_string(pool, name.string, size) : pfk_intern_guid(pool, name.guid);
    return *id || pfk_fail_memory(err);
}

uint32_t pfk_import_name(pfk_pool *pool, const pfk_pool *source, uint32_t name)
{
    if (pool == source)
        return name;
    const pfk_interned *entry = pfk_name_entry(source, name);
    return entry->kind == PFK_NAME_GUID ? pfk_intern_guid(pool, pfk_name_guid(source, name))
                                        : pfk_intern_string(pool, entry->bytes, entry->size);
}

uint64_t pfk_guid_of(const char *string, size_t size)
{
    MD5_CTX md5;
    uint8_t digest[MD5_DIGEST_LENGTH];
    MD5Init(&md5);
    MD5Update(&md5, (const uint8_t *)string, size);
    MD5Final(digest, &md5);
    return pfk_load_u64(digest);
}

uint64_t pfk_name_guid(const pfk_pool *pool, uint32_t name)
{
    const pfk_interned *entry = pfk_name_entry(pool, name);
    if (entry->kind == PFK_NAME_STRING)
        return pfk_guid_of(entry->bytes, entry->size);
    uint64_t guid;
    memcpy(&guid, entry->bytes, sizeof guid);
    return guid;
}

pfk_name pfk_public_name(const pfk_pool *pool, uint32_t name)
{
    if (!name)
        return (pfk_name){0};
    const pfk_interned *entry = pfk_name_entry(pool, name);
    if (entry->kind == PFK_NAME_GUID)
        return (pfk_name){.guid = pfk_name_guid(pool, name)};
    return (pfk_name){.string = entry->bytes, .size = entry->size};
}

int pfk_compare_names(const pfk_pool *pool, uint32_t a, uint32_t b)
{
    if (a == b || !a || !b)
        return (a > b) - (a < b);
    const pfk_interned *first = pfk_name_entry(pool, a);
    const pfk_interned *second = pfk_name_entry(pool, b);
    if (first->kind != second->kind)
        return first->kind == PFK_NAME_GUID ? -1 : 1;
    if (first->kind == PFK_NAME_GUID)
        return pfk_name_guid(pool, a) < pfk_name_guid(pool, b) ? -1 : 1;
    int order = memcmp(first->bytes, second->bytes, PFK_MIN(first->size, second->size));
    if (order)
        return order;
    return first->size < second->size ? -1 : 1;
}

bool pfk_parse_guid(const char *text, size_t size, uint64_t *guid)
{
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++) {
        unsigned digit = (unsigned char)text[i] - (unsigned)'0';
        if (digit > 9 || __builtin_mul_overflow(value, 10, &value) ||
            __builtin_add_overflow(value, digit, &value))
            return false;
    }
    *guid = value;
    return size == 1 || (size && text[0] != '0');
}

void pfk_put_name(pfk_buffer *out, const pfk_pool *pool, uint32_t name)
{
    const pfk_interned *entry = pfk_name_entry(pool, name);
    if (entry->kind == PFK_NAME_GUID)
        pfk_put_decimal(out, pfk_name_guid(pool, name));
    else
        pfk_put_bytes(out, entry->bytes, entry->size);
}

pfk_excerpt pfk_name_excerpt(const pfk_pool *pool, uint32_t name)
{
    const pfk_interned *entry = pfk_name_entry(pool, name);
    if (entry->kind == PFK_NAME_STRING)
        return pfk_excerpt_of(entry->bytes, entry->size);
    char digits[PFK_DECIMAL_ROOM];
    char *end = pfk_encode_decimal(digits, pfk_name_guid(pool, name));
    return pfk_excerpt_of(digits, (size_t)(end - digits));
}

uint32_t pfk_intern_context(pfk_pool *pool, const pfk_frame *frames, size_t count)
{
    return pfk_intern(&pool->contexts, 0, frames, count * sizeof *frames);
}

/* Empty the batch into `spans`, and return their number. */
static size_t take_batch(pfk_context_batch *batch, pfk_bytes *spans)
{
    size_t count = batch->count;
    for (size_t i = 0, start = 0; i < count; start = batch->ends[i++])
        spans[i] =
            (pfk_bytes){batch->frames.items + start, (batch->ends[i] - start) * sizeof(pfk_frame)};
    batch->count = batch->frames.count = 0;
    return count;
}

bool pfk_intern_contexts(pfk_pool *pool, pfk_context_batch *batch, uint32_t *ids)
{
    pfk_bytes spans[PFK_INTERN_BATCH];
    size_t count = take_batch(batch, spans);
    return !count || pfk_intern_batch(&pool->contexts, 0, spans, count, ids);
}

void pfk_find_contexts(const pfk_pool *pool, pfk_context_batch *batch, uint32_t *ids)
{
    pfk_bytes spans[PFK_INTERN_BATCH];
    size_t count = take_batch(batch, spans);
    if (count)
        pfk_interner_find_batch(&pool->contexts, 0, spans, count, ids);
}

uint32_t pfk_plain_context(pfk_pool *pool, uint32_t name)
{
    return pfk_intern_context(pool, &(pfk_frame){.name = name}, 1);
}

void pfk_put_location(pfk_buffer *out, pfk_location location)
{
    char *at = pfk_buffer_reserve(out, PFK_LOCATION_ROOM);
    if (at)
        pfk_buffer_commit(out, pfk_encode_location(at, location));
}

void pfk_put_context(pfk_buffer *out, const pfk_pool *pool, uint32_t context)
{
    pfk_frames frames = pfk_context_frames(pool, context);
    for (size_t i = 0; i < frames.count; i++)
        pfk_prefetch_name(pool, frames.items[i].name);
    for (size_t i = 0; i + 1 < frames.count; i++) {
        pfk_put_name(out, pool, frames.items[i].name);
        pfk_put_char(out, ':');
        pfk_put_location(out, pfk_frame_location(&frames.items[i]));
        pfk_put_string(out, " @ ");
    }
    pfk_put_name(out, pool, frames.items[frames.count - 1].name);
}

pfk_excerpt pfk_context_excerpt(const pfk_pool *pool, uint32_t context)
{
    pfk_buffer text = {0};
    pfk_put_context(&text, pool, context);
    pfk_excerpt excerpt = pfk_excerpt_of(text.data, text.size);
    pfk_buffer_free(&text);
    return excerpt;
}

static void load_string_digits(const void *context, pfk_sort_item *items, size_t count,
                               size_t level)
{
    enum {
        AHEAD = 16
    };
    const pfk_pool *pool = context;
    for (size_t i = 0; i < count; i++) {
        if (i + AHEAD + AHEAD < count) {
            pfk_interner_prefetch_id(&pool->names, (uint32_t)items[i + AHEAD + AHEAD].value);
            const pfk_interned *later = pfk_name_entry(pool, (uint32_t)items[i + AHEAD].value);
            __builtin_prefetch(later);
            pfk_prefetch_at(later->bytes, (level + 1) * PFK_STRING_DIGIT_SIZE);
        }
        const pfk_interned *entry = pfk_name_entry(pool, (uint32_t)items[i].value);
        items[i].key = pfk_string_digit(entry->bytes, entry->size, level);
    }
}

bool pfk_sort_by_strings(const pfk_pool *pool, pfk_sort_item *items, size_t count, unsigned threads)
{
    return pfk_sort_by_digits_on_threads(items, count, threads, load_string_digits, pool);
}

bool pfk_sort_names_on_threads(const pfk_pool *pool, pfk_ids *names, unsigned threads)
{
    pfk_sort_item *items = pfk_allocate(names->count, sizeof *items);
    if (!items)
        return false;
    size_t guids = 0;
    for (size_t i = 0; i < names->count; i++)
        if (pfk_name_is_guid(pool, names->items[i]))
            items[guids++] = (pfk_sort_item){pfk_name_guid(pool, names->items[i]), names->items[i]};
    size_t count = guids;
    for (size_t i = 0; i < names->count; i++)
        if (!pfk_name_is_guid(pool, names->items[i]))
            items[count++] = (pfk_sort_item){0, names->items[i]};
    bool ok =
        pfk_sort(items, guids) && pfk_sort_by_strings(pool, items + guids, count - guids, threads);
    for (size_t i = 0; i < count; i++)
        names->items[i] = (uint32_t)items[i].value;
    free(items);
    return ok;
}

uint32_t pfk_intern_renamed_context(pfk_pool *pool, pfk_frames frames, const uint32_t *renamed)
{
    pfk_frame few[16] = {0};
    pfk_frame *changed =
        frames.count <= PFK_COUNT_OF(few) ? few : pfk_allocate(frames.count, sizeof *changed);
    if (!changed)
        return 0;
    for (size_t i = 0; i < frames.count; i++) {
        changed[i] = frames.items[i];
        if (renamed[changed[i].name])
            changed[i].name = renamed[changed[i].name];
    }
    uint32_t context = pfk_intern_context(pool, changed, frames.count);
    if (changed != few)
        free(changed);
    return context;
}

bool pfk_rename_context(pfk_pool *pool, const uint32_t *renamed, uint32_t *context)
{
    pfk_frames frames = pfk_context_frames(pool, *context);
    for (size_t i = 0; i < frames.count; i++)
        if (renamed[frames.items[i].name])
            return (*context = pfk_intern_renamed_context(pool, frames, renamed));
    return true;
}
