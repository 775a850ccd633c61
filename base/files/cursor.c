/* The cursor's slow paths: long LEB128 numbers, strings, and errors with their offset. */
#include "base/files/cursor.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

void pfk_cursor_error(const pfk_cursor *cursor, const uint8_t *where, pfk_code code,
                      const char *format, ...)
{
    char cause[sizeof cursor->err->cause];
    va_list args;
    va_start(args, format);
    vsnprintf(cause, sizeof cause, format, args);
    va_end(args);

    const char *region = cursor->region ? cursor->region : "";
    const char *separator = cursor->region ? ": " : "";
    uint64_t position = (uint64_t)(where - cursor->start);
    if (cursor->unpacked)
        pfk_error_set(cursor->err, code, 0, cursor->origin, "%s%sunpacked byte 0x%" PRIx64 ": %s",
                      region, separator, position, cause);
    else
        pfk_error_set(cursor->err, code, 0, cursor->origin + position, "%s%s%s", region, separator,
                      cause);
}

#define fail_truncated(cursor, what)                                                               \
    pfk_cursor_fail(cursor, (cursor)->at, PFK_E_TRUNCATED, "%s is cut short", what)

bool pfk_take_long_uleb(pfk_cursor *cursor, const char *what, uint64_t *value)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < pfk_cursor_left(cursor); i++) {
        uint64_t bits = cursor->at[i] & 0x7f;
        if (i < 9 || (i == 9 && bits <= 1))
            sum |= bits << 7 * i;
        else if (bits) /* zero bits are padding */
            return pfk_cursor_fail(cursor, cursor->at, PFK_E_MALFORMED, "%s exceeds 64 bits", what);
        if (cursor->at[i] < 0x80) {
            cursor->at += i + 1;
            *value = sum;
            return true;
        }
    }
    return fail_truncated(cursor, what);
}

bool pfk_take_sleb(pfk_cursor *cursor, const char *what, int64_t *value)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < pfk_cursor_left(cursor); i++) {
        uint8_t byte = cursor->at[i];
        if (i == 9 && byte != 0 && byte != 0x7f)
            return pfk_cursor_fail(cursor, cursor->at, PFK_E_MALFORMED, "%s exceeds 64 bits", what);
        sum |= (uint64_t)(byte & 0x7f) << 7 * i;
        if (byte < 0x80) {
            if (i < 9 && byte & 0x40)
                sum |= UINT64_MAX << 7 * (i + 1);
            cursor->at += i + 1;
            *value = (int64_t)sum;
            return true;
        }
    }
    return fail_truncated(cursor, what);
}

bool pfk_take_bytes(pfk_cursor *cursor, const char *what, uint64_t size, const uint8_t **bytes)
{
    if (size > pfk_cursor_left(cursor))
        return fail_truncated(cursor, what);
    *bytes = cursor->at;
    cursor->at += size;
    return true;
}

bool pfk_take_u32(pfk_cursor *cursor, const char *what, uint32_t *value)
{
    const uint8_t *bytes;
    if (!pfk_take_bytes(cursor, what, sizeof *value, &bytes))
        return false;
    *value = pfk_load_u32(bytes);
    return true;
}

bool pfk_take_u64(pfk_cursor *cursor, const char *what, uint64_t *value)
{
    const uint8_t *bytes;
    if (!pfk_take_bytes(cursor, what, sizeof *value, &bytes))
        return false;
    *value = pfk_load_u64(bytes);
    return true;
}

bool pfk_take_string(pfk_cursor *cursor, const char *what, const char **string, size_t *size)
{
    const uint8_t *nul = memchr(cursor->at, 0, pfk_cursor_left(cursor));
    if (!nul)
        return fail_truncated(cursor, what);
    *string = (const char *)cursor->at;
    *size = (size_t)(nul - cursor->at);
    cursor->at = nul + 1;
    return true;
}

bool pfk_take_end(const pfk_cursor *cursor)
{
    size_t left = pfk_cursor_left(cursor);
    return !left || pfk_cursor_fail(cursor, cursor->at, PFK_E_MALFORMED,
                                    "%zu unexpected byte%s at the end", left, pfk_plural(left));
}
