#include "formats/observer.h"

bool pfk_gather_positions(pfk_observer *observer, pfk_builder *builders, unsigned count)
{
    if (!observer)
        return true;
    pfk_positions *all = &observer->positions;
    size_t first = all->count;
    for (pfk_builder *builder = builders; builder < builders + count; builder++) {
        if (!pfk_vec_reserve(all, builder->positions.count))
            return false;
        for (size_t i = 0; i < builder->positions.count; i++)
            all->items[all->count++] = builder->positions.items[i];
        builder->positions.count = 0;
    }
    return pfk_sort(all->items + first, all->count - first);
}
