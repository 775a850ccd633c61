/* The items with the highest scores, by radix sort, with ties in name order. */
#ifndef PFK_MODEL_MEASURE_RANKING_H
#define PFK_MODEL_MEASURE_RANKING_H

#include "model/pool.h"

/* Doubles that are not negative ascend as their bits do. */
static inline uint64_t pfk_descending_key(double score)
{
    uint64_t bits;
    memcpy(&bits, &score, sizeof bits);
    return ~bits;
}

typedef struct pfk_ranked {
    double score; /* not negative */
    uint32_t item;
    pfk_name name; /* set by pfk_rank() */
} pfk_ranked;

typedef PFK_VEC(pfk_ranked) pfk_ranking;

typedef void pfk_item_namer(const void *context, uint32_t item, pfk_buffer *out);

/* The item's name, kept in `names`. Its string is NULL for lack of memory. */
pfk_name pfk_keep_name(pfk_arena *names, pfk_buffer *scratch, pfk_item_namer *put_name,
                       const void *context, uint32_t item);

/*
 * Keep the `top` highest scores (0: all), descending and then by name. Names are made only where
 * needed, and kept in `names`. False for lack of memory.
 */
PFK_NODISCARD bool pfk_rank(pfk_ranking *ranking, size_t top, pfk_item_namer *put_name,
                            const void *context, pfk_arena *names);

/* The same, where the items are names in `pool`. */
PFK_NODISCARD bool pfk_rank_names(pfk_ranking *ranking, size_t top, const pfk_pool *pool,
                                  pfk_arena *names);

#endif
