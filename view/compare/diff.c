/* Which functions gained or lost a share of the samples. */
#include "view/compare/diff.h"

#include "model/measure/measures.h"
#include "model/measure/ranking.h"
#include "remap/renames.h"

#include <math.h>

/* The lists that follow those of pfk_change_kind. */
enum {
    INLINED = PFK_CHANGE_KINDS,
    OUTLINED,
    RENAMED,
    LISTS
};

/* Keys in the two hotnesses; 0 on a side that lacks the function. */
typedef struct key_pair {
    uint32_t base, test;
} key_pair;

typedef struct side {
    pfk_hotness hotness;
    pfk_hotness sources; /* only under PFK_BY_FUNCTION: it has the inlined functions too */
    pfk_demangle_cache *demangled;
} side;

typedef struct comparison {
    side base, test;
    const pfk_name_map *map;
    PFK_VEC(key_pair) pairs;
    struct change_list {
        pfk_ranking ranking; /* of `pairs` */
        pfk_u128 base_samples, test_samples;
    } lists[LISTS];
} comparison;

typedef struct owned_diff {
    pfk_diff figures;
    pfk_arena arena;
} owned_diff;

static bool has(const pfk_hotness *hotness, uint32_t key)
{
    return key < hotness->key_end && hotness->present[key];
}

static bool add_to_list(comparison *job, int list, key_pair pair, double score)
{
    struct change_list *to = &job->lists[list];
    to->base_samples += job->base.hotness.samples[pair.base];
    to->test_samples += job->test.hotness.samples[pair.test];
    return pfk_vec_push(&to->ranking, (pfk_ranked){score, (uint32_t)job->pairs.count}) &&
           pfk_vec_push(&job->pairs, pair);
}

static bool is_renamed(const comparison *job, uint32_t test_key)
{
    if (job->test.hotness.grouping != PFK_BY_CONTEXT)
        return job->map->is_renamed[test_key];
    pfk_frames frames = pfk_context_frames(job->test.hotness.pool, test_key);
    while (frames.count && !job->map->is_renamed[frames.items[frames.count - 1].name])
        frames.count--;
    return frames.count;
}

/* `is_inlined`: the side that lacks the function has it inlined. */
static bool classify(comparison *job, key_pair pair, bool is_inlined)
{
    double base = pfk_hotness_share(&job->base.hotness, pair.base);
    double test = pfk_hotness_share(&job->test.hotness, pair.test);
    if (!pair.base)
        return add_to_list(job, is_inlined ? OUTLINED : PFK_GAINED, pair, test);
    if (!pair.test)
        return add_to_list(job, is_inlined ? INLINED : PFK_LOST, pair, base);
    return (!is_renamed(job, pair.test) || add_to_list(job, RENAMED, pair, PFK_MAX(base, test))) &&
           (base == test ||
            add_to_list(job, test > base ? PFK_HOTTER : PFK_COLDER, pair, fabs(test - base)));
}

/* This uses up the base's `present`: what the test has too is taken out. */
static bool classify_all(comparison *job)
{
    pfk_hotness *base = &job->base.hotness, *base_sources = &job->base.sources;
    const pfk_hotness *test = &job->test.hotness;
    const uint32_t *base_keys =
        test->grouping == PFK_BY_CONTEXT ? job->map->contexts : job->map->names;
    for (uint32_t key = 1; key < test->key_end; key++) {
        if (!test->present[key])
            continue;
        uint32_t match = has(base, base_keys[key]) ? base_keys[key] : 0;
        base->present[match] = false;
        if (!classify(job, (key_pair){match, key}, has(base_sources, base_keys[key])))
            return false;
    }
    for (uint32_t name = 1; name < job->test.sources.key_end; name++)
        if (job->test.sources.present[name] && has(base_sources, base_keys[name]))
            base_sources->present[base_keys[name]] = false;
    for (uint32_t key = 1; key < base->key_end; key++)
        if (base->present[key] &&
            !classify(job, (key_pair){key, 0}, base_sources->count && !has(base_sources, key)))
            return false;
    return true;
}

/* Which name of a pair to spell, and how. */
typedef struct naming {
    const comparison *job;
    bool demangle, of_base;
} naming;

static void put_key(const void *context, uint32_t item, pfk_buffer *out)
{
    const naming *how = context;
    const comparison *job = how->job;
    key_pair pair = job->pairs.items[item];
    bool of_base = how->of_base || !pair.test ||
                   (pair.base && job->map->base_spells_better && !is_renamed(job, pair.test));
    const side *from = of_base ? &job->base : &job->test;
    pfk_spell_key(out, (pfk_spelling){how->demangle ? from->demangled : NULL}, &from->hotness,
                  of_base ? pair.base : pair.test);
}

/* Spells names, and keeps them with the result. */
typedef struct describer {
    comparison *job;
    size_t top;
    pfk_arena *arena;
    pfk_buffer scratch;
    bool failed;
} describer;

static pfk_name keep_key(describer *self, uint32_t item, bool demangle, bool of_base)
{
    pfk_name name = pfk_keep_name(self->arena, &self->scratch, put_key,
                                  &(naming){self->job, demangle, of_base}, item);
    self->failed |= !name.string;
    return name;
}

static pfk_change change_of(describer *self, const pfk_ranked *ranked)
{
    const pfk_hotness *base = &self->job->base.hotness, *test = &self->job->test.hotness;
    key_pair pair = self->job->pairs.items[ranked->item];
    return (pfk_change){.key = ranked->name,
                        .demangled = keep_key(self, ranked->item, true, false),
                        .base_samples = pfk_saturated(base->samples[pair.base]),
                        .test_samples = pfk_saturated(test->samples[pair.test]),
                        .base_share = pfk_hotness_share(base, pair.base),
                        .test_share = pfk_hotness_share(test, pair.test)};
}

/* Cut the ranking to what is listed, and give room for that. NULL if it is empty. */
static void *rank(describer *self, pfk_ranking *ranking, size_t item_size)
{
    if (!ranking->count)
        return NULL;
    void *room = pfk_rank(ranking, self->top, put_key, &(naming){self->job}, self->arena)
                     ? pfk_arena_allocate(self->arena, ranking->count * item_size)
                     : NULL;
    self->failed |= !room;
    return room;
}

static pfk_changes list_changes(describer *self, int which)
{
    const comparison *job = self->job;
    struct change_list *list = &self->job->lists[which];
    pfk_changes changes = {list->ranking.count,
                           fabs(pfk_share_of(list->test_samples, job->test.hotness.total) -
                                pfk_share_of(list->base_samples, job->base.hotness.total))};
    pfk_change *listed = rank(self, &list->ranking, sizeof *listed);
    for (; listed && changes.listed_count < list->ranking.count; changes.listed_count++)
        listed[changes.listed_count] = change_of(self, &list->ranking.items[changes.listed_count]);
    changes.listed = listed;
    return changes;
}

static pfk_renames list_renames(describer *self)
{
    struct change_list *list = &self->job->lists[RENAMED];
    pfk_renames renames = {list->ranking.count,
                           pfk_share_of(list->test_samples, self->job->test.hotness.total)};
    pfk_renamed *listed = rank(self, &list->ranking, sizeof *listed);
    for (; listed && renames.listed_count < list->ranking.count; renames.listed_count++) {
        const pfk_ranked *ranked = &list->ranking.items[renames.listed_count];
        listed[renames.listed_count] =
            (pfk_renamed){change_of(self, ranked), keep_key(self, ranked->item, false, true),
                          keep_key(self, ranked->item, true, true)};
    }
    renames.listed = listed;
    return renames;
}

static bool describe(comparison *job, size_t top, owned_diff *result)
{
    const pfk_hotness *base = &job->base.hotness, *test = &job->test.hotness;
    describer self = {job, top, &result->arena};
    pfk_diff *diff = &result->figures;
    *diff = (pfk_diff){.grouping = base->grouping,
                       .base_samples = pfk_saturated(base->total),
                       .test_samples = pfk_saturated(test->total),
                       .base_count = base->count,
                       .test_count = test->count};
    pfk_changes *changes = diff->changes;
    for (int kind = 0; kind < PFK_CHANGE_KINDS; kind++)
        changes[kind] = list_changes(&self, kind);
    diff->inlined = list_changes(&self, INLINED);
    diff->outlined = list_changes(&self, OUTLINED);
    diff->renamed = list_renames(&self);
    diff->unchanged_count = diff->test_count - changes[PFK_GAINED].count - diff->outlined.count -
                            changes[PFK_HOTTER].count - changes[PFK_COLDER].count;
    /* The two are equal unless one profile has no samples. */
    double risen = changes[PFK_GAINED].share + diff->outlined.share + changes[PFK_HOTTER].share;
    double fallen = changes[PFK_LOST].share + diff->inlined.share + changes[PFK_COLDER].share;
    diff->moved = PFK_MIN(PFK_MAX(risen, fallen), 1);
    pfk_buffer_free(&self.scratch);
    return !self.failed;
}

static bool measure(side *one, const pfk_profile *profile, pfk_grouping grouping)
{
    one->demangled = pfk_demangle_cache_new(profile->pool);
    return one->demangled && pfk_hotness_of(profile, grouping, &one->hotness) &&
           (grouping != PFK_BY_FUNCTION || !profile->family->measures->credit_sources ||
            pfk_hotness_of(profile, PFK_BY_SOURCE, &one->sources));
}

static void free_side(side *one)
{
    pfk_demangle_cache_free(one->demangled);
    pfk_hotness_free(&one->hotness);
    pfk_hotness_free(&one->sources);
}

static bool check_kinds(const pfk_profile *base, const pfk_profile *test, pfk_grouping grouping,
                        pfk_error *err)
{
    return pfk_check_comparable(base->flags, test->flags, PFK_OTHER_COUNTERS, err) &&
           (grouping != PFK_BY_CONTEXT ||
            pfk_check_comparable(base->flags & PFK_CONTEXTS, test->flags & PFK_CONTEXTS,
                                 PFK_OTHER_LOCATIONS, err));
}

/* Without a map, this makes one: after the hotnesses, which may add contexts to the pools. */
static bool compare(comparison *job, const pfk_profile *base, const pfk_profile *test,
                    const pfk_diff_options *options, pfk_name_map *own_map, pfk_error *err)
{
    if (!check_kinds(base, test, options->grouping, err))
        return false;
    if (!measure(&job->base, base, options->grouping) ||
        !measure(&job->test, test, options->grouping))
        return pfk_fail_memory(err);
    if (!job->map && !(options->ignore_renames ? pfk_map_names : pfk_pair_names)(
                         base, test, options->grouping == PFK_BY_CONTEXT,
                         pfk_thread_count(options->threads), own_map, err))
        return false;
    job->map = job->map ? job->map : own_map;
    return classify_all(job) || pfk_fail_memory(err);
}

bool pfk_diff_by_map(const pfk_profile *base, const pfk_profile *test,
                     const pfk_diff_options *options, const pfk_name_map *map, pfk_diff **diff,
                     pfk_error *err)
{
    *diff = NULL;
    owned_diff *result = calloc(1, sizeof *result);
    if (!result)
        return pfk_fail_memory(err);
    comparison job = {.map = map};
    pfk_name_map own_map = {0};
    bool ok = compare(&job, base, test, options, &own_map, err) &&
              (describe(&job, options->top, result) || pfk_fail_memory(err));
    for (int list = 0; list < LISTS; list++)
        free(job.lists[list].ranking.items);
    free(job.pairs.items);
    pfk_name_map_free(&own_map);
    free_side(&job.base);
    free_side(&job.test);
    result->figures.unit = test->family->measures->unit;
    if (ok)
        *diff = &result->figures;
    else
        pfk_diff_free(&result->figures);
    return ok;
}

bool pfk_diff_of(const pfk_profile *base, const pfk_profile *test, const pfk_diff_options *options,
                 pfk_diff **diff, pfk_error *err)
{
    static const pfk_diff_options defaults;
    return pfk_diff_by_map(base, test, options ? options : &defaults, NULL, diff, err);
}

void pfk_diff_free(pfk_diff *diff)
{
    owned_diff *result = (owned_diff *)diff;
    if (result)
        pfk_arena_free(&result->arena);
    free(result);
}
