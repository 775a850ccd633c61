/* Writes and reads the table of names in a partial merge. */
#include "formats/partial/names.h"

void pfk_put_name_table(pfk_buffer *out, const pfk_pool *pool, const pfk_ids *names)
{
    pfk_put_uleb(out, names->count);
    for (size_t i = 0; i < names->count; i++) {
        pfk_name name = pfk_public_name(pool, names->items[i]);
        pfk_put_uleb(out, name.string ? name.size + 1 : 0);
        if (name.string)
            pfk_put_bytes(out, name.string, name.size);
        else
            pfk_put_uleb(out, name.guid);
    }
}

bool pfk_take_name_table(pfk_cursor *in, pfk_pool *pool, pfk_ids *names, bool *has_guids)
{
    size_t left;
    if (!pfk_take_count(in, "the number of names", 1, &left))
        return false;
    for (; left; left--) {
        uint64_t size;
        uint64_t guid = 0;
        const uint8_t *bytes = NULL;
        if (!pfk_take_below(in, "a name's length", PFK_MAX_NAME_SIZE + 2, &size) ||
            !(size ? pfk_take_bytes(in, "a name", size - 1, &bytes)
                   : pfk_take_uleb(in, "a GUID", &guid)))
            return false;
        if (!size && !has_guids)
            return pfk_cursor_fail(in, in->at - 1, PFK_E_MALFORMED,
                                   "a name is a GUID, which this family does not have");
        uint32_t name = size ? pfk_intern_string(pool, (const char *)bytes, size - 1)
                             : pfk_intern_guid(pool, guid);
        if (!name || !pfk_vec_push(names, name))
            return pfk_fail_memory(in->err);
        if (!size)
            *has_guids = true;
    }
    return true;
}
