/* The orders in which records reach an output. */
#ifndef PFK_MODEL_INSTR_LISTING_H
#define PFK_MODEL_INSTR_LISTING_H

#include "model/instr/body.h"

/* Names ascend as unsigned bytes. This is the order among the records of one name. */
typedef enum pfk_instr_order {
    PFK_BY_HASH, /* and variants by their shape */
    PFK_BY_RANK, /* and then by hash */
} pfk_instr_order;

/* The indices of the records, to free(). False for lack of memory. */
PFK_NODISCARD bool pfk_instr_list_on_threads(const pfk_profile *profile, pfk_instr_order order,
                                             unsigned threads, pfk_ids *listing);

PFK_NODISCARD static inline bool pfk_instr_list(const pfk_profile *profile, pfk_instr_order order,
                                                pfk_ids *listing)
{
    return pfk_instr_list_on_threads(profile, order, 1, listing);
}

/* Sort the indices of records of one name. */
void pfk_order_records(const pfk_instr_profile *body, uint32_t *indices, size_t count,
                       pfk_instr_order order);

/* Where the records of the name at `start` of a listing end. */
static inline size_t pfk_instr_name_end(const pfk_instr_profile *body, const pfk_ids *listing,
                                        size_t start)
{
    uint32_t name = body->records.items[listing->items[start]].key.name;
    while (++start < listing->count && body->records.items[listing->items[start]].key.name == name)
        continue;
    return start;
}

/* Leave out of a listing each name whose records are all zero, as LLVM's --sparse does. */
void pfk_instr_drop_unexecuted(const pfk_instr_profile *body, pfk_ids *listing);

/* A copy of a list of names, in byte order, to free(). False for lack of memory. */
PFK_NODISCARD bool pfk_copy_sorted_names(const pfk_pool *pool, const pfk_ids *names,
                                         pfk_ids *sorted);

typedef enum pfk_instr_part {
    PFK_PLAIN_RECORDS,
    PFK_CS_ONLY,
    PFK_ALL_RECORDS,
} pfk_instr_part;

/*
 * LLVM's summary of the listed records, or with NULL of all. Its `max_head` is the largest counter
 * 0, and `*max_internal` is the largest other one. Pseudo records are left out. False for lack of
 * memory.
 */
PFK_NODISCARD bool pfk_instr_summarize(const pfk_profile *profile, const pfk_ids *listing,
                                       pfk_instr_part part, pfk_summary *summary,
                                       uint64_t *max_internal);

#endif
