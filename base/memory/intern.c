/* Interning byte strings as ids, in open-addressing hash tables keyed by XXH3. */
#include "base/memory/intern.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* Open addressing, at most half full. A slot is a 32-bit hash above an id, or 0. */
struct pfk_intern_slots {
    size_t mask;
    _Atomic uint64_t *slot;
};

enum {
    FIRST_CAPACITY = 64,
    MAX_CAPACITY = 1 << 30,
    SLOTS_PER_ID = 32,
};

void pfk_interner_init(pfk_interner *table)
{
    *table = (pfk_interner){0};
    pfk_lock_init(&table->lock);
}

void pfk_interner_free(pfk_interner *table)
{
    pfk_arena_free(&table->arena);
}

uint64_t pfk_hash(const void *bytes, size_t size)
{
    return XXH3_64bits(bytes, size);
}

static inline uint32_t hash_entry(uint32_t kind, const void *bytes, size_t size)
{
    return (uint32_t)pfk_hash(bytes, size) ^ (uint32_t)(kind * 0x9e3779b97f4a7c15ULL >> 32);
}

static inline bool is_entry(const pfk_interned *entry, uint32_t kind, const void *bytes,
                            size_t size)
{
    return entry->size == size && entry->kind == kind && !memcmp(entry->bytes, bytes, size);
}

/* The next id from slot `*place` on that has this hash, or 0. */
static inline uint32_t next_candidate(const pfk_intern_slots *slots, uint32_t hash, size_t *place)
{
    for (;;) {
        uint64_t slot =
            atomic_load_explicit(&slots->slot[(*place)++ & slots->mask], memory_order_acquire);
        if (!slot | (slot >> 32 == hash))
            return (uint32_t)slot;
    }
}

static inline uint32_t find(const pfk_interner *table, uint32_t hash, uint32_t kind,
                            const void *bytes, size_t size)
{
    const pfk_intern_slots *slots = atomic_load_explicit(&table->slots, memory_order_acquire);
    size_t place = hash;
    for (uint32_t id; slots && (id = next_candidate(slots, hash, &place));)
        if (is_entry(pfk_interner_get(table, id), kind, bytes, size))
            return id;
    return 0;
}

static void place(pfk_intern_slots *slots, uint64_t slot)
{
    size_t i = slot >> 32;
    while (atomic_load_explicit(&slots->slot[i & slots->mask], memory_order_relaxed))
        i++;
    atomic_store_explicit(&slots->slot[i & slots->mask], slot, memory_order_release);
}

static void *allocate_table(pfk_arena *arena, size_t count, size_t item_size)
{
    void *block = pfk_allocate_zeroed(count, item_size);
    if (block && pfk_arena_adopt(arena, block))
        return block;
    free(block);
    return NULL;
}

/* Make the ids below `end` available. The lock is held. */
static bool grow(pfk_interner *table, size_t end)
{
    if (end <= table->capacity)
        return true;
    if (end > MAX_CAPACITY)
        return false;
    size_t capacity = FIRST_CAPACITY;
    while (capacity < end)
        capacity *= 2;

    const pfk_interned **entries = allocate_table(&table->arena, capacity, sizeof(void *));
    pfk_intern_slots *slots = pfk_arena_allocate(&table->arena, sizeof *slots);
    if (!entries || !slots)
        return false;
    slots->mask = 2 * capacity - 1;
    slots->slot = allocate_table(&table->arena, 2 * capacity, sizeof *slots->slot);
    if (!slots->slot)
        return false;

    const pfk_intern_slots *old = table->slots;
    if (old) {
        memcpy(entries, table->entries, pfk_interner_end(table) * sizeof(void *));
        for (size_t i = 0; i <= old->mask; i++) {
            uint64_t slot = atomic_load_explicit(&old->slot[i], memory_order_relaxed);
            if (slot)
                place(slots, slot);
        }
    }
    table->capacity = capacity;
    atomic_store_explicit(&table->entries, entries, memory_order_release);
    atomic_store_explicit(&table->slots, slots, memory_order_release);
    return true;
}

/* The lock is held. */
static uint32_t add(pfk_interner *table, uint32_t hash, uint32_t kind, const void *bytes,
                    size_t size)
{
    uint32_t id = pfk_interner_end(table);
    if (size > UINT32_MAX || !grow(table, (size_t)id + 1))
        return 0;
    pfk_interned *entry = pfk_arena_allocate(&table->arena, sizeof *entry + size + 1);
    if (!entry)
        return 0;
    pfk_prefetch_ahead(entry);
    entry->size = (uint32_t)size;
    entry->kind = kind;
    memcpy(entry->bytes, bytes, size);
    entry->bytes[size] = '\0';
    table->entries[id] = entry;
    atomic_store_explicit(&table->count, id, memory_order_release);
    place(table->slots, (uint64_t)hash << 32 | id);
    return id;
}

uint32_t pfk_interner_find(const pfk_interner *table, uint32_t kind, const void *bytes, size_t size)
{
    return find(table, hash_entry(kind, bytes, size), kind, bytes, size);
}

/* Another thread may have added it since the lookup. The lock is held. */
static uint32_t find_or_add(pfk_interner *table, uint32_t hash, uint32_t kind, const void *bytes,
                            size_t size)
{
    uint32_t id = find(table, hash, kind, bytes, size);
    return id ? id : add(table, hash, kind, bytes, size);
}

uint32_t pfk_intern(pfk_interner *table, uint32_t kind, const void *bytes, size_t size)
{
    uint32_t hash = hash_entry(kind, bytes, size);
    uint32_t id = find(table, hash, kind, bytes, size);
    if (pfk_likely(id))
        return id;
    pthread_mutex_lock(&table->lock);
    id = find_or_add(table, hash, kind, bytes, size);
    pthread_mutex_unlock(&table->lock);
    return id;
}

/*
 * A lookup waits for memory three times: for a slot, for the address of its entry, and for that.
 * Here each step starts the loads of the next, so that all the lookups of a batch wait together.
 */
static inline bool find_batch(const pfk_interner *table, uint32_t kind, const pfk_bytes *spans,
                              size_t count, uint32_t *hashes, uint32_t *ids)
{
    const pfk_intern_slots *slots = atomic_load_explicit(&table->slots, memory_order_acquire);
    for (size_t i = 0; i < count; i++) {
        hashes[i] = hash_entry(kind, spans[i].bytes, spans[i].size);
        ids[i] = 0;
        if (slots)
            __builtin_prefetch(&slots->slot[hashes[i] & slots->mask]);
    }
    if (!slots)
        return false;
    for (size_t i = 0; i < count; i++) {
        ids[i] = next_candidate(slots, hashes[i], &(size_t){hashes[i]});
        pfk_interner_prefetch_id(table, ids[i]);
    }
    for (size_t i = 0; i < count; i++) {
        const pfk_interned *entry = pfk_interner_get(table, ids[i]);
        size_t last = sizeof *entry + spans[i].size - 1;
        __builtin_prefetch(entry);
        pfk_prefetch_at(entry, last / 2);
        pfk_prefetch_at(entry, last);
    }
    bool found_all = true;
    for (size_t i = 0; i < count; i++) {
        if (ids[i] && pfk_unlikely(!is_entry(pfk_interner_get(table, ids[i]), kind, spans[i].bytes,
                                             spans[i].size)))
            ids[i] = find(table, hashes[i], kind, spans[i].bytes, spans[i].size);
        found_all &= ids[i] != 0;
    }
    return found_all;
}

void pfk_interner_find_batch(const pfk_interner *table, uint32_t kind, const pfk_bytes *spans,
                             size_t count, uint32_t *ids)
{
    uint32_t hashes[PFK_INTERN_BATCH];
    find_batch(table, kind, spans, count, hashes, ids);
}

bool pfk_intern_batch(pfk_interner *table, uint32_t kind, const pfk_bytes *spans, size_t count,
                      uint32_t *ids)
{
    uint32_t hashes[PFK_INTERN_BATCH];
    if (find_batch(table, kind, spans, count, hashes, ids))
        return true;
    bool ok = true;
    pthread_mutex_lock(&table->lock);
    for (size_t i = 0; ok && i < count; i++)
        ok =
            ids[i] || (ids[i] = find_or_add(table, hashes[i], kind, spans[i].bytes, spans[i].size));
    pthread_mutex_unlock(&table->lock);
    return ok;
}

bool pfk_interner_reserve(pfk_interner *table, size_t count)
{
    pthread_mutex_lock(&table->lock);
    bool ok = grow(table, count + 1);
    pthread_mutex_unlock(&table->lock);
    return ok;
}

uint32_t pfk_interner_mask(const pfk_interner *table, size_t count)
{
    size_t slots = PFK_MIN(pfk_interner_end(table), SLOTS_PER_ID * count);
    uint32_t mask = 0;
    while (mask + 1 < slots)
        mask = 2 * mask + 1;
    return mask;
}
