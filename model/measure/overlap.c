/* Sums across functions are integers, so their order and the thread count make no difference. */
#include "model/measure/overlap.h"

#include "model/measure/measures.h"
#include "model/measure/name_map.h"
#include "model/measure/ranking.h"
#include "model/measure/search.h"

/* Within this of 0 or 1, LLVM takes a similarity as exactly that. */
#define NEGLIGIBLE 5e-6
#define FIXED_ONE 0x1p62

enum {
    FUNCTIONS_PER_PIECE = 64
};

/* What the comparison keeps of a profile, beside its pfk_overlap_side. */
typedef struct side {
    pfk_overlap_side *joined;
    const pfk_family_measures *measures;
    size_t count;
    pfk_line_totals *totals; /* by function */
    pfk_u128 samples;
    pfk_demangle_cache *demangled; /* NULL unless the options ask for that */
} side;

typedef struct detail {
    uint32_t base, test; /* function indices; the base's plus one, or 0 */
    pfk_overlap_scores scores;
} detail;

/* One thread's. */
typedef struct partial_sums {
    _Alignas(PFK_CACHE_LINE) pfk_unit_sums sums;
    uint64_t similarity; /* in units of 1 / FIXED_ONE */
    pfk_common functions, hot_functions;
    PFK_VEC(detail) details;
    pfk_unit_scratch scratch;
    pfk_buffer key;
} partial_sums;

typedef struct comparison {
    const pfk_overlap_options *options;
    unsigned threads;
    pfk_overlap_side joined[PFK_SIDES];
    side sides[PFK_SIDES];
    pfk_name_map *map; /* the caller's, or `own_map` */
    pfk_name_map own_map;
    uint32_t *base_index; /* by context: one more than the index of its function, or 0 */
    bool *base_matched;
    bool *is_named; /* by the test's name id: the options' `function` finds it */
    partial_sums *partials;
} comparison;

static bool total_function(void *context, unsigned worker, size_t index)
{
    (void)worker;
    const side *one = context;
    one->totals[index] = one->measures->total_lines(one->joined, index);
    return true;
}

static bool prepare_side(comparison *job, enum pfk_side which, pfk_error *err)
{
    pfk_overlap_side *joined = &job->joined[which];
    side *one = &job->sides[which];
    *one = (side){joined, joined->profile->family->measures};
    const pfk_thresholds *thresholds = &job->options->thresholds;
    pfk_summary summary = {0};
    if (!thresholds->hot.has_count &&
        !pfk_stated_summary(joined->profile, thresholds->per_context, job->threads, &summary, err))
        return false;
    joined->hot_from = pfk_hot_threshold(&summary, thresholds);
    one->demangled = job->options->demangle ? pfk_demangle_cache_new(joined->profile->pool) : NULL;
    if ((job->options->demangle && !one->demangled) ||
        !one->measures->join_variants(joined, job->threads))
        return pfk_fail_memory(err);
    one->count = joined->contexts.count;
    one->totals = pfk_allocate(one->count, sizeof *one->totals);
    if (!one->totals ||
        !pfk_for_each_item(one->count, FUNCTIONS_PER_PIECE, job->threads, total_function, one))
        return pfk_fail_memory(err);
    for (size_t i = 0; i < one->count; i++)
        one->samples += one->totals[i].samples;
    return true;
}

static pfk_overlap_scores scores_of(const pfk_unit_sums *sums, const pfk_u128 samples[PFK_SIDES],
                                    double similarity)
{
    return (pfk_overlap_scores){
        .base_samples = pfk_saturated(samples[PFK_BASE]),
        .test_samples = pfk_saturated(samples[PFK_TEST]),
        .similarity = similarity,
        .overlap = pfk_share_of(sums->lower, sums->higher),
        .base_unique = pfk_share_of(sums->unique[PFK_BASE], samples[PFK_BASE]),
        .test_unique = pfk_share_of(sums->unique[PFK_TEST], samples[PFK_TEST])};
}

static void add_common(pfk_common *sum, pfk_common more)
{
    sum->both += more.both;
    sum->only_base += more.only_base;
    sum->only_test += more.only_test;
}

static void add_sums(pfk_unit_sums *sum, const pfk_unit_sums *more)
{
    sum->lower += more->lower;
    sum->higher += more->higher;
    sum->unique[PFK_BASE] += more->unique[PFK_BASE];
    sum->unique[PFK_TEST] += more->unique[PFK_TEST];
    add_common(&sum->hot_lines, more->hot_lines);
}

static void put_key(const comparison *job, const detail *pair, bool mangled, pfk_buffer *out)
{
    bool from_base = pair->base && job->map->base_spells_better;
    const side *one = &job->sides[from_base ? PFK_BASE : PFK_TEST];
    pfk_spell_context(out, (pfk_spelling){mangled ? NULL : one->demangled},
                      one->joined->profile->pool,
                      one->joined->contexts.items[from_base ? pair->base - 1 : pair->test]);
}

static bool is_selected(const comparison *job, const detail *pair, pfk_buffer *key)
{
    const pfk_overlap_options *options = job->options;
    if (options->has_min_count && job->sides[PFK_TEST].totals[pair->test].max >= options->min_count)
        return true;
    if (!pair->base)
        return false;
    if (pair->scores.similarity < options->similarity_below)
        return true;
    const pfk_overlap_side *test = &job->joined[PFK_TEST];
    pfk_frames frames = pfk_context_frames(test->profile->pool, test->contexts.items[pair->test]);
    if (options->function && job->is_named[frames.items[frames.count - 1].name])
        return true;
    if (!options->key_contains || !options->key_contains[0])
        return false;
    key->size = 0;
    put_key(job, pair, true, key);
    return key->size &&
           memmem(key->data, key->size, options->key_contains, strlen(options->key_contains));
}

/* Compare a function that both have. Fills in `sums` and the pair's scores. */
static bool compare_pair(const comparison *job, partial_sums *found, detail *pair,
                         pfk_unit_sums *sums)
{
    const side *base = &job->sides[PFK_BASE];
    const side *test = &job->sides[PFK_TEST];
    pfk_u128 samples[] = {base->totals[pair->base - 1].samples, test->totals[pair->test].samples};
    pfk_function_pair units = {
        job->joined,
        job->map->names,
        {pair->base - 1, pair->test},
        {(double)PFK_MAX(samples[PFK_BASE], 1), (double)PFK_MAX(samples[PFK_TEST], 1)}};
    if (!test->measures->split_into_units(&found->scratch, &units))
        return false;
    *sums = units.sums;
    double base_share = pfk_share_of(samples[PFK_BASE], base->samples);
    double test_share = pfk_share_of(samples[PFK_TEST], test->samples);
    double inner = (2 - units.distance) / 2;
    double similarity = inner < NEGLIGIBLE ? 0 : inner * (1 - fabs(base_share - test_share));
    found->similarity += (uint64_t)(similarity * (base_share + test_share) / 2 * FIXED_ONE);
    pair->scores = scores_of(sums, samples, similarity);
    job->base_matched[pair->base - 1] = true;
    return true;
}

static bool is_hot(const side *one, size_t function)
{
    return one->totals[function].max >= one->joined->hot_from;
}

static bool compare_function(void *user, unsigned worker, size_t index)
{
    const comparison *job = user;
    partial_sums *found = &job->partials[worker];
    const side *test = &job->sides[PFK_TEST];
    uint32_t context = job->map->contexts[test->joined->contexts.items[index]];
    detail pair = {.base = job->base_index[context], .test = (uint32_t)index};
    pfk_unit_sums sums = {0};
    if (!pair.base) {
        pfk_add_unique_unit(&sums, job->joined, PFK_TEST, test->totals[index]);
        pair.scores = scores_of(&sums, (pfk_u128[]){0, test->totals[index].samples}, 0);
    } else if (!compare_pair(job, found, &pair, &sums)) {
        return false;
    }
    add_sums(&found->sums, &sums);
    pfk_count_common(&found->functions, pair.base, true, 1);
    pfk_count_common(&found->hot_functions,
                     pair.base && is_hot(&job->sides[PFK_BASE], pair.base - 1), is_hot(test, index),
                     1);
    return (!is_selected(job, &pair, &found->key) || pfk_vec_push(&found->details, pair)) &&
           !found->key.failed;
}

/* Leave everything in the first thread's sums, with the functions that only the base has. */
static bool gather(const comparison *job)
{
    partial_sums *all = job->partials;
    for (const partial_sums *other = all + 1; other < all + job->threads; other++) {
        add_sums(&all->sums, &other->sums);
        all->similarity += other->similarity;
        add_common(&all->functions, other->functions);
        add_common(&all->hot_functions, other->hot_functions);
        for (size_t i = 0; i < other->details.count; i++)
            if (!pfk_vec_push(&all->details, other->details.items[i]))
                return false;
    }
    const side *base = &job->sides[PFK_BASE];
    for (size_t i = 0; i < base->count; i++) {
        if (job->base_matched[i])
            continue;
        pfk_add_unique_unit(&all->sums, job->joined, PFK_BASE, base->totals[i]);
        all->functions.only_base++;
        all->hot_functions.only_base += is_hot(base, i);
    }
    return true;
}

static bool compare_functions(comparison *job, pfk_error *err)
{
    const side *base = &job->sides[PFK_BASE];
    const side *test = &job->sides[PFK_TEST];
    const pfk_profile *base_profile = base->joined->profile;
    const pfk_profile *test_profile = test->joined->profile;
    if ((job->map == &job->own_map &&
         !pfk_map_names(base_profile, test_profile, false, job->threads, job->map, err)) ||
        !pfk_map_contexts(base_profile, test_profile, job->threads, job->map, err))
        return false;
    job->base_index =
        pfk_allocate_zeroed(pfk_interner_end(&base_profile->pool->contexts), sizeof(uint32_t));
    job->base_matched = pfk_allocate_zeroed(base->count, sizeof(bool));
    job->partials = pfk_allocate_per_thread(job->threads, sizeof *job->partials);
    job->is_named = pfk_mark_found(test_profile, job->options->function);
    if (!job->is_named || !job->base_index || !job->base_matched || !job->partials)
        return pfk_fail_memory(err);
    for (uint32_t i = 0; i < base->count; i++)
        job->base_index[base->joined->contexts.items[i]] = i + 1;
    return (pfk_for_each_item(test->count, FUNCTIONS_PER_PIECE, job->threads, compare_function,
                              job) &&
            gather(job)) ||
           pfk_fail_memory(err);
}

static void put_detail_key(const void *context, uint32_t item, pfk_buffer *out)
{
    const comparison *job = context;
    put_key(job, &job->partials->details.items[item], false, out);
}

static bool list_details(const comparison *job, pfk_arena *arena, pfk_overlap *overlap)
{
    const side *base = &job->sides[PFK_BASE];
    const side *test = &job->sides[PFK_TEST];
    const detail *details = job->partials->details.items;
    size_t count = job->partials->details.count;
    if (!count)
        return true;
    pfk_function_overlap *rows = pfk_arena_allocate(arena, count * sizeof *rows);
    pfk_ranking order = {0};
    bool ok = rows && pfk_vec_reserve(&order, count);
    for (uint32_t i = 0; ok && i < count; i++) {
        pfk_u128 samples = details[i].base ? base->totals[details[i].base - 1].samples : 0;
        order.items[order.count++] = (pfk_ranked){pfk_share_of(samples, base->samples), i};
    }
    ok = ok && pfk_rank(&order, 0, put_detail_key, job, arena);
    for (size_t i = 0; ok && i < order.count; i++) {
        const detail *pair = &details[order.items[i].item];
        rows[i] = (pfk_function_overlap){
            .key = order.items[i].name,
            .base_share = order.items[i].score,
            .test_share = pfk_share_of(test->totals[pair->test].samples, test->samples),
            .scores = pair->scores};
    }
    free(order.items);
    overlap->details = rows;
    overlap->detail_count = count;
    return ok;
}

static bool describe(const comparison *job, pfk_arena *arena, pfk_overlap *overlap)
{
    const partial_sums *all = job->partials;
    pfk_u128 samples[] = {job->sides[PFK_BASE].samples, job->sides[PFK_TEST].samples};
    double similarity = (double)all->similarity / FIXED_ONE;
    *overlap = (pfk_overlap){
        .program = scores_of(&all->sums, samples, 1 - similarity < NEGLIGIBLE ? 1 : similarity),
        .functions = all->functions,
        .hot_functions = all->hot_functions,
        .hot_lines = all->sums.hot_lines};
    return list_details(job, arena, overlap);
}

static void free_comparison(comparison *job)
{
    for (unsigned i = 0; job->partials && i < job->threads; i++) {
        partial_sums *each = &job->partials[i];
        free(each->details.items);
        free(each->scratch.waiting);
        free(each->scratch.ends[PFK_BASE].items);
        free(each->scratch.ends[PFK_TEST].items);
        free(each->scratch.pairs.items);
        free(each->scratch.counts[PFK_BASE].items);
        free(each->scratch.counts[PFK_TEST].items);
        pfk_buffer_free(&each->key);
    }
    for (int i = 0; i < PFK_SIDES; i++) {
        pfk_profile_free(job->joined[i].joined);
        free(job->joined[i].contexts.items);
        free(job->joined[i].lines.items);
        free(job->joined[i].starts.items);
        pfk_demangle_cache_free(job->sides[i].demangled);
        free(job->sides[i].totals);
    }
    free(job->partials);
    free(job->base_matched);
    free(job->is_named);
    free(job->base_index);
    pfk_name_map_free(&job->own_map);
}

bool pfk_measure_overlap(const pfk_profile *base, const pfk_profile *test,
                         const pfk_overlap_options *options, pfk_name_map *pairing,
                         pfk_arena *arena, pfk_overlap *overlap, pfk_error *err)
{
    comparison job = {
        options, pfk_thread_count(options->threads), {{base}, {test, .may_differ = pairing}}};
    job.map = pairing ? pairing : &job.own_map;
    bool ok = prepare_side(&job, PFK_BASE, err) && prepare_side(&job, PFK_TEST, err) &&
              compare_functions(&job, err) &&
              (describe(&job, arena, overlap) || pfk_fail_memory(err));
    free_comparison(&job);
    return ok;
}
