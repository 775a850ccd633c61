/* Interning the checksums and attributes of nodes. */
#include "model/sample/record.h"

static bool is_empty(pfk_meta meta)
{
    return !meta.checksum && !meta.attributes;
}

static void note_attributes(pfk_pool *pool, uint32_t attributes)
{
    if (attributes & ~atomic_load_explicit(&pool->attributes, memory_order_relaxed))
        pool->attributes |= attributes;
}

bool pfk_set_meta(pfk_pool *pool, pfk_record *node, pfk_meta meta)
{
    if (is_empty(meta)) {
        node->meta = 0;
        return true;
    }
    note_attributes(pool, meta.attributes);
    uint32_t id = pfk_intern(&pool->metas, 0, &meta, PFK_META_SIZE);
    if (id)
        node->meta = id;
    return id;
}

bool pfk_intern_metas(pfk_pool *pool, const pfk_meta *metas, size_t count, uint32_t *ids)
{
    for (size_t next = 0; next < count;) {
        pfk_bytes batch[PFK_INTERN_BATCH];
        uint32_t *places[PFK_INTERN_BATCH];
        uint32_t found[PFK_INTERN_BATCH];
        size_t size = 0;
        for (; next < count && size < PFK_INTERN_BATCH; next++) {
            note_attributes(pool, metas[next].attributes);
            ids[next] = 0;
            batch[size] = (pfk_bytes){&metas[next], PFK_META_SIZE};
            places[size] = &ids[next];
            size += !is_empty(metas[next]);
        }
        if (size && !pfk_intern_batch(&pool->metas, 0, batch, size, found))
            return false;
        for (size_t i = 0; i < size; i++)
            *places[i] = found[i];
    }
    return true;
}
