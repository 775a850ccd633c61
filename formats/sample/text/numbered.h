/*
 * Looking a name up in the pool waits for memory three times, unless many are looked up together.
 * So the parser only numbers each name and meta that it meets, builds its functions with those
 * numbers, and puts the ids in later.
 */
#ifndef PFK_FORMATS_SAMPLE_TEXT_NUMBERED_H
#define PFK_FORMATS_SAMPLE_TEXT_NUMBERED_H

#include "model/sample/tree.h"

/* Numbers count up from 1, and 0 stands for no name or meta. Start it as {.pool = pool}. */
typedef struct pfk_numbered {
    pfk_pool *pool;
    PFK_VEC(pfk_bytes) names; /* by number; the bytes have to stay until they are looked up */
    PFK_VEC(pfk_meta) metas;  /* by number */
    pfk_ids name_ids;         /* of the names that have been looked up, which come first */
    pfk_ids meta_ids;
} pfk_numbered;

/* Forget all numbers. This comes before any other call. False for lack of memory. */
PFK_NODISCARD bool pfk_restart_numbers(pfk_numbered *numbered);

void pfk_numbered_free(pfk_numbered *numbered);

/* These give 0 for lack of memory. */

static inline uint32_t pfk_number_string(pfk_numbered *numbered, const char *string, size_t size)
{
    return pfk_vec_push(&numbered->names, (pfk_bytes){string, size})
               ? (uint32_t)numbered->names.count - 1
               : 0;
}

uint32_t pfk_number_guid(pfk_numbered *numbered, uint64_t guid);

/* The id of one name, ahead of the others. */
uint32_t pfk_numbered_name(pfk_numbered *numbered, uint32_t number);

/* The meta of a node, to change. It is numbered if the node has none. NULL for lack of memory. */
static inline pfk_meta *pfk_numbered_meta(pfk_numbered *numbered, pfk_record *node)
{
    if (!node->meta && pfk_vec_push(&numbered->metas, (pfk_meta){0}))
        node->meta = (uint32_t)numbered->metas.count - 1;
    return node->meta ? &numbered->metas.items[node->meta] : NULL;
}

/* Find the ids of all numbers, for the calls below. False for lack of memory. */
PFK_NODISCARD bool pfk_look_up_numbered(pfk_numbered *numbered);

void pfk_give_ids_to_records(const pfk_numbered *numbered, const pfk_function *function);
void pfk_give_ids_to_frames(const pfk_numbered *numbered, pfk_context_batch *contexts);

#endif
