/* Maps one profile's names to another's: by lookup, or by a sort-merge join on GUIDs. */
#include "model/measure/name_map.h"

#include "base/memory/sort.h"
#include "model/measure/measures.h"

enum {
    IDS_PER_PIECE = 2048
};

typedef struct search {
    const pfk_pool *base, *test;
    pfk_name_map *map;
    struct {
        _Alignas(PFK_CACHE_LINE) PFK_VEC(pfk_frame) frames;
    } *workers;
} search;

/* No id is 0, so item i stands for the id i + 1, here and for contexts. */
static bool find_string(void *context, unsigned worker, size_t item)
{
    (void)worker;
    const search *job = context;
    const pfk_interned *name = pfk_name_entry(job->test, (uint32_t)item + 1);
    job->map->names[item + 1] =
        pfk_interner_find(&job->base->names, name->kind, name->bytes, name->size);
    return true;
}

/* The names that a profile's functions use, as (GUID, id). */
typedef struct hashed_names {
    const pfk_pool *pool;
    PFK_VEC(pfk_sort_item) list;
} hashed_names;

static bool hash_name(void *context, unsigned worker, size_t i)
{
    (void)worker;
    const hashed_names *names = context;
    names->list.items[i].key = pfk_name_guid(names->pool, (uint32_t)names->list.items[i].value);
    return true;
}

static bool sort_by_guid(const pfk_profile *profile, unsigned threads, hashed_names *names)
{
    pfk_ids used = {0};
    bool ok = profile->family->measures->list_names(profile, false, &used) &&
              pfk_vec_reserve(&names->list, used.count);
    for (size_t i = 0; ok && i < used.count; i++)
        names->list.items[names->list.count++].value = used.items[i];
    free(used.items);
    return ok && pfk_for_each_item(names->list.count, IDS_PER_PIECE, threads, hash_name, names) &&
           pfk_sort(names->list.items, names->list.count);
}

static bool find_by_guid(const pfk_profile *base, const pfk_profile *test, unsigned threads,
                         pfk_name_map *map)
{
    hashed_names old = {.pool = base->pool};
    hashed_names new = {.pool = test->pool};
    bool ok = sort_by_guid(base, threads, &old) && sort_by_guid(test, threads, &new);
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
    return ok;
}

static bool find_context(void *context, unsigned worker, size_t item)
{
    const search *job = context;
    pfk_frames frames = pfk_context_frames(job->test, (uint32_t)item + 1);
    if (!pfk_vec_reserve(&job->workers[worker].frames, frames.count))
        return false;
    pfk_frame *mapped = job->workers[worker].frames.items;
    for (size_t i = 0; i < frames.count; i++) {
        mapped[i] = frames.items[i];
        /* A shared pool may have grown since, by what this profile does not use. */
        uint32_t name = frames.items[i].name;
        mapped[i].name = name < job->map->name_end ? job->map->names[name] : 0;
    }
    job->map->contexts[item + 1] =
        pfk_interner_find(&job->base->contexts, 0, mapped, frames.count * sizeof *mapped);
    return true;
}

bool pfk_map_contexts(const pfk_profile *base, const pfk_profile *test, unsigned threads,
                      pfk_name_map *map, pfk_error *err)
{
    threads = pfk_thread_count(threads);
    search job = {base->pool, test->pool, map,
                  pfk_allocate_per_thread(threads, sizeof *job.workers)};
    uint32_t context_end = pfk_interner_end(&job.test->contexts);
    free(map->contexts);
    map->contexts = pfk_allocate_zeroed(context_end, sizeof(uint32_t));
    bool ok = job.workers && map->contexts &&
              pfk_for_each_item(context_end - 1, IDS_PER_PIECE, threads, find_context, &job);
    for (unsigned i = 0; job.workers && i < threads; i++)
        free(job.workers[i].frames.items);
    free(job.workers);
    return ok || pfk_fail_memory(err);
}

bool pfk_map_names(const pfk_profile *base, const pfk_profile *test, bool with_contexts,
                   unsigned threads, pfk_name_map *map, pfk_error *err)
{
    threads = pfk_thread_count(threads);
    search job = {base->pool, test->pool, map};
    uint32_t name_end = pfk_interner_end(&job.test->names);
    *map = (pfk_name_map){.names = pfk_allocate_zeroed(name_end, sizeof(uint32_t)),
                          .name_end = name_end,
                          .is_renamed = pfk_allocate_zeroed(name_end, sizeof(bool))};
    bool ok = map->names && map->is_renamed &&
              (job.base->has_guids || job.test->has_guids
                   ? find_by_guid(base, test, threads, map)
                   : pfk_for_each_item(name_end - 1, IDS_PER_PIECE, threads, find_string, &job));
    return (ok || pfk_fail_memory(err)) &&
           (!with_contexts || pfk_map_contexts(base, test, threads, map, err));
}

void pfk_name_map_free(pfk_name_map *map)
{
    free(map->names);
    free(map->contexts);
    free(map->is_renamed);
    *map = (pfk_name_map){0};
}
