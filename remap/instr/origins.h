/* Finding the old function that a new one's unmatched code came from, wherever that is. */
#ifndef PFK_REMAP_INSTR_ORIGINS_H
#define PFK_REMAP_INSTR_ORIGINS_H

#include "remap/instr/evidence.h"

/* Zero it to start. */
typedef struct pfk_origin_index {
    const pfk_instr_version *old;
    pfk_feature_list uses; /* a feature, and the index of an old function that ran it; sorted */
    pfk_feature_list wanted, votes;
} pfk_origin_index;

/* The old functions have their counts. False for lack of memory. */
PFK_NODISCARD bool pfk_index_origins(pfk_origin_index *index, const pfk_instr_version *old);

/*
 * The old function, other than the `count` that were `tried`, that best explains the operations
 * without evidence; or NULL.  False for lack of memory.
 */
PFK_NODISCARD bool pfk_find_origin(pfk_origin_index *index, const pfk_counted_function *new,
                                   const pfk_counted_function *const *tried, size_t count,
                                   const pfk_counted_function **origin);

void pfk_origin_index_free(pfk_origin_index *index);

#endif
