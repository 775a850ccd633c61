/*
 * The parser's shortcut for lines of the forms "3.1: 45" and "3.1: name:45", which are most of a
 * file. Their order cannot be predicted, so both take the same steps, without a branch, and SSE2
 * converts their three numbers at once. The shortcut refuses nothing: it stops at any other line,
 * and leaves it to parse.c.
 */
#include "formats/sample/text/parse.h"

#ifdef __SSE2__

enum {
    VECTOR = sizeof(__m128i),
    MOST_LINE_DIGITS = 5,
    MOST_DISCRIMINATOR_DIGITS = VECTOR / 2,
};

static inline __m128i load(const void *bytes)
{
    return _mm_loadu_si128(bytes);
}

/* In both of these, bit i stands for byte i. */

static inline uint32_t spaces_at(const char *text)
{
    return (uint32_t)_mm_movemask_epi8(_mm_cmpeq_epi8(load(text), _mm_set1_epi8(' ')));
}

static inline uint32_t non_digits_at(const char *text)
{
    __m128i digits_lowest = _mm_add_epi8(load(text), _mm_set1_epi8(0x80 - '0'));
    return (uint32_t)_mm_movemask_epi8(_mm_cmpgt_epi8(digits_lowest, _mm_set1_epi8(-128 + 9)));
}

/* The values of the `count` digits before `end`, at the end of a vector of zeros. */
static inline __m128i digits_before(const char *end, size_t count)
{
    static const uint8_t window[2 * VECTOR] = {
        [VECTOR] = 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15};
    return _mm_and_si128(load(end - VECTOR), load(window + count));
}

/* Sixteen digits as four numbers of four digits. */
static inline __m128i join_fours(__m128i digits)
{
    __m128i pairs = _mm_srli_epi16(_mm_mullo_epi16(digits, _mm_set1_epi16(10 << 8 | 1)), 8);
    return _mm_madd_epi16(pairs, _mm_set1_epi32(1 << 16 | 100));
}

typedef struct usual_line {
    size_t depth;
    pfk_location location;
    uint64_t count;
    pfk_bytes name; /* meaningful only for an inlinee */
    bool is_inlinee;
} usual_line;

static inline bool scan_line(const char *text, const char *newline, usual_line *found)
{
    uint64_t spaces = spaces_at(text) | spaces_at(text + VECTOR) << VECTOR;
    found->depth = (unsigned)__builtin_ctzll(~spaces);
    text += found->depth;

    uint32_t stops = non_digits_at(text) | 3U << VECTOR;
    size_t line_digits = (unsigned)__builtin_ctz(stops);
    if (line_digits - 1 >= MOST_LINE_DIGITS)
        return false;
    size_t has_dot = text[line_digits] == '.';
    size_t colon = (unsigned)__builtin_ctz(stops & (stops - (uint32_t)has_dot));
    size_t discriminator_digits = colon - line_digits - has_dot;
    if (discriminator_digits > MOST_DISCRIMINATOR_DIGITS || discriminator_digits < has_dot ||
        memcmp(text + colon, ": ", 2) != 0)
        return false;

    const char *rest = text + colon + 2;
    size_t count_digits =
        (unsigned)__builtin_clz(non_digits_at(newline - VECTOR) << VECTOR | 1 << VECTOR);
    const char *count = newline - count_digits;
    found->name = (pfk_bytes){rest, (size_t)(count - 1 - rest)};
    found->is_inlinee = count != rest;
    /* This rules out a count before call targets, a further space, and "vtables". */
    bool is_name = ((unsigned char)*rest > ':') & (*rest != 'v') & (count[-1] == ':');
    if (!count_digits || is_name < found->is_inlinee)
        return false;

    __m128i place = _mm_unpackhi_epi64(digits_before(text + colon, discriminator_digits),
                                       digits_before(text + line_digits, line_digits));
    __m128i fours =
        _mm_packs_epi32(join_fours(place), join_fours(digits_before(newline, count_digits)));
    uint64_t eights[2];
    _mm_storeu_si128((void *)eights, _mm_madd_epi16(fours, _mm_set1_epi32(1 << 16 | 10000)));
    found->location = eights[0];
    found->count = (uint32_t)eights[1] * 100000000ULL + (eights[1] >> 32);
    return pfk_line_of(found->location) <= PFK_MAX_LINE;
}

size_t pfk_take_usual_lines(pfk_text_parser *parser, const char *base, const uint16_t *ends,
                            size_t count)
{
    pfk_record *record = parser->builder->next;
    uint32_t index = (uint32_t)pfk_builder_size(parser->builder);
    size_t names = parser->numbered.names.count;
    size_t open = parser->open;
    const char *line = parser->line;
    size_t taken = 0;
    for (usual_line found; taken < count; taken++) {
        const char *newline = base + ends[taken];
        if (!scan_line(line, newline, &found) || found.depth - 1 >= open ||
            found.depth == parser->metadata_indent)
            break;
        size_t if_inlinee = -(size_t)found.is_inlinee;
        uint64_t key = pfk_key(found.depth, PFK_LINE, found.location);
        /* For a plain line, these two write to places that are not in use. */
        parser->numbered.names.items[names] = found.name;
        parser->nodes[found.depth] = index + (uint32_t)taken;
        pfk_prefetch_ahead(record);
        *record++ = (pfk_record){key | ((uint64_t)PFK_NODE << PFK_KIND_SHIFT & if_inlinee),
                                 found.count, (uint32_t)(names & if_inlinee)};
        names += found.is_inlinee;
        open = found.depth + found.is_inlinee;
        parser->metadata_indent &= ~if_inlinee;
        line = newline + 1;
    }
    parser->has_plain_name |= names > parser->numbered.names.count;
    parser->numbered.names.count = names;
    parser->builder->next = record;
    parser->open = open;
    parser->line = line;
    parser->place.line += (uint32_t)taken;
    return taken;
}

#else

size_t pfk_take_usual_lines(pfk_text_parser *parser, const char *base, const uint16_t *ends,
                            size_t count)
{
    (void)parser, (void)base, (void)ends, (void)count;
    return 0;
}

#endif
