/* The labels and probe tables of one of BOLT's profiles, and the names that depend on its build id.
 */
#include "model/bolt/code.h"
#include "model/bolt/profile.h"

#include <inttypes.h>
#include <stdio.h>

bool pfk_add_label(pfk_profile *profile, pfk_label_kind kind, const void *bytes, size_t size)
{
    if (kind == PFK_LABEL_EVENT)
        pfk_add_events(&profile->measurement, bytes, size);
    uint32_t name = pfk_intern_string(profile->pool, bytes, size);
    return name && pfk_vec_push(&profile->bolt->labels[kind], name);
}

bool pfk_labels_of(const pfk_profile *profile, pfk_label_kind kind, pfk_labels *labels)
{
    const pfk_ids *own = &profile->bolt->labels[kind];
    pfk_ids names = {0};
    bool ok =
        pfk_vec_append(&names, own->items, own->count) && pfk_sort_names(profile->pool, &names);
    labels->count = 0;
    for (size_t i = 0; ok && i < names.count; i++) {
        const pfk_interned *entry = pfk_name_entry(profile->pool, names.items[i]);
        ok = (i && names.items[i] == names.items[i - 1]) ||
             pfk_vec_push(labels, (pfk_bytes){entry->bytes, entry->size});
    }
    free(names.items);
    return ok;
}

bool pfk_import_labels(pfk_pool *pool, const pfk_pool *source, const pfk_ids *labels,
                       pfk_ids *imported)
{
    for (size_t i = 0; i < labels->count; i++) {
        uint32_t label = pfk_import_name(pool, source, labels->items[i]);
        bool repeats = imported->count && imported->items[imported->count - 1] == label;
        if (!label || (!repeats && !pfk_vec_push(imported, label)))
            return false;
    }
    return true;
}

static int compare_tables(const pfk_probe_descriptors *a, const pfk_probe_descriptors *b)
{
    int order = pfk_compare_as_uleb(a->checksum_count, b->checksum_count);
    for (size_t i = 0; !order && i < a->checksum_count; i++)
        order = pfk_compare_as_uleb(a->checksums[i], b->checksums[i]);
    for (size_t i = 0; !order && i < PFK_MIN(a->function_count, b->function_count); i++)
        order = a->guids[i] != b->guids[i]
                    ? pfk_compare_as_uleb(a->guids[i], b->guids[i])
                    : pfk_compare_as_uleb(a->checksum_indices[i], b->checksum_indices[i]);
    return order
               ? order
               : (a->function_count > b->function_count) - (a->function_count < b->function_count);
}

bool pfk_add_probe_table(pfk_profile *profile, const pfk_probe_descriptors *table)
{
    pfk_bolt_profile *body = profile->bolt;
    size_t first = 0;
    for (size_t end = body->probe_tables.count; first < end;) {
        size_t middle = first + (end - first) / 2;
        int order = compare_tables(&body->probe_tables.items[middle], table);
        if (!order)
            return true;
        *(order < 0 ? &first : &end) = middle + (order < 0);
    }
    pfk_probe_descriptors copy = *table;
    size_t size = table->function_count * sizeof(uint64_t);
    copy.checksums =
        pfk_arena_copy(&profile->arena, table->checksums, table->checksum_count * sizeof(uint64_t));
    copy.guids = pfk_arena_copy(&profile->arena, table->guids, size);
    copy.checksum_indices = pfk_arena_copy(&profile->arena, table->checksum_indices, size);
    if (!copy.checksums || !copy.guids || !copy.checksum_indices ||
        !pfk_vec_reserve(&body->probe_tables, 1))
        return false;
    pfk_probe_descriptors *place = body->probe_tables.items + first;
    memmove(place + 1, place, (body->probe_tables.count++ - first) * sizeof *place);
    *place = copy;
    return true;
}

bool pfk_copy_labels(pfk_profile *profile, const pfk_profile *source)
{
    const pfk_bolt_profile *from = source->bolt;
    bool ok = true;
    for (size_t kind = 0; ok && kind < PFK_LABEL_KINDS; kind++)
        ok = pfk_import_labels(profile->pool, source->pool, &from->labels[kind],
                               &profile->bolt->labels[kind]);
    for (size_t i = 0; ok && i < from->probe_tables.count; i++)
        ok = pfk_add_probe_table(profile, &from->probe_tables.items[i]);
    return ok;
}

#define UNLISTED_PREFIX "[fid "

enum {
    UNLISTED_ROOM = 40,
    BUILD_ID_DIGITS = 8,
};

static size_t spell_unlisted(char *name, uint32_t id, pfk_bytes build_id)
{
    bool is_real = pfk_is_real_build_id(build_id);
    return (size_t)snprintf(name, UNLISTED_ROOM, UNLISTED_PREFIX "%" PRIu32 "%s%.*s]", id,
                            is_real ? " of " : "", (int)PFK_MIN(build_id.size, BUILD_ID_DIGITS),
                            is_real ? (const char *)build_id.bytes : "");
}

uint32_t pfk_unlisted_callee(pfk_pool *pool, uint32_t id, pfk_bytes build_id)
{
    char name[UNLISTED_ROOM];
    return pfk_intern_string(pool, name, spell_unlisted(name, id, build_id));
}

uint32_t pfk_unlisted_callee_id(const pfk_pool *pool, uint32_t name, pfk_bytes build_id)
{
    const pfk_interned *entry = pfk_name_entry(pool, name);
    if (strncmp(entry->bytes, UNLISTED_PREFIX, strlen(UNLISTED_PREFIX)) != 0)
        return 0;
    uint32_t id = (uint32_t)strtoul(entry->bytes + strlen(UNLISTED_PREFIX), NULL, 10);
    char expected[UNLISTED_ROOM];
    spell_unlisted(expected, id, build_id);
    return strcmp(expected, entry->bytes) ? 0 : id;
}
