/* The GUIDs of a profile's records, and a hash table from GUIDs back to names. */
#include "model/instr/guids.h"

uint64_t *pfk_record_guids(const pfk_profile *profile)
{
    const pfk_instr_profile *body = profile->instr;
    size_t count = body->records.count;
    uint64_t *guids = pfk_allocate(count, sizeof *guids);
    bool are_known = true;
    for (size_t i = 0; guids && i < count; i++)
        are_known &= (guids[i] = body->records.items[i].guid) != 0;
    if (are_known)
        return guids;
    uint32_t *names = pfk_allocate(count, sizeof *names);
    if (!names) {
        free(guids);
        return NULL;
    }
    for (size_t i = 0; i < count; i++)
        names[i] = body->records.items[i].key.name;
    pfk_guids_of(profile->pool, names, count, guids);
    free(names);
    return guids;
}

static void place(pfk_guid_index *index, uint64_t guid, uint32_t name)
{
    for (size_t i = (size_t)guid;; i++) {
        struct pfk_guid_slot *slot = &index->slots[i & (index->capacity - 1)];
        if (!slot->name) {
            *slot = (struct pfk_guid_slot){guid, name};
            index->count++;
        }
        if (slot->guid == guid)
            return;
    }
}

/* It stays at most three quarters full. */
bool pfk_reserve_guids(pfk_guid_index *index, size_t extra)
{
    pfk_guid_index grown = {.capacity = PFK_MAX(index->capacity, 16)};
    while (grown.capacity / 4 * 3 < index->count + extra)
        grown.capacity *= 2;
    if (grown.capacity == index->capacity)
        return true;
    grown.slots = pfk_allocate_zeroed(grown.capacity, sizeof *grown.slots);
    if (!grown.slots)
        return false;
    for (size_t i = 0; i < index->capacity; i++)
        if (index->slots[i].name)
            place(&grown, index->slots[i].guid, index->slots[i].name);
    free(index->slots);
    *index = grown;
    return true;
}

bool pfk_index_guids(pfk_guid_index *index, const uint32_t *names, const uint64_t *guids,
                     size_t count)
{
    if (!pfk_reserve_guids(index, count))
        return false;
    for (size_t i = 0; i < count; i++)
        place(index, guids[i], names[i]);
    return true;
}

bool pfk_index_names(pfk_guid_index *index, const pfk_pool *pool, const uint32_t *names,
                     size_t count)
{
    uint64_t *guids = pfk_allocate(count, sizeof *guids);
    if (!guids)
        return false;
    pfk_guids_of(pool, names, count, guids);
    bool ok = pfk_index_guids(index, names, guids, count);
    free(guids);
    return ok;
}

bool pfk_index_profile_names(pfk_guid_index *index, const pfk_profile *profile)
{
    const pfk_instr_profile *body = profile->instr;
    const pfk_pool *pool = profile->pool;
    uint64_t *guids = body->lost_names ? NULL : pfk_record_guids(profile);
    bool ok = guids && pfk_reserve_guids(index, body->records.count);
    for (size_t i = 0; ok && i < body->records.count; i++)
        place(index, guids[i], body->records.items[i].key.name);
    free(guids);
    return ok && pfk_index_names(index, pool, body->vtable_names.items, body->vtable_names.count) &&
           pfk_index_names(index, pool, body->other_names.items, body->other_names.count);
}
