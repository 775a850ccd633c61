/* The buffer's slow paths: growing, printf, and long or fractional numbers. */
#include "base/memory/buffer.h"

#include <math.h>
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

/* Exactly `value` * `scale`, to the nearest integer and on a tie to the even one. */
static uint64_t round_scaled(double value, uint64_t scale)
{
    int exponent;
    uint64_t mantissa = (uint64_t)(frexp(value, &exponent) * 0x1p53);
    int shift = 53 - exponent;
    if (shift <= 0 || shift > 100)
        return shift <= 0 ? UINT64_MAX : 0;
    pfk_u128 product = (pfk_u128)mantissa * scale;
    pfk_u128 half = (pfk_u128)1 << (shift - 1);
    return (uint64_t)((product + half - 1 + (product >> shift & 1)) >> shift);
}

char *pfk_encode_fixed(char *at, double value, unsigned decimals)
{
    uint64_t scale = 1;
    for (unsigned i = 0; i < decimals; i++)
        scale *= 10;
    uint64_t scaled = round_scaled(fabs(value), scale);
    if (value < 0 && scaled)
        *at++ = '-';
    at = pfk_encode_decimal(at, scaled / scale);
    *at = '.';
    for (unsigned i = decimals; i; i--, scaled /= 10)
        at[i] = (char)('0' + scaled % 10);
    return at + 1 + decimals;
}

void pfk_put_fixed(pfk_buffer *out, double value, unsigned decimals)
{
    char *at = pfk_buffer_reserve(out, PFK_FIXED_ROOM);
    if (at)
        pfk_buffer_commit(out, pfk_encode_fixed(at, value, decimals));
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
