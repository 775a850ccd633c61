#include "remap/match/feature_set.h"

bool pfk_bag_finish(pfk_bag_builder *builder, pfk_arena *arena, pfk_bag *bag)
{
    *bag = (pfk_bag){0};
    if (!builder->count)
        return true;
    if (!pfk_sort(builder->items, builder->count))
        return false;
    uint32_t count = 1;
    for (size_t i = 1; i < builder->count; i++)
        if (builder->items[i].key != builder->items[count - 1].key)
            builder->items[count++] = builder->items[i];
    uint32_t *items = pfk_arena_allocate(arena, count * sizeof *items);
    if (!items)
        return false;
    for (size_t i = 0; i < count; i++)
        items[i] = (uint32_t)builder->items[i].key;
    *bag = (pfk_bag){items, count};
    builder->count = 0;
    return true;
}

uint32_t pfk_bag_shared(pfk_bag a, pfk_bag b)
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

float pfk_bag_likeness(pfk_bag a, pfk_bag b)
{
    if (!a.count && !b.count)
        return 1;
    return 2 * (float)pfk_bag_shared(a, b) / (float)(a.count + b.count);
}
