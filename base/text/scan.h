/* Scanning lines of text. Each ends in a newline, after which PFK_SCAN_MARGIN bytes can be read. */
#ifndef PFK_BASE_TEXT_SCAN_H
#define PFK_BASE_TEXT_SCAN_H

#include "base/files/cursor.h"
#include "base/memory/buffer.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum {
    PFK_SCAN_MARGIN = 64
};

#define PFK_EACH_BYTE 0x0101010101010101ULL

static inline bool pfk_is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r';
}

static inline bool pfk_ends_word(char c)
{
    return (unsigned char)c <= ' ';
}

static inline bool pfk_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Its value, or 16 if it is none. */
static inline unsigned pfk_hex_digit(char c)
{
    unsigned decimal = (unsigned char)c - (unsigned)'0';
    unsigned letter = ((unsigned char)c | 0x20U) - 'a';
    return decimal < 10 ? decimal : letter < 6 ? letter + 10 : 16;
}

static inline const char *pfk_skip_blanks(const char *at)
{
    while (pfk_is_blank(*at))
        at++;
    return at;
}

/* Step over `literal`, which has no newline, if it is there. */
#define pfk_skip_literal(at, literal)                                                              \
    (!memcmp(*(at), "" literal, sizeof(literal) - 1) && (*(at) += sizeof(literal) - 1, true))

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

/* If [start, end) ends with a colon and digits, that colon; else NULL. */
static inline const char *pfk_final_colon(const char *start, const char *end)
{
    const char *digits = end;
    while (digits > start && pfk_is_digit(digits[-1]))
        digits--;
    return digits < end && digits > start && digits[-1] == ':' ? digits - 1 : NULL;
}

/* Of eight bytes of text, each less '0': the top bit of each that is not a digit. */
static inline uint64_t pfk_non_digits(uint64_t digits)
{
    return (digits | ((digits & PFK_EACH_BYTE * 0x7f) + PFK_EACH_BYTE * 0x76)) &
           PFK_EACH_BYTE * 0x80;
}

/* The number that eight digits spell, one in each byte and the first in the lowest. */
static inline uint64_t pfk_value_of_digits(uint64_t digits)
{
    digits = (digits * (10 << 8 | 1)) >> 8 & 0x00ff00ff00ff00ff;
    digits = (digits * (100 << 16 | 1)) >> 16 & 0x0000ffff0000ffff;
    return (digits * (10000ULL << 32 | 1)) >> 32;
}

/* How many of the next eight bytes are digits, up to the first that is not; and their value. */
static inline unsigned pfk_leading_digits(const char *text, uint64_t *value)
{
    uint64_t digits = pfk_load_u64(text) ^ PFK_ZERO_DIGITS;
    uint64_t others = pfk_non_digits(digits);
    unsigned length = others ? (unsigned)__builtin_ctzll(others) / 8 : 8;
    *value = pfk_value_of_digits(digits << (32 - 4 * length) << (32 - 4 * length));
    return length;
}

/*
 * The end of the digits at `text`, or NULL if there are none or they exceed 64 bits. It takes eight
 * at a time, since the length of a number cannot be predicted.
 */
__attribute__((nonnull)) static inline const char *pfk_scan_number(const char *text,
                                                                   uint64_t *value)
{
    static const uint32_t powers_of_ten[] = {1,      10,      100,      1000,     10000,
                                             100000, 1000000, 10000000, 100000000};
    uint64_t sum;
    unsigned length = pfk_leading_digits(text, &sum);
    if (pfk_unlikely(!length))
        return NULL;
    for (text += length; pfk_unlikely(length == 8); text += length) {
        uint64_t more;
        length = pfk_leading_digits(text, &more);
        if (__builtin_mul_overflow(sum, powers_of_ten[length], &sum) ||
            __builtin_add_overflow(sum, more, &sum))
            return NULL;
    }
    *value = sum;
    return text;
}

/* Step over such a number, if there is one. */
static inline bool pfk_scan_decimal(const char **at, uint64_t *value)
{
    const char *end = pfk_scan_number(*at, value);
    *at = end ? end : *at;
    return end;
}

#ifdef __SSE2__

/* Step over up to 16 hexadecimal digits. False if there is none. */
static inline bool pfk_scan_hex(const char **at, uint64_t *value)
{
    __m128i text = _mm_loadu_si128((const void *)*at);
    /* The additions move each class to the lowest signed values. */
    __m128i digits =
        _mm_cmplt_epi8(_mm_add_epi8(text, _mm_set1_epi8(0x80 - '0')), _mm_set1_epi8(-128 + 10));
    __m128i letters = _mm_cmplt_epi8(
        _mm_add_epi8(_mm_or_si128(text, _mm_set1_epi8(0x20)), _mm_set1_epi8(0x80 - 'a')),
        _mm_set1_epi8(-128 + 6));
    unsigned length =
        (unsigned)__builtin_ctz(~(unsigned)_mm_movemask_epi8(_mm_or_si128(digits, letters)));
    __m128i nibbles = _mm_and_si128(_mm_add_epi8(text, _mm_and_si128(letters, _mm_set1_epi8(9))),
                                    _mm_set1_epi8(0x0f));
    __m128i pairs = _mm_srli_epi16(_mm_mullo_epi16(nibbles, _mm_set1_epi16(0x1001)), 8);
    uint64_t bytes;
    _mm_storel_epi64((void *)&bytes, _mm_packus_epi16(pairs, pairs));
    *value = be64toh(bytes) >> ((64 - 4 * length) & 63);
    *at += length;
    return length;
}

/* The end of the word at `at`. */
static inline const char *pfk_word_end(const char *at)
{
    for (;; at += sizeof(__m128i)) {
        __m128i text = _mm_loadu_si128((const void *)at);
        unsigned ends = (unsigned)_mm_movemask_epi8(
            _mm_cmpeq_epi8(_mm_min_epu8(text, _mm_set1_epi8(' ')), text));
        if (ends)
            return at + __builtin_ctz(ends);
    }
}

#else

static inline bool pfk_scan_hex(const char **at, uint64_t *value)
{
    const char *start = *at;
    for (*value = 0; *at - start < 16 && pfk_hex_digit(**at) < 16; ++*at)
        *value = *value << 4 | pfk_hex_digit(**at);
    return *at > start;
}

static inline const char *pfk_word_end(const char *at)
{
    while (!pfk_ends_word(*at))
        at++;
    return at;
}

#endif

/* The same as pfk_scan_hex(), after an optional "0x". */
static inline bool pfk_scan_address(const char **at, uint64_t *value)
{
    (void)pfk_skip_literal(at, "0x");
    return pfk_scan_hex(at, value);
}

#endif
