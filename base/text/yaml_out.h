/*
 * Writing YAML values, for yaml_in.h to read back. Each takes one line, fits block and flow style
 * alike, and keeps its meaning in YAML 1.1, YAML 1.2 and a conversion to JSON.
 */
#ifndef PFK_BASE_TEXT_YAML_OUT_H
#define PFK_BASE_TEXT_YAML_OUT_H

#include "base/memory/buffer.h"

/* Whether every reader takes these bytes, unquoted, for this string. */
bool pfk_yaml_is_plain(const char *bytes, size_t size);

/* Plain if that is safe, else in double quotes; or, if it is not UTF-8, as {hex: "c0ff"}. */
void pfk_put_yaml_string(pfk_buffer *out, const char *bytes, size_t size);

enum {
    PFK_YAML_NUMBER_ROOM = PFK_DECIMAL_ROOM + 2
};

/* In decimal; quoted from 2^53 up, because tools that use doubles would round it. */
static inline char *pfk_encode_yaml_number(char *at, uint64_t value)
{
    if (pfk_likely(value < 1ULL << 53))
        return pfk_encode_decimal(at, value);
    at = pfk_encode_decimal(pfk_encode_literal(at, "\""), value);
    return pfk_encode_literal(at, "\"");
}

static inline void pfk_put_yaml_number(pfk_buffer *out, uint64_t value)
{
    char *at = pfk_buffer_reserve(out, PFK_YAML_NUMBER_ROOM);
    if (at)
        pfk_buffer_commit(out, pfk_encode_yaml_number(at, value));
}

#endif
