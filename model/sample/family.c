/* The sample family's row in the table of families. */
#include "model/sample/gcov_notes.h"
#include "model/sample/listing.h"
#include "model/sample/rewriting/rewrite.h"
#include "model/sample/rewriting/scale.h"
#include "model/sample/sum.h"
#include "model/sample/variants.h"

static void clear(pfk_profile *profile)
{
    profile->sample->functions.count = profile->sample->symbols.count = 0;
}

static void release(pfk_profile *profile)
{
    free(profile->sample->functions.items);
    free(profile->sample->symbols.items);
}

/* Names keep their order in another pool, so the records stay canonical. */
static bool import_function(pfk_pool *pool, const pfk_pool *source, const uint32_t *names,
                            pfk_function *function)
{
    for (pfk_record *record = function->records; record < pfk_end(function); record++) {
        record->name = names[record->name];
        if (record->meta && !pfk_set_meta(pool, record, pfk_meta_of(source, record)))
            return false;
    }
    function->context =
        pfk_intern_renamed_context(pool, pfk_context_frames(source, function->context), names);
    return function->context;
}

static bool copy(pfk_profile *result, const pfk_profile *profile, const uint32_t *names)
{
    const pfk_sample_profile *from = profile->sample;
    pfk_sample_profile *to = result->sample;
    if (profile->pool->has_variants)
        pfk_note(&result->pool->has_variants);
    bool ok = true;
    for (size_t i = 0; ok && i < from->functions.count; i++)
        ok = pfk_profile_add(result, &from->functions.items[i]) &&
             (!names ||
              import_function(result->pool, profile->pool, names, &to->functions.items[i]));
    for (size_t i = 0; ok && i < from->symbols.count; i++)
        ok = pfk_vec_push(&to->symbols,
                          names ? names[from->symbols.items[i]] : from->symbols.items[i]);
    return ok;
}

static size_t function_count(const pfk_profile *profile)
{
    return profile->sample->functions.count;
}

static pfk_function_header function_header(const pfk_profile *profile, size_t index)
{
    const pfk_function *function = &profile->sample->functions.items[index];
    const pfk_record *root = pfk_root(function);
    return (pfk_function_header){root->name, function->context, root->count,
                                 pfk_head(function)->count,
                                 pfk_meta_of(profile->pool, root).checksum};
}

static pfk_u128 function_samples(const pfk_profile *profile, size_t index)
{
    return pfk_function_samples(profile->pool, &profile->sample->functions.items[index]);
}

static size_t function_size(const pfk_profile *profile, size_t index)
{
    return profile->sample->functions.items[index].count;
}

static bool is_saturated(const pfk_profile *profile, size_t index)
{
    const pfk_function *function = &profile->sample->functions.items[index];
    for (const pfk_record *record = function->records; record < pfk_end(function); record++)
        if (record->count == UINT64_MAX)
            return true;
    return false;
}

static void drop_functions(pfk_profile *profile, const bool *dropped)
{
    pfk_vec_drop_marked(&profile->sample->functions, dropped);
}

/* The functions' totals, or without any, whatever was counted. */
static pfk_u128 other_counts(const pfk_profile *profile)
{
    pfk_u128 totals = 0;
    pfk_u128 counts = 0;
    for (size_t i = 0; i < profile->sample->functions.count; i++) {
        const pfk_function *function = &profile->sample->functions.items[i];
        totals += pfk_root(function)->count;
        for (const pfk_record *record = function->records; record < pfk_end(function); record++)
            counts += record->count;
    }
    return totals ? totals : counts;
}

typedef struct profile_sum {
    pfk_collector *functions;
    pthread_mutex_t lock;     /* guards the symbols */
    PFK_VEC(bool) has_symbol; /* by name id */
    unsigned worker_count;
    struct {
        _Alignas(PFK_CACHE_LINE) pfk_workspace work;
    } workers[];
} profile_sum;

static void *sum_new(pfk_pool *pool, unsigned workers)
{
    profile_sum *all = pfk_allocate_per_thread(1, sizeof *all + workers * sizeof *all->workers);
    if (!all || !(all->functions = pfk_collector_new())) {
        free(all);
        return NULL;
    }
    pfk_lock_init(&all->lock);
    all->worker_count = workers;
    for (unsigned i = 0; i < workers; i++)
        all->workers[i].work.pool = pool;
    return all;
}

static bool add_symbols(profile_sum *all, const pfk_ids *symbols)
{
    bool ok = true;
    pthread_mutex_lock(&all->lock);
    for (size_t i = 0; ok && i < symbols->count; i++) {
        while (ok && all->has_symbol.count <= symbols->items[i])
            ok = pfk_vec_push(&all->has_symbol, false);
        if (ok)
            all->has_symbol.items[symbols->items[i]] = true;
    }
    pthread_mutex_unlock(&all->lock);
    return ok;
}

static bool sum_add(void *sum, unsigned worker, size_t index, pfk_profile *input)
{
    profile_sum *all = sum;
    return add_symbols(all, &input->sample->symbols) &&
           pfk_collect_all(all->functions, &all->workers[worker].work, &input->sample->functions,
                           index);
}

static bool sum_finish(void *sum, pfk_profile *result, unsigned threads)
{
    (void)threads;
    const profile_sum *all = sum;
    bool ok = pfk_collector_finish(all->functions, result);
    for (uint32_t name = 1; ok && name < all->has_symbol.count; name++)
        ok = !all->has_symbol.items[name] || pfk_vec_push(&result->sample->symbols, name);
    for (unsigned i = 0; i < all->worker_count; i++)
        result->saturated |= all->workers[i].work.saturated;
    return ok;
}

static void sum_free(void *sum)
{
    profile_sum *all = sum;
    pfk_collector_free(all->functions);
    for (unsigned i = 0; i < all->worker_count; i++)
        pfk_workspace_free(&all->workers[i].work);
    free(all->has_symbol.items);
    free(all);
}

static const pfk_profile_kind kinds[] = {
    {PFK_PROBES, "probe-based", "line-based", ""},
    {PFK_CONTEXTS, "context-sensitive", "context-free", "; flatten the one with contexts first"},
    {PFK_FS_DISCRIMINATORS, "flow-sensitive (FS)", "non-FS", "", PFK_REMEDY_RECONCILE_FS},
    {0},
};

extern const struct pfk_family_measures pfk_sample_measures;

const pfk_family pfk_sample_family = {
    .id = PFK_FAMILY_SAMPLE,
    .name = "sample",
    .flags = PFK_CONTEXTS | PFK_PROBES | PFK_FS_DISCRIMINATORS | PFK_PARTIAL | PFK_PREINLINED |
             PFK_UNIQUE_NAMES | PFK_MD5 | PFK_COMPRESSED | PFK_SPLIT | PFK_GCOV_FLAGS,
    .kinds = kinds,
    .body_size = sizeof(pfk_sample_profile),
    .clear = clear,
    .release = release,
    .copy = copy,
    .check = pfk_check_sample_profile,
    .function_count = function_count,
    .function_header = function_header,
    .function_samples = function_samples,
    .function_size = function_size,
    .is_saturated = is_saturated,
    .functions_by_key = pfk_functions_by_context,
    .visit_function = pfk_visit_sample_function,
    .visit_rest = pfk_visit_symbols,
    .drop_functions = drop_functions,
    .find_conflicts = pfk_find_sample_conflicts,
    .version_key = "checksum",
    .summarize = pfk_summarize_samples,
    .other_counts = other_counts,
    .scale = pfk_scale_samples,
    .round = pfk_round_samples,
    .has_fractions = pfk_samples_have_fractions,
    .rename = pfk_rename,
    .unify_names = pfk_unify_names,
    .sum_new = sum_new,
    .sum_add = sum_add,
    .sum_finish = sum_finish,
    .sum_free = sum_free,
    .measures = &pfk_sample_measures,
    .describe_code = pfk_add_sampled_code_of,
};
