/* Saving and loading the functions and symbols of a sample profile in a partial merge. */
#include "formats/sample/io.h"

#include "formats/partial/names.h"
#include "formats/sample/location.h"
#include "model/sample/sum.h"

enum {
    RECORD_ROOM = 8 * PFK_ULEB_ROOM
};

/* The file's numbers for the kinds of entry, both ways. */
static const pfk_kind kinds[] = {PFK_HEAD, PFK_LINE, PFK_VTABLE, PFK_NODE};
static const uint8_t kind_numbers[] = {
    [PFK_HEAD] = 0, [PFK_LINE] = 1, [PFK_VTABLE] = 2, [PFK_NODE] = 3};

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
        at = pfk_encode_uleb(at, 4 * pfk_depth_of(record) + kind_numbers[pfk_kind_of(record)]);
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

static void put_symbols(pfk_buffer *out, const uint8_t *roles, const pfk_ids *names)
{
    size_t count = 0;
    for (size_t i = 0; i < names->count; i++)
        count += !!(roles[names->items[i]] & PFK_AS_SYMBOL);
    pfk_put_uleb(out, count);
    for (size_t i = 0; i < names->count; i++)
        if (roles[names->items[i]] & PFK_AS_SYMBOL)
            pfk_put_uleb(out, i);
}

bool pfk_save_samples(const pfk_writer *writer, pfk_error *err)
{
    const pfk_profile *profile = writer->profile;
    size_t count = profile->sample->functions.count;
    pfk_listing listing;
    pfk_buffer tables = {0};
    bool ok = pfk_listing_of(profile, writer->usage, UINT32_MAX, &listing) || pfk_fail_memory(err);
    if (ok) {
        pfk_put_name_table(&tables, writer->pool, &listing.names);
        put_symbols(&tables, writer->usage->roles, &listing.names);
        pfk_put_uleb(&tables, count);
    }
    ok = ok && pfk_output_drain(writer->output, &tables, err) &&
         pfk_write_functions(profile, listing.by_key, count, writer->threads, writer->output,
                             put_function, listing.rank, err);
    pfk_buffer_free(&tables);
    pfk_listing_free(&listing);
    return ok;
}

typedef struct decoder {
    pfk_cursor *in;
    pfk_observer *observer;
    pfk_profile *profile;
    pfk_ids names;
    PFK_VEC(pfk_frame) frames;
    pfk_workspace work;
} decoder;

static bool take_symbols(decoder *job)
{
    pfk_cursor *in = job->in;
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
    pfk_cursor *in = job->in;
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
    if (pfk_kind_of(record) == PFK_LINE)
        return !record->name || record[-1].key == record->key;
    return pfk_kind_of(record) != PFK_HEAD && record->name &&
           depth + pfk_is_node(record) <= PFK_MAX_DEPTH + 1;
}

static bool take_record(decoder *job, const pfk_function *function, size_t i)
{
    pfk_cursor *in = job->in;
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
    record->key = pfk_key(tag / 4, kinds[tag % 4], location);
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
    job->profile->flags |= checksum ? PFK_PROBES : 0;
    return pfk_set_meta(job->work.pool, record, (pfk_meta){checksum, (uint32_t)attributes}) ||
           pfk_fail_memory(in->err);
}

static bool take_function(decoder *job)
{
    pfk_cursor *in = job->in;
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
            pfk_observe_position(job->observer, function.context, offset)) ||
           pfk_fail_memory(in->err);
}

bool pfk_load_samples(pfk_reader *reader, pfk_cursor *in)
{
    pfk_profile *profile = reader->profile;
    decoder job = {in, reader->observer, profile, .work.pool = reader->pool};
    bool has_guids = false;
    size_t left = 0;
    bool ok = pfk_take_name_table(in, reader->pool, &job.names, &has_guids) && take_symbols(&job) &&
              pfk_take_count(in, "the number of functions", 1, &left);
    for (; ok && left; left--)
        ok = take_function(&job);
    profile->flags |= has_guids ? PFK_MD5 : 0;
    profile->saturated |= job.work.saturated;
    free(job.names.items);
    free(job.frames.items);
    pfk_workspace_free(&job.work);
    return ok && (pfk_fold_repeats(profile) || pfk_fail_memory(in->err));
}
