/*
 * An unfinished merge, in a format of our own that LLVM refuses. Numbers are ULEB128.
 *
 *     file      magic, version, flags, inputs, aligned to, samples (low, high), weight (low, high),
 *               ledger (since version 2), n x name, n x (name index of a symbol), n x function,
 *               u64 XXH3 of all before it
 *     ledger    carried (functions, moved, renamed, dropped), n x row
 *     row       path, skipped, blank (each ends in NUL; empty for none), weight (whole, fraction),
 *               samples, the bits of its mass as an IEEE double, whether it has functions
 *     name      0 and a GUID; or 1 + its length, and its bytes
 *     function  n x (name index, line, discriminator), whether it has fractions, n x record
 *     record    4 * depth + kind, line, discriminator, 1 + name index or 0, count,
 *               fraction if the function has them, checksum and attributes if it is a node
 *
 * The records are those of model/sample/record.h: kind 0 is the head, 1 a line or target, 2 a
 * vtable and 3 a node. For BOLT's profiles see model/bolt/layout.h.
 */
#include "formats/format.h"
#include "formats/sample/location.h"
#include "model/sample/sum.h"

#include <inttypes.h>

#define MAGIC "\x89profkit-partial\r\n\x1a\n"

enum {
    VERSION = 2,
    MAGIC_SIZE = sizeof MAGIC - 1,
    HASH_SIZE = sizeof(uint64_t),
    RECORD_ROOM = 8 * PFK_ULEB_ROOM,
};

typedef union mass_bits {
    double value;
    uint64_t bits;
} mass_bits;

static void put_function(void *context, pfk_workspace *scratch, const pfk_function *function,
                         pfk_buffer *out)
{
    const uint32_t *rank = context;
    pfk_frames frames = pfk_context_frames(scratch->pool, function->context);
    char *at = pfk_buffer_reserve(out, (frames.count + function->count + 1) * RECORD_ROOM);
    if (!at)
        return;
    at = pfk_encode_uleb(at, frames.count);
    for (const pfk_frame *frame = frames.items; frame < frames.items + frames.count; frame++)
        at = pfk_encode_uleb_location(pfk_encode_uleb(at, rank[frame->name]),
                                      pfk_frame_location(frame));
    bool has_fractions = false;
    for (size_t i = 0; function->fractions && !has_fractions && i < function->count; i++)
        has_fractions = function->fractions[i];
    at = pfk_encode_uleb(pfk_encode_uleb(at, has_fractions), function->count);
    for (size_t i = 0; i < function->count; i++) {
        const pfk_record *record = &function->records[i];
        at = pfk_encode_uleb(at, 4 * pfk_depth_of(record) + pfk_kind_of(record));
        at = pfk_encode_uleb_location(at, pfk_location_of(record));
        at = pfk_encode_varying_uleb(at, record->name ? rank[record->name] + 1ULL : 0);
        at = pfk_encode_varying_uleb(at, record->count);
        if (has_fractions)
            at = pfk_encode_uleb(at, function->fractions[i]);
        if (pfk_is_node(record)) {
            pfk_meta meta = pfk_meta_of(scratch->pool, record);
            at = pfk_encode_uleb(pfk_encode_uleb(at, meta.checksum), meta.attributes);
        }
    }
    pfk_buffer_commit(out, at);
}

static void put_numbers(pfk_buffer *out, const uint64_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        pfk_put_uleb(out, numbers[i]);
}

static void put_header(pfk_buffer *out, const pfk_profile *profile)
{
    struct pfk_normalization scale = profile->merge.normalization;
    const uint64_t fields[] = {VERSION,
                               profile->flags,
                               profile->merge.inputs,
                               profile->merge.aligned_to,
                               (uint64_t)scale.samples,
                               (uint64_t)(scale.samples >> 64),
                               (uint64_t)scale.weight,
                               (uint64_t)(scale.weight >> 64)};
    pfk_put_bytes(out, MAGIC, MAGIC_SIZE);
    put_numbers(out, fields, PFK_COUNT_OF(fields));
}

static void put_text(pfk_buffer *out, const char *text)
{
    pfk_put_string(out, text ? text : "");
    pfk_put_char(out, '\0');
}

static void put_ledger(pfk_buffer *out, const pfk_ledger *ledger)
{
    const pfk_carried *carried = &ledger->carried;
    const uint64_t totals[] = {carried->functions, carried->moved, carried->renamed,
                               carried->dropped, ledger->count};
    put_numbers(out, totals, PFK_COUNT_OF(totals));
    for (size_t i = 0; i < ledger->count; i++) {
        const pfk_ledger_row *row = &ledger->rows[i];
        put_text(out, row->path);
        put_text(out, row->skipped);
        put_text(out, row->blank);
        const uint64_t fields[] = {row->weight.whole, row->weight.fraction, row->samples,
                                   (mass_bits){.value = row->mass}.bits, row->has_functions};
        put_numbers(out, fields, PFK_COUNT_OF(fields));
    }
}

static void put_names(pfk_buffer *out, const pfk_writer *writer, const pfk_ids *names)
{
    size_t symbols = 0;
    pfk_put_uleb(out, names->count);
    for (size_t i = 0; i < names->count; i++) {
        pfk_name name = pfk_public_name(writer->pool, names->items[i]);
        pfk_put_uleb(out, name.string ? name.size + 1 : 0);
        if (name.string)
            pfk_put_bytes(out, name.string, name.size);
        else
            pfk_put_uleb(out, name.guid);
        symbols += !!(writer->usage->roles[names->items[i]] & PFK_AS_SYMBOL);
    }
    pfk_put_uleb(out, symbols);
    for (size_t i = 0; i < names->count; i++)
        if (writer->usage->roles[names->items[i]] & PFK_AS_SYMBOL)
            pfk_put_uleb(out, i);
}

static bool write_partial(const pfk_writer *writer, pfk_error *err)
{
    const pfk_profile *profile = writer->profile;
    pfk_listing listing;
    pfk_buffer bytes = {0};
    pfk_output memory = pfk_output_to(&bytes);
    bool ok = pfk_listing_of(profile, writer->usage, UINT32_MAX, &listing) || pfk_fail_memory(err);
    if (ok) {
        put_header(&bytes, profile);
        put_ledger(&bytes, &profile->merge.ledger);
        put_names(&bytes, writer, &listing.names);
        pfk_put_uleb(&bytes, profile->sample->functions.count);
    }
    ok = ok && pfk_write_functions(profile, listing.by_key, profile->sample->functions.count,
                                   writer->threads, &memory, put_function, listing.rank, err);
    if (ok && !bytes.failed)
        pfk_put_u64(&bytes, pfk_hash(bytes.data, bytes.size));
    ok = ok && pfk_output_drain(writer->output, &bytes, err);
    pfk_buffer_free(&bytes);
    pfk_listing_free(&listing);
    return ok;
}

typedef struct decoder {
    pfk_cursor in;
    pfk_builder *builder; /* only notes where the functions are */
    pfk_profile *profile;
    pfk_ids names;
    PFK_VEC(pfk_frame) frames;
    pfk_workspace work;
} decoder;

static bool take_wide(pfk_cursor *in, const char *what, pfk_u128 *value)
{
    uint64_t low;
    uint64_t high;
    if (!pfk_take_uleb(in, what, &low) || !pfk_take_uleb(in, what, &high))
        return false;
    *value = (pfk_u128)high << 64 | low;
    return true;
}

static bool take_cause(pfk_cursor *in, const char *what, const char **cause)
{
    size_t size;
    if (!pfk_take_string(in, what, cause, &size))
        return false;
    *cause = size ? *cause : NULL;
    return true;
}

static bool take_row(pfk_cursor *in, pfk_ledger_row *row)
{
    /* Lower bit patterns are the numbers from 0 up to this, which is 128 bits times 128 bits. */
    const mass_bits bound = {.value = 0x1p257};
    size_t size;
    mass_bits mass;
    uint64_t has_functions;
    if (!pfk_take_string(in, "an input's path", &row->path, &size) ||
        !take_cause(in, "why an input was skipped", &row->skipped) ||
        !take_cause(in, "why an input is blank", &row->blank) ||
        !pfk_take_uleb(in, "a weight", &row->weight.whole) ||
        !pfk_take_uleb(in, "a weight's fraction", &row->weight.fraction) ||
        !pfk_take_uleb(in, "an input's samples", &row->samples) ||
        !pfk_take_below(in, "an input's mass", bound.bits, &mass.bits) ||
        !pfk_take_below(in, "the mark for functions", 2, &has_functions))
        return false;
    row->mass = mass.value;
    row->has_functions = has_functions;
    return true;
}

static bool take_ledger(pfk_cursor *in, pfk_profile *profile)
{
    pfk_ledger ledger = {0};
    if (!pfk_take_uleb(in, "the number of carried functions", &ledger.carried.functions) ||
        !pfk_take_uleb(in, "the moved samples", &ledger.carried.moved) ||
        !pfk_take_uleb(in, "the renamed samples", &ledger.carried.renamed) ||
        !pfk_take_uleb(in, "the dropped samples", &ledger.carried.dropped) ||
        !pfk_take_count(in, "the number of listed inputs", 8, &ledger.count))
        return false;
    pfk_ledger_row *borrowing = pfk_allocate(ledger.count, sizeof *borrowing);
    bool ok = borrowing || pfk_fail_memory(in->err);
    for (size_t i = 0; ok && i < ledger.count; i++)
        ok = take_row(in, &borrowing[i]);
    ledger.rows = ledger.count ? borrowing : NULL;
    ok = ok && (pfk_copy_ledger(&ledger, &profile->arena) || pfk_fail_memory(in->err));
    if (ok)
        profile->merge.ledger = ledger;
    free(borrowing);
    return ok;
}

/* Also checks the hash, and leaves it out of the cursor. */
static bool take_header(pfk_cursor *in, pfk_profile *profile)
{
    const uint8_t *magic;
    uint64_t version;
    if (!pfk_take_bytes(in, "the magic number", MAGIC_SIZE, &magic) ||
        !pfk_take_uleb(in, "the version", &version))
        return false;
    if (!version || version > VERSION)
        return pfk_cursor_fail(in, magic + MAGIC_SIZE, PFK_E_UNSUPPORTED,
                               "a partial merge of version %" PRIu64
                               "; this profkit reads versions 1 to %d",
                               version, VERSION);
    if (pfk_cursor_left(in) < HASH_SIZE ||
        pfk_load_u64(in->end - HASH_SIZE) !=
            pfk_hash(in->start, (size_t)(in->end - in->start) - HASH_SIZE))
        return pfk_cursor_fail(in, in->end, PFK_E_MALFORMED,
                               "the partial merge is damaged or cut short: its hash is wrong");
    in->end -= HASH_SIZE;
    uint64_t flags;
    struct pfk_merge_state *merge = &profile->merge;
    if (!pfk_take_below(in, "the flag word", 2ULL * PFK_MEMORY_EVENTS, &flags))
        return false;
    if (flags & PFK_FLOW ? flags % PFK_FLOW : flags / PFK_FLOW)
        return pfk_cursor_fail(in, in->at - 1, PFK_E_MALFORMED, "the flags contradict each other");
    profile->flags = (uint32_t)flags;
    return pfk_take_below(in, "the number of inputs", 1ULL << 48, &merge->inputs) &&
           pfk_take_uleb(in, "the program's hash", &merge->aligned_to) &&
           take_wide(in, "the sum of samples", &merge->normalization.samples) &&
           take_wide(in, "the sum of weights", &merge->normalization.weight) &&
           (version < 2 || take_ledger(in, profile));
}

static bool take_names(decoder *job)
{
    pfk_cursor *in = &job->in;
    pfk_pool *pool = job->profile->pool;
    size_t left;
    if (!pfk_take_count(in, "the number of names", 1, &left))
        return false;
    for (; left; left--) {
        uint64_t size;
        uint64_t guid = 0;
        const uint8_t *bytes = NULL;
        if (!pfk_take_below(in, "a name's length", PFK_MAX_NAME_SIZE + 2, &size) ||
            !(size ? pfk_take_bytes(in, "a name", size - 1, &bytes)
                   : pfk_take_uleb(in, "a GUID", &guid)))
            return false;
        uint32_t name = size ? pfk_intern_string(pool, (const char *)bytes, size - 1)
                             : pfk_intern_guid(pool, guid);
        if (!name || !pfk_vec_push(&job->names, name))
            return pfk_fail_memory(in->err);
        if (!size && job->profile->flags & PFK_FLOW)
            return pfk_cursor_fail(in, in->at - 1, PFK_E_MALFORMED, "BOLT's names are no GUIDs");
        job->profile->flags |= size ? 0 : PFK_MD5;
    }
    return true;
}

static bool take_symbols(decoder *job)
{
    pfk_cursor *in = &job->in;
    size_t left;
    if (!pfk_take_count(in, "the number of symbols", 1, &left))
        return false;
    for (uint64_t index; left; left--) {
        const uint8_t *start = in->at;
        if (!pfk_take_below(in, "a symbol's name index", job->names.count, &index))
            return false;
        if (pfk_name_is_guid(job->profile->pool, job->names.items[index]))
            return pfk_cursor_fail(in, start, PFK_E_MALFORMED, "a symbol is a GUID");
        if (!pfk_vec_push(&job->profile->sample->symbols, job->names.items[index]))
            return pfk_fail_memory(in->err);
    }
    return true;
}

static bool take_frames(decoder *job)
{
    pfk_cursor *in = &job->in;
    const uint8_t *start = in->at;
    uint64_t count;
    uint64_t most = job->profile->flags & PFK_CONTEXTS ? PFK_MAX_DEPTH : 1;
    if (!pfk_take_below(in, "the number of frames", most + 1, &count))
        return false;
    pfk_location location = 0;
    for (job->frames.count = 0; job->frames.count < count;) {
        uint64_t index;
        if (!pfk_take_below(in, "a frame's name index", job->names.count, &index) ||
            !pfk_take_location(in, &location))
            return false;
        pfk_frame frame = {job->names.items[index], pfk_line_of(location),
                           pfk_discriminator_of(location)};
        if (!pfk_vec_push(&job->frames, frame))
            return pfk_fail_memory(in->err);
    }
    return (count && !location) ||
           pfk_cursor_fail(in, start, PFK_E_MALFORMED, "a context is empty or ends in a call");
}

/* Whether record `i` can follow those before it. */
static bool is_well_placed(const decoder *job, const pfk_record *record, size_t i)
{
    if (i == 0)
        return record->key == pfk_key(0, PFK_NODE, 0) &&
               record->name == job->frames.items[job->frames.count - 1].name;
    if (i == 1)
        return record->key == pfk_key(1, PFK_HEAD, 0) && !record->name;
    size_t depth = pfk_depth_of(record);
    if (!depth || depth > pfk_depth_of(record - 1) + pfk_is_node(record - 1))
        return false;
    if (job->profile->flags & PFK_FLOW && pfk_is_node(record))
        return false;
    if (pfk_kind_of(record) == PFK_LINE)
        return !record->name || record[-1].key == record->key;
    return pfk_kind_of(record) != PFK_HEAD && record->name &&
           depth + pfk_is_node(record) <= PFK_MAX_DEPTH + 1;
}

static bool take_record(decoder *job, const pfk_function *function, size_t i)
{
    pfk_cursor *in = &job->in;
    const uint8_t *start = in->at;
    uint64_t tag;
    pfk_location location;
    uint64_t name;
    pfk_record *record = &function->records[i];
    *record = (pfk_record){0};
    if (!pfk_take_below(in, "a record's depth and kind", 4ULL * PFK_DEPTHS, &tag) ||
        !pfk_take_location(in, &location) ||
        !pfk_take_below(in, "a name index", job->names.count + 1, &name) ||
        !pfk_take_varying_uleb(in, "a count", &record->count) ||
        (function->fractions && !pfk_take_uleb(in, "a fraction", &function->fractions[i])))
        return false;
    record->key = pfk_key(tag / 4, (pfk_kind)(tag % 4), location);
    record->name = name ? job->names.items[name - 1] : 0;
    if (!is_well_placed(job, record, i))
        return pfk_cursor_fail(in, start, PFK_E_MALFORMED, "a record is out of place");
    if (!pfk_is_node(record))
        return true;
    uint64_t checksum;
    uint64_t attributes;
    if (!pfk_take_uleb(in, "a checksum", &checksum) ||
        !pfk_take_below(in, "an attribute word", 1ULL << 32, &attributes))
        return false;
    job->profile->flags |= checksum && !(job->profile->flags & PFK_FLOW) ? PFK_PROBES : 0;
    return pfk_set_meta(job->work.pool, record, (pfk_meta){checksum, (uint32_t)attributes}) ||
           pfk_fail_memory(in->err);
}

static bool take_function(decoder *job)
{
    pfk_cursor *in = &job->in;
    pfk_profile *profile = job->profile;
    uint64_t offset = (uint64_t)(in->at - in->start);
    uint64_t has_fractions;
    size_t count;
    if (!take_frames(job) || !pfk_take_below(in, "the mark for fractions", 2, &has_fractions) ||
        !pfk_take_count(in, "the number of records", 5, &count))
        return false;
    if (count < 2)
        return pfk_cursor_fail(in, in->at, PFK_E_MALFORMED, "a function lacks its first records");
    pfk_function function = {
        .records = pfk_arena_allocate(&profile->arena, count * sizeof(pfk_record)),
        .fractions =
            has_fractions ? pfk_arena_allocate(&profile->arena, count * sizeof(uint64_t)) : NULL,
        .count = (uint32_t)count,
        .context = pfk_intern_context(profile->pool, job->frames.items, job->frames.count),
    };
    if (!function.records || (has_fractions && !function.fractions) || !function.context)
        return pfk_fail_memory(in->err);
    for (size_t i = 0; i < count; i++)
        if (!take_record(job, &function, i))
            return false;
    return (pfk_canonicalize(&job->work, &function) &&
            pfk_vec_push(&profile->sample->functions, function) &&
            pfk_builder_locate(job->builder, function.context, offset)) ||
           pfk_fail_memory(in->err);
}

static bool take_file(decoder *job)
{
    size_t left;
    if (!take_header(&job->in, job->profile) || !take_names(job) || !take_symbols(job) ||
        !pfk_take_count(&job->in, "the number of functions", 1, &left))
        return false;
    for (; left; left--)
        if (!take_function(job))
            return false;
    job->profile->saturated |= job->work.saturated;
    return pfk_take_end(&job->in) &&
           (pfk_fold_repeats(job->profile) || pfk_fail_memory(job->in.err));
}

static bool read_partial(pfk_reader *reader, pfk_error *err)
{
    pfk_buffer scratch = {0};
    decoder job = {
        .profile = reader->profile, .builder = reader->builders, .work.pool = reader->pool};
    bool ok = pfk_input_cursor(reader->input, &scratch, &job.in, err) && take_file(&job);
    free(job.names.items);
    free(job.frames.items);
    pfk_workspace_free(&job.work);
    pfk_buffer_free(&scratch);
    return ok;
}

static bool sniff(const char *head, size_t size)
{
    return size && !memcmp(head, MAGIC, PFK_MIN(size, MAGIC_SIZE));
}

const pfk_format pfk_format_partial = {
    .name = "partial",
    .keeps = PFK_KEEPS_SAMPLE_PROFILE | PFK_KEEPS_COPIES | PFK_KEEPS_FRACTIONS,
    .is_binary = true,
    .sniff = sniff,
    .read = read_partial,
    .write = write_partial,
};
