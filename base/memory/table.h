/* A hash table from two numbers to one, for one thread. Several times quicker than interning. */
#ifndef PFK_BASE_MEMORY_TABLE_H
#define PFK_BASE_MEMORY_TABLE_H

#include "base/memory/memory.h"

typedef struct pfk_table_entry {
    uint64_t major, minor; /* the key; `major` is 0 only in a free entry */
    uint64_t value;
} pfk_table_entry;

/* Zero it to start, and free() its entries to finish. Their order must never reach an output. */
typedef struct pfk_table {
    pfk_table_entry *entries;
    size_t count, capacity; /* the capacity is 0 or a power of two */
    size_t limit;           /* the count at which it grows */
} pfk_table;

static inline uint64_t pfk_pair(uint32_t high, uint32_t low)
{
    return (uint64_t)high << 32 | low;
}

/* A hash of two numbers. */
static inline uint64_t pfk_mix(uint64_t a, uint64_t b)
{
    uint64_t mixed = (a ^ a >> 31) * 0x9e3779b97f4a7c15 + b;
    mixed = (mixed ^ mixed >> 29) * 0xbf58476d1ce4e5b9;
    return mixed ^ mixed >> 32;
}

/* The entry with this key, or the free one where it belongs. The table has a capacity. */
static inline pfk_table_entry *pfk_table_probe(const pfk_table *table, uint64_t major,
                                               uint64_t minor)
{
    __extension__ unsigned __int128 product =
        (unsigned __int128)(major ^ 0x2d358dccaa6c78a5) * (minor ^ 0x9e3779b97f4a7c15);
    for (size_t i = (size_t)(product ^ product >> 64);; i++) {
        pfk_table_entry *entry = &table->entries[i & (table->capacity - 1)];
        if (pfk_likely(entry->major == major && entry->minor == minor) || !entry->major)
            return entry;
    }
}

/* The value under a key, or NULL. It moves when a key is added. */
static inline uint64_t *pfk_table_find(const pfk_table *table, uint64_t major, uint64_t minor)
{
    pfk_table_entry *entry = table->capacity ? pfk_table_probe(table, major, minor) : NULL;
    return entry && entry->major ? &entry->value : NULL;
}

PFK_NODISCARD bool pfk_table_grow(pfk_table *table);

/* The same, but a new key is added with the value 0. NULL for lack of memory. */
static inline uint64_t *pfk_table_at(pfk_table *table, uint64_t major, uint64_t minor)
{
    if (pfk_unlikely(table->count >= table->limit) && !pfk_table_grow(table))
        return NULL;
    pfk_table_entry *entry = pfk_table_probe(table, major, minor);
    if (pfk_unlikely(!entry->major)) {
        *entry = (pfk_table_entry){major, minor, 0};
        table->count++;
    }
    return &entry->value;
}

/* Add to a value, saturating. False for lack of memory. */
PFK_NODISCARD static inline bool pfk_table_add(pfk_table *table, uint64_t major, uint64_t minor,
                                               uint64_t amount)
{
    uint64_t *value = pfk_table_at(table, major, minor);
    if (value && __builtin_add_overflow(*value, amount, value))
        *value = UINT64_MAX;
    return value;
}

/* Move the `count` entries to the front. They are a plain array from then on. */
void pfk_table_pack(pfk_table *table);

#endif
