#include "formats/observer.h"

#include <stdarg.h>
#include <stdio.h>

void pfk_observe(const pfk_observer *observer, pfk_flaw flaw, pfk_pool *pool, uint64_t line,
                 const char *format, ...)
{
    if (!observer)
        return;
    pfk_error what = {.code = PFK_E_MALFORMED, .line = line, .offset = PFK_NO_OFFSET};
    va_list args;
    va_start(args, format);
    vsnprintf(what.cause, sizeof what.cause, format, args);
    va_end(args);
    observer->see(observer->user, flaw, &what, pool, 0);
}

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
