/* Writing YAML scalars, quoted or escaped where a reader could take them for something else. */
#include "base/text/yaml_out.h"

#include "base/text/utf8.h"

static inline bool starts_word(unsigned char c)
{
    return ((unsigned char)((c | 0x20) - 'a') < 26) | (c == '_') | (c == '$');
}

static inline bool continues_word(unsigned char c)
{
    return starts_word(c) | ((unsigned char)(c - '-') <= '9' - '-'); /* - . / and the digits */
}

/* Words that some reader takes for a boolean or null. */
static bool is_reserved(const char *bytes, size_t size)
{
    static const char words[][6] = {"y", "n", "yes", "no", "on", "off", "true", "false", "null"};
    for (size_t i = 0; size < sizeof *words && i < PFK_COUNT_OF(words); i++)
        if (!words[i][size] && !strncasecmp(words[i], bytes, size) && words[i][size - 1])
            return true;
    return false;
}

/* Readers that drop underscores before they try a number take "_1" for one. */
static bool is_disguised_number(const char *bytes, size_t size)
{
    size_t first = 0;
    while (first < size && bytes[first] == '_')
        first++;
    return first < size && !starts_word((unsigned char)bytes[first]);
}

bool pfk_yaml_is_plain(const char *bytes, size_t size)
{
    if (!size || !starts_word((unsigned char)bytes[0]))
        return false;
    unsigned char others = 0; /* without an early exit, the loop is vectorised */
    for (size_t i = 0; i < size; i++)
        others |= !continues_word((unsigned char)bytes[i]);
    return !others && !is_reserved(bytes, size) && !is_disguised_number(bytes, size);
}

static void put_hex(pfk_buffer *out, const char *bytes, size_t size)
{
    pfk_put_string(out, "{hex: \"");
    for (size_t i = 0; i < size; i++) {
        pfk_put_char(out, PFK_LOWER_HEX[(unsigned char)bytes[i] >> 4]);
        pfk_put_char(out, PFK_LOWER_HEX[bytes[i] & 15]);
    }
    pfk_put_string(out, "\"}");
}

static uint32_t code_point(const char *bytes, size_t length)
{
    uint32_t code = (unsigned char)bytes[0] & (length == 1 ? 0x7fU : 0x7fU >> length);
    for (size_t i = 1; i < length; i++)
        code = code << 6 | ((unsigned char)bytes[i] & 0x3fU);
    return code;
}

/* What YAML forbids in a file, or takes for a line break or a byte order mark. */
static bool is_unprintable(uint32_t code)
{
    return code < ' ' || (code >= 0x7f && code < 0xa0) || code == 0x2028 || code == 0x2029 ||
           code == 0xfeff || code == 0xfffe || code == 0xffff;
}

static void put_quoted(pfk_buffer *out, const char *bytes, size_t size)
{
    pfk_put_char(out, '"');
    size_t done = 0;
    for (size_t i = 0, length; i < size; i += length) {
        length = (size_t)pfk_utf8_length(bytes + i, size - i);
        uint32_t code = code_point(bytes + i, length);
        if (code != '"' && code != '\\' && !is_unprintable(code))
            continue;
        pfk_put_bytes(out, bytes + done, i - done);
        done = i + length;
        if (is_unprintable(code))
            pfk_put_format(out, "\\u%04x", code);
        else
            pfk_put_format(out, "\\%c", bytes[i]);
    }
    pfk_put_bytes(out, bytes + done, size - done);
    pfk_put_char(out, '"');
}

void pfk_put_yaml_string(pfk_buffer *out, const char *bytes, size_t size)
{
    if (pfk_yaml_is_plain(bytes, size))
        pfk_put_bytes(out, bytes, size);
    else if (pfk_is_utf8(bytes, size))
        put_quoted(out, bytes, size);
    else
        put_hex(out, bytes, size);
}
