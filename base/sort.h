/* Radix sorting, by one 64-bit key or by a sequence of them. Both sorts are stable. */
#ifndef PFK_BASE_SORT_H
#define PFK_BASE_SORT_H

#include <profkit/error.h>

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

/*
 * Set each item's key to the digit of its value at `level` (0, 1, ...), or to 0 past its last.
 * No digit is 0.
 */
typedef void pfk_load_digits(const void *context, pfk_sort_item *items, size_t count, size_t level);

/* Ascending by the digits of each value, a prefix first. Keys are overwritten. */
PFK_NODISCARD bool pfk_sort_by_digits(pfk_sort_item *items, size_t count, pfk_load_digits *load,
                                      const void *context);

/* The digit at `level` of a byte string, such that strings sort as unsigned bytes. */
uint64_t pfk_string_digit(const char *bytes, size_t size, size_t level);

#endif
