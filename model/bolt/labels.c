/* The labels of one of BOLT's profiles, and the names that depend on its build id. */
#include "model/bolt/body.h"
#include "model/sample/listing.h"

#include <inttypes.h>
#include <stdio.h>

bool pfk_add_label(pfk_profile *profile, pfk_label_kind kind, const void *bytes, size_t size)
{
    if (kind == PFK_LABEL_EVENT)
        pfk_add_events(&profile->measurement, bytes, size);
    pfk_buffer label = {0};
    pfk_put_char(&label, (char)kind);
    pfk_put_bytes(&label, bytes, size);
    uint32_t name = label.failed ? 0 : pfk_intern_string(profile->pool, label.data, label.size);
    pfk_buffer_free(&label);
    return name && pfk_vec_push(&profile->sample->symbols, name);
}

bool pfk_labels_of(const pfk_profile *profile, pfk_label_kind kind, pfk_labels *labels)
{
    pfk_ids names = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < profile->sample->symbols.count; i++) {
        uint32_t name = profile->sample->symbols.items[i];
        ok = pfk_name_entry(profile->pool, name)->bytes[0] != (char)kind ||
             pfk_vec_push(&names, name);
    }
    ok = ok && pfk_sort_names(profile->pool, &names);
    labels->count = 0;
    for (size_t i = 0; ok && i < names.count; i++) {
        const pfk_interned *entry = pfk_name_entry(profile->pool, names.items[i]);
        ok = (i && names.items[i] == names.items[i - 1]) ||
             pfk_vec_push(labels, (pfk_bytes){entry->bytes + 1, entry->size - 1});
    }
    free(names.items);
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
