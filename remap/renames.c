/*
 * The test profile stands in for the program, and the family's matcher pairs the base's functions
 * with it. Names that are left are then paired if they read the same, which also serves the
 * profiles that show too little of the code for the matcher, such as fdata.
 */
#include "remap/renames.h"

#include "base/error.h"
#include "model/measure/measures.h"
#include "model/suffixes.h"
#include "remap/families.h"
#include "remap/match/name.h"

/* The functions that one profile has and the other lacks. */
typedef struct unpaired {
    const pfk_profile *profile;
    pfk_ids names; /* all its functions, in name order once they are needed so */
    bool *is_left; /* by name id */
} unpaired;

typedef struct pairing {
    unpaired base, test;
    size_t base_left, test_left;
    pfk_name_map *map;
} pairing;

static bool list_functions(unpaired *side)
{
    const pfk_profile *profile = side->profile;
    side->is_left = pfk_allocate_zeroed(pfk_interner_end(&profile->pool->names), sizeof(bool));
    if (!side->is_left || !profile->family->measures->list_names(profile, false, &side->names))
        return false;
    for (size_t i = 0; i < side->names.count; i++)
        side->is_left[side->names.items[i]] = true;
    return true;
}

/* False if either has a partner already. */
static bool take(pairing *job, uint32_t base, uint32_t test)
{
    if (!job->base.is_left[base] || !job->test.is_left[test])
        return false;
    job->base.is_left[base] = job->test.is_left[test] = false;
    job->base_left--;
    job->test_left--;
    return true;
}

static void pair(pairing *job, uint32_t base, uint32_t test)
{
    if (take(job, base, test)) {
        job->map->names[test] = base;
        job->map->is_renamed[test] = true;
    }
}

/* `*is_related` is false if the matcher takes them for profiles of different programs. */
static bool pair_by_matcher(pairing *job, unsigned threads, bool *is_related, pfk_error *err)
{
    const pfk_profile *base = job->base.profile;
    const pfk_interner *test_names = &job->test.profile->pool->names;
    uint32_t *matches = pfk_allocate_zeroed(pfk_interner_end(&base->pool->names), sizeof *matches);
    pfk_program *program = NULL;
    bool ok = (matches || pfk_fail_memory(err)) &&
              pfk_program_of_profile(job->test.profile, &program, err) &&
              pfk_remapper_of(base)->match_and_check(base, program, threads, matches, err);
    for (size_t i = 0; ok && i < job->base.names.count; i++) {
        uint32_t name = job->base.names.items[i];
        const pfk_interned *new =
            matches[name] ? pfk_name_entry(program->pool, matches[name]) : NULL;
        if (new)
            pair(job, name, pfk_interner_find(test_names, new->kind, new->bytes, new->size));
    }
    pfk_program_free(program);
    free(matches);
    *is_related = ok || err->code != PFK_E_MISMATCH;
    return ok || err->code != PFK_E_MEMORY;
}

/* List the functions that are left as (hash of the readable name, name id), in a defined order. */
static bool list_readable(unpaired *side, pfk_feature_list *list)
{
    const pfk_pool *pool = side->profile->pool;
    size_t kept = 0;
    for (size_t i = 0; i < side->names.count; i++)
        if (side->is_left[side->names.items[i]] && !pfk_name_is_guid(pool, side->names.items[i]))
            side->names.items[kept++] = side->names.items[i];
    side->names.count = kept;
    pfk_name_parser parser = {0};
    pfk_arena arena = {0};
    bool ok = pfk_vec_reserve(list, kept + 1) && (!kept || pfk_sort_names(pool, &side->names));
    for (size_t i = 0; ok && i < kept; i++) {
        pfk_name symbol = pfk_bare_symbol(pfk_name_entry(pool, side->names.items[i]));
        pfk_name_parts parts;
        ok = pfk_parse_name(&parser, symbol.string, symbol.size, &arena, &parts);
        list->items[list->count++] =
            (pfk_sort_item){pfk_pair(parts.whole, parts.owner), side->names.items[i]};
    }
    pfk_name_parser_free(&parser);
    pfk_arena_free(&arena);
    return ok && pfk_sort(list->items, list->count);
}

static bool is_unique(const pfk_feature_list *list, size_t i)
{
    return (!i || list->items[i - 1].key != list->items[i].key) &&
           (i + 1 == list->count || list->items[i + 1].key != list->items[i].key);
}

/* Such names differ only in an ABI tag, a hash, a file or a suffix. */
static bool pair_by_readable_name(pairing *job)
{
    pfk_feature_list old = {0}, new = {0};
    bool ok = list_readable(&job->base, &old) && list_readable(&job->test, &new);
    for (size_t i = 0, k = 0; ok && i < old.count && k < new.count;) {
        pfk_sort_item a = old.items[i], b = new.items[k];
        if (a.key == b.key && is_unique(&old, i) && is_unique(&new, k))
            pair(job, (uint32_t)a.value, (uint32_t)b.value);
        i += a.key <= b.key;
        k += b.key <= a.key;
    }
    free(old.items);
    free(new.items);
    return ok;
}

static bool find_renames(pairing *job, unsigned threads, pfk_error *err)
{
    if (!list_functions(&job->base) || !list_functions(&job->test))
        return pfk_fail_memory(err);
    job->base_left = job->base.names.count;
    job->test_left = job->test.names.count;
    for (size_t i = 0; i < job->test.names.count; i++)
        take(job, job->map->names[job->test.names.items[i]], job->test.names.items[i]);
    bool is_related = true;
    return !job->base_left || !job->test_left ||
           (pair_by_matcher(job, threads, &is_related, err) &&
            (!is_related || pair_by_readable_name(job) || pfk_fail_memory(err)));
}

/* The test may also have a function's old name, as a call target. That no longer maps to it. */
static bool unmap_old_names(const pairing *job, uint32_t name_end)
{
    const pfk_name_map *map = job->map;
    bool *is_taken =
        pfk_allocate_zeroed(pfk_interner_end(&job->base.profile->pool->names), sizeof(bool));
    for (uint32_t name = 1; is_taken && name < name_end; name++)
        is_taken[map->names[name]] |= map->is_renamed[name];
    for (uint32_t name = 1; is_taken && name < name_end; name++)
        if (!map->is_renamed[name] && is_taken[map->names[name]])
            map->names[name] = 0;
    free(is_taken);
    return is_taken;
}

bool pfk_pair_names(const pfk_profile *base, const pfk_profile *test, bool with_contexts,
                    unsigned threads, pfk_name_map *map, pfk_error *err)
{
    pairing job = {{base}, {test}, .map = map};
    bool ok = pfk_map_names(base, test, false, threads, map, err) &&
              (base->family != test->family || find_renames(&job, threads, err)) &&
              (unmap_old_names(&job, map->name_end) || pfk_fail_memory(err)) &&
              (!with_contexts || pfk_map_contexts(base, test, threads, map, err));
    free(job.base.names.items);
    free(job.base.is_left);
    free(job.test.names.items);
    free(job.test.is_left);
    return ok;
}
