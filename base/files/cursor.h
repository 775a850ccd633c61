/* Reading binary input. Every read is checked, and a failure is located. */
#ifndef PFK_BASE_FILES_CURSOR_H
#define PFK_BASE_FILES_CURSOR_H

#include "base/error.h"
#include "base/memory/memory.h"

#include <endian.h>
#include <string.h>

typedef struct pfk_cursor {
    const uint8_t *start, *at, *end; /* a failed read leaves `at` alone */
    uint64_t origin;                 /* file offset of `start` */
    bool unpacked;      /* the bytes were decompressed, so `origin` is all the file can locate */
    const char *region; /* names the bytes in messages, such as a section; may be NULL */
    pfk_error *err;
} pfk_cursor;

static inline pfk_cursor pfk_cursor_over(const void *data, size_t size, uint64_t origin,
                                         const char *region, pfk_error *err)
{
    const uint8_t *start = data;
    return (pfk_cursor){start, start, start + size, origin, false, region, err};
}

static inline size_t pfk_cursor_left(const pfk_cursor *cursor)
{
    return (size_t)(cursor->end - cursor->at);
}

/* Fill in the error, located at the byte `where`. */
PFK_PRINTF(4)
void pfk_cursor_error(const pfk_cursor *cursor, const uint8_t *where, pfk_code code,
                      const char *format, ...);
#define pfk_cursor_fail(cursor, where, code, ...)                                                  \
    (pfk_cursor_error(cursor, where, code, __VA_ARGS__), pfk_false())

/* Eight bytes from anywhere, the first in the lowest. */
static inline uint64_t pfk_load_u64(const void *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return le64toh(word);
}

static inline uint32_t pfk_load_u32(const void *bytes)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return le32toh(word);
}

/* A little-endian number of one to eight bytes. */
static inline uint64_t pfk_load_integer(const uint8_t *bytes, size_t size, bool is_signed)
{
    uint64_t value = is_signed && bytes[size - 1] & 0x80 ? UINT64_MAX : 0;
    while (size--)
        value = value << 8 | bytes[size];
    return value;
}

/* In all of these, `what` names the field for a message. */

PFK_NODISCARD bool pfk_take_long_uleb(pfk_cursor *cursor, const char *what, uint64_t *value);

PFK_NODISCARD static inline bool pfk_take_uleb(pfk_cursor *cursor, const char *what,
                                               uint64_t *value)
{
    if (pfk_likely(cursor->at < cursor->end && *cursor->at < 0x80)) {
        *value = *cursor->at++;
        return true;
    }
    return pfk_take_long_uleb(cursor, what, value);
}

/* The same, but quicker for a field whose length varies, since it does not branch on that. */
PFK_NODISCARD static inline bool pfk_take_varying_uleb(pfk_cursor *cursor, const char *what,
                                                       uint64_t *value)
{
    uint64_t word = pfk_cursor_left(cursor) >= sizeof word ? pfk_load_u64(cursor->at) : UINT64_MAX;
    uint64_t stops = ~word & 0x8080808080808080;
    if (pfk_unlikely(!stops))
        return pfk_take_long_uleb(cursor, what, value);
    word &= (stops ^ (stops - 1)) & 0x7f7f7f7f7f7f7f7f;
    word = (word & 0x007f007f007f007f) | (word & 0x7f007f007f007f00) >> 1;
    word = (word & 0x00003fff00003fff) | (word & 0x3fff00003fff0000) >> 2;
    *value = (word & 0x0fffffff) | (word >> 32) << 28;
    cursor->at += __builtin_ctzll(stops) / 8 + 1;
    return true;
}

/* Check that the field just read, which began at `start`, is less than `bound`. */
PFK_NODISCARD static inline bool pfk_check_below(pfk_cursor *cursor, const uint8_t *start,
                                                 const char *what, uint64_t bound, uint64_t value)
{
    if (pfk_likely(value < bound))
        return true;
    cursor->at = start;
    return pfk_cursor_fail(cursor, start, PFK_E_MALFORMED, "%s is %llu, but must be below %llu",
                           what, (unsigned long long)value, (unsigned long long)bound);
}

/* A ULEB128 that must be less than `bound`. */
PFK_NODISCARD static inline bool pfk_take_below(pfk_cursor *cursor, const char *what,
                                                uint64_t bound, uint64_t *value)
{
    const uint8_t *start = cursor->at;
    return pfk_take_varying_uleb(cursor, what, value) &&
           pfk_check_below(cursor, start, what, bound, *value);
}

/* A ULEB128 count of items of at least `item_size` bytes, which must fit in what is left. */
PFK_NODISCARD static inline bool pfk_take_count(pfk_cursor *cursor, const char *what,
                                                size_t item_size, size_t *count)
{
    const uint8_t *start = cursor->at;
    uint64_t value;
    if (!pfk_take_uleb(cursor, what, &value))
        return false;
    size_t left = pfk_cursor_left(cursor);
    *count = (size_t)value;
    if (pfk_likely(value <= left && value * item_size <= left))
        return true;
    cursor->at = start;
    return pfk_cursor_fail(cursor, start, PFK_E_TRUNCATED,
                           "%s is %llu, more than the remaining %zu byte%s can hold", what,
                           (unsigned long long)value, left, pfk_plural(left));
}

PFK_NODISCARD bool pfk_take_sleb(pfk_cursor *cursor, const char *what, int64_t *value);

/* The next `size` bytes, borrowed. */
PFK_NODISCARD bool pfk_take_bytes(pfk_cursor *cursor, const char *what, uint64_t size,
                                  const uint8_t **bytes);

/* Little-endian. */
PFK_NODISCARD bool pfk_take_u32(pfk_cursor *cursor, const char *what, uint32_t *value);
PFK_NODISCARD bool pfk_take_u64(pfk_cursor *cursor, const char *what, uint64_t *value);

/* A string ended by NUL, borrowed. */
PFK_NODISCARD bool pfk_take_string(pfk_cursor *cursor, const char *what, const char **string,
                                   size_t *size);

/* Fails if any byte is left. */
PFK_NODISCARD bool pfk_take_end(const pfk_cursor *cursor);

#endif
