/*
 * The order of an indexed file. No reader depends on it, but LLVM's follows from how its hash
 * tables grow, so giving the same bytes means going through the same steps.
 */
#include "formats/instr/indexed/indexed.h"

enum {
    FIRST_BUCKETS = 64,
    FIRST_SLOTS = 4,
    SECOND_SLOTS = 64,
};

static bool is_crowded(size_t count, size_t capacity)
{
    return 4 * count >= 3 * capacity;
}

static void put_in_front(pfk_indexed_entry *entries, uint32_t link, const pfk_ids *buckets)
{
    uint32_t *first = &buckets->items[entries[link - 1].guid & (buckets->count - 1)];
    entries[link - 1].next = *first;
    *first = link;
}

static bool resize(pfk_indexed_entry *entries, pfk_ids *buckets, size_t size)
{
    pfk_ids resized = {pfk_allocate_zeroed(size, sizeof *resized.items), size, size};
    if (!resized.items)
        return false;
    for (size_t i = 0; i < buckets->count; i++) {
        for (uint32_t link = buckets->items[i], next; link; link = next) {
            next = entries[link - 1].next;
            put_in_front(entries, link, &resized);
        }
    }
    free(buckets->items);
    *buckets = resized;
    return true;
}

bool pfk_fill_buckets(pfk_indexed_entry *entries, size_t count, pfk_ids *buckets)
{
    *buckets = (pfk_ids){0};
    if (!resize(entries, buckets, FIRST_BUCKETS))
        return false;
    for (uint32_t link = 1; link <= count; link++) {
        if (is_crowded(link, buckets->count) && !resize(entries, buckets, 2 * buckets->count))
            return false;
        put_in_front(entries, link, buckets);
    }
    size_t size = 1;
    while (count > 2 && size <= count * 4 / 3)
        size *= 2;
    return size == buckets->count || resize(entries, buckets, size);
}

/* Open addressing. A slot is one more than a record's index, or 0. */
typedef struct hash_slots {
    const pfk_instr_record *records;
    unsigned release;
    uint32_t *slots;
    size_t capacity;
} hash_slots;

static void place(const hash_slots *table, uint32_t slot)
{
    uint64_t hash = table->records[slot - 1].key.hash;
    uint64_t mixed = hash * 0xbf58476d1ce4e5b9;
    size_t at = (size_t)(table->release < 19 ? hash * 37 : mixed ^ mixed >> 31);
    for (size_t step = 1; table->slots[at & (table->capacity - 1)]; step += table->release < 23)
        at += step;
    table->slots[at & (table->capacity - 1)] = slot;
}

bool pfk_order_hashes(const pfk_instr_record *records, uint32_t *indices, size_t count,
                      unsigned release)
{
    uint32_t first_slots[FIRST_SLOTS] = {0};
    hash_slots table = {records, release, first_slots, FIRST_SLOTS};
    for (size_t i = 0; table.slots && i < count; i++) {
        if (is_crowded(i + 1, table.capacity)) {
            hash_slots old = table;
            table.capacity = PFK_MAX(2 * old.capacity, SECOND_SLOTS);
            table.slots = pfk_allocate_zeroed(table.capacity, sizeof *table.slots);
            for (size_t j = 0; table.slots && j < old.capacity; j++)
                if (old.slots[j])
                    place(&table, old.slots[j]);
            if (old.slots != first_slots)
                free(old.slots);
        }
        if (table.slots)
            place(&table, indices[i] + 1);
    }
    if (!table.slots)
        return false;
    for (size_t j = 0; j < table.capacity; j++)
        if (table.slots[j])
            *indices++ = table.slots[j] - 1;
    if (table.slots != first_slots)
        free(table.slots);
    return true;
}
