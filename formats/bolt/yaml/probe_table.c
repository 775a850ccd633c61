/* Keeps a YAML file's pseudo_probe_desc with its profile, and builds one for writing. */
#include "formats/bolt/yaml/probe_table.h"

/* The major key of a checksum. That of a GUID is this plus one more than its checksum's index. */
enum {
    CHECKSUM_KEY = 1
};

void pfk_probe_table_free(pfk_probe_table *table)
{
    free(table->guids.items);
    free(table->checksum_indices.items);
    free(table->checksums.items);
    free(table->indices.entries);
    *table = (pfk_probe_table){0};
}

bool pfk_keep_probe_table(pfk_profile *profile, const pfk_probe_table *table)
{
    pfk_probe_descriptors kept = {table->checksums.items, table->guids.items,
                                  table->checksum_indices.items, table->checksums.count,
                                  table->guids.count};
    return !kept.checksum_count || pfk_add_probe_table(profile, &kept);
}

/* One more than its index in `list`, or 0 for lack of memory. */
static uint64_t enlist(pfk_probe_table *table, pfk_numbers *list, uint64_t major, uint64_t number)
{
    uint64_t *position = pfk_table_at(&table->indices, major, number);
    if (position && !*position && pfk_vec_push(list, number))
        *position = list->count;
    return position ? *position : 0;
}

bool pfk_add_probed_function(pfk_probe_table *table, const pfk_inline_node *node)
{
    uint64_t checksum = enlist(table, &table->checksums, CHECKSUM_KEY, node->checksum);
    return checksum && enlist(table, &table->guids, CHECKSUM_KEY + checksum, node->guid) &&
           (table->checksum_indices.count == table->guids.count ||
            pfk_vec_push(&table->checksum_indices, checksum - 1));
}

uint64_t pfk_probed_function_index(const pfk_probe_table *table, const pfk_inline_node *node)
{
    uint64_t checksum = pfk_table_probe(&table->indices, CHECKSUM_KEY, node->checksum)->value;
    return pfk_table_probe(&table->indices, CHECKSUM_KEY + checksum, node->guid)->value - 1;
}

bool pfk_add_kept_probe_tables(pfk_probe_table *table, const pfk_profile *profile)
{
    bool ok = true;
    for (size_t i = 0; i < profile->bolt->probe_tables.count; i++) {
        const pfk_probe_descriptors *kept = &profile->bolt->probe_tables.items[i];
        for (size_t j = 0; ok && j < kept->checksum_count; j++)
            ok = enlist(table, &table->checksums, CHECKSUM_KEY, kept->checksums[j]);
        for (size_t j = 0; ok && j < kept->function_count; j++)
            ok = pfk_add_probed_function(
                table,
                &(pfk_inline_node){kept->guids[j], kept->checksums[kept->checksum_indices[j]]});
    }
    return ok;
}
