/* Scanning the indents and colons of a line, which ends with a newline and padding. */
#ifndef PFK_FORMATS_SAMPLE_TEXT_SCAN_H
#define PFK_FORMATS_SAMPLE_TEXT_SCAN_H

#include "base/text/scan.h"

static inline size_t pfk_count_indent(const char *text)
{
    uint64_t first = pfk_load_u64(text) ^ PFK_EACH_BYTE * ' ';
    uint64_t second = pfk_load_u64(text + 8) ^ PFK_EACH_BYTE * ' ';
    if (pfk_unlikely(!(first | second)))
        return 16 + strspn(text + 16, " ");
    uint64_t is_deep = -(uint64_t)!first;
    return (size_t)__builtin_ctzll(first | (second & is_deep)) / 8 + (8 & is_deep);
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
