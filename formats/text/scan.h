/*
 * Scanning within a line that ends with a newline and is followed by padding. These work on eight
 * bytes at a time, since the lengths of numbers and indents cannot be predicted.
 */
#ifndef PFK_FORMATS_TEXT_SCAN_H
#define PFK_FORMATS_TEXT_SCAN_H

#include "base/buffer.h"
#include "base/cursor.h"

#define PFK_EACH_BYTE 0x0101010101010101ULL

static inline bool pfk_is_digit(char c)
{
    return (unsigned char)(c - '0') < 10;
}

static inline const char *pfk_skip_spaces(const char *text)
{
    while (*text == ' ')
        text++;
    return text;
}

/* The end of [start, end) without its final spaces. */
static inline const char *pfk_trim_end(const char *start, const char *end)
{
    while (end > start && end[-1] == ' ')
        end--;
    return end;
}

static inline size_t pfk_count_indent(const char *text)
{
    uint64_t first = pfk_load_u64(text) ^ PFK_EACH_BYTE * ' ';
    uint64_t second = pfk_load_u64(text + 8) ^ PFK_EACH_BYTE * ' ';
    if (pfk_unlikely(!(first | second)))
        return 16 + strspn(text + 16, " ");
    uint64_t is_deep = -(uint64_t)!first;
    return (size_t)__builtin_ctzll(first | (second & is_deep)) / 8 + (8 & is_deep);
}

/* The end of the digits at `text`, or NULL if there are none or they exceed 64 bits. */
static inline const char *pfk_scan_number(const char *text, uint64_t *value)
{
    uint64_t digits = pfk_load_u64(text) ^ PFK_ZERO_DIGITS;
    uint64_t others = (digits | (digits + PFK_EACH_BYTE * 0x76)) & PFK_EACH_BYTE * 0x80;
    if (pfk_unlikely(others & 0x80))
        return NULL;
    if (pfk_likely(others)) {
        unsigned length = (unsigned)__builtin_ctzll(others) / 8;
        digits <<= 64 - 8 * length;
        digits = (digits * (10 << 8 | 1)) >> 8 & 0x00ff00ff00ff00ff;
        digits = (digits * (100 << 16 | 1)) >> 16 & 0x0000ffff0000ffff;
        *value = (digits * (10000ULL << 32 | 1)) >> 32;
        return text + length;
    }
    uint64_t sum = 0;
    for (; pfk_is_digit(*text); text++)
        if (__builtin_mul_overflow(sum, 10, &sum) ||
            __builtin_add_overflow(sum, (unsigned)(*text - '0'), &sum))
            return NULL;
    *value = sum;
    return text;
}

/* If [start, end) ends with a colon and digits, that colon; else NULL. */
static inline const char *pfk_final_colon(const char *start, const char *end)
{
    const char *digits = end;
    while (digits > start && pfk_is_digit(digits[-1]))
        digits--;
    return digits < end && digits > start && digits[-1] == ':' ? digits - 1 : NULL;
}

/* The first colon in [start, end) that is followed by digits and then a space or `end`; or NULL. */
static inline const char *pfk_count_colon(const char *start, const char *end)
{
    for (const char *colon; (colon = memchr(start, ':', (size_t)(end - start)));) {
        for (start = colon + 1; start < end && pfk_is_digit(*start);)
            start++;
        if (start > colon + 1 && (start == end || *start == ' '))
            return colon;
    }
    return NULL;
}

#endif
