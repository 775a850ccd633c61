/* The table of names with which each family's part of a partial merge begins. */
#ifndef PFK_FORMATS_PARTIAL_NAMES_H
#define PFK_FORMATS_PARTIAL_NAMES_H

#include "base/files/cursor.h"
#include "model/profile.h"

/* `names` are in name order. */
void pfk_put_name_table(pfk_buffer *out, const pfk_pool *pool, const pfk_ids *names);

/* Intern the names, and append their ids. `has_guids` is set if one is a GUID; NULL refuses those.
 */
PFK_NODISCARD bool pfk_take_name_table(pfk_cursor *in, pfk_pool *pool, pfk_ids *names,
                                       bool *has_guids);

/* An index into the table, as the name's id. */
PFK_NODISCARD static inline bool pfk_take_name_index(pfk_cursor *in, const char *what,
                                                     const pfk_ids *names, uint32_t *name)
{
    uint64_t index;
    if (!pfk_take_below(in, what, names->count, &index))
        return false;
    *name = names->items[index];
    return true;
}

/* Append each argument after `out` as ULEB128. */
#define pfk_put_ulebs(out, ...)                                                                    \
    do {                                                                                           \
        const uint64_t numbers_[] = {__VA_ARGS__};                                                 \
        for (size_t i_ = 0; i_ < PFK_COUNT_OF(numbers_); i_++)                                     \
            pfk_put_uleb(out, numbers_[i_]);                                                       \
    } while (0)

#endif
