/*
 * A function in one of BOLT's profiles. Its places are byte offsets, as in fdata, or with
 * PFK_BLOCKS the indices of blocks, as in YAML. A profile by blocks also describes the code that it
 * counted.
 */
#ifndef PFK_MODEL_BOLT_BODY_H
#define PFK_MODEL_BOLT_BODY_H

#include "model/pool.h"

#include <profkit/bolt.h>

/* The name of an end outside every function, and of a callee that is not known. It is foreign. */
#define PFK_UNKNOWN_PLACE "[unknown]"

/* Its id; 0 for lack of memory. */
static inline uint32_t pfk_unknown_place(pfk_pool *pool)
{
    return pfk_intern_string(pool, PFK_UNKNOWN_PLACE, strlen(PFK_UNKNOWN_PLACE));
}

/* The flags that say how a profile names places and hashes code. */
#define PFK_NUMBERING_FLAGS (PFK_BLOCKS | PFK_DEPTH_FIRST | PFK_STD_HASH)

/* Its word in reports. */
const char *pfk_bolt_kind_name(pfk_bolt_kind kind);

/* Whether records of this kind make up a function's total. */
static inline bool pfk_is_counted(pfk_bolt_kind kind)
{
    return kind == PFK_BOLT_EDGE || kind == PFK_BOLT_CALL || kind == PFK_BOLT_SAMPLE;
}

/* One thing that was counted. What a kind does not use is 0. Counts may be 0. */
typedef struct pfk_bolt_record {
    uint64_t from, to;
    uint64_t count, mispredictions;
    uint32_t target;
    uint32_t entry; /* of a call by blocks: the callee's secondary entry */
    pfk_bolt_kind kind;
    bool from_foreign, to_foreign; /* that end is no symbol. The ends of an edge never are. */
} pfk_bolt_record;

/* Whether two records of one function are calls from the same instruction. */
static inline bool pfk_same_call_site(const pfk_bolt_record *a, const pfk_bolt_record *b,
                                      bool by_blocks)
{
    return a->kind == b->kind && a->from == b->from && (!by_blocks || a->to == b->to);
}

/* A record by offsets from the function `source`: an edge if BOLT takes it for one, else a call. */
static inline pfk_bolt_record pfk_branch_record(uint32_t source, pfk_bolt_record branch)
{
    bool is_edge =
        branch.target == source && branch.to && !branch.from_foreign && !branch.to_foreign;
    branch.kind = is_edge ? PFK_BOLT_EDGE : PFK_BOLT_CALL;
    branch.target = is_edge ? 0 : branch.target;
    return branch;
}

/* The same for any record by offsets, whichever kind of branch it claims to be. */
static inline void pfk_classify_branch(uint32_t source, pfk_bolt_record *record)
{
    if (record->kind == PFK_BOLT_EDGE && !record->target && !record->to)
        record->target = source;
    else if (record->kind != PFK_BOLT_CALL)
        return;
    *record = pfk_branch_record(source, *record);
}

/* No function may have more, nor a block such an index. */
#define PFK_MAX_BLOCKS 4000000

/* The parts below 1 of a record's counts, in units of 2^-64. */
typedef struct pfk_bolt_fractions {
    uint64_t count, mispredictions;
} pfk_bolt_fractions;

/*
 * A function that is being made starts as zeros and owns its lists, whose items come in any order.
 * One in a profile is canonical, and its lists lie in the profile's arena, where they cannot grow.
 */
typedef struct pfk_bolt_body {
    uint32_t name;
    /* Canonical: distinct, in the order of pfk_compare_bolt_records(). */
    PFK_VEC(pfk_bolt_record) records;
    uint64_t total; /* canonical: the sum of the counted records; saturates */
    /* Only in an unfinished merge with fractional weights: one for each record. Else NULL. */
    pfk_bolt_fractions *fractions;
    uint64_t head_fraction;
    /* The rest is for a profile by blocks. By offsets, entries are the calls of other functions. */
    uint64_t head, hash;
    uint32_t id, block_count;
    PFK_VEC(pfk_listed_block) blocks; /* canonical: distinct and ascending */
    pfk_ids successors;
    PFK_VEC(pfk_inline_node) tree;
    PFK_VEC(pfk_placed_probe) probes; /* those of a block together; canonical: ascending by block */
} pfk_bolt_body;

/* Whether a canonical function stands for a place outside the binary. */
static inline bool pfk_is_foreign(const pfk_bolt_body *body)
{
    return body->records.count && body->records.items->from_foreign;
}

/* These three are for a function that owns its lists. */
void pfk_bolt_body_clear(pfk_bolt_body *body);
void pfk_bolt_body_free(pfk_bolt_body *body);

/* Replace what `copy` holds, leaving out any fractions. False for lack of memory. */
PFK_NODISCARD bool pfk_bolt_body_copy(pfk_bolt_body *copy, const pfk_bolt_body *body);

/* By kind, from, to, entry, the name of the target, and then which ends are foreign. */
static inline int pfk_compare_bolt_records(const pfk_pool *pool, const pfk_bolt_record *a,
                                           const pfk_bolt_record *b)
{
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    if (a->from != b->from)
        return a->from < b->from ? -1 : 1;
    if (a->to != b->to)
        return a->to < b->to ? -1 : 1;
    if (a->entry != b->entry)
        return a->entry < b->entry ? -1 : 1;
    if (a->target != b->target)
        return pfk_compare_names(pool, a->target, b->target);
    return (a->from_foreign - b->from_foreign) + 2 * (a->to_foreign - b->to_foreign);
}

/* Add one record to an equal one. `fractions` may be NULL, and `sum_fractions` if that is. False if
 * it saturated. */
static inline bool pfk_add_to_bolt_record(pfk_bolt_record *sum, pfk_bolt_fractions *sum_fractions,
                                          const pfk_bolt_record *record,
                                          const pfk_bolt_fractions *fractions)
{
    bool fits = pfk_add_count(&sum->count, sum_fractions ? &sum_fractions->count : NULL,
                              record->count, fractions ? fractions->count : 0);
    return pfk_add_count(&sum->mispredictions,
                         sum_fractions ? &sum_fractions->mispredictions : NULL,
                         record->mispredictions, fractions ? fractions->mispredictions : 0) &&
           fits;
}

/*
 * Write the records of `body`, in that order and with the equal ones added up, to the separate
 * arrays of `sorted`, which have room for them all. False for lack of memory.
 */
PFK_NODISCARD bool pfk_sort_bolt_records_into(const pfk_pool *pool, const pfk_bolt_body *body,
                                              pfk_bolt_body *sorted, bool *saturated);

/* The same in place, for a function that owns its lists. `saturated` may be NULL. */
PFK_NODISCARD bool pfk_sort_bolt_records(const pfk_pool *pool, pfk_bolt_body *body,
                                         bool *saturated);

/* Set `total`. False if it saturated. */
bool pfk_count_total(pfk_bolt_body *body);

/* Add calls of `callee` to `unknown`, which becomes PFK_UNKNOWN_PLACE. False for lack of memory. */
PFK_NODISCARD bool pfk_add_unknown_caller(pfk_pool *pool, pfk_bolt_body *unknown, uint32_t callee,
                                          uint64_t count);

/* The checksum of a function by blocks. Two versions can have one hash, but not equal blocks. */
uint64_t pfk_bolt_checksum(uint64_t hash, uint32_t block_count);

#endif
