/* The figures of `llvm-profdata overlap`. Sums across functions are integers, so order is moot. */
#include "view/compare/bolt/overlap.h"
#include "model/sample/rewrite.h"
#include "model/sample/variants.h"
#include "view/compare/counterparts.h"
#include "view/compare/units.h"
#include "view/show/heat.h"

#include <math.h>

/* Within this of 0 or 1, LLVM takes a similarity as exactly that. */
#define NEGLIGIBLE 5e-6
#define FIXED_ONE 0x1p62

typedef struct side {
    const pfk_profile *profile;
    pfk_profile *joined; /* stands in for a profile that has copies */
    uint64_t hot_from;
    pfk_ids starts;
    pfk_line_totals *totals; /* by function */
    pfk_u128 samples;
    pfk_demangle_cache *demangled; /* NULL unless the options ask for that */
} side;

typedef struct detail {
    uint32_t base, test; /* function indices; the base's plus one, or 0 */
    pfk_likeness likeness;
} detail;

typedef struct tally {
    _Alignas(PFK_CACHE_LINE) pfk_unit_sums sums;
    uint64_t similarity; /* in units of 1 / FIXED_ONE */
    pfk_common functions, hot_functions;
    PFK_VEC(detail) details;
    pfk_unit_splitter splitter;
    pfk_buffer key;
} tally;

typedef struct comparison {
    const pfk_overlap_options *options;
    unsigned threads;
    side sides[PFK_SIDES];
    pfk_twins twins;
    uint32_t *base_index; /* see pfk_index_by_context() */
    bool *base_matched;
    tally *tallies;
} comparison;

typedef struct owned_overlap {
    pfk_overlap figures;
    pfk_arena arena;
} owned_overlap;

static bool total_piece(void *context, unsigned worker, size_t piece, pfk_error *err)
{
    (void)worker;
    (void)err;
    const side *one = context;
    for (size_t i = one->starts.items[piece]; i < one->starts.items[piece + 1]; i++) {
        const pfk_function *function = &one->profile->sample->functions.items[i];
        one->totals[i] = pfk_total_lines(function->records, pfk_end(function), one->hot_from);
    }
    return true;
}

/* Checksums and attributes play no part, so copies that differ in them are one function. */
static bool join_copies(side *one, unsigned threads)
{
    bool has_copies;
    if (!pfk_has_copies(one->profile, &has_copies))
        return false;
    if (!has_copies)
        return true;
    one->profile = one->joined = pfk_profile_clone(one->profile);
    return one->joined && pfk_mask_metas(one->joined, 0, false, threads);
}

static bool prepare_side(const comparison *job, side *one, pfk_error *err)
{
    const pfk_thresholds *thresholds = &job->options->thresholds;
    pfk_summary summary = {0};
    if (!thresholds->hot.has_count &&
        !pfk_stated_summary(one->profile, thresholds->per_context, job->threads, &summary, err))
        return false;
    one->hot_from = pfk_hot_threshold(&summary, thresholds);
    one->demangled = job->options->demangle ? pfk_demangle_cache_new(one->profile->pool) : NULL;
    if ((job->options->demangle && !one->demangled) || !join_copies(one, job->threads))
        return pfk_fail_memory(err);

    const pfk_functions *functions = &one->profile->sample->functions;
    one->totals = pfk_allocate(functions->count, sizeof *one->totals);
    if (!one->totals ||
        !pfk_cut_into_pieces(functions->items, NULL, functions->count, &one->starts))
        return pfk_fail_memory(err);
    if (!pfk_parallel_for(one->starts.count - 1, job->threads, total_piece, one, err))
        return false;
    for (size_t i = 0; i < functions->count; i++)
        one->samples += one->totals[i].samples;
    return true;
}

static pfk_likeness likeness_of(const pfk_unit_sums *sums, const pfk_u128 samples[PFK_SIDES],
                                double similarity)
{
    return (pfk_likeness){.base_samples = pfk_saturated(samples[PFK_BASE]),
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
    bool from_base = pair->base && job->twins.base_spells_better;
    const side *one = &job->sides[from_base ? PFK_BASE : PFK_TEST];
    const pfk_function *functions = one->profile->sample->functions.items;
    pfk_spell_context(out, (pfk_spelling){mangled ? NULL : one->demangled}, one->profile->pool,
                      functions[from_base ? pair->base - 1 : pair->test].context);
}

static bool is_selected(const comparison *job, const detail *pair, pfk_buffer *key)
{
    const pfk_overlap_options *options = job->options;
    if (options->has_min_count && job->sides[PFK_TEST].totals[pair->test].max >= options->min_count)
        return true;
    if (!pair->base)
        return false;
    if (pair->likeness.similarity < options->similarity_below)
        return true;
    if (!options->key_contains || !options->key_contains[0])
        return false;
    key->size = 0;
    put_key(job, pair, true, key);
    return key->size &&
           memmem(key->data, key->size, options->key_contains, strlen(options->key_contains));
}

/* Compare a function that both have. Fills in `sums` and the pair's likeness. */
static bool compare_pair(const comparison *job, tally *found, detail *pair, pfk_unit_sums *sums)
{
    const side *base = &job->sides[PFK_BASE];
    const side *test = &job->sides[PFK_TEST];
    const pfk_function *functions[] = {&base->profile->sample->functions.items[pair->base - 1],
                                       &test->profile->sample->functions.items[pair->test]};
    pfk_u128 samples[] = {base->totals[pair->base - 1].samples, test->totals[pair->test].samples};
    double distance;
    if (!pfk_split_into_units(&found->splitter, functions, samples, sums, &distance))
        return false;
    double base_share = pfk_share_of(samples[PFK_BASE], base->samples);
    double test_share = pfk_share_of(samples[PFK_TEST], test->samples);
    double inner = (2 - distance) / 2;
    double similarity = inner < NEGLIGIBLE ? 0 : inner * (1 - fabs(base_share - test_share));
    found->similarity += (uint64_t)(similarity * (base_share + test_share) / 2 * FIXED_ONE);
    pair->likeness = likeness_of(sums, samples, similarity);
    job->base_matched[pair->base - 1] = true;
    return true;
}

static bool is_hot(const side *one, size_t function)
{
    return one->totals[function].max >= one->hot_from;
}

static bool compare_function(const comparison *job, tally *found, uint32_t index)
{
    const side *test = &job->sides[PFK_TEST];
    uint32_t twin = job->twins.contexts[test->profile->sample->functions.items[index].context];
    detail pair = {.base = job->base_index[twin], .test = index};
    pfk_unit_sums sums = {0};
    if (!pair.base) {
        pfk_add_unique_unit(&sums, found->splitter.hot_from, PFK_TEST, test->totals[index]);
        pair.likeness = likeness_of(&sums, (pfk_u128[]){0, test->totals[index].samples}, 0);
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

static bool compare_piece(void *context, unsigned worker, size_t piece, pfk_error *err)
{
    const comparison *job = context;
    const uint32_t *starts = job->sides[PFK_TEST].starts.items;
    for (uint32_t i = starts[piece]; i < starts[piece + 1]; i++)
        if (!compare_function(job, &job->tallies[worker], i))
            return pfk_fail_memory(err);
    return true;
}

/* Leave everything in the first tally, with the functions that only the base has. */
static bool gather(const comparison *job)
{
    tally *all = job->tallies;
    for (const tally *other = all + 1; other < all + job->threads; other++) {
        add_sums(&all->sums, &other->sums);
        all->similarity += other->similarity;
        add_common(&all->functions, other->functions);
        add_common(&all->hot_functions, other->hot_functions);
        for (size_t i = 0; i < other->details.count; i++)
            if (!pfk_vec_push(&all->details, other->details.items[i]))
                return false;
    }
    const side *base = &job->sides[PFK_BASE];
    for (size_t i = 0; i < base->profile->sample->functions.count; i++) {
        if (job->base_matched[i])
            continue;
        pfk_add_unique_unit(&all->sums, all->splitter.hot_from, PFK_BASE, base->totals[i]);
        all->functions.only_base++;
        all->hot_functions.only_base += is_hot(base, i);
    }
    return true;
}

static bool compare_functions(comparison *job, pfk_error *err)
{
    const side *base = &job->sides[PFK_BASE];
    const side *test = &job->sides[PFK_TEST];
    if (!pfk_find_twins(base->profile, test->profile, true, job->threads, &job->twins, err))
        return false;
    job->base_index = pfk_index_by_context(base->profile);
    job->base_matched = pfk_allocate_zeroed(base->profile->sample->functions.count, sizeof(bool));
    job->tallies = pfk_allocate_per_thread(job->threads, sizeof *job->tallies);
    if (!job->base_index || !job->base_matched || !job->tallies)
        return pfk_fail_memory(err);
    for (unsigned i = 0; i < job->threads; i++)
        job->tallies[i].splitter =
            (pfk_unit_splitter){.twin_names = job->twins.names,
                                .base_name_end = pfk_interner_end(&base->profile->pool->names),
                                .hot_from = {base->hot_from, test->hot_from}};
    return pfk_parallel_for(test->starts.count - 1, job->threads, compare_piece, job, err) &&
           (gather(job) || pfk_fail_memory(err));
}

static void put_detail_key(const void *context, uint32_t item, pfk_buffer *out)
{
    const comparison *job = context;
    put_key(job, &job->tallies->details.items[item], false, out);
}

static bool list_details(const comparison *job, owned_overlap *result)
{
    const side *base = &job->sides[PFK_BASE];
    const side *test = &job->sides[PFK_TEST];
    const detail *details = job->tallies->details.items;
    size_t count = job->tallies->details.count;
    if (!count)
        return true;
    pfk_function_overlap *rows = pfk_arena_allocate(&result->arena, count * sizeof *rows);
    pfk_ranking order = {0};
    bool ok = rows && pfk_vec_reserve(&order, count);
    for (uint32_t i = 0; ok && i < count; i++) {
        pfk_u128 samples = details[i].base ? base->totals[details[i].base - 1].samples : 0;
        order.items[order.count++] = (pfk_ranked){pfk_share_of(samples, base->samples), i};
    }
    ok = ok && pfk_rank(&order, 0, put_detail_key, job, &result->arena);
    for (size_t i = 0; ok && i < order.count; i++) {
        const detail *pair = &details[order.items[i].item];
        rows[i] = (pfk_function_overlap){
            .key = order.items[i].name,
            .base_share = order.items[i].score,
            .test_share = pfk_share_of(test->totals[pair->test].samples, test->samples),
            .likeness = pair->likeness};
    }
    free(order.items);
    result->figures.details = rows;
    result->figures.detail_count = count;
    return ok;
}

static bool describe(const comparison *job, owned_overlap *result)
{
    const tally *all = job->tallies;
    pfk_u128 samples[] = {job->sides[PFK_BASE].samples, job->sides[PFK_TEST].samples};
    double similarity = (double)all->similarity / FIXED_ONE;
    result->figures = (pfk_overlap){
        .program = likeness_of(&all->sums, samples, 1 - similarity < NEGLIGIBLE ? 1 : similarity),
        .functions = all->functions,
        .hot_functions = all->hot_functions,
        .hot_lines = all->sums.hot_lines};
    return list_details(job, result);
}

static void free_comparison(comparison *job)
{
    for (unsigned i = 0; job->tallies && i < job->threads; i++) {
        free(job->tallies[i].details.items);
        pfk_unit_splitter_free(&job->tallies[i].splitter);
        pfk_buffer_free(&job->tallies[i].key);
    }
    for (side *one = job->sides; one < job->sides + PFK_SIDES; one++) {
        pfk_profile_free(one->joined);
        pfk_demangle_cache_free(one->demangled);
        free(one->starts.items);
        free(one->totals);
    }
    free(job->tallies);
    free(job->base_matched);
    free(job->base_index);
    pfk_twins_free(&job->twins);
}

bool pfk_overlap_of(const pfk_profile *base, const pfk_profile *test,
                    const pfk_overlap_options *options, pfk_overlap **overlap, pfk_error *err)
{
    static const pfk_overlap_options defaults;
    *overlap = NULL;
    if (!pfk_check_comparable(base, test, PFK_PLACE_FLAGS, err))
        return false;
    owned_overlap *result = calloc(1, sizeof *result);
    if (!result)
        return pfk_fail_memory(err);
    options = options ? options : &defaults;
    comparison job = {options, pfk_thread_count(options->threads), {{base}, {test}}};
    bool ok = prepare_side(&job, &job.sides[PFK_BASE], err) &&
              prepare_side(&job, &job.sides[PFK_TEST], err) && compare_functions(&job, err) &&
              (describe(&job, result) || pfk_fail_memory(err)) &&
              (!(base->flags & PFK_FLOW) ||
               pfk_flow_overlap_of(job.sides[PFK_BASE].profile, job.sides[PFK_TEST].profile,
                                   job.threads, &result->figures.flow, err));
    free_comparison(&job);
    if (ok)
        *overlap = &result->figures;
    else
        pfk_overlap_free(&result->figures);
    return ok;
}

void pfk_overlap_free(pfk_overlap *overlap)
{
    owned_overlap *result = (owned_overlap *)overlap;
    if (result)
        pfk_arena_free(&result->arena);
    free(result);
}
