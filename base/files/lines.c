/* Reading text by lines, with the limits on a line and a name. */
#include "base/files/lines.h"

#include "base/files/input.h"
#include "base/text/scan.h"

#include <profkit/limits.h>

enum {
    PIECE_SIZE = PFK_PIECE_SIZE(64 << 10)
};

bool pfk_check_not_utf16(const char *head, size_t size, pfk_error *err)
{
    if (size < 2 || (memcmp(head, "\xff\xfe", 2) != 0 && memcmp(head, "\xfe\xff", 2) != 0))
        return true;
    return pfk_fail_at_line(err, PFK_E_UNSUPPORTED, 1, "the file is UTF-16; save it as UTF-8");
}

bool pfk_gauge_piece(pfk_line_gauge *gauge, const char *piece, size_t size, pfk_error *err)
{
    const char *end = piece + size;
    const char *newline = memrchr(piece, '\n', size);
    const char *line = newline ? newline + 1 : piece;
    const char *space = memrchr(line, ' ', (size_t)(end - line));
    space = space ? space : memrchr(line, '\t', (size_t)(end - line));
    gauge->line = (newline ? 0 : gauge->line) + (size_t)(end - line);
    gauge->word =
        space ? (size_t)(end - space) : (newline ? 0 : gauge->word) + (size_t)(end - line);
    /* Escapes can double a name, and its counts are part of the word. */
    if (gauge->word > 2 * PFK_MAX_NAME_SIZE + PIECE_SIZE)
        return pfk_fail(err, PFK_E_LIMIT, "a name is longer than 16 MiB");
    return gauge->line <= PFK_MAX_LINE_SIZE ||
           pfk_fail(err, PFK_E_LIMIT, "a line is longer than 128 MiB");
}

static bool handle_line(char *start, char *end, pfk_line_handler *handle, void *context,
                        pfk_error *err)
{
    if (memchr(start, 0, (size_t)(end - start)))
        return pfk_fail(err, PFK_E_MALFORMED,
                        "the line has a NUL byte, so this is not a text file");
    start += pfk_bom_size(start, (size_t)(end - start));
    while (start < end && pfk_is_blank(*start))
        start++;
    while (start < end && pfk_is_blank(end[-1]))
        end--;
    if (memchr(start, '\r', (size_t)(end - start)))
        return pfk_fail(err, PFK_E_MALFORMED,
                        "the line has a stray carriage return; end lines with LF or CRLF");
    *end = '\0';
    return start == end || handle(context, start, (size_t)(end - start), err);
}

/* Append the next piece to `text`, and at the end of the input a newline. */
static bool read_piece(pfk_input *input, pfk_buffer *text, bool *ended, pfk_error *err)
{
    char *piece = pfk_buffer_reserve(text, PIECE_SIZE + 1);
    size_t got;
    if (!piece)
        return pfk_fail_memory(err);
    if (!pfk_input_read(input, piece, PIECE_SIZE, &got, err))
        return false;
    *ended = got < PIECE_SIZE;
    piece[got] = '\n';
    text->size += got + *ended;
    return true;
}

static bool read_lines(pfk_input *input, pfk_buffer *text, pfk_line_handler *handle, void *context,
                       pfk_error *err)
{
    size_t head_size;
    const char *head = pfk_input_head(input, &head_size);
    if (!pfk_check_not_utf16(head, head_size, err))
        return false;
    pfk_line_gauge gauge = {0};
    uint64_t number = 1;
    for (bool ended = false; !ended;) {
        size_t scanned = text->size, start = 0;
        if (!read_piece(input, text, &ended, err))
            return false;
        bool ok = pfk_gauge_piece(&gauge, text->data + scanned, text->size - scanned, err);
        for (char *end; ok && (end = memchr(text->data + scanned, '\n', text->size - scanned));) {
            ok = handle_line(text->data + start, end, handle, context, err);
            number += ok;
            start = scanned = (size_t)(end + 1 - text->data);
        }
        if (!ok) {
            err->line = err->path[0] ? err->line : number;
            return false;
        }
        if (start)
            memmove(text->data, text->data + start, text->size -= start);
    }
    return true;
}

bool pfk_read_lines(const char *path, pfk_line_handler *handle, void *context, pfk_error *err)
{
    pfk_input *input;
    pfk_buffer text = {0};
    bool ok = pfk_input_open(path, &input, err) && read_lines(input, &text, handle, context, err);
    pfk_input_close(input);
    pfk_buffer_free(&text);
    return ok || pfk_fail_in(err, pfk_input_name(path));
}
