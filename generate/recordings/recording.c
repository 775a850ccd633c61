/*
 * What the readers share: threads that take turns to fill a chunk, and count theirs in parallel.
 */
#include "generate/recordings/recording.h"

#include "base/files/lines.h"
#include "base/text/scan.h"

typedef struct chunk_reader {
    pfk_recording *recording;
    pfk_chunk_source *fill;
    pfk_chunk_sink *count;
    void *reader;
    pthread_mutex_t lock; /* guards the source and the rest */
    uint64_t chunks;
    bool ended;
} chunk_reader;

static bool take_chunk(chunk_reader *self, pfk_chunk *chunk, pfk_error *err)
{
    pthread_mutex_lock(&self->lock);
    chunk->bytes.size = 0;
    chunk->index = self->chunks++;
    bool ok = self->ended || self->fill(self->reader, chunk, err);
    self->ended = !ok || !chunk->bytes.size;
    pthread_mutex_unlock(&self->lock);
    return ok;
}

static bool work(void *context, unsigned worker, size_t item, pfk_error *err)
{
    (void)item;
    chunk_reader *self = context;
    pfk_counter_set *counters = &self->recording->counters[worker];
    pfk_chunk chunk = {0};
    bool ok;
    do {
        pfk_forget_process(counters);
        ok = take_chunk(self, &chunk, err) &&
             (!chunk.bytes.size || self->count(self->reader, &chunk, counters) ||
              pfk_fail_memory(err));
    } while (ok && chunk.bytes.size);
    pfk_buffer_free(&chunk.bytes);
    return ok;
}

bool pfk_read_chunks(pfk_recording *recording, pfk_chunk_source *fill, pfk_chunk_sink *count,
                     void *reader, pfk_error *err)
{
    chunk_reader self = {recording, fill, count, reader};
    pfk_lock_init(&self.lock);
    return (pfk_processes_begin(&recording->processes) || pfk_fail_memory(err)) &&
           pfk_parallel_for(recording->threads, recording->threads, work, &self, err);
}

bool pfk_sole_binary(const pfk_recording *recording, pfk_error *err)
{
    return recording->processes.targets->list.count == 1 ||
           pfk_fail(err, PFK_E_UNSUPPORTED,
                    "these counts do not say which binary they are of; give just that binary");
}

bool pfk_check_text(const char *head, size_t size, pfk_error *err)
{
    const char *carriage_return = memchr(head, '\r', size);
    bool lacks_lines = carriage_return && carriage_return + 1 < head + size &&
                       !memchr(head, '\n', size) && !memchr(head, 0, size);
    return pfk_check_not_utf16(head, size, err) &&
           (!lacks_lines ||
            pfk_fail_at_line(err, PFK_E_MALFORMED, 1,
                             "the line has a stray carriage return; end lines with LF or CRLF"));
}

bool pfk_refuse_statistics(pfk_error *err)
{
    return pfk_fail(
        err, PFK_E_UNSUPPORTED,
        "this file has the totals of perf stat record, and no samples; use perf record");
}

pfk_bytes pfk_parse_build_id(pfk_bytes text, uint8_t room[PFK_MAX_BUILD_ID])
{
    const char *digits = text.bytes;
    size_t size = 0;
    unsigned any = 0;
    for (size_t i = pfk_starts_with(text, "0x") ? 2 : 0; i < text.size; i += 2) {
        unsigned high = pfk_hex_digit(digits[i]);
        unsigned low = i + 1 < text.size ? pfk_hex_digit(digits[i + 1]) : 16;
        if (high >= 16 || low >= 16)
            return (pfk_bytes){room, 0};
        any |= high | low;
        if (size < PFK_MAX_BUILD_ID)
            room[size++] = (uint8_t)(high << 4 | low);
    }
    return (pfk_bytes){room, any ? size : 0};
}
