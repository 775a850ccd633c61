/* The signature, the summary, and the tables of names and contexts. */
#include "formats/sample/llvm_binary/decode.h"

#include <inttypes.h>

void pfk_tables_free(pfk_tables *tables)
{
    free(tables->names.items);
    free(tables->contexts.items);
    free(tables->spellings);
    free(tables->context_starts);
    free(tables->batch.frames.items);
    free(tables->leaves.items);
}

bool pfk_has_magic(const char *head, size_t size, uint64_t magic)
{
    char bytes[PFK_ULEB_ROOM];
    size_t length = (size_t)(pfk_encode_uleb(bytes, magic) - bytes);
    return size && !memcmp(head, bytes, PFK_MIN(size, length));
}

bool pfk_decode_signature(pfk_cursor *in, pfk_observer *observer)
{
    uint64_t magic;
    uint64_t version;
    if (!pfk_take_uleb(in, "the magic number", &magic))
        return false;
    const uint8_t *start = in->at;
    if (!pfk_take_uleb(in, "the version", &version))
        return false;
    if (observer)
        observer->is_newest_version = version == PFK_LLVM_NEWEST_VERSION;
    return (version >= PFK_LLVM_VERSION && version <= PFK_LLVM_NEWEST_VERSION) ||
           pfk_cursor_fail(in, start, PFK_E_UNSUPPORTED,
                           "format version %" PRIu64
                           "%s is not supported; profkit reads 103 and 104",
                           version, version == 105 ? " (composite profiles)" : "");
}

bool pfk_decode_summary(pfk_cursor *in, pfk_summary *summary)
{
    uint64_t count;
    if (!pfk_take_uleb(in, "the total count", &summary->total) ||
        !pfk_take_uleb(in, "the largest count", &summary->max_count) ||
        !pfk_take_uleb(in, "the largest head count", &summary->max_head) ||
        !pfk_take_uleb(in, "the number of counts", &summary->counts) ||
        !pfk_take_uleb(in, "the number of functions", &summary->functions) ||
        !pfk_take_below(in, "the number of cutoffs", PFK_MAX_CUTOFFS + 1, &count))
        return false;
    summary->cutoff_count = (size_t)count;
    for (pfk_cutoff *entry = summary->cutoffs; entry < summary->cutoffs + count; entry++)
        if (!pfk_take_below(in, "a cutoff", 1ULL << 32, &entry->cutoff) ||
            !pfk_take_uleb(in, "a cutoff's count", &entry->min_count) ||
            !pfk_take_uleb(in, "a cutoff's number of counts", &entry->counts))
            return false;
    return true;
}

bool pfk_decode_string(pfk_cursor *in, const char *what, pfk_name *name)
{
    const uint8_t *start = in->at;
    pfk_prefetch_ahead(start);
    return pfk_take_string(in, what, &name->string, &name->size) &&
           (name->size <= PFK_MAX_NAME_SIZE ||
            pfk_cursor_fail(in, start, PFK_E_LIMIT, "%s is longer than 16 MiB", what));
}

uint32_t pfk_intern_table_name(pfk_tables *tables, size_t index)
{
    uint32_t *id = &tables->names.items[index];
    return pfk_intern_names(tables->pool, &tables->spellings[index], 1, id) ? *id : 0;
}

static bool decode_name(pfk_cursor *in, pfk_name_encoding encoding, pfk_name *name)
{
    *name = (pfk_name){0};
    return encoding == PFK_NAMES_AS_STRINGS ? pfk_decode_string(in, "a name", name)
           : encoding == PFK_NAMES_AS_ULEB  ? pfk_take_uleb(in, "a GUID", &name->guid)
                                            : pfk_take_u64(in, "a GUID", &name->guid);
}

bool pfk_decode_names(pfk_cursor *in, pfk_name_encoding encoding, pfk_tables *tables)
{
    size_t count;
    if (!pfk_take_count(in, "the number of names", encoding == PFK_NAMES_AS_U64 ? 8 : 1, &count))
        return false;
    /* The pool takes a count on trust only as far as real names could fill the table. */
    size_t likely_count = PFK_MIN(count, pfk_cursor_left(in) / 8);
    if (!pfk_vec_reserve(&tables->names, count) ||
        (tables->lazy ? !(tables->spellings = pfk_allocate(count, sizeof(pfk_name)))
                      : !pfk_interner_reserve(&tables->pool->names, likely_count)))
        return pfk_fail_memory(in->err);
    memset(tables->names.items, 0, count * sizeof *tables->names.items);
    for (size_t first = 0; first < count; first += PFK_INTERN_BATCH) {
        pfk_name batch[PFK_INTERN_BATCH];
        pfk_name *names = tables->lazy ? tables->spellings + first : batch;
        size_t size = PFK_MIN(count - first, PFK_INTERN_BATCH);
        for (size_t i = 0; i < size; i++)
            if (!decode_name(in, encoding, &names[i]))
                return false;
        if (!tables->lazy &&
            !pfk_intern_names(tables->pool, names, size, tables->names.items + first))
            return pfk_fail_memory(in->err);
    }
    tables->names.count = count;
    return true;
}

/* Adds a context to the batch, with name indices for names. */
static bool decode_frames(pfk_cursor *in, pfk_tables *tables)
{
    const uint8_t *start = in->at;
    size_t count;
    if (!pfk_take_count(in, "the number of frames", 3, &count))
        return false;
    if (!count || count > PFK_MAX_DEPTH)
        return pfk_cursor_fail(in, start, count ? PFK_E_LIMIT : PFK_E_MALFORMED,
                               "a context has %zu frames, not 1 to %d", count, PFK_MAX_DEPTH);
    if (!pfk_vec_reserve(&tables->batch.frames, count))
        return pfk_fail_memory(in->err);
    pfk_location location = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t index;
        if (!pfk_take_below(in, "a frame's name index", tables->names.count, &index) ||
            !pfk_take_location(in, &location))
            return false;
        tables->batch.frames.items[tables->batch.frames.count++] =
            (pfk_frame){(uint32_t)index, pfk_line_of(location), pfk_discriminator_of(location)};
    }
    pfk_close_context(&tables->batch);
    return !location || pfk_cursor_fail(in, start, PFK_E_MALFORMED,
                                        "the last frame of a context has a location");
}

static bool intern_batch(pfk_tables *tables, uint32_t *ids)
{
    pfk_frame *frames = tables->batch.frames.items;
    for (size_t i = 0; i < tables->batch.frames.count; i++) {
        frames[i].name = pfk_table_name(tables, frames[i].name);
        if (!frames[i].name)
            return false;
    }
    return pfk_intern_contexts(tables->pool, &tables->batch, ids);
}

static bool decode_context_batch(pfk_cursor *in, pfk_tables *tables, size_t first, size_t count)
{
    for (size_t i = first; i < first + count; i++) {
        if (tables->lazy)
            tables->context_starts[i] = in->at;
        if (!decode_frames(in, tables))
            return false;
        tables->leaves.items[i] = tables->batch.frames.items[tables->batch.frames.count - 1].name;
        tables->contexts.items[i] = 0;
    }
    if (!tables->lazy)
        return intern_batch(tables, tables->contexts.items + first) || pfk_fail_memory(in->err);
    tables->batch.count = tables->batch.frames.count = 0;
    return true;
}

bool pfk_decode_contexts(pfk_cursor *in, pfk_tables *tables)
{
    size_t count;
    if (!pfk_take_count(in, "the number of contexts", 4, &count))
        return false;
    if (!pfk_vec_reserve(&tables->contexts, count) || !pfk_vec_reserve(&tables->leaves, count) ||
        (tables->lazy ? !(tables->context_starts = pfk_allocate(count, sizeof(uint8_t *)))
                      : !pfk_interner_reserve(&tables->pool->contexts, count)))
        return pfk_fail_memory(in->err);
    tables->context_table = *in;
    for (size_t first = 0; first < count; first += PFK_INTERN_BATCH)
        if (!decode_context_batch(in, tables, first, PFK_MIN(count - first, PFK_INTERN_BATCH)))
            return false;
    tables->contexts.count = count;
    return true;
}

uint32_t pfk_context_of_key(pfk_tables *tables, uint64_t key)
{
    if (!tables->has_contexts) {
        uint32_t name = pfk_table_name(tables, key);
        return name ? pfk_plain_context(tables->pool, name) : 0;
    }
    uint32_t *id = &tables->contexts.items[key];
    if (pfk_likely(*id))
        return *id;
    pfk_cursor in = tables->context_table;
    in.at = tables->context_starts[key];
    return decode_frames(&in, tables) && intern_batch(tables, id) ? *id : 0;
}
