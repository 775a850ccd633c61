/* Decoding the records of a raw profile into a template: its own, or those that its binary has. */
#include "formats/instr/raw/records.h"

#include "base/memory/table.h"
#include "formats/instr/raw/template.h"
#include "model/instr/correlator.h"

#include <inttypes.h>

/* A record, wherever it comes from. */
typedef struct entry {
    pfk_instr_key key; /* its counters still include a timestamp */
    uint64_t guid;
    uint64_t counters, bitmap; /* offsets in their sections */
} entry;

typedef struct decoding {
    pfk_raw_template *template;
    const pfk_raw *raw;
    pfk_guid_index *names;
    pfk_pool *pool;
    pfk_cursor source; /* stands at the record, for errors */
    /* When correlating. */
    const pfk_instrumented_binary *binary;
    pfk_table seen; /* the offsets of the counters so far */
} decoding;

#define fail(job, code, ...) pfk_cursor_fail(&(job)->source, (job)->source.at, code, __VA_ARGS__)

static bool add_run(pfk_raw_runs *runs, size_t offset, size_t size)
{
    pfk_raw_run *last = runs->count ? &runs->items[runs->count - 1] : NULL;
    if (last && last->offset + last->size == offset)
        last->size += size;
    else if (size)
        return pfk_vec_push(runs, (pfk_raw_run){offset, size});
    return true;
}

static bool lies_in(uint64_t offset, uint64_t size, size_t section_size)
{
    return offset <= section_size && size <= section_size - offset;
}

/* How many of a record's counters are its timestamp. */
static uint32_t stamp_counters(uint32_t flags)
{
    return !(flags & PFK_TEMPORAL) ? 0 : flags & PFK_BYTE_COVERAGE ? sizeof(uint64_t) : 1;
}

/* Records may share counters, and declare sites without values, so few bytes could claim any
 * memory. */
static bool is_within_expansion(size_t claimed, size_t records, size_t counts_size)
{
    return claimed <= PFK_MAX_RAW_EXPANSION * (counts_size + PFK_MAX_RAW_RECORD_SIZE * records) +
                          PFK_VALUE_KINDS * (size_t)UINT16_MAX;
}

#define EXPANSION_MESSAGE "the records claim over %d counters and sites for each byte of the file"

static bool add_entry(decoding *job, entry record)
{
    pfk_raw_template *template = job->template;
    uint32_t flags = job->raw->encoding.flags;
    size_t width = flags & PFK_BYTE_COVERAGE ? 1 : sizeof(uint64_t);
    size_t stamp_size = stamp_counters(flags) * width;
    uint64_t size = (uint64_t)record.key.counter_count * width;
    size_t counters_size = pfk_raw_size(job->raw, PFK_RAW_COUNTERS);
    size_t bitmaps_size = pfk_raw_size(job->raw, PFK_RAW_BITMAPS);
    const char *diagnostic = NULL;
    if (size <= stamp_size)
        diagnostic = "has no counters";
    else if (!lies_in(record.counters, size, counters_size)) /* on Windows they are not aligned */
        diagnostic = "has counters outside their section";
    else if (record.key.bitmap_size &&
             !lies_in(record.bitmap, record.key.bitmap_size, bitmaps_size))
        diagnostic = "has a bitmap outside its section";
    if (diagnostic)
        return fail(job, PFK_E_MALFORMED, "'%s' %s",
                    pfk_name_excerpt(job->pool, record.key.name).text, diagnostic);

    record.key.counter_count -= stamp_counters(flags);
    size_t index = template->records.count;
    size_t sites = pfk_instr_site_count(&record.key);
    pfk_instr_record added = {record.key,
                              (uint32_t)template->counter_count,
                              (uint32_t)template->bitmap_size,
                              (uint32_t)template->site_count,
                              .rank = index,
                              .guid = record.guid};
    template->counter_count += record.key.counter_count;
    template->bitmap_size += record.key.bitmap_size;
    template->site_count += sites;
    template->has_call_sites |= record.key.site_counts[PFK_VALUE_CALL_TARGET] != 0;
    if (!is_within_expansion(template->counter_count + template->bitmap_size + template->site_count,
                             index, counters_size + bitmaps_size))
        return fail(job, PFK_E_LIMIT, EXPANSION_MESSAGE, PFK_MAX_RAW_EXPANSION);
    pfk_raw_timestamp stamp = {(size_t)record.counters, record.guid};
    return (pfk_vec_push(&template->records, added) &&
            (!sites || pfk_vec_push(&template->with_sites, (uint32_t)index)) &&
            (!stamp_size || pfk_vec_push(&template->timestamps, stamp)) &&
            add_run(&template->counter_runs, stamp.offset + stamp_size,
                    (size_t)size - stamp_size) &&
            add_run(&template->bitmap_runs, (size_t)record.bitmap, record.key.bitmap_size)) ||
           pfk_fail_memory(job->source.err);
}

/* The linker leaves the records of code that it discards, and of each copy of an inline function.
 */
static bool add_correlated(decoding *job, entry record)
{
    record.counters -= job->binary->counters.address;
    record.bitmap -= job->binary->bitmaps.address;
    if (record.counters >= job->binary->counters.size)
        return true;
    uint64_t *copies = pfk_table_at(&job->seen, 1, record.counters);
    if (!copies)
        return pfk_fail_memory(job->source.err);
    return (*copies)++ || add_entry(job, record);
}

static bool index_names(decoding *job, pfk_cursor block, size_t expected)
{
    pfk_ids names = {0};
    uint32_t known = pfk_interner_end(&job->pool->names);
    bool ok = (pfk_interner_reserve(&job->pool->names, PFK_MAX(expected, known)) ||
               pfk_fail_memory(block.err)) &&
              pfk_take_names(&block, job->pool, &names) &&
              (pfk_index_names(job->names, job->pool, names.items, names.count) ||
               pfk_fail_memory(block.err));
    free(names.items);
    return ok;
}

/* The pointers are left as they are. */
static bool load_entry(decoding *job, entry *record)
{
    const pfk_raw_encoding *encoding = &job->raw->encoding;
    const uint8_t *at = job->source.at;
    bool big = encoding->big_endian;
    *record = (entry){
        .guid = pfk_load_ordered_u64(at, big),
        .key.hash = pfk_load_ordered_u64(at + PFK_RAW_HASH_OFFSET, big),
        .key.counter_count = pfk_load_ordered_u32(at + encoding->counter_count, big),
        .counters = pfk_load_pointer(encoding, at + PFK_RAW_COUNTER_POINTER_OFFSET),
    };
    const uint8_t *sites = at + encoding->counter_count + sizeof(uint32_t);
    for (size_t kind = 0; kind < encoding->value_kinds; kind++, sites += sizeof(uint16_t))
        record->key.site_counts[kind] = (uint32_t)sites[!big] << 8 | sites[big];
    if (encoding->bitmap_size) {
        record->key.bitmap_size = pfk_load_ordered_u32(at + encoding->bitmap_size, big);
        record->bitmap = pfk_load_pointer(encoding, at + encoding->bitmap_pointer);
    }
    record->key.name = pfk_name_of_guid(job->names, record->guid);
    return record->key.name ||
           fail(job, PFK_E_MALFORMED, "no name has the GUID %" PRIu64 " of this record",
                record->guid);
}

/* 32-bit programs, and 64-bit ones on Windows, have only the low halves of these differences. */
static uint64_t offset_of(uint64_t pointer, uint64_t delta, size_t record_offset)
{
    uint64_t offset = pointer - delta + record_offset;
    return (pointer | delta) >> 32 ? offset : (uint32_t)offset;
}

/*
 * From version 8 on, a pointer is relative to its record. Builds from between LLVM 13 and 14 do
 * that under version 7, and then the header has a negative difference where an address belongs.
 */
static bool has_relative_pointers(const pfk_raw *raw)
{
    int64_t delta = (int64_t)raw->counters_delta;
    if (raw->encoding.version != 7 || delta >= 0)
        return raw->encoding.version >= 8;
    /* A kernel's addresses are negative too, but its counters are not before the first. */
    const pfk_cursor *records = &raw->sections[PFK_RAW_RECORDS];
    for (const uint8_t *at = records->at; at < records->end; at += raw->encoding.record_size)
        if (pfk_load_pointer(&raw->encoding, at + PFK_RAW_COUNTER_POINTER_OFFSET) < (uint64_t)delta)
            return true;
    return false;
}

static bool decode_source(decoding *job, pfk_cursor names)
{
    const pfk_raw *raw = job->raw;
    size_t record_size = raw->encoding.record_size;
    size_t count = pfk_cursor_left(&job->source) / record_size;
    if (!index_names(job, names, count))
        return false;
    if (!pfk_vec_reserve(&job->template->records, count))
        return pfk_fail_memory(names.err);
    size_t step = has_relative_pointers(raw) ? record_size : 0;
    for (size_t i = 0; i < count; i++, job->source.at += record_size) {
        entry record;
        if (!load_entry(job, &record))
            return false;
        if (job->binary) {
            memset(record.key.site_counts, 0, sizeof record.key.site_counts);
        } else {
            record.counters = offset_of(record.counters, raw->counters_delta, i * step);
            record.bitmap = offset_of(record.bitmap, raw->bitmap_delta, i * step);
        }
        if (!(job->binary ? add_correlated : add_entry)(job, record))
            return false;
    }
    return true;
}

static bool decode_variables(decoding *job)
{
    for (size_t i = 0; i < job->binary->variables.count; i++) {
        const pfk_counter_variable *variable = &job->binary->variables.items[i];
        size_t size = strlen(variable->name);
        entry record = {
            .key = {variable->hash, pfk_intern_string(job->pool, variable->name, size),
                    (uint32_t)PFK_MIN(variable->counter_count, UINT32_MAX)},
            .guid = job->raw->encoding.flags & PFK_TEMPORAL ? pfk_guid_of(variable->name, size) : 0,
            .counters = variable->address,
        };
        if (!(record.key.name || pfk_fail_memory(job->source.err)) || !add_correlated(job, record))
            return false;
    }
    return true;
}

/* A profile without an ID goes only with a binary without one. */
/* The first, which is that of the profiled binary. It may be empty. */
static pfk_bytes build_id_of(const pfk_raw *raw)
{
    const pfk_cursor *ids = &raw->sections[PFK_RAW_IDS];
    if (pfk_cursor_left(ids) < sizeof(uint64_t))
        return (pfk_bytes){0};
    uint64_t size = pfk_load_ordered_u64(ids->at, raw->encoding.big_endian);
    return (pfk_bytes){(const char *)ids->at + sizeof size,
                       PFK_MIN(size, pfk_cursor_left(ids) - sizeof size)};
}

static bool is_of_binary(const pfk_raw *raw, const pfk_instrumented_binary *binary)
{
    pfk_bytes id = build_id_of(raw);
    return binary->counters.size == pfk_raw_size(raw, PFK_RAW_COUNTERS) &&
           id.size == binary->build_id.size &&
           (!id.size || !memcmp(id.bytes, binary->build_id.bytes, id.size));
}

static bool find_binary(decoding *job, const pfk_correlator *correlator, pfk_error *err)
{
    if (!correlator)
        return pfk_fail_with(
            err, PFK_REMEDY_GIVE_CORRELATED_BINARY, PFK_E_UNSUPPORTED,
            "this raw profile has only counters; the rest is in its binary or debug file");
    if (correlator->search &&
        !correlator->search(correlator, build_id_of(job->raw), &correlator, err))
        return false;
    for (size_t i = 0; i < correlator->binaries.count; i++) {
        const pfk_instrumented_binary *binary = &correlator->binaries.items[i];
        if (!is_of_binary(job->raw, binary))
            continue;
        if (job->binary && !binary->build_id.size)
            return pfk_fail(err, PFK_E_MISMATCH,
                            "without a build ID, this raw profile could be of %.300s or of %.300s; "
                            "give only the binary that wrote it",
                            job->binary->path, binary->path);
        job->binary = binary;
    }
    return job->binary ||
           pfk_fail(err, PFK_E_MISMATCH,
                    "this raw profile is not of %.600s: the build ID or the size of the counters "
                    "differs; give the binary that wrote it",
                    correlator->binaries.count == 1 ? correlator->binaries.items->path
                                                    : "any binary given");
}

static bool correlate(decoding *job, pfk_error *err)
{
    const pfk_instrumented_binary *binary = job->binary;
    bool ok;
    if (!binary->records.size) {
        ok = decode_variables(job);
    } else {
        job->source =
            pfk_cursor_over(binary->records.bytes, binary->records.size, 0, "__llvm_covdata", err);
        ok = (!(binary->records.size % job->raw->encoding.record_size) ||
              fail(job, PFK_E_MALFORMED, "these are not records of the raw profile's version")) &&
             decode_source(job, pfk_cursor_over(binary->names.bytes, binary->names.size, 0,
                                                "__llvm_covnames", err));
    }
    if (!ok)
        return pfk_fail_in(err, binary->path);
    size_t described = job->template->counter_count + job->template->timestamps.count;
    if (!described || (pfk_raw_size(job->raw, PFK_RAW_BITMAPS) && !job->template->bitmap_size))
        return pfk_fail(err, PFK_E_UNSUPPORTED, "%.600s does not describe this raw profile's %s",
                        binary->path, described ? "MC/DC bitmaps" : "counters");
    return true;
}

bool pfk_decode_records(pfk_raw_template *template, pfk_guid_index *names, pfk_pool *pool,
                        const pfk_raw *raw, const pfk_correlator *correlator, pfk_error *err)
{
    decoding job = {template, raw, names, pool, raw->sections[PFK_RAW_RECORDS]};
    bool ok = pfk_is_correlated(raw) ? find_binary(&job, correlator, err) && correlate(&job, err)
                                     : decode_source(&job, raw->sections[PFK_RAW_NAMES]);
    free(job.seen.entries);
    return ok;
}

bool pfk_add_shape(pfk_profile *shapes, pfk_instr_key key, size_t size, pfk_error *err)
{
    pfk_instr_profile *body = shapes->instr;
    if (key.counter_count <= stamp_counters(shapes->flags))
        return pfk_fail(err, PFK_E_MALFORMED, "'%s' has no counters",
                        pfk_name_excerpt(shapes->pool, key.name).text);
    key.counter_count -= stamp_counters(shapes->flags);
    size_t claimed = body->counters.count + body->bitmaps.count + body->sites.count +
                     key.counter_count + key.bitmap_size + pfk_instr_site_count(&key);
    if (!is_within_expansion(claimed, body->records.count, size))
        return pfk_fail(err, PFK_E_LIMIT, EXPANSION_MESSAGE, PFK_MAX_RAW_EXPANSION);
    return pfk_instr_append(body, &key) || pfk_fail_memory(err);
}

bool pfk_take_shapes(const pfk_raw_encoding *encoding, pfk_cursor records, pfk_cursor names,
                     size_t size, pfk_profile *shapes)
{
    pfk_guid_index index = {0};
    decoding job = {NULL, &(pfk_raw){*encoding}, &index, shapes->pool, records};
    bool ok = (!(pfk_cursor_left(&records) % encoding->record_size) ||
               fail(&job, PFK_E_MALFORMED, "the last record is incomplete")) &&
              index_names(&job, names, 0);
    for (entry record; ok && job.source.at < job.source.end; job.source.at += encoding->record_size)
        ok = load_entry(&job, &record) && pfk_add_shape(shapes, record.key, size, records.err);
    free(index.slots);
    return ok;
}
