/*
 * Reading an indexed profile of any version. Tools walk the buckets and compilers use the table, so
 * the two are checked against each other, and each name against its GUID. The buckets pass through
 * a window that fits the processor's cache.
 */
#include "formats/instr/cache.h"
#include "formats/instr/indexed/indexed.h"
#include "model/instr/traces.h"

#include <inttypes.h>

#define WORD sizeof(uint64_t)

enum {
    VERSION_WITH_SEVERAL_HASHES = 2,
    VERSION_WITH_VALUES = 3,
    ENTRY_HEADER_SIZE = 3 * WORD,
    WINDOW_SIZE = PFK_PIECE_SIZE(128 << 10),
    BUCKETS_AT_ONCE = 256,
    SHORT_RECORD = 8, /* counters that are copied at once, whether or not they all belong to it */
    /* Of the names that the cache lacks, so many are hashed together. */
    NEW_NAMES_AT_ONCE = 8 * PFK_INTERN_BATCH,
};

/* An entry whose name is new to the cache. */
typedef struct new_name {
    const uint8_t *entry;
    size_t first_record, end_record;
} new_name;

typedef struct reading {
    pfk_reader *reader;
    pfk_instr_profile *body;
    pfk_reader_cache *cache;
    uint64_t size;
    pfk_cursor file;   /* over its start, and then over all from the table on */
    pfk_cursor window; /* over some of the buckets */
    unsigned version;
    uint64_t header[PFK_HEADER_FIELDS];
    new_name new_names[NEW_NAMES_AT_ONCE];
    size_t new_count;
    uint32_t stand_in; /* the name of every record, if names are skipped; else 0 */
} reading;

static bool take_header(reading *r)
{
    pfk_cursor *file = &r->file;
    if (!pfk_take_u64(file, "the header", &r->header[PFK_HEADER_MAGIC]))
        return false;
    pfk_cursor at_word = *file;
    if (!pfk_take_u64(file, "the header", &r->header[PFK_HEADER_VERSION]))
        return false;
    r->version = (uint32_t)r->header[PFK_HEADER_VERSION];
    if (!r->version || r->version > PFK_NEWEST_INDEXED_VERSION)
        return pfk_cursor_fail(
            file, at_word.at, PFK_E_UNSUPPORTED,
            "an indexed profile of version %u is not supported; profkit reads versions 1 to %d",
            r->version, PFK_NEWEST_INDEXED_VERSION);
    for (size_t i = PFK_HEADER_UNUSED; i < pfk_indexed_header_words(r->version); i++)
        if (!pfk_take_u64(file, "the header", &r->header[i]))
            return false;
    if (r->header[PFK_HEADER_HASH_TYPE])
        return pfk_cursor_fail(file, file->start + PFK_HEADER_HASH_TYPE * WORD, PFK_E_UNSUPPORTED,
                               "the names are not hashed with MD5");
    r->body->source.version = r->version;
    r->body->bitmap_layouts = r->version == PFK_INDEXED_WITH_BITMAPS ? PFK_BITMAPS_OF_LLVM_18 : 0;
    pfk_instr_note_versions(r->body, pfk_hashes_of_indexed(r->version), 0);
    return pfk_flags_of_version_word(&at_word, r->header[PFK_HEADER_VERSION], PFK_WORD_HAS_MEMPROF,
                                     &r->reader->profile->flags);
}

static bool take_summary(pfk_cursor *file, pfk_summary *summary)
{
    const uint8_t *start = file->at;
    uint64_t field_count;
    uint64_t cutoff_count;
    if (!pfk_take_u64(file, "the summary", &field_count) ||
        !pfk_take_u64(file, "the summary", &cutoff_count))
        return false;
    if (field_count != PFK_SUMMARY_FIELDS || cutoff_count > PFK_MAX_CUTOFFS)
        return pfk_cursor_fail(file, start, PFK_E_MALFORMED,
                               "a summary of %" PRIu64 " fields and %" PRIu64 " cutoffs",
                               field_count, cutoff_count);
    const uint8_t *words;
    if (!pfk_take_bytes(file, "the summary", (field_count + 3 * cutoff_count) * WORD, &words))
        return false;
    *summary = (pfk_summary){
        .total = pfk_load_u64(words + PFK_SUMMARY_TOTAL * WORD),
        .max_count = pfk_load_u64(words + PFK_SUMMARY_MAX_COUNT * WORD),
        .max_head = pfk_load_u64(words + PFK_SUMMARY_MAX_HEAD * WORD),
        .counts = pfk_load_u64(words + PFK_SUMMARY_COUNTS * WORD),
        .functions = pfk_load_u64(words + PFK_SUMMARY_FUNCTIONS * WORD),
        .cutoff_count = (size_t)cutoff_count,
    };
    words += field_count * WORD;
    for (size_t i = 0; i < cutoff_count; i++, words += 3 * WORD)
        summary->cutoffs[i] = (pfk_cutoff){pfk_load_u64(words), pfk_load_u64(words + WORD),
                                           pfk_load_u64(words + 2 * WORD)};
    return true;
}

static bool take_summaries(reading *r)
{
    pfk_profile *profile = r->reader->profile;
    r->reader->has_summary = r->version >= PFK_INDEXED_WITH_SUMMARY;
    if (!r->reader->has_summary)
        return true;
    if (!take_summary(&r->file, &r->reader->summary))
        return false;
    if (!(profile->flags & PFK_CS_RECORDS))
        return true;
    pfk_summary *summary = pfk_arena_allocate(&profile->arena, sizeof *summary);
    r->body->source.cs_summary = summary;
    return summary ? take_summary(&r->file, summary) : pfk_fail_memory(r->file.err);
}

/* Take a number of items of `size` bytes that must fit in the rest of `data`. */
static inline bool take_length(pfk_cursor *data, const char *what, size_t size, size_t *length)
{
    size_t left = pfk_cursor_left(data);
    uint64_t value = left < WORD ? UINT64_MAX : pfk_load_u64(data->at);
    if (pfk_unlikely(value > left || value * size + WORD > left))
        return pfk_cursor_fail(data, data->at, PFK_E_MALFORMED,
                               "the %s do not fit in the data of their name", what);
    data->at += WORD;
    *length = (size_t)value;
    return true;
}

static bool take_bitmap(reading *r, pfk_cursor *data, pfk_instr_key *key)
{
    size_t width = r->version >= PFK_INDEXED_WITH_PACKED_BITMAPS ? 1 : WORD;
    size_t size;
    if (!take_length(data, "bitmap bytes", width, &size))
        return false;
    if (!pfk_vec_reserve(&r->body->bitmaps, size))
        return pfk_fail_memory(data->err);
    key->bitmap_size = (uint32_t)size;
    for (size_t i = 0; i < size; i++, data->at += width)
        r->body->bitmaps.items[r->body->bitmaps.count++] = *data->at;
    if (width == WORD)
        return true;
    size_t padding = (size_t)pfk_padding(size);
    if (pfk_cursor_left(data) < padding + WORD || pfk_load_u64(data->at + padding))
        return pfk_cursor_fail(data, data->at, PFK_E_UNSUPPORTED,
                               "the record is damaged, or has a GPU's uniformity data");
    data->at += padding + WORD;
    return true;
}

static bool take_record(reading *r, pfk_cursor *data, uint32_t name, uint64_t guid)
{
    pfk_instr_profile *body = r->body;
    const uint8_t *start = data->at;
    size_t count = pfk_cursor_left(data) / WORD - 1;
    if (pfk_cursor_left(data) < 2 * WORD)
        return pfk_cursor_fail(data, start, PFK_E_MALFORMED, "a record is incomplete");
    data->at += WORD;
    if (r->version >= VERSION_WITH_SEVERAL_HASHES && !take_length(data, "counters", WORD, &count))
        return false;
    if (!count)
        return pfk_cursor_fail(data, start, PFK_E_MALFORMED, "a record has no counters");
    if (!pfk_vec_reserve(&body->records, 1) ||
        !pfk_vec_reserve(&body->counters, count + SHORT_RECORD))
        return pfk_fail_memory(data->err);
    pfk_instr_record *record = &body->records.items[body->records.count];
    pfk_prefetch_ahead(record);
    *record = (pfk_instr_record){{pfk_load_u64(start), name, (uint32_t)count},
                                 (uint32_t)body->counters.count,
                                 (uint32_t)body->bitmaps.count,
                                 (uint32_t)body->sites.count,
                                 .rank = body->records.count++,
                                 .guid = guid};
    uint64_t *counters = pfk_instr_counters(body, record);
    /* A loop of unpredictable length would cost more than all else in a record. */
    if (pfk_likely(count <= SHORT_RECORD &&
                   (size_t)(r->window.end - data->at) >= SHORT_RECORD * WORD))
        memcpy(counters, data->at, SHORT_RECORD * WORD);
    else
        memcpy(counters, data->at, count * WORD);
    for (size_t i = 0; le64toh(1) != 1 && i < count; i++)
        counters[i] = le64toh(counters[i]);
    data->at += count * WORD;
    body->counters.count += count;
    pfk_instr_take_mark(body, record);
    if (r->version >= PFK_INDEXED_WITH_BITMAPS && !take_bitmap(r, data, &record->key))
        return false;
    /* A block without values is its own size, and no kinds. */
    if (pfk_cursor_left(data) >= WORD && pfk_load_u64(data->at) == WORD &&
        r->version >= VERSION_WITH_VALUES) {
        data->at += WORD;
        return true;
    }
    if (r->version < VERSION_WITH_VALUES ||
        pfk_take_values(data, false, body, record->key.site_counts))
        return true;
    data->err->code = data->err->code == PFK_E_TRUNCATED ? PFK_E_MALFORMED : data->err->code;
    return false;
}

static pfk_name name_in_entry(const uint8_t *entry)
{
    return (pfk_name){(const char *)entry + ENTRY_HEADER_SIZE, (size_t)pfk_load_u64(entry + WORD)};
}

static bool settle_new_names(reading *r)
{
    size_t count = r->new_count;
    uint32_t ids[NEW_NAMES_AT_ONCE];
    uint64_t guids[NEW_NAMES_AT_ONCE];
    if (!count)
        return true;
    for (size_t start = 0; start < count; start += PFK_INTERN_BATCH) {
        pfk_name names[PFK_INTERN_BATCH];
        size_t size = PFK_MIN(count - start, PFK_INTERN_BATCH);
        for (size_t i = 0; i < size; i++)
            names[i] = name_in_entry(r->new_names[start + i].entry);
        if (!pfk_intern_names(r->reader->pool, names, size, ids + start))
            return pfk_fail_memory(r->file.err);
    }
    pfk_guids_of(r->reader->pool, ids, count, guids);
    for (size_t i = 0; i < count; i++) {
        const new_name *name = &r->new_names[i];
        if (guids[i] != pfk_load_u64(name->entry))
            return pfk_cursor_fail(&r->window, name->entry, PFK_E_MALFORMED,
                                   "the name '%s' does not have the GUID that it is stored under",
                                   pfk_name_excerpt(r->reader->pool, ids[i]).text);
        for (size_t j = name->first_record; j < name->end_record; j++)
            r->body->records.items[j].key.name = ids[i];
    }
    r->new_count = 0;
    return pfk_index_guids(&r->cache->names, ids, guids, count) || pfk_fail_memory(r->file.err);
}

static uint32_t find_cached_name(const reading *r, const uint8_t *entry)
{
    uint32_t id = pfk_name_of_guid(&r->cache->names, pfk_load_u64(entry));
    const pfk_interned *known = id ? pfk_name_entry(r->reader->pool, id) : NULL;
    pfk_name name = name_in_entry(entry);
    /* Names lie in the order of the file that first had them, which is about that of any other. */
    pfk_prefetch_ahead(known);
    pfk_prefetch_ahead(known ? known->bytes + known->size / 2 : NULL);
    return known && known->size == name.size && !memcmp(known->bytes, name.string, name.size) ? id
                                                                                              : 0;
}

static bool take_entry(reading *r, pfk_cursor *buckets, uint64_t bucket, uint64_t bucket_count)
{
    const uint8_t *entry = buckets->at;
    size_t left = pfk_cursor_left(buckets);
    uint64_t name_size = left < ENTRY_HEADER_SIZE ? UINT64_MAX : pfk_load_u64(entry + WORD);
    uint64_t data_size = left < ENTRY_HEADER_SIZE ? UINT64_MAX : pfk_load_u64(entry + 2 * WORD);
    if (name_size > left || data_size > left || ENTRY_HEADER_SIZE + name_size + data_size > left)
        return pfk_cursor_fail(buckets, entry, PFK_E_MALFORMED,
                               "a name or its data run past their bucket");
    if (name_size > PFK_MAX_NAME_SIZE)
        return pfk_cursor_fail(buckets, entry, PFK_E_LIMIT, "a name has more than 16 MiB");
    if ((pfk_load_u64(entry) & (bucket_count - 1)) != bucket)
        return pfk_cursor_fail(buckets, entry, PFK_E_MALFORMED, "a name is in the wrong bucket");
    const uint8_t *records = entry + ENTRY_HEADER_SIZE + name_size;
    buckets->at = records + data_size;
    pfk_cursor data = {buckets->start, records, buckets->at, buckets->origin, .err = buckets->err};
    uint32_t name = r->stand_in ? r->stand_in : find_cached_name(r, entry);
    size_t first = r->body->records.count;
    do {
        if (!take_record(r, &data, name, pfk_load_u64(entry)))
            return false;
    } while (data.at < data.end);
    if (name)
        return true;
    r->new_names[r->new_count++] = (new_name){entry, first, r->body->records.count};
    return r->new_count < NEW_NAMES_AT_ONCE || settle_new_names(r);
}

static uint64_t offset_of(const pfk_cursor *cursor)
{
    return cursor->origin + (uint64_t)(cursor->at - cursor->start);
}

static bool load(reading *r, uint64_t offset, uint64_t end, pfk_buffer *scratch, pfk_cursor *cursor)
{
    const char *bytes;
    if (!pfk_input_range(r->reader->input, offset, end - offset, scratch, &bytes, r->file.err))
        return false;
    *cursor = pfk_cursor_over(bytes, (size_t)(end - offset), offset, NULL, r->file.err);
    return true;
}

/* Check the offset that the header gives for the next section. */
static bool check_offset(const reading *r, enum pfk_indexed_field field, const char *name,
                         bool may_skip)
{
    uint64_t offset = r->header[field];
    if (offset < offset_of(&r->file) || (offset > offset_of(&r->file) && !may_skip))
        return pfk_fail_at_offset(r->file.err, PFK_E_MALFORMED, field * WORD,
                                  "the offset of the %s is wrong", name);
    return offset <= r->size ||
           pfk_fail_at_offset(r->file.err, PFK_E_TRUNCATED, r->size,
                              "the file is cut short: it ends before the %s", name);
}

static bool seek(reading *r, enum pfk_indexed_field field, const char *name, bool may_skip)
{
    if (!check_offset(r, field, name, may_skip))
        return false;
    r->file.at += r->header[field] - offset_of(&r->file);
    return true;
}

/* Saves growing step by step. `size` is that of the buckets, which limits what they can hold. */
static bool reserve(reading *r, uint64_t names, size_t size)
{
    size_t count = (size_t)PFK_MIN(names, size / (ENTRY_HEADER_SIZE + 2 * WORD));
    return pfk_instr_reserve(r->body, count, 0, 0, 0) &&
           (r->stand_in ||
            (pfk_interner_reserve(&r->reader->pool->names, count) &&
             pfk_reserve_guids(&r->cache->names, count - PFK_MIN(count, r->cache->names.count))));
}

typedef struct table {
    const uint8_t *offsets;
    uint64_t bucket_count;
    uint64_t names_left;
} table;

static bool take_bucket(reading *r, table *t, uint64_t bucket)
{
    pfk_cursor *window = &r->window;
    const uint8_t *stated = t->offsets + bucket * WORD;
    if (pfk_load_u64(stated) != offset_of(window) || pfk_cursor_left(window) < sizeof(uint16_t))
        return pfk_cursor_fail(&r->file, stated, PFK_E_MALFORMED,
                               "the table does not point to the next bucket");
    size_t count = window->at[0] | (size_t)window->at[1] << 8;
    window->at += sizeof(uint16_t);
    for (t->names_left -= count; count; count--)
        if (!take_entry(r, window, bucket, t->bucket_count))
            return false;
    return true;
}

/* Take the buckets from `*bucket` on that start within a window's size of `*offset`, and move both
 * on. */
static bool take_window(reading *r, table *t, uint64_t *bucket, uint64_t *offset)
{
    uint64_t end = r->header[PFK_HEADER_TABLE];
    uint64_t stop = *bucket;
    while (stop < t->bucket_count &&
           pfk_load_u64(t->offsets + stop * WORD) <= *offset + WINDOW_SIZE)
        stop++;
    end = stop < t->bucket_count ? PFK_MIN(end, pfk_load_u64(t->offsets + stop * WORD)) : end;
    stop += stop == *bucket; /* it is wrong, which shows below */
    pfk_cursor *window = &r->window;
    if (!load(r, *offset, end, &r->cache->window, window))
        return false;
    while (*bucket < stop) {
        /* Which buckets are empty cannot be predicted, so the others are listed without a branch.
         */
        uint64_t used[BUCKETS_AT_ONCE];
        size_t count = 0;
        for (uint64_t last = PFK_MIN(*bucket + BUCKETS_AT_ONCE, stop); *bucket < last; ++*bucket) {
            used[count] = *bucket;
            count += pfk_load_u64(t->offsets + *bucket * WORD) != 0;
        }
        for (size_t i = 0; i < count; i++)
            if (!take_bucket(r, t, used[i]))
                return false;
    }
    *offset = offset_of(window);
    return settle_new_names(r);
}

static bool take_table(reading *r)
{
    pfk_cursor *file = &r->file;
    uint64_t offset = offset_of(file);
    uint64_t start = r->header[PFK_HEADER_TABLE];
    table t;
    if (!check_offset(r, PFK_HEADER_TABLE, "table", true) ||
        !load(r, start, r->size, &r->cache->file, file) ||
        !pfk_take_u64(file, "the table", &t.bucket_count) ||
        !pfk_take_u64(file, "the table", &t.names_left))
        return false;
    if (!t.bucket_count || t.bucket_count & (t.bucket_count - 1) || t.bucket_count > UINT32_MAX)
        return pfk_cursor_fail(file, file->start, PFK_E_MALFORMED,
                               "a table cannot have %" PRIu64 " buckets", t.bucket_count);
    if (!pfk_take_bytes(file, "the table", t.bucket_count * WORD, &t.offsets))
        return false;
    if (!reserve(r, t.names_left, (size_t)(start - offset)))
        return pfk_fail_memory(file->err);
    for (uint64_t bucket = 0; bucket < t.bucket_count;)
        if (!take_window(r, &t, &bucket, &offset))
            return false;
    return (!t.names_left && start - offset < WORD) ||
           pfk_cursor_fail(file, file->start + WORD, PFK_E_MALFORMED,
                           "the table does not have all the names of the file");
}

/* A section that starts with its size, and is padded. */
static bool take_sized(pfk_cursor *file, const char *name, pfk_cursor *block)
{
    uint64_t size;
    const uint8_t *padding;
    *block = *file;
    block->region = name;
    if (!pfk_take_u64(file, name, &size) || !pfk_take_bytes(file, name, size, &block->at))
        return false;
    block->end = file->at;
    return pfk_take_bytes(file, name, pfk_padding(size), &padding);
}

static bool take_traces(reading *r)
{
    pfk_cursor *file = &r->file;
    uint64_t count;
    if (!pfk_take_u64(file, "the number of traces", &count) ||
        !pfk_take_u64(file, "the number of traces seen", &r->body->traces_seen))
        return false;
    for (; count; count--) {
        uint64_t weight;
        uint64_t length;
        const uint8_t *guids;
        if (!pfk_take_u64(file, "a trace", &weight) || !pfk_take_u64(file, "a trace", &length) ||
            !pfk_take_bytes(file, "a trace", PFK_MIN(length, UINT64_MAX / WORD) * WORD, &guids))
            return false;
        pfk_instr_trace *trace =
            length ? pfk_instr_add_trace(r->body, (size_t)length, weight) : NULL;
        if (length && !trace)
            return pfk_fail_memory(file->err);
        for (size_t i = 0; i < length; i++)
            trace->guids[i] = pfk_load_u64(guids + i * WORD);
    }
    r->body->traces_seen = PFK_MAX(r->body->traces_seen, r->body->traces.count);
    return true;
}

static bool take_sections(reading *r)
{
    pfk_cursor *file = &r->file;
    uint32_t flags = r->reader->profile->flags;
    pfk_cursor block;
    /* MemProf's section is passed over. It lasts until the next, or in version 8 to the end. */
    bool has_memprof = r->body->had_memprof = r->header[PFK_HEADER_VERSION] & PFK_WORD_HAS_MEMPROF;
    if (has_memprof && !seek(r, PFK_HEADER_MEMPROF, "MemProf section", false))
        return false;
    if (r->version < PFK_INDEXED_WITH_IDS && has_memprof)
        file->at = file->end;
    if (r->version >= PFK_INDEXED_WITH_IDS &&
        !(seek(r, PFK_HEADER_IDS, "binary IDs", has_memprof) &&
          take_sized(file, "binary IDs", &block) && pfk_take_binary_ids(&block, false, r->body)))
        return false;
    if (r->version >= PFK_INDEXED_WITH_VTABLES &&
        !(seek(r, PFK_HEADER_VTABLE_NAMES, "vtable names", false) &&
          take_sized(file, "vtable names", &block) &&
          pfk_take_names(&block, r->reader->pool, &r->body->vtable_names)))
        return false;
    return (!(flags & PFK_TEMPORAL) ||
            (seek(r, PFK_HEADER_TRACES, "traces", false) && take_traces(r))) &&
           pfk_take_end(file);
}

bool pfk_read_indexed(pfk_reader *reader, pfk_error *err)
{
    reading r = {reader, reader->profile->instr};
    size_t head_size;
    if (!pfk_cache_of(reader, &r.cache, err) || !pfk_input_size(reader->input, &r.size, err))
        return false;
    if (r.size > PFK_MAX_LOAD_SIZE)
        return pfk_fail(err, PFK_E_LIMIT, "an indexed profile of more than 4 GiB");
    r.body->source.lacks_names = reader->options->instr.skips_names;
    if (r.body->source.lacks_names && !(r.stand_in = pfk_intern_string(reader->pool, "?", 1)))
        return pfk_fail_memory(err);
    const char *head = pfk_input_head(reader->input, &head_size);
    r.file = pfk_cursor_over(head, head_size, 0, NULL, err);
    return take_header(&r) && take_summaries(&r) && take_table(&r) && take_sections(&r);
}
