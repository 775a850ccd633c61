/* Cutting the text into chunks of whole samples, and applying its events in order. */
#include "generate/recordings/perf_script/script.h"

#include "base/files/lines.h"

enum {
    LONGEST_SAMPLE = 16 << 20
};

typedef struct script {
    pfk_recording *recording;
    pfk_buffer rest; /* read, but in no chunk yet */
    uint64_t offset; /* of that */
    bool ended, has_branches;
    bool lacks_last_newline;
    pthread_mutex_t lock;
    PFK_VEC(pfk_line_statistics) by_chunk; /* by chunk */
} script;

/* A hexadecimal digit or a file's parenthesis tells a record's slash from a path's. */
static bool has_branch(const char *start, const char *end)
{
    for (const char *at = start; (at = memmem(at, (size_t)(end - at), "/0x", 3)); at++) {
        const char *word = at;
        while (word > start && at - word < 16 && word[-1] &&
               strchr("0123456789abcdefABCDEF", word[-1]))
            word--;
        if (at > start && (at[-1] == ')' || (word > start && word[-1] == 'x')))
            return true;
    }
    return false;
}

static const char *line_start(const char *start, const char *at)
{
    const char *newline = memrchr(start, '\n', (size_t)(at - start));
    return newline ? newline + 1 : start;
}

/* Whether no sample goes on from the line [line, next) to the next, which has a byte. */
static bool ends_sample(const script *self, const char *line, const char *next)
{
    if (!self->has_branches)
        return *next != '\t';
    return has_branch(line, next) ||
           memmem(line, (size_t)(next - line), PFK_EVENT_PREFIX, strlen(PFK_EVENT_PREFIX));
}

/* The size of the whole samples in the text. A long run without records is cut at any line. */
static size_t whole_size(const script *self, const pfk_buffer *text)
{
    const char *last = line_start(text->data, text->data + text->size - 1);
    for (const char *next = last; next > text->data;) {
        const char *line = line_start(text->data, next - 1);
        if (ends_sample(self, line, next))
            return (size_t)(next - text->data);
        next = line;
    }
    return text->size > LONGEST_SAMPLE ? (size_t)(last - text->data) : 0;
}

static bool read_more(script *self, pfk_buffer *text, pfk_error *err)
{
    size_t wanted = PFK_MAX(text->size, PFK_CHUNK_SIZE);
    char *room = pfk_buffer_reserve(text, wanted + 1 + PFK_SCAN_MARGIN);
    size_t got;
    if (text->failed)
        return pfk_fail_memory(err);
    if (!pfk_input_read(self->recording->input, room, wanted, &got, err))
        return false;
    text->size += got;
    self->ended = got < wanted;
    if (self->ended && text->size && text->data[text->size - 1] != '\n') {
        text->data[text->size++] = '\n';
        self->lacks_last_newline = true;
    }
    memset(text->data + text->size, 0, PFK_SCAN_MARGIN);
    self->has_branches = self->has_branches || has_branch(text->data, text->data + text->size);
    /* The flags of a record, which stay the same whatever form its addresses have. */
    return self->has_branches || !memmem(text->data, text->size, "/-/-/", strlen("/-/-/")) ||
           self->recording->processes.options->ignore_branches ||
           pfk_fail_with(err, PFK_REMEDY_IGNORE_BRANCHES, PFK_E_UNSUPPORTED,
                         "the branch records have symbols for addresses; give perf script the "
                         "field brstack in place of brstacksym");
}

/* An F is rare anywhere else, and memchr() is the quickest search. */
static bool apply_events(script *self, pfk_chunk *chunk)
{
    const size_t before = strlen("PER");
    const char *start = chunk->bytes.data;
    const char *end = start + chunk->bytes.size;
    for (const char *at = start; (at = memchr(at, 'F', (size_t)(end - at))); at++) {
        const char *rest = at - start >= (ptrdiff_t)before ? at - before : at;
        if (!pfk_skip_literal(&rest, PFK_EVENT_PREFIX))
            continue;
        chunk->flags |= PFK_HAS_EVENTS;
        at = memchr(at, '\n', (size_t)(end - at));
        pfk_process_event event;
        uint8_t build_id[PFK_MAX_BUILD_ID];
        if (pfk_parse_event(rest, at, &event, build_id) != PFK_EVENT_READ)
            continue;
        event.time = chunk->offset + (uint64_t)(at - start);
        if (!pfk_apply_event(&self->recording->processes, &event))
            return false;
    }
    return true;
}

static bool fill(void *reader, pfk_chunk *chunk, pfk_error *err)
{
    script *self = reader;
    pfk_buffer *text = &chunk->bytes;
    size_t size = 0;
    pfk_put_bytes(text, self->rest.data, self->rest.size);
    while (!size && !self->ended) {
        if (text->size > LONGEST_SAMPLE)
            return pfk_fail_at_offset(
                err, PFK_E_LIMIT, self->offset,
                "a line of more than 16 MiB; this is not the text of perf script");
        if (!read_more(self, text, err))
            return false;
        size = self->ended ? text->size : whole_size(self, text);
    }
    self->rest.size = 0;
    if (size)
        pfk_put_bytes(&self->rest, text->data + size, text->size - size);
    text->size = size;
    if (!self->offset && pfk_bom_size(text->data, size))
        memmove(text->data, text->data + strlen(PFK_BOM), (text->size -= strlen(PFK_BOM)) + 1);
    chunk->offset = self->offset;
    chunk->flags = self->has_branches ? PFK_HAS_BRANCHES : 0;
    self->offset += size;
    return (!self->rest.failed && (!size || apply_events(self, chunk))) || pfk_fail_memory(err);
}

static bool count(void *reader, const pfk_chunk *chunk, pfk_counter_set *counters)
{
    script *self = reader;
    pfk_line_statistics report = {0};
    bool ok = pfk_count_script(chunk, &self->recording->processes, counters, &report);
    pthread_mutex_lock(&self->lock);
    while (ok && self->by_chunk.count <= chunk->index)
        ok = pfk_vec_push(&self->by_chunk, (pfk_line_statistics){0});
    if (ok)
        self->by_chunk.items[chunk->index] = report;
    pthread_mutex_unlock(&self->lock);
    return ok;
}

/* A last line that was cut short only loses its own sample. */
static bool check_unreadable(const script *self, pfk_error *err)
{
    pfk_line_statistics all = {0};
    for (size_t i = 0; i < self->by_chunk.count; i++) {
        const pfk_line_statistics *part = &self->by_chunk.items[i];
        if (!all.unreadable)
            all.first_unreadable = all.lines + part->first_unreadable;
        all.lines += part->lines;
        all.unreadable += part->unreadable;
    }
    if (!all.unreadable)
        return true;
    bool is_cut = self->lacks_last_newline && all.first_unreadable == all.lines && all.lines > 1;
    bool skips = is_cut || self->recording->processes.options->allow_loss;
    pfk_error_set(skips ? &self->recording->warning : err, PFK_E_MALFORMED, all.first_unreadable,
                  PFK_NO_OFFSET,
                  "not a sample, a stack frame or an event as perf script prints them; %s all or "
                  "the rest of %llu such line%s",
                  skips ? "skipped" : "cannot read", (unsigned long long)all.unreadable,
                  pfk_plural(all.unreadable));
    return skips || pfk_suggest(err, PFK_REMEDY_ALLOW_LOSS);
}

bool pfk_read_script(pfk_recording *recording, pfk_error *err)
{
    size_t size;
    const char *head = pfk_input_head(recording->input, &size);
    if (!pfk_check_text(head, size, err))
        return false;
    if (memchr(head, 0, size))
        return pfk_fail(err, PFK_E_UNSUPPORTED,
                        "not perf.data, the text of perf script or of simpleperf inject, a pprof "
                        "profile, unsymbolized counts or pre-aggregated records%s",
                        pfk_starts_with((pfk_bytes){head, size}, ELFMAG) ? ", but an ELF file"
                                                                         : "");
    if (memmem(head, size, " VAL ", strlen(" VAL ")) &&
        memmem(head, size, " ENA ", strlen(" ENA ")))
        return pfk_refuse_statistics(err);
    script self = {recording};
    pfk_lock_init(&self.lock);
    recording->processes.lacks_forks = true;
    bool ok = pfk_read_chunks(recording, fill, count, &self, err) && check_unreadable(&self, err);
    pfk_buffer_free(&self.rest);
    free(self.by_chunk.items);
    return ok;
}
