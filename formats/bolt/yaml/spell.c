/* Writes keys, numbers and strings as LLVM's YAML writer spells them. */
#include "formats/bolt/yaml/spell.h"

#include "base/text/scan.h"
#include "base/text/yaml_out.h"

void pfk_bolt_put_hex(pfk_buffer *out, const char *before, uint64_t value)
{
    pfk_put_string(out, before);
    pfk_put_hex(out, "0x", value, PFK_UPPER_HEX);
}

static bool is_safe(char c)
{
    return (unsigned char)((c | 0x20) - 'a') < 26 || pfk_is_digit(c) || c == '_' || c == '-' ||
           c == '^' || c == '.' || c == ',' || c == ' ';
}

static const char *past(const char *at, const char *end, const char *set)
{
    while (at < end && strchr(set, *at))
        at++;
    return at;
}

/* By YAML 1.2. A build id can be one. */
static bool is_number(const char *at, const char *end)
{
    static const char digits[] = "0123456789";
    if (end - at > 2 && at[0] == '0' && (at[1] == 'x' || at[1] == 'o'))
        return past(at + 2, end, at[1] == 'x' ? "0123456789abcdefABCDEF" : "01234567") == end;
    const char *mantissa = at;
    at = past(at, end, digits);
    at = at < end && *at == '.' ? past(at + 1, end, digits) : at;
    if (at == mantissa || (at == mantissa + 1 && *mantissa == '.'))
        return false;
    if (at < end && (*at | 0x20) == 'e') {
        const char *exponent = at + 1 + (at + 1 < end && at[1] == '-');
        return exponent < end && past(exponent, end, digits) == end;
    }
    return at == end;
}

static bool is_keyword(const char *bytes, size_t size)
{
    static const char words[][6] = {"null", "Null",  "NULL",  "true",  "True",
                                    "TRUE", "false", "False", "FALSE", ".nan",
                                    ".NaN", ".NAN",  ".inf",  ".Inf",  ".INF"};
    for (size_t i = 0; size < sizeof *words && i < PFK_COUNT_OF(words); i++)
        if (strlen(words[i]) == size && !memcmp(words[i], bytes, size))
            return true;
    return false;
}

static void put_single_quoted(pfk_buffer *out, const char *at, const char *end)
{
    pfk_put_char(out, '\'');
    for (const char *quote; (quote = memchr(at, '\'', (size_t)(end - at))); at = quote + 1) {
        pfk_put_bytes(out, at, (size_t)(quote + 1 - at));
        pfk_put_char(out, '\'');
    }
    pfk_put_bytes(out, at, (size_t)(end - at));
    pfk_put_char(out, '\'');
}

void pfk_bolt_put_string(pfk_buffer *out, const char *before, const char *bytes, size_t size)
{
    bool is_plain = size && !strchr(" -,", bytes[0]) && bytes[size - 1] != ' ';
    bool is_printable_ascii = true;
    for (size_t i = 0; i < size; i++) {
        is_plain &= is_safe(bytes[i]);
        is_printable_ascii &= bytes[i] >= ' ' && bytes[i] <= '~';
    }
    pfk_put_string(out, before);
    if (is_plain && !is_keyword(bytes, size) && !is_number(bytes, bytes + size))
        pfk_put_bytes(out, bytes, size);
    else if (is_printable_ascii)
        put_single_quoted(out, bytes, bytes + size);
    else
        pfk_put_yaml_string(out, bytes, size);
}
