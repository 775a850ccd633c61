/* Which functions gained or lost a share of the samples. */
#include "model/measure/measures.h"
#include "model/measure/name_map.h"
#include "model/measure/ranking.h"

#include <math.h>

/* Keys in the two hotnesses; 0 on a side that lacks the function. */
typedef struct key_pair {
    uint32_t base, test;
} key_pair;

typedef struct comparison {
    pfk_hotness base, test;
    pfk_demangle_cache *base_demangled, *test_demangled;
    pfk_name_map map;
    PFK_VEC(key_pair) pairs;
    pfk_ranking rankings[PFK_CHANGE_KINDS]; /* of `pairs`, by change of share */
    struct {
        pfk_u128 base, test;
    } samples[PFK_CHANGE_KINDS];
} comparison;

typedef struct owned_diff {
    pfk_diff figures;
    pfk_arena arena;
} owned_diff;

static bool classify(comparison *job, key_pair pair)
{
    double change =
        pfk_hotness_share(&job->test, pair.test) - pfk_hotness_share(&job->base, pair.base);
    pfk_change_kind kind = change > 0 ? PFK_HOTTER : PFK_COLDER;
    if (!pair.base || !pair.test)
        kind = pair.test ? PFK_GAINED : PFK_LOST;
    else if (change == 0)
        return true;
    job->samples[kind].base += job->base.samples[pair.base];
    job->samples[kind].test += job->test.samples[pair.test];
    pfk_ranked entry = {fabs(change), (uint32_t)job->pairs.count};
    return pfk_vec_push(&job->rankings[kind], entry) && pfk_vec_push(&job->pairs, pair);
}

/* This uses up the base's `present`. */
static bool classify_all(comparison *job)
{
    const uint32_t *base_keys =
        job->test.grouping == PFK_BY_CONTEXT ? job->map.contexts : job->map.names;
    for (uint32_t key = 1; key < job->test.key_end; key++) {
        if (!job->test.present[key])
            continue;
        uint32_t match = base_keys[key];
        match = match < job->base.key_end && job->base.present[match] ? match : 0;
        job->base.present[match] = false;
        if (!classify(job, (key_pair){match, key}))
            return false;
    }
    for (uint32_t key = 1; key < job->base.key_end; key++)
        if (job->base.present[key] && !classify(job, (key_pair){key, 0}))
            return false;
    return true;
}

static void put_key(const comparison *job, key_pair pair, bool demangle, pfk_buffer *out)
{
    if (!pair.test || (pair.base && job->map.base_spells_better))
        pfk_spell_key(out, (pfk_spelling){demangle ? job->base_demangled : NULL}, &job->base,
                      pair.base);
    else
        pfk_spell_key(out, (pfk_spelling){demangle ? job->test_demangled : NULL}, &job->test,
                      pair.test);
}

static void put_mangled(const void *context, uint32_t item, pfk_buffer *out)
{
    const comparison *job = context;
    put_key(job, job->pairs.items[item], false, out);
}

static void put_demangled(const void *context, uint32_t item, pfk_buffer *out)
{
    const comparison *job = context;
    put_key(job, job->pairs.items[item], true, out);
}

static bool list_changes(const comparison *job, pfk_ranking *ranking, size_t top, pfk_arena *arena,
                         pfk_changes *changes)
{
    changes->count = ranking->count;
    if (!ranking->count)
        return true;
    if (!pfk_rank(ranking, top, put_mangled, job, arena))
        return false;
    pfk_change *listed = pfk_arena_allocate(arena, ranking->count * sizeof *listed);
    pfk_buffer scratch = {0};
    bool ok = listed;
    for (size_t i = 0; ok && i < ranking->count; i++) {
        uint32_t item = ranking->items[i].item;
        key_pair pair = job->pairs.items[item];
        listed[i] =
            (pfk_change){.key = ranking->items[i].name,
                         .demangled = pfk_keep_name(arena, &scratch, put_demangled, job, item),
                         .base_samples = pfk_saturated(job->base.samples[pair.base]),
                         .test_samples = pfk_saturated(job->test.samples[pair.test]),
                         .base_share = pfk_hotness_share(&job->base, pair.base),
                         .test_share = pfk_hotness_share(&job->test, pair.test)};
        ok = listed[i].demangled.string;
    }
    pfk_buffer_free(&scratch);
    changes->listed = listed;
    changes->listed_count = ranking->count;
    return ok;
}

static bool describe(comparison *job, size_t top, owned_diff *result)
{
    pfk_diff *diff = &result->figures;
    *diff = (pfk_diff){.grouping = job->base.grouping,
                       .base_samples = pfk_saturated(job->base.total),
                       .test_samples = pfk_saturated(job->test.total),
                       .base_count = job->base.count,
                       .test_count = job->test.count};
    pfk_changes *changes = diff->changes;
    for (int kind = 0; kind < PFK_CHANGE_KINDS; kind++) {
        changes[kind].share = fabs(pfk_share_of(job->samples[kind].test, job->test.total) -
                                   pfk_share_of(job->samples[kind].base, job->base.total));
        if (!list_changes(job, &job->rankings[kind], top, &result->arena, &changes[kind]))
            return false;
    }
    diff->unchanged_count = diff->test_count - changes[PFK_GAINED].count -
                            changes[PFK_HOTTER].count - changes[PFK_COLDER].count;
    /* The two are equal unless one profile has no samples. */
    double risen = changes[PFK_GAINED].share + changes[PFK_HOTTER].share;
    double fallen = changes[PFK_LOST].share + changes[PFK_COLDER].share;
    diff->moved = PFK_MIN(PFK_MAX(risen, fallen), 1);
    return true;
}

static bool compare(comparison *job, const pfk_profile *base, const pfk_profile *test,
                    const pfk_diff_options *options, pfk_error *err)
{
    bool by_context = options->grouping == PFK_BY_CONTEXT;
    if (!pfk_check_comparable(base->flags, test->flags, PFK_UNRELATED, err) ||
        (by_context && !pfk_check_comparable(base->flags & PFK_CONTEXTS, test->flags & PFK_CONTEXTS,
                                             PFK_OTHER_LOCATIONS, err)))
        return false;
    job->base_demangled = pfk_demangle_cache_new(base->pool);
    job->test_demangled = pfk_demangle_cache_new(test->pool);
    if (!job->base_demangled || !job->test_demangled ||
        !pfk_hotness_of(base, options->grouping, &job->base) ||
        !pfk_hotness_of(test, options->grouping, &job->test))
        return pfk_fail_memory(err);
    return pfk_map_names(base, test, by_context, pfk_thread_count(options->threads), &job->map,
                         err) &&
           (classify_all(job) || pfk_fail_memory(err));
}

bool pfk_diff_of(const pfk_profile *base, const pfk_profile *test, const pfk_diff_options *options,
                 pfk_diff **diff, pfk_error *err)
{
    static const pfk_diff_options defaults;
    options = options ? options : &defaults;
    *diff = NULL;
    owned_diff *result = calloc(1, sizeof *result);
    if (!result)
        return pfk_fail_memory(err);
    comparison job = {0};
    bool ok = compare(&job, base, test, options, err) &&
              (describe(&job, options->top, result) || pfk_fail_memory(err));
    for (int kind = 0; kind < PFK_CHANGE_KINDS; kind++)
        free(job.rankings[kind].items);
    free(job.pairs.items);
    pfk_name_map_free(&job.map);
    pfk_demangle_cache_free(job.base_demangled);
    pfk_demangle_cache_free(job.test_demangled);
    pfk_hotness_free(&job.base);
    pfk_hotness_free(&job.test);
    result->figures.unit = test->family->measures->unit;
    if (ok)
        *diff = &result->figures;
    else
        pfk_diff_free(&result->figures);
    return ok;
}

void pfk_diff_free(pfk_diff *diff)
{
    owned_diff *result = (owned_diff *)diff;
    if (result)
        pfk_arena_free(&result->arena);
    free(result);
}
