/* Radix sorting, by one 64-bit key or by a sequence of them. Both sorts are stable. */
#ifndef PFK_BASE_MEMORY_SORT_H
#define PFK_BASE_MEMORY_SORT_H

#include <profkit/error.h>

#include <endian.h>
#include <string.h>

typedef struct pfk_sort_item {
    uint64_t key;
    uint64_t value;
} pfk_sort_item;

/* Ascending by key. False if there is no memory. */
PFK_NODISCARD bool pfk_sort(pfk_sort_item *items, size_t count);

/* The same, and keep only the first item of each key. */
PFK_NODISCARD bool pfk_sort_distinct(pfk_sort_item *items, size_t *count);

/* In sorted items: how many have a key below `key`. */
size_t pfk_count_below(const pfk_sort_item *items, size_t count, uint64_t key);

/* In sorted items: the first with this key, or NULL. */
const pfk_sort_item *pfk_find_key(const pfk_sort_item *items, size_t count, uint64_t key);

/* Without a branch on the keys, which are unsigned and `stride` bytes apart. */
static inline size_t pfk_search_keys(const void *items, size_t count, size_t stride, size_t offset,
                                     size_t width, uint64_t key)
{
    size_t index = 0;
    for (; count > 1; count -= count / 2) {
        const void *at = (const char *)items + (index + count / 2) * stride + offset;
        uint64_t found = width == sizeof(uint32_t) ? *(const uint32_t *)at : *(const uint64_t *)at;
        index += found <= key ? count / 2 : 0;
    }
    return index;
}

/* In any array that ascends by a `field` of 32 or 64 bits: the last index up to `key`, or else 0.
 */
#define pfk_last_up_to(items, count, field, key)                                                   \
    pfk_search_keys(items, count, sizeof *(items), offsetof(__typeof__(*(items)), field),          \
                    sizeof(items)->field, key)

/*
 * Set each item's key to the digit of its value at `level` (0, 1, ...), or to 0 past its last.
 * No digit is 0.
 */
typedef void pfk_load_digits(const void *context, pfk_sort_item *items, size_t count, size_t level);

/* Ascending by the digits of each value, a prefix first. Keys are overwritten. */
PFK_NODISCARD bool pfk_sort_by_digits_on_threads(pfk_sort_item *items, size_t count,
                                                 unsigned threads, pfk_load_digits *load,
                                                 const void *context);

PFK_NODISCARD static inline bool pfk_sort_by_digits(pfk_sort_item *items, size_t count,
                                                    pfk_load_digits *load, const void *context)
{
    return pfk_sort_by_digits_on_threads(items, count, 1, load, context);
}

enum {
    PFK_STRING_DIGIT_SIZE = 7
};

/*
 * The digit at `level` of a byte string, such that strings sort as unsigned bytes: seven bytes, and
 * then how many of them the string has.
 */
static inline uint64_t pfk_string_digit(const char *bytes, size_t size, size_t level)
{
    size_t start = PFK_STRING_DIGIT_SIZE * level;
    if (start >= size)
        return 0;
    uint64_t word = 0;
    if (size - start >= sizeof word) {
        memcpy(&word, bytes + start, sizeof word);
        return (be64toh(word) & ~0xffULL) | PFK_STRING_DIGIT_SIZE;
    }
    for (size_t i = 0; i < size - start; i++)
        word |= (uint64_t)(unsigned char)bytes[start + i] << (56 - 8 * i);
    return word | (size - start);
}

#endif
