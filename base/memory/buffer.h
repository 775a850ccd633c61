/* Building bytes: a growing buffer, and the encodings of numbers. */
#ifndef PFK_BASE_MEMORY_BUFFER_H
#define PFK_BASE_MEMORY_BUFFER_H

#include "base/error.h"
#include "base/memory/memory.h"

#include <endian.h>
#include <string.h>

/*
 * Zero it to start. When memory runs out `failed` is set and stays set, and the contents are
 * meaningless, so a writer checks once, at its end.
 */
typedef struct pfk_buffer {
    char *data;
    size_t size, capacity;
    bool failed;
} pfk_buffer;

enum {
    PFK_ULEB_ROOM = 10,    /* what pfk_encode_uleb() may write */
    PFK_DECIMAL_ROOM = 24, /* what pfk_encode_decimal() may write, scribbles included */
    PFK_FIXED_ROOM = PFK_DECIMAL_ROOM + 2,
    PFK_HEX_ROOM = 16,
    PFK_INDENT_SLACK = 64,
};

char *pfk_buffer_grow(pfk_buffer *buffer, size_t extra);

/* Room for `extra` bytes at the end, or NULL. Fill some, then call pfk_buffer_commit(). */
static inline char *pfk_buffer_reserve(pfk_buffer *buffer, size_t extra)
{
    if (pfk_likely(buffer->data && buffer->capacity - buffer->size >= extra))
        return buffer->data + buffer->size;
    return pfk_buffer_grow(buffer, extra);
}

static inline void pfk_buffer_commit(pfk_buffer *buffer, const char *end)
{
    buffer->size = (size_t)(end - buffer->data);
}

void pfk_buffer_free(pfk_buffer *buffer);

/* The encoders write at `at`, which must have room, and return the end of what they wrote. */

static inline char *pfk_encode_bytes(char *at, const void *bytes, size_t size)
{
    memcpy(at, bytes, size);
    return at + size;
}

#define pfk_encode_literal(at, literal) pfk_encode_bytes(at, "" literal, sizeof(literal) - 1)

static inline char *pfk_encode_uleb(char *at, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        *at++ = (char)(value | 0x80);
    *at++ = (char)value;
    return at;
}

/* The same, but quicker for a field whose length varies, since it does not branch on that. */
static inline char *pfk_encode_varying_uleb(char *at, uint64_t value)
{
    if (pfk_unlikely(value >> 56))
        return pfk_encode_uleb(at, value);
    uint64_t word = (value & 0x0fffffff) | (value >> 28) << 32;
    word = (word & 0x00003fff00003fff) | (word & 0x0fffc0000fffc000) << 2;
    word = (word & 0x007f007f007f007f) | (word & 0x3f803f803f803f80) << 1;
    unsigned last = (63 - (unsigned)__builtin_clzll(word | 1)) / 8;
    word = htole64(word | (0x8080808080808080 & ((1ULL << 8 * last) - 1)));
    memcpy(at, &word, sizeof word);
    return at + last + 1;
}

/* The eight digits of a number below 10^8, one per byte, the first in the lowest. */
static inline uint64_t pfk_eight_digits(uint64_t value)
{
    uint64_t fours = value / 10000 | (value % 10000) << 32;
    uint64_t hundreds = (fours * 10486 >> 20) & 0x7f0000007f;
    uint64_t pairs = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = (pairs * 103 >> 10) & 0x000f000f000f000f;
    return tens | (pairs - 10 * tens) << 8;
}

#define PFK_ZERO_DIGITS 0x3030303030303030ULL

char *pfk_encode_long_decimal(char *at, uint64_t value);

/* Has no branch on the number of digits, which in a profile cannot be predicted. */
static inline char *pfk_encode_decimal(char *at, uint64_t value)
{
    if (pfk_unlikely(value >= 100000000))
        return pfk_encode_long_decimal(at, value);
    uint64_t digits = pfk_eight_digits(value);
    unsigned leading_zeros = (unsigned)__builtin_ctzll(digits | 1ULL << 56) / 8;
    uint64_t text = htole64((digits | PFK_ZERO_DIGITS) >> 8 * leading_zeros);
    memcpy(at, &text, sizeof text);
    return at + 8 - leading_zeros;
}

/* The same, but quicker for a number that is usually below 100. */
static inline char *pfk_encode_small_decimal(char *at, uint64_t value)
{
    if (pfk_unlikely(value >= 100))
        return pfk_encode_decimal(at, value);
    uint64_t tens = value * 103 >> 10;
    *at = (char)('0' + tens);
    at += tens != 0;
    *at = (char)('0' + value - 10 * tens);
    return at + 1;
}

/* "-12.50", as printf rounds it but whatever the locale. `decimals` is 1 to 12. */
char *pfk_encode_fixed(char *at, double value, unsigned decimals);

#define PFK_LOWER_HEX "0123456789abcdef"
#define PFK_UPPER_HEX "0123456789ABCDEF"

static inline unsigned pfk_hex_length(uint64_t value)
{
    return 16 - (unsigned)__builtin_clzll(value | 1) / 4;
}

/* `digits` is one of the two above. */
static inline char *pfk_encode_hex(char *at, uint64_t value, const char *digits)
{
    for (unsigned place = pfk_hex_length(value); place--;)
        *at++ = digits[value >> 4 * place & 0xf];
    return at;
}

/* Spaces, in whole blocks: `at` has room for PFK_INDENT_SLACK more. */
static inline char *pfk_encode_indent(char *at, size_t indent)
{
    memset(at, ' ', PFK_INDENT_SLACK);
    for (size_t done = PFK_INDENT_SLACK; done < indent; done += PFK_INDENT_SLACK)
        memset(at + done, ' ', PFK_INDENT_SLACK);
    return at + indent;
}

static inline void pfk_put_bytes(pfk_buffer *buffer, const void *bytes, size_t size)
{
    char *at = pfk_buffer_reserve(buffer, size);
    if (at && size)
        pfk_buffer_commit(buffer, pfk_encode_bytes(at, bytes, size));
}

static inline void pfk_put_char(pfk_buffer *buffer, char c)
{
    pfk_put_bytes(buffer, &c, 1);
}

static inline void pfk_put_string(pfk_buffer *buffer, const char *string)
{
    pfk_put_bytes(buffer, string, strlen(string));
}

static inline void pfk_put_spaces(pfk_buffer *buffer, size_t count)
{
    char *at = pfk_buffer_reserve(buffer, count);
    if (at)
        pfk_buffer_commit(buffer, (char *)memset(at, ' ', count) + count);
}

static inline void pfk_put_uleb(pfk_buffer *buffer, uint64_t value)
{
    char *at = pfk_buffer_reserve(buffer, PFK_ULEB_ROOM);
    if (at)
        pfk_buffer_commit(buffer, pfk_encode_uleb(at, value));
}

static inline void pfk_put_decimal(pfk_buffer *buffer, uint64_t value)
{
    char *at = pfk_buffer_reserve(buffer, PFK_DECIMAL_ROOM);
    if (at)
        pfk_buffer_commit(buffer, pfk_encode_decimal(at, value));
}

void pfk_put_fixed(pfk_buffer *out, double value, unsigned decimals);

/* These four put `before`, and then the number. */

static inline void pfk_put_number(pfk_buffer *buffer, const char *before, uint64_t value)
{
    pfk_put_string(buffer, before);
    pfk_put_decimal(buffer, value);
}

static inline void pfk_put_number_line(pfk_buffer *buffer, const char *before, uint64_t value)
{
    pfk_put_number(buffer, before, value);
    pfk_put_char(buffer, '\n');
}

static inline void pfk_put_unless_zero(pfk_buffer *buffer, const char *before, uint64_t value)
{
    if (value)
        pfk_put_number(buffer, before, value);
}

static inline void pfk_put_hex(pfk_buffer *buffer, const char *before, uint64_t value,
                               const char *digits)
{
    pfk_put_string(buffer, before);
    char *at = pfk_buffer_reserve(buffer, PFK_HEX_ROOM);
    if (at)
        pfk_buffer_commit(buffer, pfk_encode_hex(at, value, digits));
}

/* Little-endian. */
static inline void pfk_put_u32(pfk_buffer *buffer, uint32_t value)
{
    value = htole32(value);
    pfk_put_bytes(buffer, &value, sizeof value);
}

static inline void pfk_put_u64(pfk_buffer *buffer, uint64_t value)
{
    value = htole64(value);
    pfk_put_bytes(buffer, &value, sizeof value);
}

/* Slow; for headings and figures, not for records. */
PFK_PRINTF(2) void pfk_put_format(pfk_buffer *buffer, const char *format, ...);

#endif
