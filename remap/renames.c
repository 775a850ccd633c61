/*
 * The test profile stands in for the program, and the family's matcher pairs the base's functions
 * with it. Names that are left are then paired if they read the same. fdata shows too little of the
 * code for the matcher, so there functions are also paired by their callers and offsets.
 */
#include "remap/renames.h"

#include "base/error.h"
#include "model/measure/measures.h"
#include "model/suffixes.h"
#include "remap/families.h"
#include "remap/match/name.h"

/* See is_plausible(). */
#define MAX_SHARE_RATIO 20
#define NEGLIGIBLE_SHARE 1e-4

/* The functions that one profile has and the other lacks. */
typedef struct unpaired {
    const pfk_profile *profile;
    pfk_ids names; /* all its functions */
    bool *is_left; /* by name id */
    pfk_hotness sources;
} unpaired;

typedef struct pairing {
    unpaired base, test;
    size_t base_left, test_left;
    pfk_name_map *map;
    bool shows_code; /* the test profile describes functions to the matcher */
    pfk_name_parser parser;
    pfk_arena arena;
    bool failed; /* for lack of memory */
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

/* A hash of the name without ABI tags, hashes, files and suffixes; 0 for a GUID. */
static uint64_t readable_key(pairing *job, const unpaired *side, uint32_t name)
{
    if (pfk_name_is_guid(side->profile->pool, name))
        return 0;
    pfk_name symbol = pfk_bare_symbol(pfk_name_entry(side->profile->pool, name));
    pfk_name_parts parts;
    job->failed |= !pfk_parse_name(&job->parser, symbol.string, symbol.size, &job->arena, &parts);
    return pfk_pair(parts.whole, parts.owner);
}

/*
 * A wrong pair costs a remap little, but here it would hide a function that became hot, or one that
 * vanished. So such a change of share outweighs the matcher, unless the names read the same.
 */
static bool is_plausible(pairing *job, uint32_t base, uint32_t test)
{
    double before = pfk_hotness_share(&job->base.sources, base);
    double now = pfk_hotness_share(&job->test.sources, test);
    if (PFK_MAX(before, now) <= MAX_SHARE_RATIO * PFK_MIN(before, now) + NEGLIGIBLE_SHARE)
        return true;
    uint64_t key = readable_key(job, &job->base, base);
    return key && key == readable_key(job, &job->test, test);
}

/* `*is_related` is false if the matcher takes them for profiles of different programs. */
static bool pair_by_matcher(pairing *job, unsigned threads, bool *is_related, pfk_error *err)
{
    const pfk_profile *base = job->base.profile;
    const pfk_interner *test_names = &job->test.profile->pool->names;
    uint32_t *matches = pfk_allocate_zeroed(pfk_interner_end(&base->pool->names), sizeof *matches);
    pfk_program *program = NULL;
    bool ok = ((matches && pfk_hotness_of(base, PFK_BY_SOURCE, &job->base.sources) &&
                pfk_hotness_of(job->test.profile, PFK_BY_SOURCE, &job->test.sources)) ||
               pfk_fail_memory(err)) &&
              pfk_program_of_profile(job->test.profile, &program, err) &&
              pfk_remapper_of(base)->match_and_check(base, program, threads, matches, err);
    for (size_t i = 0; ok && i < job->base.names.count; i++) {
        uint32_t name = job->base.names.items[i];
        const pfk_interned *new =
            matches[name] ? pfk_name_entry(program->pool, matches[name]) : NULL;
        uint32_t test = new ? pfk_interner_find(test_names, new->kind, new->bytes, new->size) : 0;
        if (job->test.is_left[test] && is_plausible(job, name, test))
            pair(job, name, test);
    }
    job->shows_code = program && (program->functions.count || program->machine_functions.count);
    pfk_program_free(program);
    free(matches);
    *is_related = ok || err->code != PFK_E_MISMATCH;
    return ok || err->code != PFK_E_MEMORY;
}

static bool list_readable(pairing *job, const unpaired *side, pfk_feature_list *list)
{
    if (!pfk_vec_reserve(list, side->names.count + 1))
        return false;
    for (size_t i = 0; i < side->names.count; i++) {
        uint32_t name = side->names.items[i];
        uint64_t key = side->is_left[name] ? readable_key(job, side, name) : 0;
        if (key)
            list->items[list->count++] = (pfk_sort_item){key, name};
    }
    return pfk_sort(list->items, list->count);
}

static bool is_unique(const pfk_feature_list *list, size_t i)
{
    return (!i || list->items[i - 1].key != list->items[i].key) &&
           (i + 1 == list->count || list->items[i + 1].key != list->items[i].key);
}

/* Pair the names that alone have their key, in each of two sorted lists. This frees the lists. */
static bool pair_by_key(pairing *job, pfk_feature_list *old, pfk_feature_list *new, bool ok)
{
    for (size_t i = 0, k = 0; ok && i < old->count && k < new->count;) {
        pfk_sort_item a = old->items[i], b = new->items[k];
        if (a.key == b.key && is_unique(old, i) && is_unique(new, k))
            pair(job, (uint32_t)a.value, (uint32_t)b.value);
        i += a.key <= b.key;
        k += b.key <= a.key;
    }
    free(old->items);
    free(new->items);
    return ok;
}

static bool pair_by_readable_name(pairing *job)
{
    pfk_feature_list old = {0}, new = {0};
    return pair_by_key(job, &old, &new,
                       list_readable(job, &job->base, &old) &&
                           list_readable(job, &job->test, &new));
}

typedef struct shaping {
    const unpaired *side;
    const uint32_t *base_names; /* by the side's name id; NULL on the base's side */
    struct shape {
        uint64_t locations, callers; /* hashes, and 0 if there are too few to tell */
    } *shapes;                       /* by name id */
} shaping;

static bool add_shape(void *context, const pfk_stack *stack)
{
    const shaping *job = context;
    uint32_t name = stack->frames.items->name;
    bool is_left = job->side->is_left[name];
    uint32_t caller = job->base_names ? job->base_names[name] : name;
    for (size_t i = 0; i < stack->count; i++) {
        if (is_left && stack->count > 1)
            job->shapes[name].locations =
                pfk_mix(job->shapes[name].locations, stack->counts[i].location) | 1;
        /* A sum, since the order of the callers is arbitrary. */
        if (!is_left)
            job->shapes[stack->counts[i].callee].callers += pfk_mix(caller, 1);
    }
    return true;
}

static bool list_shapes(const unpaired *side, const uint32_t *base_names, pfk_feature_list *list)
{
    shaping job = {
        side, base_names,
        pfk_allocate_zeroed(pfk_interner_end(&side->profile->pool->names), sizeof(struct shape))};
    bool ok =
        job.shapes && pfk_vec_reserve(list, side->names.count + 1) &&
        pfk_visit_stacks(side->profile, &(pfk_stack_walk){add_shape, &job, .with_counts = true});
    for (size_t i = 0; ok && i < side->names.count; i++) {
        struct shape shape = job.shapes[side->names.items[i]];
        if (shape.locations && shape.callers)
            list->items[list->count++] =
                (pfk_sort_item){pfk_mix(shape.locations, shape.callers), side->names.items[i]};
    }
    free(job.shapes);
    return ok && pfk_sort(list->items, list->count);
}

/* Two functions are one if the same functions call them, and their counts are at the same places.
 */
static bool pair_by_shape(pairing *job)
{
    pfk_feature_list old = {0}, new = {0};
    return pair_by_key(job, &old, &new,
                       list_shapes(&job->base, NULL, &old) &&
                           list_shapes(&job->test, job->map->names, &new));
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
            (!is_related ||
             (pair_by_readable_name(job) && (job->shows_code || pair_by_shape(job))) ||
             pfk_fail_memory(err)));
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
              ((!job.failed && unmap_old_names(&job, map->name_end)) || pfk_fail_memory(err)) &&
              (!with_contexts || pfk_map_contexts(base, test, threads, map, err));
    pfk_name_parser_free(&job.parser);
    pfk_arena_free(&job.arena);
    pfk_hotness_free(&job.base.sources);
    pfk_hotness_free(&job.test.sources);
    free(job.base.names.items);
    free(job.base.is_left);
    free(job.test.names.items);
    free(job.test.is_left);
    return ok;
}
