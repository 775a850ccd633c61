/* A hash table that gives each distinct byte string a small, stable id. */
#ifndef PFK_BASE_MEMORY_INTERN_H
#define PFK_BASE_MEMORY_INTERN_H

#include "base/memory/memory.h"
#include "base/threads.h"

#include <stdatomic.h>

/* Never moves. The bytes are aligned to 8 and followed by a NUL. */
typedef struct pfk_interned {
    uint32_t size;
    uint32_t kind; /* equal bytes of different kinds are different entries */
    char bytes[];
} pfk_interned;

typedef struct pfk_intern_slots pfk_intern_slots;

/*
 * Ids count up from 1. Any number of threads may look up and add at once; lookups take no lock.
 * Ids then depend on timing, so their order must never reach an output.
 */
typedef struct pfk_interner {
    _Atomic(pfk_intern_slots *) slots;
    _Atomic(const pfk_interned **) entries; /* by id */
    char apart[PFK_CACHE_LINE];             /* the above is read often, the rest written often */
    pthread_mutex_t lock;
    _Atomic uint32_t count;
    size_t capacity;
    pfk_arena arena; /* also keeps outgrown tables, which a lookup may still be reading */
    char apart_from_next[PFK_CACHE_LINE];
} pfk_interner;

void pfk_interner_init(pfk_interner *table);
void pfk_interner_free(pfk_interner *table);

/* The id of these bytes, added if new; 0 if there is no memory. */
uint32_t pfk_intern(pfk_interner *table, uint32_t kind, const void *bytes, size_t size);

typedef struct pfk_bytes {
    const void *bytes;
    size_t size;
} pfk_bytes;

enum {
    PFK_INTERN_BATCH = 32
};

/*
 * Intern up to PFK_INTERN_BATCH strings, several times faster than one by one when the table does
 * not fit the cache. False if there is no memory.
 */
PFK_NODISCARD bool pfk_intern_batch(pfk_interner *table, uint32_t kind, const pfk_bytes *spans,
                                    size_t count, uint32_t *ids);

/* The id of these bytes, or 0 if they are not there. */
uint32_t pfk_interner_find(const pfk_interner *table, uint32_t kind, const void *bytes,
                           size_t size);

/* The same for up to PFK_INTERN_BATCH strings. */
void pfk_interner_find_batch(const pfk_interner *table, uint32_t kind, const pfk_bytes *spans,
                             size_t count, uint32_t *ids);

/* Make room for `count` entries in all, which saves growing step by step. */
PFK_NODISCARD bool pfk_interner_reserve(pfk_interner *table, size_t count);

static inline const pfk_interned *pfk_interner_get(const pfk_interner *table, uint32_t id)
{
    return atomic_load_explicit(&table->entries, memory_order_acquire)[id];
}

/* Start loading what pfk_interner_get() will read. */
static inline void pfk_interner_prefetch_id(const pfk_interner *table, uint32_t id)
{
    __builtin_prefetch(&atomic_load_explicit(&table->entries, memory_order_acquire)[id]);
}

/* One more than the highest id: the length of an array indexed by id. */
static inline uint32_t pfk_interner_end(const pfk_interner *table)
{
    return atomic_load_explicit(&table->count, memory_order_acquire) + 1;
}

uint64_t pfk_hash(const void *bytes, size_t size);

/*
 * For a table indexed by `id & mask` that will hold `count` ids, and whose size follows `count`.
 * Ids share a slot only if there are far more of them, as there may be for one input of a merge.
 */
uint32_t pfk_interner_mask(const pfk_interner *table, size_t count);

#endif
