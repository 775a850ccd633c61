/* Turning the parser's numbers for names and metas into the pool's ids, a batch at a time. */
#include "formats/sample/text/numbered.h"

bool pfk_restart_numbers(pfk_numbered *numbered)
{
    numbered->names.count = numbered->name_ids.count = numbered->metas.count = 0;
    return pfk_vec_push(&numbered->names, (pfk_bytes){0}) && pfk_vec_push(&numbered->name_ids, 0) &&
           pfk_vec_push(&numbered->metas, (pfk_meta){0});
}

void pfk_numbered_free(pfk_numbered *numbered)
{
    free(numbered->names.items);
    free(numbered->metas.items);
    free(numbered->name_ids.items);
    free(numbered->meta_ids.items);
}

static bool look_up_names(pfk_numbered *numbered)
{
    pfk_ids *ids = &numbered->name_ids;
    size_t count = numbered->names.count - ids->count;
    if (!pfk_vec_reserve(ids, count) ||
        !pfk_intern_strings(numbered->pool, numbered->names.items + ids->count, count,
                            ids->items + ids->count))
        return false;
    ids->count += count;
    return true;
}

uint32_t pfk_number_guid(pfk_numbered *numbered, uint64_t guid)
{
    uint32_t id = pfk_intern_guid(numbered->pool, guid);
    bool ok = id && look_up_names(numbered) && pfk_vec_reserve(&numbered->names, 1) &&
              pfk_vec_push(&numbered->name_ids, id);
    return ok ? pfk_number_string(numbered, NULL, 0) : 0;
}

uint32_t pfk_numbered_name(pfk_numbered *numbered, uint32_t number)
{
    return look_up_names(numbered) ? numbered->name_ids.items[number] : 0;
}

bool pfk_look_up_numbered(pfk_numbered *numbered)
{
    return look_up_names(numbered) && pfk_vec_reserve(&numbered->meta_ids, numbered->metas.count) &&
           pfk_intern_metas(numbered->pool, numbered->metas.items, numbered->metas.count,
                            numbered->meta_ids.items);
}

void pfk_give_ids_to_records(const pfk_numbered *numbered, const pfk_function *function)
{
    const uint32_t *names = numbered->name_ids.items;
    const uint32_t *metas = numbered->meta_ids.items;
    for (pfk_record *record = function->records, *end = pfk_end(function); record < end; record++) {
        record->name = names[record->name];
        record->meta = metas[record->meta];
    }
}

void pfk_give_ids_to_frames(const pfk_numbered *numbered, pfk_context_batch *contexts)
{
    for (size_t i = 0; i < contexts->frames.count; i++)
        contexts->frames.items[i].name = numbered->name_ids.items[contexts->frames.items[i].name];
}
