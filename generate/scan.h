/* Scanning lines of text. Each ends in a newline, after which PFK_SCAN_MARGIN bytes can be read. */
#ifndef PFK_GENERATE_SCAN_H
#define PFK_GENERATE_SCAN_H

#include "base/buffer.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum {
    PFK_SCAN_MARGIN = 64
};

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

static inline const char *pfk_skip_blanks(const char *at)
{
    while (pfk_is_blank(*at))
        at++;
    return at;
}

/* Step over `literal`, which has no newline, if it is there. */
#define pfk_skip_literal(at, literal)                                                              \
    (!memcmp(*(at), "" literal, sizeof(literal) - 1) && (*(at) += sizeof(literal) - 1, true))

/* Step over a decimal number. False if there is none, or it does not fit. */
static inline bool pfk_scan_decimal(const char **at, uint64_t *value)
{
    const char *start = *at;
    bool overflows = false;
    for (*value = 0; pfk_is_digit(**at); ++*at)
        overflows |= __builtin_mul_overflow(*value, 10, value) ||
                     __builtin_add_overflow(*value, **at - '0', value);
    return *at > start && !overflows;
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
    for (*value = 0; *at - start < 16; ++*at) {
        unsigned letter = (unsigned)(**at | 0x20) - 'a';
        if (!pfk_is_digit(**at) && letter >= 6)
            break;
        *value = *value << 4 | (letter < 6 ? letter + 10 : (unsigned)(**at - '0'));
    }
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
