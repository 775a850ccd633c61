/* Buffered reading of a file, a pipe or memory, which unpacks zstd and gzip on the way. */
#include "base/files/input.h"

#include "base/files/compress.h"
#include "base/files/unpacker.h"

#include <profkit/limits.h>

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    READ_SIZE = PFK_PIECE_SIZE(128 << 10),
    /* Up to these sizes gzip is unpacked in one call, which is three times as fast. */
    WHOLE_GZIP_PACKED = 64 << 20,
    WHOLE_GZIP_UNPACKED = PFK_PIECE_SIZE(256 << 20),
};

/*
 * The input is `ready`, followed by what is still to come: from `unpacker` if there is one, else
 * from `fd`. The unpacker takes `packed`, followed by the rest of `fd`.
 */
struct pfk_input {
    int fd; /* -1 for memory */
    bool owns_fd;
    bool fd_ended;
    uint64_t file_size; /* if ranges can be read straight from `fd`; else 0 */
    pfk_window ready, packed;
    pfk_buffer ready_storage, packed_storage;
    pfk_unpacker *unpacker;
    bool is_packed;
};

static size_t take(pfk_window *from, char *bytes, size_t size)
{
    size = PFK_MIN(size, from->size - from->used);
    if (size)
        memcpy(bytes, from->data + from->used, size);
    from->used += size;
    return size;
}

static bool read_fd(pfk_input *input, char *bytes, size_t size, size_t *got, pfk_error *err)
{
    for (*got = 0; *got < size && !input->fd_ended;) {
        ssize_t count = read(input->fd, bytes + *got, size - *got);
        if (count < 0 && errno != EINTR)
            return pfk_fail_io(err, NULL, "cannot read");
        input->fd_ended = count == 0;
        *got += (size_t)PFK_MAX(count, 0);
    }
    return true;
}

static bool refill_packed(pfk_input *input, pfk_error *err)
{
    input->packed_storage.size = 0;
    char *bytes = pfk_buffer_reserve(&input->packed_storage, READ_SIZE);
    if (!bytes)
        return pfk_fail_memory(err);
    input->packed = (pfk_window){.data = bytes};
    return read_fd(input, bytes, READ_SIZE, &input->packed.size, err);
}

static bool read_packed(pfk_input *input, char *bytes, size_t size, size_t *got, pfk_error *err)
{
    pfk_window *packed = &input->packed;
    for (*got = 0; *got < size;) {
        if (packed->used == packed->size && !input->fd_ended && !refill_packed(input, err))
            return false;
        bool is_starved = packed->used == packed->size;
        size_t more;
        if (!pfk_unpack(input->unpacker, packed, bytes + *got, size - *got, &more, err))
            return false;
        if (is_starved && !more)
            break;
        *got += more;
    }
    return true;
}

static bool read_beyond_ready(pfk_input *input, char *bytes, size_t size, size_t *got,
                              pfk_error *err)
{
    return (input->unpacker ? read_packed : read_fd)(input, bytes, size, got, err);
}

/* In any format a name ends at a newline or a NUL. If one follows `from`, move `*start` to within 4
 * KiB after the last. */
static void find_last_break(const pfk_buffer *bytes, size_t from, size_t *start)
{
    for (size_t end = bytes->size, window = 0; end > from; end -= window) {
        window = PFK_MIN(end - from, 4096);
        const char *at = bytes->data + end - window;
        if (memchr(at, '\n', window) || memchr(at, '\0', window)) {
            *start = end;
            return;
        }
    }
}

/* Extend `ready` to at least `wanted` bytes, or to the end of the input. */
static bool fill_ready(pfk_input *input, uint64_t wanted, pfk_error *err)
{
    pfk_buffer *storage = &input->ready_storage;
    size_t scanned = 0, name_start = 0;
    while (storage->size < wanted && (input->unpacker || !input->fd_ended)) {
        find_last_break(storage, scanned, &name_start);
        scanned = storage->size;
        if (scanned - name_start > PFK_MAX_LINE_SIZE)
            return pfk_fail_at_offset(err, PFK_E_LIMIT, name_start,
                                      "a name or line is longer than 128 MiB");
        if (storage->size > PFK_MAX_LOAD_SIZE)
            return pfk_fail(err, PFK_E_LIMIT,
                            "a binary profile from a pipe, zstd or gzip can have at most 4 GiB; "
                            "save it as an uncompressed file");
        size_t size = PFK_MIN(wanted - storage->size, READ_SIZE);
        char *bytes = pfk_buffer_reserve(storage, size);
        size_t got;
        if (!bytes)
            return pfk_fail_memory(err);
        if (!read_beyond_ready(input, bytes, size, &got, err))
            return false;
        storage->size += got;
        input->ready = (pfk_window){storage->data, storage->size, 0};
        if (got < size)
            break;
    }
    return true;
}

/* What was taken for the contents turns out to be compressed. */
static void demote_ready(pfk_input *input)
{
    input->packed = input->ready;
    input->packed_storage = input->ready_storage;
    input->ready_storage = (pfk_buffer){0};
    input->ready = (pfk_window){.data = ""};
    input->file_size = 0;
    input->is_packed = true;
}

static bool start_unpacker(pfk_input *input, bool is_zstd, pfk_error *err)
{
    input->unpacker = pfk_unpacker_new(is_zstd);
    return input->unpacker ? fill_ready(input, PFK_INPUT_HEAD_SIZE, err) : pfk_fail_memory(err);
}

static bool start_gzip(pfk_input *input, pfk_error *err)
{
    if (input->file_size < WHOLE_GZIP_PACKED && !fill_ready(input, WHOLE_GZIP_PACKED, err))
        return false;
    demote_ready(input);
    pfk_window *packed = &input->packed;
    pfk_buffer *storage = &input->ready_storage;
    if (input->fd_ended &&
        !pfk_gunzip(packed->data, packed->size, WHOLE_GZIP_UNPACKED, storage, &packed->used, err))
        return false;
    if (storage->size)
        input->ready = (pfk_window){storage->data, storage->size, 0};
    if (packed->used < packed->size)
        return start_unpacker(input, false, err);
    pfk_buffer_free(&input->packed_storage);
    return true;
}

static bool start(pfk_input *input, pfk_error *err)
{
    if (!fill_ready(input, PFK_INPUT_HEAD_SIZE, err))
        return false;
    if (pfk_is_gzip(input->ready.data, input->ready.size))
        return start_gzip(input, err);
    if (!pfk_is_zstd(input->ready.data, input->ready.size))
        return true;
    demote_ready(input);
    return start_unpacker(input, true, err);
}

static bool open_as(pfk_input prepared, pfk_input **input, pfk_error *err)
{
    *input = malloc(sizeof **input);
    if (!*input) {
        if (prepared.owns_fd)
            close(prepared.fd);
        return pfk_fail_memory(err);
    }
    **input = prepared;
    if (start(*input, err))
        return true;
    pfk_input_close(*input);
    *input = NULL;
    return false;
}

bool pfk_input_open(const char *path, pfk_input **input, pfk_error *err)
{
    pfk_input prepared = {.fd = STDIN_FILENO, .ready.data = ""};
    *input = NULL;
    if (strcmp(path, "-") != 0) {
        prepared.fd = open(path, O_RDONLY | O_CLOEXEC);
        if (prepared.fd < 0)
            return pfk_fail_io(err, NULL, "cannot open");
        prepared.owns_fd = true;
        struct stat status;
        if (!fstat(prepared.fd, &status) && S_ISREG(status.st_mode))
            prepared.file_size = (uint64_t)status.st_size;
    }
    return open_as(prepared, input, err);
}

bool pfk_input_open_memory(const void *data, size_t size, pfk_input **input, pfk_error *err)
{
    pfk_input prepared = {.fd = -1, .fd_ended = true, .ready = {size ? data : "", size, 0}};
    return open_as(prepared, input, err);
}

void pfk_input_close(pfk_input *input)
{
    if (!input)
        return;
    if (input->owns_fd)
        close(input->fd);
    pfk_unpacker_free(input->unpacker);
    pfk_buffer_free(&input->ready_storage);
    pfk_buffer_free(&input->packed_storage);
    free(input);
}

const char *pfk_input_name(const char *path)
{
    return strcmp(path, "-") ? path : "<stdin>";
}

bool pfk_input_is_packed(const pfk_input *input)
{
    return input->is_packed;
}

const char *pfk_input_head(const pfk_input *input, size_t *size)
{
    *size = input->ready.size;
    return input->ready.data;
}

bool pfk_input_read(pfk_input *input, void *bytes, size_t size, size_t *got, pfk_error *err)
{
    size_t at_hand = take(&input->ready, bytes, size);
    if (!read_beyond_ready(input, (char *)bytes + at_hand, size - at_hand, got, err))
        return false;
    *got += at_hand;
    return true;
}

bool pfk_input_size(pfk_input *input, uint64_t *size, pfk_error *err)
{
    if (!input->file_size && !fill_ready(input, UINT64_MAX, err))
        return false;
    *size = PFK_MAX(input->file_size, input->ready.size);
    return true;
}

bool pfk_input_range(const pfk_input *input, uint64_t offset, uint64_t size, pfk_buffer *scratch,
                     const char **bytes, pfk_error *err)
{
    if (offset + size <= input->ready.size) {
        *bytes = input->ready.data + offset;
        return true;
    }
    if (size > PFK_MAX_LOAD_SIZE)
        return pfk_fail_at_offset(err, PFK_E_LIMIT, offset, "more than 4 GiB in one piece");
    scratch->size = 0;
    char *copy = pfk_buffer_reserve(scratch, size);
    if (!copy)
        return pfk_fail_memory(err);
    for (size_t got = 0; got < size;) {
        ssize_t count = pread(input->fd, copy + got, size - got, (off_t)(offset + got));
        if (count < 0 && errno != EINTR)
            return pfk_fail_io(err, NULL, "cannot read");
        if (count == 0)
            return pfk_fail_at_offset(err, PFK_E_TRUNCATED, offset + got,
                                      "the file shrank while it was being read");
        got += (size_t)PFK_MAX(count, 0);
    }
    *bytes = copy;
    return true;
}

int pfk_input_descriptor(const pfk_input *input)
{
    return input->file_size ? input->fd : -1;
}

bool pfk_input_cursor(pfk_input *input, pfk_buffer *scratch, pfk_cursor *cursor, pfk_error *err)
{
    uint64_t size;
    const char *bytes;
    if (!pfk_input_size(input, &size, err) ||
        !pfk_input_range(input, 0, size, scratch, &bytes, err))
        return false;
    *cursor = pfk_cursor_over(bytes, size, 0, NULL, err);
    return true;
}

bool pfk_load_file(const char *path, pfk_buffer *contents, pfk_error *err)
{
    pfk_input *input;
    bool ok = pfk_input_open(path, &input, err) && fill_ready(input, UINT64_MAX, err);
    if (ok) {
        pfk_put_bytes(contents, input->ready.data, input->ready.size);
        ok = !contents->failed || pfk_fail_memory(err);
    }
    pfk_input_close(input);
    return ok || pfk_fail_in(err, pfk_input_name(path));
}
