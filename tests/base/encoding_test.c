/* The word-at-a-time routines, against the plain ones of the C library. */
#include "base/files/cursor.h"
#include "base/memory/sort.h"
#include "formats/sample/text/scan.h"
#include "tests/support/test.h"

#include <inttypes.h>
#include <stdio.h>

static bool survives(uint64_t value)
{
    char expected[32];
    char actual[64] = {0};
    size_t length = (size_t)snprintf(expected, sizeof expected, "%" PRIu64, value);
    char *end = pfk_encode_decimal(actual, value);
    *end = '\n';
    uint64_t scanned;
    if ((size_t)(end - actual) != length || memcmp(actual, expected, length) != 0 ||
        pfk_scan_number(actual, &scanned) != end || scanned != value)
        return false;

    length = (size_t)(pfk_encode_uleb(expected, value) - expected);
    pfk_error err;
    pfk_cursor in = pfk_cursor_over(actual, sizeof actual, 0, NULL, &err);
    return pfk_encode_varying_uleb(actual, value) == actual + length &&
           !memcmp(actual, expected, length) && pfk_take_varying_uleb(&in, "it", &scanned) &&
           scanned == value && in.at == in.start + length;
}

TEST(numbers_of_every_length_survive)
{
    uint64_t random = 1;
    for (uint64_t i = 0; i < 200000; i++) {
        uint64_t values[] = {i, next_random(&random) >> i % 64, (1ULL << i % 64) - i / 64 % 2};
        for (size_t j = 0; j < PFK_COUNT_OF(values); j++)
            if (!survives(values[j]))
                ck_abort_msg("%" PRIu64, values[j]);
    }
    for (uint64_t power = 1; power <= UINT64_MAX / 10; power *= 10)
        ck_assert(survives(10 * power - 1) && survives(10 * power));
}

TEST(padded_uleb_is_read_and_oversized_refused)
{
    pfk_error err;
    uint64_t value;
    pfk_cursor in =
        pfk_cursor_over("\x85\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\0", 12, 0, NULL, &err);
    assert_ok(pfk_take_uleb(&in, "it", &value), &err);
    ck_assert_uint_eq(value, 5);
    in = pfk_cursor_over("\xff\xff\xff\xff\xff\xff\xff\xff\xff\x02", 10, 16, "part", &err);
    ck_assert(!pfk_take_varying_uleb(&in, "it", &value));
    ck_assert_str_eq(message_of(&err), "offset 0x10: part: it exceeds 64 bits");
}

enum {
    STRINGS = 3000,
    LONGEST = 24,
};

typedef struct string {
    char bytes[LONGEST];
    size_t size;
} string;

static void load(const void *strings, pfk_sort_item *items, size_t count, size_t level)
{
    for (size_t i = 0; i < count; i++) {
        const string *each = (const string *)strings + items[i].value;
        items[i].key = pfk_string_digit(each->bytes, each->size, level);
    }
}

TEST(strings_sort_as_unsigned_bytes_and_stably)
{
    static string strings[STRINGS];
    static pfk_sort_item items[STRINGS];
    uint64_t random = 2;
    for (size_t i = 0; i < STRINGS; i++) {
        items[i].value = i;
        strings[i].size = random_below(&random, LONGEST + 1);
        for (size_t j = 0; j < strings[i].size; j++)
            strings[i].bytes[j] = "\0\0\0\0\0\0a\xff"[random_below(&random, 8)];
    }
    ck_assert(pfk_sort_by_digits(items, STRINGS, load, strings));
    for (size_t i = 1; i < STRINGS; i++) {
        const string *a = &strings[items[i - 1].value];
        const string *b = &strings[items[i].value];
        int order = memcmp(a->bytes, b->bytes, PFK_MIN(a->size, b->size));
        ck_assert(order ? order < 0 : a->size != b->size ? a->size < b->size : a < b);
    }
}
