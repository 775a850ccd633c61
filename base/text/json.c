/* The JSON writer's strings and fractions. */
#include "base/text/json.h"

#include "base/text/utf8.h"

typedef signed char block __attribute__((vector_size(16)));

/* Marks the bytes that are not ASCII, or are a control character, a quote or a backslash. */
static inline block suspects_at(const char *bytes)
{
    block text;
    memcpy(&text, bytes, sizeof text);
    return (block)((text < ' ') | (text == '"') | (text == '\\'));
}

static bool is_plain(const char *bytes, size_t size)
{
    char padded[sizeof(block)];
    if (size < sizeof padded) {
        bytes = memcpy(memset(padded, ' ', sizeof padded), bytes, size);
        size = sizeof padded;
    }
    block suspects = suspects_at(bytes + size - sizeof(block));
    for (size_t at = 0; size - at > sizeof(block); at += sizeof(block))
        suspects |= suspects_at(bytes + at);
    uint64_t halves[2];
    memcpy(halves, &suspects, sizeof halves);
    return !(halves[0] | halves[1]);
}

static size_t put_character(pfk_buffer *out, const char *bytes, size_t size)
{
    int length = pfk_utf8_length(bytes, size);
    char c = bytes[0];
    if (length < 0)
        pfk_put_string(out, "\xef\xbf\xbd");
    else if (c == '"' || c == '\\')
        pfk_put_format(out, "\\%c", c);
    else if (c == '\t' || c == '\n' || c == '\r')
        pfk_put_string(out, c == '\t' ? "\\t" : c == '\n' ? "\\n" : "\\r");
    else if ((unsigned char)c < ' ')
        pfk_put_format(out, "\\u%04x", (unsigned)c);
    else
        pfk_put_bytes(out, bytes, (size_t)length);
    return (size_t)abs(length);
}

void pfk_put_json_string(pfk_buffer *out, const char *bytes, size_t size)
{
    pfk_put_char(out, '"');
    if (size && is_plain(bytes, size))
        pfk_put_bytes(out, bytes, size);
    else
        for (size_t done = 0; done < size;)
            done += put_character(out, bytes + done, size - done);
    pfk_put_char(out, '"');
}

void pfk_put_json_hash(pfk_buffer *out, uint64_t hash)
{
    pfk_put_char(out, '"');
    pfk_put_decimal(out, hash);
    pfk_put_char(out, '"');
}

void pfk_json_double(pfk_json *json, const char *key, double value, unsigned decimals)
{
    pfk_json_raw(json, key, "");
    pfk_buffer *out = json->out;
    pfk_put_fixed(out, value, decimals);
    if (out->failed)
        return;
    /* jq 1.7 keeps a number as it is spelled, and would show 0.000000000 as 0E-9. */
    while (out->data[out->size - 1] == '0')
        out->size--;
    out->size -= out->data[out->size - 1] == '.';
}

void pfk_json_bytes(pfk_json *json, const char *key, const char *bytes, size_t size)
{
    pfk_json_raw(json, key, "");
    pfk_put_json_string(json->out, bytes, size);
}

void pfk_json_string(pfk_json *json, const char *key, const char *string)
{
    if (string)
        pfk_json_bytes(json, key, string, strlen(string));
    else
        pfk_json_raw(json, key, "null");
}
