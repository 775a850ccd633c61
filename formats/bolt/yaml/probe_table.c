/* A kept table is ULEB128s: the number of checksums, those, and then each GUID and its index. */
#include "formats/bolt/yaml/probe_table.h"

#include "model/bolt/layout.h"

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
    if (!table->checksums.count)
        return true;
    pfk_buffer packed = {0};
    pfk_put_uleb(&packed, table->checksums.count);
    for (size_t i = 0; i < table->checksums.count; i++)
        pfk_put_uleb(&packed, table->checksums.items[i]);
    for (size_t i = 0; i < table->guids.count; i++) {
        pfk_put_uleb(&packed, table->guids.items[i]);
        pfk_put_uleb(&packed, table->checksum_indices.items[i]);
    }
    bool ok =
        !packed.failed && pfk_add_label(profile, PFK_LABEL_PROBE_TABLE, packed.data, packed.size);
    pfk_buffer_free(&packed);
    return ok;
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

static bool add_kept(pfk_probe_table *table, pfk_bytes label)
{
    pfk_error ignored;
    pfk_cursor packed = pfk_cursor_over(label.bytes, label.size, 0, NULL, &ignored);
    pfk_numbers checksums = {0};
    bool ok = true;
    for (uint64_t left = pfk_next_packed(&packed); ok && left && pfk_cursor_left(&packed); left--) {
        uint64_t checksum = pfk_next_packed(&packed);
        ok = pfk_vec_push(&checksums, checksum) &&
             enlist(table, &table->checksums, CHECKSUM_KEY, checksum);
    }
    while (ok && pfk_cursor_left(&packed)) {
        pfk_inline_node node = {.guid = pfk_next_packed(&packed)};
        uint64_t index = pfk_next_packed(&packed);
        node.checksum = index < checksums.count ? checksums.items[index] : 0;
        ok = pfk_add_probed_function(table, &node);
    }
    free(checksums.items);
    return ok;
}

bool pfk_add_kept_probe_tables(pfk_probe_table *table, const pfk_profile *profile)
{
    pfk_labels labels = {0};
    bool ok = pfk_labels_of(profile, PFK_LABEL_PROBE_TABLE, &labels);
    for (size_t i = 0; ok && i < labels.count; i++)
        ok = add_kept(table, labels.items[i]);
    free(labels.items);
    return ok;
}
