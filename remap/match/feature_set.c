/* Feature sets are sorted arrays, and are compared by merging them. */
#include "remap/match/feature_set.h"

bool pfk_finish_feature_set(pfk_feature_list *builder, pfk_arena *arena, pfk_feature_set *set)
{
    *set = (pfk_feature_set){0};
    if (!builder->count)
        return true;
    if (!pfk_sort_distinct(builder->items, &builder->count))
        return false;
    uint32_t count = (uint32_t)builder->count;
    uint32_t *items = pfk_arena_allocate(arena, count * sizeof *items);
    if (!items)
        return false;
    for (size_t i = 0; i < count; i++)
        items[i] = (uint32_t)builder->items[i].key;
    *set = (pfk_feature_set){items, count};
    builder->count = 0;
    return true;
}

uint32_t pfk_shared_features(pfk_feature_set a, pfk_feature_set b)
{
    uint32_t shared = 0;
    for (size_t i = 0, k = 0; i < a.count && k < b.count;) {
        uint32_t first = a.items[i];
        uint32_t second = b.items[k];
        shared += first == second;
        i += first <= second;
        k += first >= second;
    }
    return shared;
}

float pfk_dice_similarity(pfk_feature_set a, pfk_feature_set b)
{
    if (!a.count && !b.count)
        return 1;
    return 2 * (float)pfk_shared_features(a, b) / (float)(a.count + b.count);
}
