/* Sets of hashed features, such as the words of a name or the callees of a function. */
#ifndef PFK_REMAP_MATCH_FEATURE_SET_H
#define PFK_REMAP_MATCH_FEATURE_SET_H

#include "base/memory/sort.h"
#include "base/memory/table.h"
#include "model/pool.h"

typedef struct pfk_feature_set {
    const uint32_t *items; /* ascending, without repeats */
    uint32_t count;
} pfk_feature_set;

/* Collects one set. Zero it to start, and free() its items to finish. */
typedef PFK_VEC(pfk_sort_item) pfk_feature_list;

/* These two are false for lack of memory. */

PFK_NODISCARD static inline bool pfk_add_feature(pfk_feature_list *builder, uint64_t feature)
{
    return pfk_vec_push(builder, (pfk_sort_item){.key = (uint32_t)feature});
}

/* Put the set in `arena`, and leave the builder ready for another. */
PFK_NODISCARD bool pfk_finish_feature_set(pfk_feature_list *builder, pfk_arena *arena,
                                          pfk_feature_set *set);

uint32_t pfk_shared_features(pfk_feature_set a, pfk_feature_set b);

/* Twice the shared features over the sum of the sizes. Two empty sets give 1. */
float pfk_dice_similarity(pfk_feature_set a, pfk_feature_set b);

#endif
