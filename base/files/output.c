/* Writing with optional compression, and an ordered pipeline of pieces made on several threads. */
#include "base/files/output.h"

#include "base/files/compress.h"
#include "base/threads.h"

#include <sys/ioctl.h>
#include <unistd.h>
#include <zstd.h>

enum {
    /* libdeflate takes whole buffers only, and a gzip file may have any number of members. */
    GZIP_MEMBER_SIZE = 32 << 20
};

static bool ends_with(const char *path, const char *ending)
{
    const char *dot = strrchr(path, '.');
    return dot && !strcmp(dot, ending);
}

size_t pfk_uncompressed_name_length(const char *path)
{
    bool compressed = ends_with(path, ".zst") || ends_with(path, ".gz");
    return compressed ? (size_t)(strrchr(path, '.') - path) : strlen(path);
}

static bool blame(const pfk_output *output, pfk_error *err)
{
    return pfk_fail_in(err, strcmp(output->path, "-") ? output->path : "<stdout>");
}

bool pfk_output_open(pfk_output *output, const char *path, pfk_error *err)
{
    *output = (pfk_output){.path = path, .gzip = ends_with(path, ".gz")};
    if (ends_with(path, ".zst")) {
        output->zstd = ZSTD_createCCtx();
        if (!output->zstd)
            return pfk_fail_memory(err);
        ZSTD_CCtx_setParameter(output->zstd, ZSTD_c_checksumFlag, 1);
    }
    return pfk_replace_open(&output->file, path, err) || blame(output, err);
}

static bool write_zstd(pfk_output *output, const void *bytes, size_t size, ZSTD_EndDirective end,
                       pfk_error *err)
{
    ZSTD_inBuffer in = {bytes, size, 0};
    size_t room = ZSTD_CStreamOutSize();
    char *packed = pfk_buffer_reserve(&output->pending, room);
    if (!packed)
        return pfk_fail_memory(err);
    for (bool more = true; more;) {
        ZSTD_outBuffer out = {packed, room, 0};
        size_t unflushed = ZSTD_compressStream2(output->zstd, &out, &in, end);
        if (ZSTD_isError(unflushed))
            return pfk_fail(err, PFK_E_MEMORY, "cannot compress: %s", ZSTD_getErrorName(unflushed));
        if (!pfk_replace_write(&output->file, packed, out.pos, err))
            return false;
        more = end == ZSTD_e_end ? unflushed != 0 : in.pos < in.size;
    }
    return true;
}

static bool end_gzip_member(pfk_output *output, pfk_error *err)
{
    pfk_buffer packed = {0};
    pfk_put_gzip(&packed, output->pending.size ? output->pending.data : "", output->pending.size);
    bool ok = packed.failed ? pfk_fail_memory(err)
                            : pfk_replace_write(&output->file, packed.data, packed.size, err);
    pfk_buffer_free(&packed);
    output->pending.size = 0;
    return ok;
}

static bool write_gzip(pfk_output *output, const char *bytes, size_t size, pfk_error *err)
{
    pfk_buffer *pending = &output->pending;
    for (size_t done = 0; done < size;) {
        if (pending->size == GZIP_MEMBER_SIZE && !end_gzip_member(output, err))
            return false;
        size_t part = PFK_MIN(size - done, GZIP_MEMBER_SIZE - pending->size);
        pfk_put_bytes(pending, bytes + done, part);
        if (pending->failed)
            return pfk_fail_memory(err);
        done += part;
    }
    return true;
}

bool pfk_output_write(pfk_output *output, const void *bytes, size_t size, pfk_error *err)
{
    if (output->counted) {
        *output->counted += size;
        return true;
    }
    if (output->memory) {
        pfk_put_bytes(output->memory, bytes, size);
        return !output->memory->failed || pfk_fail_memory(err);
    }
    return (output->zstd   ? write_zstd(output, bytes, size, ZSTD_e_continue, err)
            : output->gzip ? write_gzip(output, bytes, size, err)
                           : pfk_replace_write(&output->file, bytes, size, err)) ||
           blame(output, err);
}

bool pfk_output_drain(pfk_output *output, pfk_buffer *buffer, pfk_error *err)
{
    size_t size = buffer->size;
    buffer->size = 0;
    return buffer->failed ? pfk_fail_memory(err)
                          : pfk_output_write(output, buffer->data, size, err);
}

bool pfk_output_commit(pfk_output *output, pfk_error *err)
{
    return ((!output->zstd || write_zstd(output, "", 0, ZSTD_e_end, err)) &&
            (!output->gzip || end_gzip_member(output, err)) &&
            pfk_replace_commit(&output->file, err)) ||
           blame(output, err);
}

void pfk_output_close(pfk_output *output)
{
    pfk_replace_close(&output->file);
    ZSTD_freeCCtx(output->zstd);
    pfk_buffer_free(&output->pending);
    *output = (pfk_output){0};
}

bool pfk_output_is_terminal(const pfk_output *output)
{
    return !output->memory && !output->counted && isatty(output->file.fd);
}

size_t pfk_output_columns(const pfk_output *output)
{
    struct winsize window;
    return output->memory || ioctl(output->file.fd, TIOCGWINSZ, &window) ? 0 : window.ws_col;
}

bool pfk_save_file(const char *path, const pfk_buffer *contents, pfk_error *err)
{
    if (contents->failed)
        return pfk_fail_memory(err);
    pfk_output output;
    bool ok = pfk_output_open(&output, path, err) &&
              pfk_output_write(&output, contents->data, contents->size, err) &&
              pfk_output_commit(&output, err);
    pfk_output_close(&output);
    return ok;
}

/* Holds one piece from the start of its production until it is written. */
typedef struct tray {
    _Alignas(PFK_CACHE_LINE) pfk_buffer bytes;
    bool full;
} tray;

/*
 * Piece i is made in tray i % tray_count. Whoever finds the next piece ready writes it, so the
 * others go on producing instead of waiting for their turn.
 */
typedef struct pipeline {
    pfk_output *output;
    pfk_piece_writer *produce;
    void *context;
    tray *trays;
    size_t tray_count;
    pthread_mutex_t lock; /* guards the rest, and each tray's `full` */
    pthread_cond_t tray_freed;
    size_t written;
    bool writing, failed;
} pipeline;

/* Called and returns with the lock held. */
static bool write_ready_pieces(pipeline *line, pfk_error *err)
{
    bool ok = true;
    line->writing = true;
    while (ok && line->trays[line->written % line->tray_count].full) {
        tray *next = &line->trays[line->written % line->tray_count];
        pthread_mutex_unlock(&line->lock);
        ok = pfk_output_drain(line->output, &next->bytes, err);
        pthread_mutex_lock(&line->lock);
        next->full = false;
        line->written++;
        line->failed = !ok;
        pthread_cond_broadcast(&line->tray_freed);
    }
    line->writing = false;
    return ok;
}

static bool make_piece(void *context, unsigned worker, size_t piece, pfk_error *err)
{
    pipeline *line = context;
    pthread_mutex_lock(&line->lock);
    while (!line->failed && piece >= line->written + line->tray_count)
        pthread_cond_wait(&line->tray_freed, &line->lock);
    bool abandoned = line->failed; /* the thread that failed reports it */
    pthread_mutex_unlock(&line->lock);
    if (abandoned)
        return true;

    tray *own = &line->trays[piece % line->tray_count];
    line->produce(line->context, worker, piece, &own->bytes);

    pthread_mutex_lock(&line->lock);
    own->full = true;
    bool ok = line->writing || line->failed || write_ready_pieces(line, err);
    pthread_mutex_unlock(&line->lock);
    return ok;
}

bool pfk_output_pieces(pfk_output *output, size_t count, unsigned threads,
                       pfk_piece_writer *produce, void *context, pfk_error *err)
{
    pipeline line = {.output = output,
                     .produce = produce,
                     .context = context,
                     .tray_count = threads > 1 ? 2 * (size_t)threads : 1,
                     .tray_freed = PTHREAD_COND_INITIALIZER};
    pfk_lock_init(&line.lock);
    line.trays = pfk_allocate_per_thread(line.tray_count, sizeof *line.trays);
    if (!line.trays)
        return pfk_fail_memory(err);
    bool aligns = !output->memory && !output->counted && count > 2;
    if (aligns)
        pfk_replace_align(&output->file);
    bool ok = pfk_parallel_for(count, threads, make_piece, &line, err) &&
              (!aligns || pfk_replace_flush(&output->file, err) || blame(output, err));
    for (size_t i = 0; i < line.tray_count; i++)
        pfk_buffer_free(&line.trays[i].bytes);
    free(line.trays);
    return ok;
}
