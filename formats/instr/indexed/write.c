/* Writing an indexed profile. Its offsets are worked out first, so that the bytes can stream. */
#include "formats/instr/indexed/indexed.h"
#include "formats/instr/io.h"
#include "model/instr/guids.h"

#define WORD sizeof(uint64_t)

enum {
    DEFAULT_ORDER_RELEASE = 22,
    ENTRY_HEADER_SIZE = 3 * WORD,
    PREFETCH_DISTANCE = 8,
};

typedef struct writing {
    const pfk_writer *writer;
    const pfk_instr_profile *body;
    unsigned version;
    uint32_t flags;
    pfk_ids listing;
    PFK_VEC(pfk_indexed_entry) entries;
    pfk_ids buckets;
    pfk_buffer out, table, sections; /* the last two follow the buckets */
    pfk_instr_value_list values;
} writing;

/* A listed record, without the sites that the version lacks. */
static pfk_instr_record record_at(const writing *w, size_t position)
{
    pfk_instr_record record = w->body->records.items[w->listing.items[position]];
    if (w->version < PFK_INDEXED_WITH_VTABLES)
        record.key.site_counts[PFK_VALUE_VTABLE] = 0;
    return record;
}

static const pfk_interned *name_of(const writing *w, const pfk_indexed_entry *entry)
{
    return pfk_name_entry(w->writer->pool,
                          w->body->records.items[w->listing.items[entry->first]].key.name);
}

static bool make_entries(writing *w)
{
    size_t count = w->listing.count;
    uint32_t *names = pfk_allocate(count, sizeof *names);
    uint64_t *guids = pfk_allocate(count, sizeof *guids);
    unsigned release = w->writer->options->instr.for_llvm;
    bool ok = names && guids && pfk_vec_reserve(&w->entries, count);
    for (size_t start = 0, end; ok && start < count; start = end) {
        end = pfk_instr_name_end(w->body, &w->listing, start);
        names[w->entries.count] = w->body->records.items[w->listing.items[start]].key.name;
        w->entries.items[w->entries.count++] =
            (pfk_indexed_entry){0, (uint32_t)start, (uint32_t)end};
        ok = end - start == 1 ||
             pfk_order_hashes(w->body->records.items, w->listing.items + start, end - start,
                              release ? release : DEFAULT_ORDER_RELEASE);
    }
    if (ok)
        pfk_guids_of(w->writer->pool, names, w->entries.count, guids);
    for (size_t i = 0; ok && i < w->entries.count; i++)
        w->entries.items[i].guid = guids[i];
    free(names);
    free(guids);
    return ok && pfk_fill_buckets(w->entries.items, w->entries.count, &w->buckets);
}

static uint64_t size_of_records(const writing *w, const pfk_indexed_entry *entry)
{
    uint64_t size = 0;
    for (size_t i = entry->first; i < entry->end; i++) {
        pfk_instr_record record = record_at(w, i);
        uint64_t bytes = record.key.bitmap_size;
        size +=
            WORD * (2 + (uint64_t)record.key.counter_count) + pfk_size_of_values(w->body, &record);
        if (w->version >= PFK_INDEXED_WITH_PACKED_BITMAPS)
            size += 2 * WORD + bytes + pfk_padding(bytes);
        else if (w->version >= PFK_INDEXED_WITH_BITMAPS)
            size += WORD * (1 + bytes);
    }
    return size;
}

static void put_bitmap(writing *w, const pfk_instr_record *record)
{
    const uint8_t *bitmap = pfk_instr_bitmap(w->body, record);
    size_t size = record->key.bitmap_size;
    pfk_put_u64(&w->out, size);
    if (w->version < PFK_INDEXED_WITH_PACKED_BITMAPS) {
        for (size_t i = 0; i < size; i++)
            pfk_put_u64(&w->out, bitmap[i]);
        return;
    }
    pfk_put_bytes(&w->out, bitmap, size);
    pfk_put_padding(&w->out, size);
    pfk_put_u64(&w->out, 0); /* a GPU's uniformity data */
}

static void put_entry(writing *w, const pfk_indexed_entry *entry)
{
    pfk_buffer *out = &w->out;
    const pfk_interned *name = name_of(w, entry);
    pfk_put_u64(out, entry->guid);
    pfk_put_u64(out, name->size);
    pfk_put_u64(out, size_of_records(w, entry));
    pfk_put_bytes(out, name->bytes, name->size);
    for (size_t i = entry->first; i < entry->end; i++) {
        pfk_instr_record record = record_at(w, i);
        const uint64_t *counters = pfk_instr_counters(w->body, &record);
        pfk_put_u64(out, record.key.hash);
        pfk_put_u64(out, record.key.counter_count);
        pfk_put_u64(out, pfk_instr_stored_first(w->body, &record));
        for (size_t j = 1; j < record.key.counter_count; j++)
            pfk_put_u64(out, counters[j]);
        if (w->version >= PFK_INDEXED_WITH_BITMAPS)
            put_bitmap(w, &record);
        pfk_put_values(out, w->body, &record, &w->values);
    }
}

static void put_summary(writing *w, pfk_instr_part part)
{
    pfk_summary summary = {0};
    uint64_t fields[PFK_SUMMARY_FIELDS];
    w->out.failed |= !pfk_instr_summarize(w->writer->profile, &w->listing, part, &summary,
                                          &fields[PFK_SUMMARY_MAX_INTERNAL]);
    fields[PFK_SUMMARY_FUNCTIONS] = summary.functions;
    fields[PFK_SUMMARY_COUNTS] = summary.counts;
    fields[PFK_SUMMARY_MAX_HEAD] = summary.max_head;
    fields[PFK_SUMMARY_MAX_COUNT] = summary.max_count;
    fields[PFK_SUMMARY_TOTAL] = summary.total;
    pfk_put_u64(&w->out, PFK_SUMMARY_FIELDS);
    pfk_put_u64(&w->out, summary.cutoff_count);
    for (size_t i = 0; i < PFK_SUMMARY_FIELDS; i++)
        pfk_put_u64(&w->out, fields[i]);
    for (size_t i = 0; i < summary.cutoff_count; i++) {
        pfk_put_u64(&w->out, summary.cutoffs[i].cutoff);
        pfk_put_u64(&w->out, summary.cutoffs[i].min_count);
        pfk_put_u64(&w->out, summary.cutoffs[i].counts);
    }
}

/* Make the table of buckets that start at `offset`. Returns where they end. */
static uint64_t make_table(writing *w, uint64_t offset)
{
    /* First each bucket's size, going through the entries in the order of memory. */
    uint64_t *sizes = pfk_allocate_zeroed(w->buckets.count, sizeof *sizes);
    w->table.failed |= !sizes || !pfk_buffer_reserve(&w->table, (2 + w->buckets.count) * WORD);
    for (size_t i = 0; sizes && i < w->entries.count; i++) {
        const pfk_indexed_entry *entry = &w->entries.items[i];
        sizes[entry->guid & (w->buckets.count - 1)] +=
            ENTRY_HEADER_SIZE + name_of(w, entry)->size + size_of_records(w, entry);
    }
    pfk_put_u64(&w->table, w->buckets.count);
    pfk_put_u64(&w->table, w->entries.count);
    for (size_t i = 0; sizes && i < w->buckets.count; i++) {
        pfk_put_u64(&w->table, sizes[i] ? offset : 0);
        offset += sizes[i] ? sizeof(uint16_t) + sizes[i] : 0;
    }
    free(sizes);
    return offset;
}

/* Append a block after its size, and empty it. */
static void put_sized(pfk_buffer *out, pfk_buffer *block)
{
    pfk_put_u64(out, block->size);
    pfk_put_bytes(out, block->data, block->size);
    pfk_put_padding(out, block->size);
    out->failed |= block->failed;
    pfk_buffer_free(block);
}

static void put_traces(writing *w)
{
    pfk_put_u64(&w->sections, w->body->traces.count);
    pfk_put_u64(&w->sections, w->body->traces_seen);
    for (size_t i = 0; i < w->body->traces.count; i++) {
        const pfk_instr_trace *trace = &w->body->traces.items[i];
        size_t length = pfk_written_length(trace, w->writer->options);
        pfk_put_u64(&w->sections, trace->weight);
        pfk_put_u64(&w->sections, length);
        for (size_t j = 0; j < length; j++)
            pfk_put_u64(&w->sections, trace->guids[j]);
    }
}

static void make_sections(writing *w, uint64_t start, uint64_t header[PFK_HEADER_FIELDS])
{
    pfk_buffer block = {0};
    if (w->version >= PFK_INDEXED_WITH_IDS) {
        header[PFK_HEADER_IDS] = start;
        pfk_put_binary_ids(&block, w->body);
        put_sized(&w->sections, &block);
    }
    if (w->version >= PFK_INDEXED_WITH_VTABLES) {
        header[PFK_HEADER_VTABLE_NAMES] = start + w->sections.size;
        pfk_ids names = {0};
        block.failed = pfk_writes_vtable_names(w->writer->options, w->version) &&
                       !pfk_copy_sorted_names(w->writer->pool, &w->body->vtable_names, &names);
        pfk_put_names(&block, w->writer->pool, &names);
        free(names.items);
        put_sized(&w->sections, &block);
    }
    if (w->flags & PFK_TEMPORAL) {
        header[PFK_HEADER_TRACES] = start + w->sections.size;
        put_traces(w);
    }
}

/* The header, and the summaries. Returns where the buckets end. */
static uint64_t put_front(writing *w)
{
    uint64_t header[PFK_HEADER_FIELDS] = {PFK_INDEXED_MAGIC,
                                          pfk_version_word(w->version, w->flags)};
    size_t words = pfk_indexed_header_words(w->version);
    pfk_put_bytes(&w->out, header, words * WORD);
    put_summary(w, PFK_PLAIN_RECORDS);
    if (w->flags & PFK_CS_RECORDS)
        put_summary(w, PFK_CS_ONLY);
    uint64_t end = make_table(w, w->out.size);
    header[PFK_HEADER_TABLE] = end + pfk_padding(end);
    make_sections(w, header[PFK_HEADER_TABLE] + w->table.size, header);
    for (size_t i = 0; !w->out.failed && i < words; i++)
        memcpy(w->out.data + i * WORD, &(uint64_t){htole64(header[i])}, WORD);
    return end;
}

/* The entries of neighbouring buckets are scattered over memory. Each step needs the one before. */
static void prefetch(const writing *w, size_t bucket)
{
    const pfk_indexed_entry *ahead[4];
    for (size_t i = 0; i < PFK_COUNT_OF(ahead); i++) {
        size_t later = (bucket + (i + 1) * PREFETCH_DISTANCE) & (w->buckets.count - 1);
        ahead[i] = &w->entries.items[PFK_MAX(w->buckets.items[later], 1) - 1];
    }
    const pfk_instr_record *records = w->body->records.items;
    __builtin_prefetch(ahead[3]);
    __builtin_prefetch(&w->listing.items[ahead[2]->first]);
    __builtin_prefetch(&records[w->listing.items[ahead[1]->first]]);
    const pfk_instr_record *record = &records[w->listing.items[ahead[0]->first]];
    __builtin_prefetch(pfk_instr_counters(w->body, record));
    pfk_prefetch_name(w->writer->pool, record->key.name);
}

static bool put_buckets(writing *w, pfk_error *err)
{
    for (size_t i = 0; w->entries.count && i < w->buckets.count; i++) {
        prefetch(w, i);
        size_t count = 0;
        for (uint32_t link = w->buckets.items[i]; link; link = w->entries.items[link - 1].next)
            count++;
        if (count > UINT16_MAX)
            return pfk_fail(err, PFK_E_LIMIT, "over 65535 names fall into one bucket");
        pfk_put_bytes(&w->out, &(uint16_t){htole16((uint16_t)count)}, count ? sizeof(uint16_t) : 0);
        for (uint32_t link = w->buckets.items[i]; link; link = w->entries.items[link - 1].next)
            put_entry(w, &w->entries.items[link - 1]);
        if (!pfk_drain_if_long(w->writer->output, &w->out, err))
            return false;
    }
    return true;
}

static bool put_file(writing *w, pfk_error *err)
{
    uint64_t end = put_front(w);
    if (w->table.failed || w->sections.failed)
        return pfk_fail_memory(err);
    if (!put_buckets(w, err))
        return false;
    pfk_put_padding(&w->out, end);
    pfk_output *output = w->writer->output;
    return pfk_output_drain(output, &w->out, err) && pfk_output_drain(output, &w->table, err) &&
           pfk_output_drain(output, &w->sections, err);
}

bool pfk_write_indexed(const pfk_writer *writer, pfk_error *err)
{
    writing w = {writer, writer->profile->instr};
    if (!pfk_choose_indexed_version(writer->profile, writer->options, &w.version, err))
        return false;
    w.flags = writer->profile->flags &
              ~(uint32_t)(w.version < PFK_INDEXED_WITH_TRACES ? PFK_TEMPORAL : 0);
    pfk_warn_of_llvm_limits(writer, true);
    bool ok = pfk_list_for_llvm(writer, PFK_BY_RANK, &w.listing, err) &&
              (make_entries(&w) || pfk_fail_memory(err)) && put_file(&w, err);
    free(w.listing.items);
    free(w.entries.items);
    free(w.buckets.items);
    free(w.values.items);
    pfk_buffer_free(&w.out);
    pfk_buffer_free(&w.table);
    pfk_buffer_free(&w.sections);
    return ok;
}
