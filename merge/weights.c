/* Weights as text. */
#include "merge/inputs.h"

#include "base/error.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    MAX_EXPONENT = 100
};

/* A decimal number, as digits with a point that may lie outside them. */
typedef struct decimal {
    char digits[128];
    int count, point;
} decimal;

static bool scan_decimal(const char *text, size_t size, decimal *number)
{
    const char *end = text + size;
    bool has_point = false;
    for (; text < end && *text != 'e' && *text != 'E'; text++) {
        if (*text == '.' && !has_point) {
            has_point = true;
            continue;
        }
        if (*text < '0' || *text > '9' || number->count == sizeof number->digits)
            return false;
        number->digits[number->count++] = (char)(*text - '0');
        number->point += !has_point;
    }
    if (text++ == end)
        return number->count;
    int sign = text < end && *text == '-' ? -1 : 1;
    text += text < end && (*text == '-' || *text == '+');
    int exponent = 0;
    for (const char *digit = text; digit < end; digit++) {
        if (*digit < '0' || *digit > '9' || exponent > MAX_EXPONENT)
            return false;
        exponent = 10 * exponent + *digit - '0';
    }
    number->point += sign * exponent;
    return number->count && text < end;
}

static unsigned digit_at(const decimal *number, int position)
{
    return position >= 0 && position < number->count ? (unsigned)number->digits[position] : 0;
}

static bool to_weight(const decimal *number, pfk_weight *weight)
{
    uint64_t whole = 0;
    for (int i = 0; i < number->point; i++)
        if (__builtin_mul_overflow(whole, 10, &whole) ||
            __builtin_add_overflow(whole, digit_at(number, i), &whole))
            return false;
    pfk_u128 fraction = 0;
    for (int i = number->count - 1; i >= number->point; i--)
        fraction = (((pfk_u128)digit_at(number, i) << 64) + fraction + 9) / 10;
    *weight = (pfk_weight){whole + (uint64_t)(fraction >> 64), (uint64_t)fraction};
    return weight->whole || weight->fraction;
}

bool pfk_parse_weight(const char *text, size_t size, pfk_weight *weight, pfk_error *err)
{
    decimal number = {0};
    return (scan_decimal(text, size, &number) && to_weight(&number, weight)) ||
           pfk_fail(err, PFK_E_ARGUMENT,
                    "a weight must be a positive number below 2^64, such as 3 or 0.9, not '%s'",
                    pfk_excerpt_of(text, size).text);
}

/* Parsing rounds up, so the shortest decimal is one of the exact expansion's prefixes. */
const char *pfk_format_weight(pfk_weight weight, char text[PFK_WEIGHT_SIZE])
{
    pfk_u128 value = pfk_weight_value(weight);
    size_t length =
        (size_t)snprintf(text, PFK_WEIGHT_SIZE, "%" PRIu64 ".", (uint64_t)(value >> 64));
    pfk_weight parsed = {0};
    pfk_error err;
    for (pfk_u128 rest = (uint64_t)value;
         rest && parsed.fraction != (uint64_t)value && length < PFK_WEIGHT_SIZE - 1;
         rest = (uint64_t)rest) {
        rest *= 10;
        text[length++] = (char)('0' + (rest >> 64));
        if (!pfk_parse_weight(text, length, &parsed, &err))
            parsed.fraction = 0;
    }
    text[length - !(uint64_t)value] = '\0';
    return text;
}
