/* Escaping control characters and invalid UTF-8. */
#include "base/text/printable.h"

#include "base/files/cursor.h"
#include "base/text/utf8.h"

#include <stdio.h>

/* Whether eight bytes all lie between a space and a tilde. */
static bool is_printable_word(uint64_t word)
{
    const uint64_t ones = 0x0101010101010101;
    return !((word | (word - ones * ' ') | (word + ones)) & ones * 0x80);
}

size_t pfk_printable_length(const char *bytes, size_t size)
{
    size_t at = 0;
    while (size - at >= 8 && is_printable_word(pfk_load_u64(bytes + at)))
        at += 8;
    if (size - at < 8 && size >= 8 && is_printable_word(pfk_load_u64(bytes + size - 8)))
        return size;
    while (at < size) {
        const unsigned char *next = (const unsigned char *)bytes + at;
        int length = pfk_utf8_length(bytes + at, size - at);
        /* U+0080 to U+009F are control characters too. */
        if (length < 0 || next[0] < ' ' || next[0] == 0x7f || (next[0] == 0xc2 && next[1] < 0xa0))
            break;
        at += (size_t)length;
    }
    return at;
}

void pfk_put_printable(pfk_buffer *out, const char *bytes, size_t size)
{
    for (size_t at = 0; at < size; at++) {
        size_t length = pfk_printable_length(bytes + at, size - at);
        pfk_put_bytes(out, bytes + at, length);
        at += length;
        if (at < size)
            pfk_put_format(out, "\\x%02x", (unsigned char)bytes[at]);
    }
}

bool pfk_escape(char *text, size_t room, const char *bytes, size_t size)
{
    size_t at = 0;
    for (size_t written; at < size; text += written, room -= written) {
        int length = pfk_utf8_length(bytes + at, size - at);
        bool is_plain = length > 0 && pfk_printable_length(bytes + at, (size_t)length);
        written = is_plain ? (size_t)length : strlen("\\x00");
        if (written >= room)
            break;
        if (is_plain)
            memcpy(text, bytes + at, written);
        else
            snprintf(text, room, "\\x%02x", (unsigned char)bytes[at]);
        at += is_plain ? written : 1;
    }
    *text = '\0';
    return at == size;
}
