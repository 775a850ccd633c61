/* Growing and packing the hash table, which uses open addressing with linear probing. */
#include "base/memory/table.h"

bool pfk_table_grow(pfk_table *table)
{
    pfk_table grown = {.count = table->count, .capacity = PFK_MAX(2 * table->capacity, 256)};
    /* While memory is no concern, few collisions mean few mispredicted branches. */
    grown.limit = grown.capacity / (grown.capacity <= 1 << 14 ? 8 : 2);
    grown.entries = pfk_allocate_zeroed(grown.capacity, sizeof *grown.entries);
    if (!grown.entries)
        return false;
    for (size_t i = 0; i < table->capacity; i++) {
        const pfk_table_entry *entry = &table->entries[i];
        if (entry->major)
            *pfk_table_probe(&grown, entry->major, entry->minor) = *entry;
    }
    free(table->entries);
    *table = grown;
    return true;
}

void pfk_table_pack(pfk_table *table)
{
    for (size_t i = 0, kept = 0; i < table->capacity; i++) {
        table->entries[kept] = table->entries[i];
        kept += table->entries[kept].major != 0;
    }
    table->capacity = 0;
}
