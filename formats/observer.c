/* Passing a reader's diagnostics and the positions of its functions to an observer. */
#include "formats/observer.h"

void pfk_observe(const pfk_observer *observer, pfk_diagnostic diagnostic, pfk_pool *pool,
                 uint64_t line, const char *format, ...)
{
    if (!observer)
        return;
    pfk_error what;
    va_list args;
    va_start(args, format);
    pfk_error_set_list(&what, PFK_E_MALFORMED, line, PFK_NO_OFFSET, format, args);
    va_end(args);
    observer->see(observer->user, diagnostic, &what, pool, 0);
}

void pfk_count_unshown(pfk_observer *observer, const pfk_diagnostic_counts *counts)
{
    for (size_t diagnostic = 0; observer && diagnostic < PFK_DIAGNOSTIC_KINDS; diagnostic++)
        observer->unshown[diagnostic] +=
            counts->of[diagnostic] - PFK_MIN(counts->of[diagnostic], observer->most);
}

bool pfk_observe_position(pfk_observer *observer, uint32_t context, uint64_t position)
{
    return !observer ||
           (context && pfk_vec_push(&observer->positions, (pfk_sort_item){position, context}));
}

bool pfk_observe_function(pfk_observer *observer, pfk_pool *pool, uint32_t name, uint64_t position)
{
    return !observer || pfk_observe_position(observer, pfk_plain_context(pool, name), position);
}
