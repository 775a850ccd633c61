/* The container: a header, and a stream of records, some of which hold more in one zstd stream. */
#include "generate/recordings/perf_data/directory.h"
#include "generate/recordings/perf_data/order.h"

#include <errno.h>
#include <zstd.h>

enum {
    MAGIC_SIZE = 8,
    PIPE_HEADER_SIZE = 16,
    RECORD_HEADER_SIZE = 8,
    SECTION_SIZE = 16, /* an offset and a size */
    /* In the header of a file. */
    EVENT_SIZE_AT = 16,
    EVENTS_AT = 24,
    DATA_AT = 40,
    FEATURES_AT = 72,
    FILE_HEADER_SIZE = 104,
    /* Features. */
    HAS_BUILD_IDS = 1 << 2,
    EVENT_NAMES_BIT = 12,
    HAS_EVENT_NAMES = 1 << EVENT_NAMES_BIT,
    HAS_STATISTICS = 1 << 19,
    IS_DIRECTORY = 1 << 24,
};

typedef struct stream {
    pfk_buffer bytes;
    size_t used;
} stream;

typedef struct perf_file {
    pfk_recording *recording;
    pfk_perf_order order;
    pfk_input *input; /* the recording's, or in a directory the file that is being read */
    pfk_buffer path;  /* of that file */
    size_t parts;     /* how many files of the directory this pass has opened after the first */
    pfk_range data;   /* where the first file has its records */
    stream stored, unpacked;
    uint64_t offset;   /* of `stored` */
    uint64_t data_end; /* UINT64_MAX if it is not known */
    uint64_t skipping; /* bytes that are no records */
    bool ended;
    ZSTD_DStream *zstd;
    ZSTD_inBuffer packed; /* what is left of a record in `stored` */
    bool is_unpacking;
} perf_file;

bool pfk_is_perf_data(const char *head, size_t size)
{
    return size >= MAGIC_SIZE &&
           (!memcmp(head, "PERFILE2", MAGIC_SIZE) || !memcmp(head, "2ELIFREP", MAGIC_SIZE));
}

bool pfk_has_perf_parts(const char *head, size_t size)
{
    return size >= FILE_HEADER_SIZE && *head == 'P' && pfk_is_perf_data(head, size) &&
           pfk_load_u64(head + MAGIC_SIZE) != PIPE_HEADER_SIZE &&
           pfk_load_u64(head + FEATURES_AT) & IS_DIRECTORY;
}

/* `section` points to its offset and size, which are at `where` in the file. */
static bool load_section(const perf_file *self, const void *section, uint64_t where,
                         const char *name, pfk_buffer *scratch, pfk_cursor *bytes, pfk_error *err)
{
    uint64_t offset = pfk_load_u64(section);
    uint64_t size = pfk_load_u64((const char *)section + sizeof offset);
    uint64_t file_size;
    const char *data = "";
    if (!pfk_input_size(self->recording->input, &file_size, err))
        return false;
    if (offset > file_size || size > file_size - offset)
        return pfk_fail_at_offset(err, PFK_E_TRUNCATED, where,
                                  "%s: past the end of the file, which may be cut short", name);
    if (size && !pfk_input_range(self->recording->input, offset, size, scratch, &data, err))
        return false;
    *bytes = pfk_cursor_over(data, size, offset, name, err);
    return true;
}

static bool read_events(perf_file *self, const char *header, pfk_error *err)
{
    uint64_t size = pfk_load_u64(header + EVENT_SIZE_AT);
    pfk_buffer scratch[2] = {0};
    pfk_cursor all;
    bool ok = (size >= SECTION_SIZE || pfk_fail_at_offset(err, PFK_E_MALFORMED, EVENT_SIZE_AT,
                                                          "the size of an event is too small")) &&
              load_section(self, header + EVENTS_AT, EVENTS_AT, "events", &scratch[0], &all, err);
    /* Sections of IDs could overlap, and so be far longer together than the file. */
    for (uint64_t id_bytes = 0, file_size = 0; ok && pfk_cursor_left(&all);) {
        const uint8_t *event;
        pfk_cursor ids;
        ok = pfk_take_bytes(&all, "event", size, &event) &&
             pfk_input_size(self->recording->input, &file_size, err) &&
             load_section(self, all.at - SECTION_SIZE, all.origin, "event IDs", &scratch[1], &ids,
                          err) &&
             ((id_bytes += pfk_cursor_left(&ids)) <= file_size ||
              pfk_cursor_fail(&all, event, PFK_E_MALFORMED, "the lists of IDs overlap")) &&
             pfk_add_perf_event(&self->order.events,
                                pfk_cursor_over(event, size - SECTION_SIZE, 0, NULL, err), ids);
    }
    pfk_buffer_free(&scratch[0]);
    pfk_buffer_free(&scratch[1]);
    return ok;
}

static size_t size_of_record(const void *header)
{
    return pfk_load_u64(header) >> 48;
}

static bool take_record(pfk_cursor *in, pfk_perf_record *record)
{
    const uint8_t *start = in->at;
    uint64_t header;
    if (!pfk_take_u64(in, "record", &header))
        return false;
    *record = (pfk_perf_record){(uint32_t)header, (uint16_t)(header >> 32), *in};
    if (size_of_record(start) < RECORD_HEADER_SIZE)
        return pfk_cursor_fail(in, start, PFK_E_MALFORMED, "a record is shorter than its header");
    bool ok = pfk_take_bytes(in, "record", size_of_record(start) - RECORD_HEADER_SIZE, &start);
    record->body.end = in->at;
    return ok;
}

/* The sections of the features are listed after the data, in the order of their bits. */
static bool load_feature(const perf_file *self, uint64_t features, uint64_t feature,
                         const char *name, pfk_buffer scratch[2], pfk_cursor *bytes, pfk_error *err)
{
    uint64_t where = pfk_saturating_add(
        self->data_end, SECTION_SIZE * (uint64_t)__builtin_popcountll(features & (feature - 1)));
    pfk_cursor section;
    return load_section(self, (uint64_t[]){htole64(where), htole64(SECTION_SIZE)}, DATA_AT, "data",
                        &scratch[0], &section, err) &&
           load_section(self, section.at, where, name, &scratch[1], bytes, err);
}

/* Early versions of perf 6.12 write zeros after each entry. Returns whether another follows. */
static bool skip_padding(pfk_cursor *list)
{
    static const char zeros[RECORD_HEADER_SIZE];
    while (pfk_cursor_left(list) &&
           !memcmp(list->at, zeros, PFK_MIN(sizeof zeros, pfk_cursor_left(list))))
        list->at += PFK_MIN(sizeof(uint32_t), pfk_cursor_left(list));
    return pfk_cursor_left(list);
}

static bool read_features(perf_file *self, uint64_t features, pfk_error *err)
{
    pfk_buffer scratch[2] = {0};
    pfk_cursor names;
    pfk_cursor list = {0};
    bool ok =
        (!(features & HAS_EVENT_NAMES) ||
         (load_feature(self, features, HAS_EVENT_NAMES, "event names", scratch, &names, err) &&
          pfk_unpack_event_names(&self->order.events, names))) &&
        (!(features & HAS_BUILD_IDS) ||
         load_feature(self, features, HAS_BUILD_IDS, "build IDs", scratch, &list, err));
    for (pfk_perf_record record; ok && skip_padding(&list);) {
        ok = take_record(&list, &record);
        record.type = PFK_RECORD_BUILD_ID;
        ok = ok && pfk_order_record(&self->order, record);
    }
    pfk_buffer_free(&scratch[0]);
    pfk_buffer_free(&scratch[1]);
    return ok;
}

/* perf writes the size of the data, and the features, only when it ends in good order. */
static bool read_header(perf_file *self, pfk_error *err)
{
    size_t size;
    const char *head = pfk_input_head(self->recording->input, &size);
    if (*head != 'P')
        return pfk_fail(err, PFK_E_UNSUPPORTED, "recorded on a big-endian processor");
    self->data_end = UINT64_MAX;
    self->skipping = PIPE_HEADER_SIZE;
    if (size >= PIPE_HEADER_SIZE && pfk_load_u64(head + MAGIC_SIZE) == PIPE_HEADER_SIZE)
        return true;
    if (size < FILE_HEADER_SIZE)
        return pfk_fail_at_offset(err, PFK_E_TRUNCATED, size, "the header is cut short");
    char header[FILE_HEADER_SIZE];
    memcpy(header, head, sizeof header);
    uint64_t data_size = pfk_load_u64(header + DATA_AT + sizeof data_size);
    uint64_t features = pfk_load_u64(header + FEATURES_AT);
    if (features & HAS_STATISTICS)
        return pfk_refuse_statistics(err);
    bool has_parts = pfk_has_perf_parts(head, size);
    if (has_parts && !(self->recording->path && pfk_is_regular_file(self->recording->path)))
        return pfk_fail(err, PFK_E_UNSUPPORTED,
                        "perf record --threads put its samples in other files; pass the directory");
    self->skipping = pfk_load_u64(header + DATA_AT);
    if (data_size)
        self->data_end = PFK_MIN(pfk_saturating_add(self->skipping, data_size), UINT64_MAX - 1);
    else
        pfk_error_set(&self->recording->warning, PFK_E_TRUNCATED, 0, PFK_NO_OFFSET,
                      "perf did not finish this file; its samples are read as far as they go");
    self->data = (pfk_range){self->skipping, self->data_end};
    self->order.pass = has_parts ? PFK_EVENT_PASS : PFK_ONE_PASS;
    return read_events(self, header, err) && (!data_size || read_features(self, features, err));
}

static size_t left_in(const stream *in)
{
    return in->bytes.size - in->used;
}

static bool has_record(const stream *in)
{
    return left_in(in) >= RECORD_HEADER_SIZE &&
           left_in(in) >= size_of_record(in->bytes.data + in->used);
}

/* Forget what was used, and make room for more. NULL for lack of memory. */
static char *make_room(stream *in)
{
    if (in->used)
        memmove(in->bytes.data, in->bytes.data + in->used, left_in(in));
    in->bytes.size = left_in(in);
    in->used = 0;
    return pfk_buffer_reserve(&in->bytes, PFK_CHUNK_SIZE);
}

/* Go on with the next file of a directory, or else with the first again. */
static bool open_part(perf_file *self, bool is_first, pfk_error *err)
{
    if (self->input != self->recording->input)
        pfk_input_close(self->input);
    self->input = self->recording->input;
    self->path.size = 0;
    self->parts = is_first ? 0 : self->parts + 1;
    pfk_put_string(&self->path, self->recording->path);
    if (!is_first)
        pfk_put_format(&self->path, ".%zu", self->parts - 1);
    pfk_put_char(&self->path, 0);
    pfk_input *input;
    if (self->path.failed)
        return pfk_fail_memory(err);
    if (!pfk_input_open(self->path.data, &input, err))
        return false;
    self->input = input;
    self->offset = self->stored.used = self->stored.bytes.size = 0;
    self->unpacked.used = self->unpacked.bytes.size = 0;
    self->skipping = is_first ? self->data.start : 0;
    self->data_end = is_first ? self->data.end : UINT64_MAX;
    ZSTD_freeDStream(self->zstd);
    self->zstd = NULL;
    return true;
}

static bool end_recording(perf_file *self, pfk_error *err)
{
    self->ended = true;
    uint64_t lost = PFK_MAX(self->order.lost_records, self->order.lost_samples);
    if (lost && !self->recording->warning.code)
        pfk_error_set(
            &self->recording->warning, PFK_E_LOSS, 0, PFK_NO_OFFSET,
            "perf lost %llu record%s; sample less often, or give it a larger buffer with -m",
            (unsigned long long)lost, pfk_plural(lost));
    return pfk_release_all(&self->order) || pfk_fail_memory(err);
}

static bool end_file(perf_file *self, pfk_error *err)
{
    bool is_cut = left_in(&self->stored) || left_in(&self->unpacked);
    if (self->parts
            ? is_cut && self->data.end != UINT64_MAX
            : self->data_end != UINT64_MAX && (self->offset < self->data_end || self->skipping))
        return pfk_fail_at_offset(err, PFK_E_TRUNCATED, self->offset,
                                  "the data ends within a record, or before its stated size");
    if (is_cut && !self->recording->warning.code)
        pfk_error_set(&self->recording->warning, PFK_E_TRUNCATED, 0, self->offset,
                      "the last record is cut short; those before it are read");
    if (self->order.pass == PFK_ONE_PASS)
        return end_recording(self, err);
    if (open_part(self, false, err))
        return true;
    if (err->os_errno != ENOENT || self->parts == 1)
        return false;
    return self->order.pass == PFK_SAMPLE_PASS
               ? end_recording(self, err)
               : (pfk_begin_sample_pass(&self->order) || pfk_fail_memory(err)) &&
                     open_part(self, true, err);
}

static bool read_more(perf_file *self, pfk_error *err)
{
    self->offset += self->stored.used;
    char *room = make_room(&self->stored);
    size_t got;
    if (!room)
        return pfk_fail_memory(err);
    if (!pfk_input_read(
            self->input, room,
            PFK_MIN(PFK_CHUNK_SIZE, self->data_end - self->offset - self->stored.bytes.size), &got,
            err))
        return false;
    self->stored.bytes.size += got;
    return got || end_file(self, err);
}

static bool unpack_more(perf_file *self, pfk_error *err)
{
    ZSTD_outBuffer out = {make_room(&self->unpacked), PFK_CHUNK_SIZE, 0};
    if (!out.dst || (!self->zstd && !(self->zstd = ZSTD_createDStream())))
        return pfk_fail_memory(err);
    size_t status = ZSTD_decompressStream(self->zstd, &out, &self->packed);
    if (ZSTD_isError(status))
        return pfk_fail_at_offset(err, PFK_E_MALFORMED,
                                  self->offset + self->stored.used - self->packed.size,
                                  "cannot unpack zstd data: %s", ZSTD_getErrorName(status));
    self->unpacked.bytes.size += out.pos;
    self->is_unpacking = self->packed.pos < self->packed.size || out.pos == out.size;
    return true;
}

static bool handle_stored(perf_file *self, pfk_perf_record record)
{
    uint64_t size = pfk_cursor_left(&record.body);
    uint64_t feature;
    uint32_t short_size = 0;
    const uint8_t *packed;
    switch (record.type) {
    case PFK_RECORD_COMPRESSED:
    case PFK_RECORD_COMPRESSED2:
        if ((record.type == PFK_RECORD_COMPRESSED2 &&
             !pfk_take_u64(&record.body, "packed size", &size)) ||
            !pfk_take_bytes(&record.body, "packed data", size, &packed))
            return false;
        self->packed = (ZSTD_inBuffer){packed, size, 0};
        self->is_unpacking = true;
        return true;
    case PFK_RECORD_FEATURE:
        return pfk_take_u64(&record.body, "feature", &feature) &&
               (feature != EVENT_NAMES_BIT ||
                pfk_unpack_event_names(&self->order.events, record.body));
    case PFK_RECORD_STAT_CONFIG:
        return pfk_refuse_statistics(record.body.err);
    case PFK_RECORD_AUXTRACE:
        self->recording->has_trace = true;
        return pfk_take_u64(&record.body, "size of the trace", &self->skipping);
    case PFK_RECORD_TRACING_DATA:
        if (!pfk_take_u32(&record.body, "size of the tracing data", &short_size))
            return false;
        self->skipping = short_size;
        return true;
    default:
        return pfk_order_record(&self->order, record);
    }
}

static bool next_record(perf_file *self, stream *from, pfk_perf_record *record, pfk_error *err)
{
    pfk_cursor in = pfk_cursor_over(from->bytes.data + from->used, left_in(from),
                                    self->offset + self->stored.used, NULL, err);
    in.unpacked = from == &self->unpacked;
    bool ok = take_record(&in, record);
    from->used += (size_t)(in.at - in.start);
    return ok;
}

static bool advance(perf_file *self, pfk_error *err)
{
    pfk_perf_record record;
    if (has_record(&self->unpacked))
        return next_record(self, &self->unpacked, &record, err) &&
               pfk_order_record(&self->order, record);
    if (self->is_unpacking)
        return unpack_more(self, err);
    size_t skipped = PFK_MIN(self->skipping, left_in(&self->stored));
    self->stored.used += skipped;
    self->skipping -= skipped;
    if (!has_record(&self->stored))
        return read_more(self, err);
    return next_record(self, &self->stored, &record, err) && handle_stored(self, record);
}

static bool fill(void *reader, pfk_chunk *chunk, pfk_error *err)
{
    perf_file *self = reader;
    while (!pfk_take_samples(&self->order, &chunk->bytes) && !self->ended)
        if (!advance(self, err))
            return pfk_fail_in(err, self->parts ? self->path.data : NULL);
    return true;
}

static bool count(void *reader, const pfk_chunk *chunk, pfk_counter_set *counters)
{
    perf_file *self = reader;
    const char *end = chunk->bytes.data + chunk->bytes.size;
    for (const char *at = chunk->bytes.data; at < end;) {
        pfk_sample sample;
        memcpy(&sample, at, sizeof sample);
        sample.stack = (const void *)(at + sizeof sample);
        sample.branches = (const void *)(sample.stack + sample.depth);
        at = (const char *)(sample.branches + sample.branch_count);
        if (!pfk_count_sample(counters, &self->recording->processes, &sample))
            return false;
    }
    return true;
}

bool pfk_read_perf_data(pfk_recording *recording, pfk_error *err)
{
    pfk_interner copies;
    pfk_interner_init(&copies);
    perf_file self = {recording,
                      {&recording->processes,
                       {recording->processes.targets->pool, recording->processes.options},
                       &copies},
                      recording->input};
    bool ok = read_header(&self, err) && pfk_read_chunks(recording, fill, count, &self, err);
    if (self.input != recording->input)
        pfk_input_close(self.input);
    pfk_buffer_free(&self.path);
    pfk_perf_order_free(&self.order);
    pfk_interner_free(&copies);
    pfk_buffer_free(&self.stored.bytes);
    pfk_buffer_free(&self.unpacked.bytes);
    ZSTD_freeDStream(self.zstd);
    return ok;
}
