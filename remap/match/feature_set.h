/* Sets of hashed features: the words of a name, the callees of a function. */
#ifndef PFK_REMAP_MATCH_FEATURE_SET_H
#define PFK_REMAP_MATCH_FEATURE_SET_H

#include "base/memory/sort.h"
#include "base/memory/table.h"
#include "model/sample/tree.h"

typedef struct pfk_bag {
    const uint32_t *items; /* ascending, without repeats */
    uint32_t count;
} pfk_bag;

/* Collects one bag. Zero it to start, and free() its items to finish. */
typedef PFK_VEC(pfk_sort_item) pfk_bag_builder;

/* These two are false for lack of memory. */

PFK_NODISCARD static inline bool pfk_bag_add(pfk_bag_builder *builder, uint64_t feature)
{
    return pfk_vec_push(builder, (pfk_sort_item){.key = (uint32_t)feature});
}

/* Put the bag in `arena`, and leave the builder ready for another. */
PFK_NODISCARD bool pfk_bag_finish(pfk_bag_builder *builder, pfk_arena *arena, pfk_bag *bag);

uint32_t pfk_bag_shared(pfk_bag a, pfk_bag b);

/* From 0, for nothing in common, to 1 for equal bags, even empty ones. */
float pfk_bag_likeness(pfk_bag a, pfk_bag b);

#endif
