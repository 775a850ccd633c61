/* Writing an indexed profile. Its offsets are worked out first, so that the bytes can stream. */
#include "formats/instr/indexed/indexed.h"
#include "formats/instr/io.h"
#include "model/instr/guids.h"

#define WORD sizeof(uint64_t)

enum {
    DEFAULT_ORDER_RELEASE = 22,
    ENTRY_HEADER_SIZE = 3 * WORD,
    PREFETCH_DISTANCE = 4,
    BUCKETS_IN_PIECE = 1024,
    FEW_RECORDS = 2000, /* starting a thread takes as long as writing these */
};

typedef struct record_size {
    uint64_t name, data;
} record_size;

typedef struct writing {
    const pfk_writer *writer;
    const pfk_instr_profile *body;
    unsigned version;
    uint32_t flags;
    pfk_ids listing;
    PFK_VEC(pfk_indexed_entry) entries;
    pfk_ids buckets;
    record_size *sizes;                /* by index */
    pfk_buffer front, table, sections; /* the last two follow the buckets */
} writing;

static pfk_instr_record record_at(const writing *w, size_t index)
{
    return pfk_record_in_version(w->body, w->body->records.items[index], w->version);
}

static const pfk_interned *name_of(const writing *w, const pfk_indexed_entry *entry)
{
    return pfk_name_entry(w->writer->pool,
                          w->body->records.items[w->listing.items[entry->first]].key.name);
}

static bool make_entries(writing *w)
{
    size_t count = w->listing.count;
    uint64_t *guids = pfk_record_guids(w->writer->profile);
    unsigned release = w->writer->options->instr.for_llvm;
    bool ok = guids && pfk_vec_reserve(&w->entries, count);
    for (size_t start = 0, end; ok && start < count; start = end) {
        end = pfk_instr_name_end(w->body, &w->listing, start);
        w->entries.items[w->entries.count++] =
            (pfk_indexed_entry){guids[w->listing.items[start]], (uint32_t)start, (uint32_t)end};
        ok = end - start == 1 ||
             pfk_order_hashes(w->body->records.items, w->listing.items + start, end - start,
                              release ? release : DEFAULT_ORDER_RELEASE);
    }
    free(guids);
    return ok && pfk_fill_buckets(w->entries.items, w->entries.count, &w->buckets);
}

static bool measure_records(writing *w)
{
    w->sizes = pfk_allocate(w->body->records.count, sizeof *w->sizes);
    for (size_t i = 0; w->sizes && i < w->body->records.count; i++) {
        pfk_instr_record record = record_at(w, i);
        uint64_t bytes = record.key.bitmap_size;
        uint64_t size =
            WORD * (2 + (uint64_t)record.key.counter_count) + pfk_size_of_values(w->body, &record);
        if (w->version >= PFK_INDEXED_WITH_PACKED_BITMAPS)
            size += 2 * WORD + bytes + pfk_padding(bytes);
        else if (w->version >= PFK_INDEXED_WITH_BITMAPS)
            size += WORD * (1 + bytes);
        w->sizes[i] = (record_size){pfk_name_entry(w->writer->pool, record.key.name)->size, size};
    }
    return w->sizes;
}

static uint64_t size_of_records(const writing *w, const pfk_indexed_entry *entry)
{
    uint64_t size = 0;
    for (size_t i = entry->first; i < entry->end; i++)
        size += w->sizes[w->listing.items[i]].data;
    return size;
}

static void put_bitmap(const writing *w, const pfk_instr_record *record, pfk_buffer *out)
{
    const uint8_t *bitmap = pfk_instr_bitmap(w->body, record);
    size_t size = record->key.bitmap_size;
    pfk_put_u64(out, size);
    if (w->version < PFK_INDEXED_WITH_PACKED_BITMAPS) {
        for (size_t i = 0; i < size; i++)
            pfk_put_u64(out, bitmap[i]);
        return;
    }
    pfk_put_bytes(out, bitmap, size);
    pfk_put_padding(out, size);
    pfk_put_u64(out, 0); /* a GPU's uniformity data */
}

static void put_entry(const writing *w, const pfk_indexed_entry *entry,
                      pfk_instr_value_list *scratch, pfk_buffer *out)
{
    const pfk_interned *name = name_of(w, entry);
    pfk_put_u64(out, entry->guid);
    pfk_put_u64(out, name->size);
    pfk_put_u64(out, size_of_records(w, entry));
    pfk_put_bytes(out, name->bytes, name->size);
    for (size_t i = entry->first; i < entry->end; i++) {
        pfk_instr_record record = record_at(w, w->listing.items[i]);
        const uint64_t *counters = pfk_instr_counters(w->body, &record);
        pfk_put_u64(out, record.key.hash);
        pfk_put_u64(out, record.key.counter_count);
        pfk_put_u64(out, pfk_instr_stored_first(w->body, &record));
        if (htole64(1) == 1)
            pfk_put_bytes(out, counters + 1, (record.key.counter_count - 1) * WORD);
        for (size_t j = 1; htole64(1) != 1 && j < record.key.counter_count; j++)
            pfk_put_u64(out, counters[j]);
        if (w->version >= PFK_INDEXED_WITH_BITMAPS)
            put_bitmap(w, &record, out);
        pfk_put_values(out, w->body, &record, scratch);
    }
}

/* With --sparse it needs the listing. */
static void put_summary(writing *w, pfk_instr_part part)
{
    pfk_summary summary = {0};
    uint64_t fields[PFK_SUMMARY_FIELDS];
    w->front.failed |= !pfk_instr_summarize(w->writer->profile,
                                            w->writer->options->instr.sparse ? &w->listing : NULL,
                                            part, &summary, &fields[PFK_SUMMARY_MAX_INTERNAL]);
    fields[PFK_SUMMARY_FUNCTIONS] = summary.functions;
    fields[PFK_SUMMARY_COUNTS] = summary.counts;
    fields[PFK_SUMMARY_MAX_HEAD] = summary.max_head;
    fields[PFK_SUMMARY_MAX_COUNT] = summary.max_count;
    fields[PFK_SUMMARY_TOTAL] = summary.total;
    pfk_put_u64(&w->front, PFK_SUMMARY_FIELDS);
    pfk_put_u64(&w->front, summary.cutoff_count);
    for (size_t i = 0; i < PFK_SUMMARY_FIELDS; i++)
        pfk_put_u64(&w->front, fields[i]);
    for (size_t i = 0; i < summary.cutoff_count; i++) {
        pfk_put_u64(&w->front, summary.cutoffs[i].cutoff);
        pfk_put_u64(&w->front, summary.cutoffs[i].min_count);
        pfk_put_u64(&w->front, summary.cutoffs[i].counts);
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
            ENTRY_HEADER_SIZE + w->sizes[w->listing.items[entry->first]].name +
            size_of_records(w, entry);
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

/* Two steps that may run at once. */
static bool prepare(void *context, unsigned worker, size_t step, pfk_error *err)
{
    (void)worker;
    writing *w = context;
    if (!step)
        return pfk_list_for_llvm(w->writer, PFK_BY_RANK, &w->listing, err) &&
               (make_entries(w) || pfk_fail_memory(err));
    pfk_put_bytes(&w->front, (uint64_t[PFK_HEADER_FIELDS]){0},
                  pfk_indexed_header_words(w->version) * WORD);
    put_summary(w, PFK_PLAIN_RECORDS);
    if (w->flags & PFK_CS_RECORDS)
        put_summary(w, PFK_CS_ONLY);
    return (!w->front.failed && measure_records(w)) || pfk_fail_memory(err);
}

/* Make all that has an offset, and fill in the header. Returns where the buckets end. */
static uint64_t lay_out(writing *w)
{
    uint64_t header[PFK_HEADER_FIELDS] = {PFK_INDEXED_MAGIC,
                                          pfk_version_word(w->version, w->flags)};
    uint64_t end = make_table(w, w->front.size);
    header[PFK_HEADER_TABLE] = end + pfk_padding(end);
    make_sections(w, header[PFK_HEADER_TABLE] + w->table.size, header);
    for (size_t i = 0; i < pfk_indexed_header_words(w->version); i++)
        memcpy(w->front.data + i * WORD, &(uint64_t){htole64(header[i])}, WORD);
    return end;
}

/* The entries of neighbouring buckets are scattered over memory. Each step needs the one before. */
static void prefetch(const writing *w, const uint32_t *links, size_t count)
{
    const pfk_indexed_entry *ahead[4];
    for (size_t i = 0; i < PFK_COUNT_OF(ahead); i++)
        ahead[i] = &w->entries.items[links[PFK_MIN((i + 1) * PREFETCH_DISTANCE, count - 1)] - 1];
    const pfk_instr_record *records = w->body->records.items;
    __builtin_prefetch(ahead[3]);
    __builtin_prefetch(&w->listing.items[ahead[2]->first]);
    __builtin_prefetch(&records[w->listing.items[ahead[1]->first]]);
    __builtin_prefetch(&w->sizes[w->listing.items[ahead[1]->first]]);
    const pfk_instr_record *record = &records[w->listing.items[ahead[0]->first]];
    __builtin_prefetch(pfk_instr_counters(w->body, record));
    __builtin_prefetch(pfk_instr_sites(w->body, record, 0));
    pfk_prefetch_name(w->writer->pool, record->key.name);
}

static void put_buckets(void *context, unsigned worker, size_t piece, pfk_buffer *out)
{
    (void)worker;
    const writing *w = context;
    pfk_instr_value_list scratch = {0};
    size_t end = w->entries.count ? PFK_MIN((piece + 1) * BUCKETS_IN_PIECE, w->buckets.count) : 0;
    pfk_ids links = {0}; /* of the piece's entries, in the order of the file */
    for (size_t i = piece * BUCKETS_IN_PIECE; i < end; i++)
        for (uint32_t link = w->buckets.items[i]; link; link = w->entries.items[link - 1].next)
            out->failed |= !pfk_vec_push(&links, link);
    for (size_t first = 0, next = 0; !out->failed && first < links.count; first = next) {
        while (w->entries.items[links.items[next++] - 1].next)
            continue;
        out->failed = next - first > UINT16_MAX; /* only names that were searched out to collide */
        pfk_put_bytes(out, &(uint16_t){htole16((uint16_t)(next - first))}, sizeof(uint16_t));
        for (size_t i = first; i < next; i++) {
            prefetch(w, links.items + i, links.count - i);
            put_entry(w, &w->entries.items[links.items[i] - 1], &scratch, out);
        }
    }
    free(links.items);
    free(scratch.items);
}

static bool put_file(writing *w, unsigned threads, pfk_error *err)
{
    uint64_t end = lay_out(w);
    if (w->table.failed || w->sections.failed)
        return pfk_fail_memory(err);
    pfk_output *output = w->writer->output;
    size_t pieces = (w->buckets.count + BUCKETS_IN_PIECE - 1) / BUCKETS_IN_PIECE;
    return pfk_output_drain(output, &w->front, err) &&
           pfk_output_pieces(output, pieces, threads, put_buckets, w, err) &&
           pfk_output_write(output, &(uint64_t){0}, (size_t)pfk_padding(end), err) &&
           pfk_output_drain(output, &w->table, err) && pfk_output_drain(output, &w->sections, err);
}

bool pfk_write_indexed(const pfk_writer *writer, pfk_error *err)
{
    writing w = {writer, writer->profile->instr};
    if (!pfk_choose_indexed_version(writer->profile, writer->options, &w.version, err))
        return false;
    w.flags = writer->profile->flags &
              ~(uint32_t)(w.version < PFK_INDEXED_WITH_TRACES ? PFK_TEMPORAL : 0);
    pfk_warn_of_llvm_limits(writer, true);
    unsigned threads = w.body->records.count > FEW_RECORDS ? writer->threads : 1;
    bool ok = pfk_parallel_for(2, writer->options->instr.sparse ? 1 : threads, prepare, &w, err) &&
              put_file(&w, threads, err);
    free(w.listing.items);
    free(w.entries.items);
    free(w.buckets.items);
    free(w.sizes);
    pfk_buffer_free(&w.front);
    pfk_buffer_free(&w.table);
    pfk_buffer_free(&w.sections);
    return ok;
}
