#include "base/memory/buffer.h"

#include <stdarg.h>
#include <stdio.h>

char *pfk_buffer_grow(pfk_buffer *buffer, size_t extra)
{
    if (buffer->failed)
        return NULL;
    buffer->data = pfk_vec_grow(buffer->data, &buffer->capacity, buffer->size, extra, 1);
    buffer->failed = !buffer->data || buffer->capacity - buffer->size < extra;
    return buffer->failed ? NULL : buffer->data + buffer->size;
}

void pfk_buffer_free(pfk_buffer *buffer)
{
    free(buffer->data);
    *buffer = (pfk_buffer){0};
}

char *pfk_encode_long_decimal(char *at, uint64_t value)
{
    at = pfk_encode_decimal(at, value / 100000000);
    uint64_t text = htole64(pfk_eight_digits(value % 100000000) | PFK_ZERO_DIGITS);
    return pfk_encode_bytes(at, &text, sizeof text);
}

void pfk_put_format(pfk_buffer *buffer, const char *format, ...)
{
    for (size_t room = 256;;) {
        char *at = pfk_buffer_reserve(buffer, room);
        if (!at)
            return;
        va_list args;
        va_start(args, format);
        int length = vsnprintf(at, room, format, args);
        va_end(args);
        if (length < 0) {
            buffer->failed = true;
            return;
        }
        if ((size_t)length < room) {
            pfk_buffer_commit(buffer, at + length);
            return;
        }
        room = (size_t)length + 1;
    }
}
