#include "base/json.h"

#include "base/cursor.h"
#include "base/utf8.h"

/* Whether eight bytes are all ASCII, and none is a control character, a quote or a backslash. */
static bool is_plain_word(uint64_t word)
{
    const uint64_t ones = 0x0101010101010101;
    uint64_t suspects =
        word | (word - ones * ' ') | ((word ^ ones * '"') - ones) | ((word ^ ones * '\\') - ones);
    return !(suspects & ones * 0x80);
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
    for (size_t done = 0; done < size;) {
        size_t plain = done;
        while (size - plain >= 8 && is_plain_word(pfk_load_u64(bytes + plain)))
            plain += 8;
        if (size - plain < 8 && size >= 8 && is_plain_word(pfk_load_u64(bytes + size - 8)))
            plain = size;
        pfk_put_bytes(out, bytes + done, plain - done);
        done = plain < size ? plain + put_character(out, bytes + plain, size - plain) : size;
    }
    pfk_put_char(out, '"');
}

void pfk_put_json_hash(pfk_buffer *out, uint64_t hash)
{
    pfk_put_char(out, '"');
    pfk_put_decimal(out, hash);
    pfk_put_char(out, '"');
}
