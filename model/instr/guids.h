/* GUIDs in bulk: raw and indexed files need those of all their names, and the names of all GUIDs.
 */
#ifndef PFK_MODEL_INSTR_GUIDS_H
#define PFK_MODEL_INSTR_GUIDS_H

#include "model/instr/body.h"

/* The GUID of each record, to free(); or NULL for lack of memory. */
uint64_t *pfk_record_guids(const pfk_profile *profile);

/*
 * Finds a name by its GUID. Zero it to start, and free() its slots to finish. It probes linearly
 * from the low bits, so that a walk through an indexed file is one through this table.
 */
typedef struct pfk_guid_index {
    struct pfk_guid_slot {
        uint64_t guid;
        uint32_t name; /* 0 in a free slot */
    } *slots;
    size_t count, capacity; /* the capacity is 0 or a power of two */
} pfk_guid_index;

/* The name, or 0. */
static inline uint32_t pfk_name_of_guid(const pfk_guid_index *index, uint64_t guid)
{
    for (size_t i = (size_t)guid; index->capacity; i++) {
        const struct pfk_guid_slot *slot = &index->slots[i & (index->capacity - 1)];
        if (slot->guid == guid || !slot->name)
            return slot->name;
    }
    return 0;
}

/* These are false for lack of memory. */

/* Make room for more names. */
PFK_NODISCARD bool pfk_reserve_guids(pfk_guid_index *index, size_t extra);

/* Add names whose GUIDs are known. A GUID keeps its first name. */
PFK_NODISCARD bool pfk_index_guids(pfk_guid_index *index, const uint32_t *names,
                                   const uint64_t *guids, size_t count);

PFK_NODISCARD bool pfk_index_names(pfk_guid_index *index, const pfk_pool *pool,
                                   const uint32_t *names, size_t count);

/* Add every name that the profile has, for spelling its call targets, vtables and traces. */
PFK_NODISCARD bool pfk_index_profile_names(pfk_guid_index *index, const pfk_profile *profile);

#endif
