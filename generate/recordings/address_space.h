/*
 * An address space, as persistent lists: a change makes a new version and leaves the old ones as
 * they are, so their readers need no lock.
 */
#ifndef PFK_GENERATE_RECORDINGS_ADDRESS_SPACE_H
#define PFK_GENERATE_RECORDINGS_ADDRESS_SPACE_H

#include "generate/count/code_map.h"

/* A run of addresses, and a list of older ones that it covers. */
typedef struct pfk_mapping {
    uint64_t start, size;
    uint64_t low, extent; /* of the whole list */
    pfk_pc first;         /* PFK_OUTSIDE if another file lies here */
    uint32_t length;      /* of the list */
    const struct pfk_mapping *next;
} pfk_mapping;

static inline pfk_pc pfk_translate_address(const pfk_mapping *mapping, uint64_t address)
{
    for (; mapping && address - mapping->low < mapping->extent; mapping = mapping->next)
        if (pfk_likely(address - mapping->start < mapping->size))
            return mapping->first ? mapping->first + (pfk_pc)(address - mapping->start)
                                  : PFK_OUTSIDE;
    return PFK_OUTSIDE;
}

/* An address's bit in a Bloom filter of mebibytes. */
static inline uint64_t pfk_region_of(uint64_t address)
{
    return 1ULL << (address >> 20) % 64;
}

/* Where one binary lies. */
typedef struct pfk_loaded_binary {
    uint32_t binary;
    uint64_t regions; /* of all its addresses */
    const pfk_mapping *mappings;
    const struct pfk_loaded_binary *next;
} pfk_loaded_binary;

/* Any file with code. Names are in the targets' pool. */
typedef struct pfk_mapped_file {
    uint64_t start, size;
    uint32_t name, build_id; /* the ID may be 0 */
    bool is_anonymous;
    const struct pfk_mapped_file *next;
} pfk_mapped_file;

/* A process, or the kernel, from some time on. */
typedef struct pfk_address_space {
    uint64_t since;
    const struct pfk_address_space *older;
    const pfk_loaded_binary *binaries; /* of a binary's entries, only the first is current */
    uint32_t current, outdated;        /* how many of those entries there are */
    const pfk_mapped_file *files;      /* the newest first */
    uint32_t leader;                   /* if not 0, the ID is that of a thread of this process */
    bool is_unknown_thread;            /* not the chosen process, but perhaps a thread of it */
} pfk_address_space;

bool pfk_is_current(const pfk_address_space *space, const pfk_loaded_binary *loaded);

/* NULL if the space does not have the binary. */
const pfk_mapping *pfk_mappings_of(const pfk_address_space *space, uint32_t binary);

/* NULL if none is known there. */
const pfk_mapped_file *pfk_file_at(const pfk_address_space *space, uint64_t address);

/* These change a copy of a version, and are false for lack of memory. */

PFK_NODISCARD bool pfk_add_file(pfk_address_space *space, pfk_arena *arena, pfk_mapped_file file);

/* Of `mapping`, only `start`, `size` and `first` are needed. */
PFK_NODISCARD bool pfk_add_mapping(pfk_address_space *space, pfk_arena *arena, uint32_t binary,
                                   pfk_mapping mapping);

/* Another file now lies at these addresses. */
PFK_NODISCARD bool pfk_hide_binaries(pfk_address_space *space, pfk_arena *arena, uint64_t start,
                                     uint64_t size);

#endif
