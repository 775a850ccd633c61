/* Threads take turns to read a block that ends at a line, and parse their blocks in parallel. */
#include "formats/stream.h"

#include "base/files/lines.h"

enum {
    BLOCK_SIZE = PFK_PIECE_SIZE(128 << 10) /* stays in cache between reading and parsing */
};

typedef struct streaming {
    pthread_mutex_t lock; /* guards the rest, and the input */
    pfk_stream *stream;
    pfk_buffer carry; /* what was read beyond the last block */
    pfk_line_gauge gauge;
    bool ended, failed;
    uint64_t lines_taken; /* counted ahead of the parsers, only for an observer */
    pfk_text_place failed_at;
    pfk_error *err;
} streaming;

/* Sums that fit a byte let the compiler count a whole vector at a time. */
static uint64_t count_lines(const char *text, size_t size)
{
    enum {
        STRETCH = 224
    };
    uint64_t lines = 0;
    for (; size >= STRETCH; text += STRETCH, size -= STRETCH) {
        uint8_t found = 0;
        for (size_t i = 0; i < STRETCH; i++)
            found = (uint8_t)(found + (text[i] == '\n'));
        lines += found;
    }
    while (size)
        lines += text[--size] == '\n';
    return lines;
}

/* Fill `block` up to a cut, with a final newline. The lock is held. */
static bool take_block(streaming *file, pfk_buffer *block, pfk_text_place *place, pfk_error *err)
{
    block->size = 0;
    pfk_put_bytes(block, file->carry.data, file->carry.size);
    file->carry.size = 0;
    for (size_t cut = 0; !cut && !file->ended;) {
        if (block->size > PFK_MAX_LOAD_SIZE)
            return pfk_fail(err, PFK_E_LIMIT, "a function takes more than 4 GiB");
        char *fresh = pfk_buffer_reserve(block, BLOCK_SIZE + PFK_SCAN_MARGIN + 1);
        size_t got;
        if (!fresh || block->failed)
            return pfk_fail_memory(err);
        if (!pfk_input_read(file->stream->reader->input, fresh, BLOCK_SIZE, &got, err))
            return false;
        if (!pfk_gauge_piece(&file->gauge, fresh, got, err)) {
            place->line = (uint32_t)count_lines(block->data, block->size) + 1;
            return false;
        }
        block->size += got;
        cut = got == BLOCK_SIZE ? file->stream->last_cut(fresh, got) : 0;
        /* The parser will refuse a NUL, so there is no need to look further for a cut. */
        file->ended = got < BLOCK_SIZE || (!cut && memchr(fresh, 0, got));
        if (cut) {
            pfk_put_bytes(&file->carry, fresh + cut, got - cut);
            block->size -= got - cut;
        }
    }
    if (block->size && block->data[block->size - 1] != '\n') {
        file->stream->lacks_newline = true;
        block->data[block->size++] = '\n';
    }
    memset(block->data + block->size, 0, PFK_SCAN_MARGIN);
    return (!file->carry.failed && pfk_vec_push(&file->stream->line_counts, 0)) ||
           pfk_fail_memory(err);
}

/* False when there is nothing more to do. */
static bool parse_next_block(streaming *file, unsigned worker, pfk_buffer *bytes)
{
    pfk_stream *stream = file->stream;
    pfk_error err;
    pthread_mutex_lock(&file->lock);
    bool more = !file->ended && !file->failed;
    pfk_text_block block = {.place.block = (uint32_t)stream->line_counts.count,
                            .lines_before = file->lines_taken};
    bool ok = more && take_block(file, bytes, &block.place, &err);
    file->ended |= !ok;
    if (ok && stream->reader->observer)
        file->lines_taken += count_lines(bytes->data, bytes->size);
    pthread_mutex_unlock(&file->lock);
    if (!more)
        return false;
    if (ok) {
        block.text = bytes->data;
        block.end = bytes->data + bytes->size;
        ok = stream->parse(stream->context, worker, &block, &err);
    }

    pthread_mutex_lock(&file->lock);
    if (ok) {
        stream->line_counts.items[block.place.block] = block.place.line;
    } else if (!file->failed || block.place.block < file->failed_at.block) {
        file->failed = true;
        file->failed_at = block.place;
        *file->err = err;
    }
    pthread_mutex_unlock(&file->lock);
    return ok;
}

static bool parse_remaining_blocks(void *context, unsigned worker, size_t item, pfk_error *err)
{
    (void)item, (void)err;
    pfk_buffer bytes = {0};
    while (parse_next_block(context, worker, &bytes))
        continue;
    pfk_buffer_free(&bytes);
    return true;
}

size_t pfk_last_line(const char *text, size_t size)
{
    const char *newline = memrchr(text, '\n', size);
    return newline ? (size_t)(newline + 1 - text) : 0;
}

uint64_t pfk_line_number(const pfk_stream *stream, pfk_text_place place)
{
    uint64_t line = place.line;
    for (size_t block = 0; block < place.block; block++)
        line += stream->line_counts.items[block];
    return line;
}

bool pfk_stream_lines(pfk_stream *stream, pfk_error *err)
{
    streaming file = {.stream = stream, .err = err};
    pfk_lock_init(&file.lock);
    pfk_buffer bytes = {0};
    while (!*stream->is_past_start && parse_next_block(&file, 0, &bytes))
        continue;
    pfk_buffer_free(&bytes);
    unsigned threads = file.ended || file.failed ? 0 : stream->reader->threads;
    bool ok = pfk_parallel_for(threads, threads, parse_remaining_blocks, &file, err);
    if (ok && file.failed && file.failed_at.line)
        err->line = pfk_line_number(stream, file.failed_at);
    pfk_buffer_free(&file.carry);
    return ok && !file.failed;
}

void pfk_report_last_line(const pfk_stream *stream)
{
    pfk_text_place end = {(uint32_t)stream->line_counts.count, 0};
    if (stream->lacks_newline)
        pfk_warn_of_last_line(stream->reader, pfk_line_number(stream, end));
}
