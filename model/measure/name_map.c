#include "model/measure/name_map.h"

#include "base/memory/sort.h"
#include "model/measure/measures.h"

enum {
    IDS_PER_PIECE = 2048
};

static size_t pieces_for(size_t count)
{
    return (count + IDS_PER_PIECE - 1) / IDS_PER_PIECE;
}

static size_t piece_end(size_t piece, size_t count)
{
    return PFK_MIN((piece + 1) * IDS_PER_PIECE, count);
}

typedef struct search {
    const pfk_pool *base, *test;
    pfk_name_map *map;
    uint32_t name_end, context_end; /* in the test's pool */
} search;

static bool find_strings(void *context, unsigned worker, size_t piece, pfk_error *err)
{
    (void)worker;
    (void)err;
    const search *job = context;
    for (size_t id = PFK_MAX(piece * IDS_PER_PIECE, 1); id < piece_end(piece, job->name_end);
         id++) {
        const pfk_interned *name = pfk_name_entry(job->test, (uint32_t)id);
        job->map->names[id] =
            pfk_interner_find(&job->base->names, name->kind, name->bytes, name->size);
    }
    return true;
}

/* The names that a profile's functions use, as (GUID, id). */
typedef struct hashed_names {
    const pfk_pool *pool;
    PFK_VEC(pfk_sort_item) list;
} hashed_names;

static bool hash_piece(void *context, unsigned worker, size_t piece, pfk_error *err)
{
    (void)worker;
    (void)err;
    const hashed_names *names = context;
    for (size_t i = piece * IDS_PER_PIECE; i < piece_end(piece, names->list.count); i++)
        names->list.items[i].key = pfk_name_guid(names->pool, (uint32_t)names->list.items[i].value);
    return true;
}

static bool sort_by_guid(const pfk_profile *profile, unsigned threads, hashed_names *names,
                         pfk_error *err)
{
    pfk_ids used = {0};
    bool ok = profile->family->measures->list_names(profile, false, &used) &&
              pfk_vec_reserve(&names->list, used.count);
    for (size_t i = 0; ok && i < used.count; i++)
        names->list.items[names->list.count++].value = used.items[i];
    free(used.items);
    return ok && pfk_parallel_for(pieces_for(names->list.count), threads, hash_piece, names, err) &&
           pfk_sort(names->list.items, names->list.count);
}

static bool find_by_guid(const pfk_profile *base, const pfk_profile *test, unsigned threads,
                         pfk_name_map *map, pfk_error *err)
{
    hashed_names old = {.pool = base->pool};
    hashed_names new = {.pool = test->pool};
    bool ok = sort_by_guid(base, threads, &old, err) && sort_by_guid(test, threads, &new, err);
    for (size_t i = 0, j = 0; ok && i < old.list.count && j < new.list.count;) {
        pfk_sort_item a = old.list.items[i];
        pfk_sort_item b = new.list.items[j];
        if (a.key == b.key) {
            map->names[b.value] = (uint32_t)a.value;
            map->base_spells_better |= pfk_name_is_guid(test->pool, (uint32_t)b.value) &&
                                       !pfk_name_is_guid(base->pool, (uint32_t)a.value);
        }
        i += a.key <= b.key;
        j += b.key <= a.key;
    }
    free(old.list.items);
    free(new.list.items);
    return ok || pfk_fail_memory(err);
}

static bool find_contexts(void *context, unsigned worker, size_t piece, pfk_error *err)
{
    (void)worker;
    const search *job = context;
    PFK_VEC(pfk_frame) mapped = {0};
    bool ok = true;
    size_t end = piece_end(piece, job->context_end);
    for (size_t id = PFK_MAX(piece * IDS_PER_PIECE, 1); ok && id < end; id++) {
        pfk_frames frames = pfk_context_frames(job->test, (uint32_t)id);
        ok = pfk_vec_reserve(&mapped, frames.count);
        for (size_t i = 0; ok && i < frames.count; i++) {
            mapped.items[i] = frames.items[i];
            mapped.items[i].name = job->map->names[frames.items[i].name];
        }
        if (ok)
            job->map->contexts[id] = pfk_interner_find(&job->base->contexts, 0, mapped.items,
                                                       frames.count * sizeof *mapped.items);
    }
    free(mapped.items);
    return ok || pfk_fail_memory(err);
}

bool pfk_map_names(const pfk_profile *base, const pfk_profile *test, bool with_contexts,
                   unsigned threads, pfk_name_map *map, pfk_error *err)
{
    search job = {.base = base->pool, .test = test->pool, .map = map};
    /* Contexts first: a shared pool may be growing, and these must have their names covered. */
    job.context_end = with_contexts ? pfk_interner_end(&job.test->contexts) : 0;
    job.name_end = pfk_interner_end(&job.test->names);
    *map = (pfk_name_map){.names = pfk_allocate_zeroed(job.name_end, sizeof(uint32_t)),
                          .contexts = pfk_allocate_zeroed(job.context_end, sizeof(uint32_t))};
    if (!map->names || !map->contexts)
        return pfk_fail_memory(err);
    bool ok = job.base->has_guids || job.test->has_guids
                  ? find_by_guid(base, test, threads, map, err)
                  : pfk_parallel_for(pieces_for(job.name_end), threads, find_strings, &job, err);
    return ok && pfk_parallel_for(pieces_for(job.context_end), threads, find_contexts, &job, err);
}

void pfk_name_map_free(pfk_name_map *map)
{
    free(map->names);
    free(map->contexts);
    *map = (pfk_name_map){0};
}
