/*
 * The JSON writer. It appends to a buffer and places the commas, quotes and line breaks.
 *
 *     pfk_json json = {.out = &buffer};
 *     pfk_json_open_object(&json, NULL, PFK_JSON_LINES);
 *     pfk_json_integer(&json, "version", 1);
 *     pfk_json_close_object(&json);
 *
 * Each value takes its `key`, which needs no escaping, or NULL in an array and at the top. The
 * buffer may be drained between any two calls.
 */
#ifndef PFK_BASE_TEXT_JSON_H
#define PFK_BASE_TEXT_JSON_H

#include "base/memory/buffer.h"

typedef enum pfk_json_layout {
    PFK_JSON_INLINE, /* {"a": 1, "b": 2} */
    PFK_JSON_LINES,  /* a line for each member, indented by two more; only in the outer 63 levels */
} pfk_json_layout;

/* Set `out` and zero the rest. To continue a document in another buffer, copy it and set `out`. */
typedef struct pfk_json {
    pfk_buffer *out;
    bool follows_value; /* so that the next value needs a comma */
    bool is_compact;    /* no space after a comma or colon */
    size_t depth;       /* of open objects and arrays */
    uint64_t lined;     /* bit N: the container at depth N has PFK_JSON_LINES */
    size_t indent;      /* of the members of the innermost such container */
    size_t line_break;  /* 1 + the indentation that pfk_json_break() asked for, or 0 */
} pfk_json;

/* Start the next value or closing bracket on a new line, whatever its container's layout. */
static inline void pfk_json_break(pfk_json *json, size_t indent)
{
    json->line_break = indent + 1;
}

#define PFK_JSON_HOT __attribute__((always_inline)) static inline

PFK_JSON_HOT bool pfk_json_is_lined(const pfk_json *json)
{
    return json->depth < 64 && json->lined >> json->depth & 1;
}

/* Write all that precedes a value. Returns its place, with `room` bytes free, or NULL. */
PFK_JSON_HOT char *pfk_json_begin(pfk_json *json, const char *key, size_t room)
{
    size_t line =
        json->line_break ? json->line_break : pfk_json_is_lined(json) * (json->indent + 1);
    size_t key_size = key ? strlen(key) : 0;
    bool comma = json->follows_value, spaced = !json->is_compact;
    json->line_break = 0;
    json->follows_value = true;
    char *at = pfk_buffer_reserve(json->out, line + key_size + room + PFK_INDENT_SLACK + 8);
    if (!at)
        return NULL;
    at[0] = ',';
    at[1] = ' ';
    at += comma;
    if (line)
        at = pfk_encode_indent(pfk_encode_literal(at, "\n"), line - 1);
    else
        at += comma && spaced;
    if (!key)
        return at;
    at = pfk_encode_bytes(pfk_encode_literal(at, "\""), key, key_size);
    return pfk_encode_literal(at, "\": ") - !spaced;
}

/* A value that is JSON already, such as "null" or "0.25". With "", the caller appends it. */
PFK_JSON_HOT void pfk_json_raw(pfk_json *json, const char *key, const char *value)
{
    size_t size = strlen(value);
    char *at = pfk_json_begin(json, key, size);
    if (at)
        pfk_buffer_commit(json->out, pfk_encode_bytes(at, value, size));
}

PFK_JSON_HOT void pfk_json_open(pfk_json *json, const char *key, const char *bracket,
                                pfk_json_layout layout)
{
    pfk_json_raw(json, key, bracket);
    json->follows_value = false;
    json->depth++;
    if (layout == PFK_JSON_LINES && json->depth < 64) {
        json->lined |= 1ULL << json->depth;
        json->indent += 2;
    }
}

PFK_JSON_HOT void pfk_json_close(pfk_json *json, const char *bracket)
{
    if (pfk_json_is_lined(json)) {
        json->lined ^= 1ULL << json->depth;
        json->indent -= 2;
        if (json->follows_value && !json->line_break)
            pfk_json_break(json, json->indent);
    }
    size_t line = json->line_break;
    json->line_break = 0;
    json->follows_value = true;
    json->depth--;
    char *at = pfk_buffer_reserve(json->out, line + PFK_INDENT_SLACK + 2);
    if (!at)
        return;
    if (line)
        at = pfk_encode_indent(pfk_encode_literal(at, "\n"), line - 1);
    pfk_buffer_commit(json->out, pfk_encode_bytes(at, bracket, 1));
}

#define pfk_json_open_object(json, key, layout) pfk_json_open(json, key, "{", layout)
#define pfk_json_open_array(json, key, layout) pfk_json_open(json, key, "[", layout)
#define pfk_json_close_object(json) pfk_json_close(json, "}")
#define pfk_json_close_array(json) pfk_json_close(json, "]")

PFK_JSON_HOT void pfk_json_integer(pfk_json *json, const char *key, uint64_t value)
{
    char *at = pfk_json_begin(json, key, PFK_DECIMAL_ROOM);
    if (at)
        pfk_buffer_commit(json->out, pfk_encode_decimal(at, value));
}

/* The same, but quicker for a number that is usually small, such as a line offset. */
PFK_JSON_HOT void pfk_json_small_integer(pfk_json *json, const char *key, uint64_t value)
{
    char *at = pfk_json_begin(json, key, PFK_DECIMAL_ROOM);
    if (at)
        pfk_buffer_commit(json->out, pfk_encode_small_decimal(at, value));
}

/* An integer, but leaves the member out if it is 0. */
PFK_JSON_HOT void pfk_json_nonzero(pfk_json *json, const char *key, uint64_t value)
{
    if (value)
        pfk_json_integer(json, key, value);
}

static inline void pfk_json_bool(pfk_json *json, const char *key, bool value)
{
    pfk_json_raw(json, key, value ? "true" : "false");
}

/* Rounded to 1 to 12 decimals, without trailing zeros, whatever the locale. */
void pfk_json_double(pfk_json *json, const char *key, double value, unsigned decimals);

/* A string or a hash alone. */
void pfk_put_json_string(pfk_buffer *out, const char *bytes, size_t size);
void pfk_put_json_hash(pfk_buffer *out, uint64_t hash);

/* A hash as a decimal string, since many readers of JSON round numbers above 2^53. */
PFK_JSON_HOT void pfk_json_hash(pfk_json *json, const char *key, uint64_t hash)
{
    pfk_json_raw(json, key, "");
    pfk_put_json_hash(json->out, hash);
}

/* Users' bytes as a string, escaped as LLVM does it. Invalid UTF-8 becomes U+FFFD. */
void pfk_json_bytes(pfk_json *json, const char *key, const char *bytes, size_t size);

/* The same for a C string. NULL is null. */
void pfk_json_string(pfk_json *json, const char *key, const char *string);

#endif
