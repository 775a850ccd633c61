/*
 * A function, with its whole inline tree, is one flat array of records in pre-order:
 *
 *     depth 0  NODE    the function: name, total, checksum and attributes
 *     depth 1  HEAD    its head count; always there, and only here
 *     depth 1  LINE    a location's count, with name 0, followed by its call targets
 *     depth 1  VTABLE  a type seen at a location
 *     depth 1  NODE    an inlinee, followed by its own records at depth 2
 *
 * In a canonical array the children of a node ascend by key, then name, then version (see
 * pfk_compare_records), and none repeats. So a node's lines and vtables come right after it.
 *
 * The key sorts deeper records first. That makes adding two trees a plain two-way merge: when one
 * side has a subtree that the other lacks, all of it sorts before the other side's next record.
 */
#ifndef PFK_MODEL_SAMPLE_RECORD_H
#define PFK_MODEL_SAMPLE_RECORD_H

#include "model/pool.h"

typedef enum pfk_kind {
    PFK_HEAD,
    PFK_LINE,
    PFK_VTABLE,
    PFK_NODE,
} pfk_kind;

typedef struct pfk_record {
    uint64_t key; /* from the top: inverted depth (14 bits), kind (2), location (48) */
    uint64_t count;
    uint32_t name; /* an id in the pool, or 0 */
    uint32_t meta; /* of a node: the pool's id for its checksum and attributes; 0 if both are 0 */
} pfk_record;

#define PFK_KIND_SHIFT 48
#define PFK_DEPTH_SHIFT 50
#define PFK_LOCATION_MASK ((1ULL << PFK_KIND_SHIFT) - 1)

/* Subtract this from a key to go one level deeper. */
#define PFK_DEPTH_STEP (1ULL << PFK_DEPTH_SHIFT)

/* The length of an array indexed by depth, with room to look one level below the deepest line. */
#define PFK_DEPTHS (PFK_MAX_DEPTH + 3)

_Static_assert(PFK_DEPTHS < 1 << (64 - PFK_DEPTH_SHIFT), "a depth must fit its key");

static inline uint64_t pfk_key(size_t depth, pfk_kind kind, pfk_location location)
{
    return ~(uint64_t)depth << PFK_DEPTH_SHIFT | (uint64_t)kind << PFK_KIND_SHIFT | location;
}

static inline size_t pfk_depth_of(const pfk_record *record)
{
    return (size_t)(~record->key >> PFK_DEPTH_SHIFT);
}

static inline pfk_kind pfk_kind_of(const pfk_record *record)
{
    return (pfk_kind)(record->key >> PFK_KIND_SHIFT & 3);
}

static inline pfk_location pfk_location_of(const pfk_record *record)
{
    return record->key & PFK_LOCATION_MASK;
}

static inline bool pfk_is_node(const pfk_record *record)
{
    return pfk_kind_of(record) == PFK_NODE;
}

/* A location's own count, as opposed to one of its call targets. */
static inline bool pfk_is_line(const pfk_record *record)
{
    return (pfk_kind_of(record) == PFK_LINE) & !record->name;
}

static inline bool pfk_is_target(const pfk_record *record)
{
    return pfk_kind_of(record) == PFK_LINE && record->name;
}

/* The number of records in the subtree of `record`, itself included. Takes as many steps. */
static inline size_t pfk_subtree_size(const pfk_record *record, const pfk_record *end)
{
    const pfk_record *next = record + 1;
    while (next < end && pfk_depth_of(next) > pfk_depth_of(record))
        next++;
    return (size_t)(next - record);
}

/* The number of records from `record` on that have its key: a line and its targets, say. */
static inline size_t pfk_run_size(const pfk_record *record, const pfk_record *end)
{
    const pfk_record *next = record + 1;
    while (next < end && next->key == record->key)
        next++;
    return (size_t)(next - record);
}

/*
 * [first, end) starts with children of one node, whose lines come first and ascend by key. The
 * first of those that is not below the line key `key`, or else what follows them.
 */
static inline const pfk_record *pfk_first_line_from(const pfk_record *first, const pfk_record *end,
                                                    uint64_t key)
{
    size_t depth = pfk_depth_of(&(pfk_record){.key = key});
    while (first < end) {
        const pfk_record *middle = first + (end - first) / 2;
        if (pfk_depth_of(middle) == depth && middle->key < key)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

/* What a node has besides its counts. */

typedef struct pfk_meta {
    uint64_t checksum; /* 0: none */
    uint32_t attributes;
} pfk_meta;

/* The bytes of a pfk_meta that the pool holds: all but its padding. */
#define PFK_META_SIZE (offsetof(pfk_meta, attributes) + sizeof(uint32_t))

/* The ids of `count` metas, several times faster than one by one. False for lack of memory. */
PFK_NODISCARD bool pfk_intern_metas(pfk_pool *pool, const pfk_meta *metas, size_t count,
                                    uint32_t *ids);

/* Give `node` this checksum and these attributes. False for lack of memory. */
PFK_NODISCARD bool pfk_set_meta(pfk_pool *pool, pfk_record *node, pfk_meta meta);

static inline pfk_meta pfk_meta_of(const pfk_pool *pool, const pfk_record *node)
{
    pfk_meta meta = {0};
    if (node->meta)
        memcpy(&meta, pfk_interner_get(&pool->metas, node->meta)->bytes, PFK_META_SIZE);
    return meta;
}

/* False means that no node of any profile in this pool has a checksum or attributes. */
static inline bool pfk_pool_has_metas(const pfk_pool *pool)
{
    return pfk_interner_end(&pool->metas) > 1;
}

#endif
