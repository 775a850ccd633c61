/* Validating UTF-8. */
#include "base/text/utf8.h"

int pfk_utf8_length(const char *bytes, size_t size)
{
    unsigned first = (unsigned char)bytes[0];
    if (first < 0x80)
        return 1;
    if (first < 0xc2 || first > 0xf4)
        return -1;
    int length = first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
    /* The second byte's range excludes overlong forms, surrogates and what is past U+10FFFF. */
    unsigned low = first == 0xe0 ? 0xa0 : first == 0xf0 ? 0x90 : 0x80;
    unsigned high = first == 0xed ? 0x9f : first == 0xf4 ? 0x8f : 0xbf;
    for (int i = 1; i < length; i++, low = 0x80, high = 0xbf)
        if ((size_t)i == size || (unsigned char)bytes[i] < low || (unsigned char)bytes[i] > high)
            return -i;
    return length;
}

bool pfk_is_utf8(const char *bytes, size_t size)
{
    for (size_t i = 0; i < size;) {
        int length = (unsigned char)bytes[i] < 0x80 ? 1 : pfk_utf8_length(bytes + i, size - i);
        if (length < 0)
            return false;
        i += (size_t)length;
    }
    return true;
}
