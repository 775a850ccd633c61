/* The life of a profile, and what can be asked of one whatever its family. */
#include "model/profile.h"

#include "base/error.h"
#include "base/memory/sort.h"

pfk_profile *pfk_profile_new(const pfk_family *family, pfk_pool *pool)
{
    pfk_profile *profile = calloc(1, sizeof *profile);
    if (!profile)
        return NULL;
    profile->pool = pool ? pfk_pool_share(pool) : pfk_pool_new();
    if (profile->pool && pfk_profile_set_family(profile, family))
        return profile;
    pfk_profile_free(profile);
    return NULL;
}

static void free_body(pfk_profile *profile)
{
    if (profile->body)
        profile->family->release(profile);
    free(profile->body);
    free(atomic_exchange(&profile->name_index, NULL));
}

void pfk_profile_free(pfk_profile *profile)
{
    if (!profile)
        return;
    free_body(profile);
    pfk_arena_free(&profile->arena);
    if (profile->pool)
        pfk_pool_release(profile->pool);
    free(profile);
}

bool pfk_profile_set_family(pfk_profile *profile, const pfk_family *family)
{
    if (profile->family == family)
        return true;
    void *body = calloc(1, family->body_size);
    if (!body)
        return false;
    free_body(profile);
    profile->family = family;
    profile->body = body;
    profile->flags = family->mark;
    return true;
}

void pfk_profile_clear(pfk_profile *profile)
{
    profile->family->clear(profile);
    free(profile->name_index);
    pfk_arena_recycle(&profile->arena);
    *profile = (pfk_profile){.family = profile->family,
                             .body = profile->body,
                             .pool = profile->pool,
                             .arena = profile->arena,
                             .flags = profile->family->mark};
}

void pfk_profile_replace(pfk_profile *profile, pfk_profile *result)
{
    pfk_profile old = *profile;
    *profile = *result;
    profile->saturated |= old.saturated;
    profile->needs_no_rollback = old.needs_no_rollback;
    if (!pfk_has_measurement(&profile->measurement))
        profile->measurement = old.measurement;
    *result = old;
    pfk_profile_free(result);
}

/* By name id in `source`: the same name in `pool`. To free(); NULL for lack of memory. */
static uint32_t *import_names(pfk_pool *pool, const pfk_pool *source)
{
    uint32_t end = pfk_interner_end(&source->names);
    uint32_t *names = pfk_allocate_zeroed(end, sizeof *names);
    for (uint32_t name = 1; names && name < end; name++) {
        names[name] = pfk_import_name(pool, source, name);
        if (!names[name]) {
            free(names);
            return NULL;
        }
    }
    return names;
}

bool pfk_profile_copy(pfk_profile *copy, const pfk_profile *profile)
{
    bool shares_pool = copy->pool == profile->pool;
    uint32_t *names = shares_pool ? NULL : import_names(copy->pool, profile->pool);
    struct pfk_merge_state merge = profile->merge;
    bool ok = (shares_pool || names) && pfk_profile_set_family(copy, profile->family) &&
              profile->family->copy(copy, profile, names) &&
              pfk_copy_provenance(&merge.provenance, &copy->arena);
    if (ok) {
        copy->flags = profile->flags;
        copy->measurement = profile->measurement;
        copy->merge = merge;
    }
    free(names);
    return ok;
}

bool pfk_set_source(pfk_profile *profile, pfk_source source)
{
    pfk_arena *arena = &profile->arena;
    source.sections =
        pfk_arena_copy(arena, source.sections, source.section_count * sizeof *source.sections);
    if (!source.sections ||
        (source.summary &&
         !(source.summary = pfk_arena_copy(arena, source.summary, sizeof *source.summary))))
        return false;
    profile->source = pfk_arena_copy(arena, &source, sizeof source);
    return profile->source;
}

pfk_profile *pfk_profile_clone(const pfk_profile *profile)
{
    pfk_profile *copy = pfk_profile_new(profile->family, profile->pool);
    if (copy && pfk_profile_copy(copy, profile) &&
        (!profile->source || pfk_set_source(copy, *profile->source)))
        return copy;
    pfk_profile_free(copy);
    return NULL;
}

bool pfk_profile_check(const pfk_profile *profile, pfk_error *err)
{
    const pfk_family *family = profile->family;
    if (pfk_family_of(profile->flags) != family || profile->flags & ~family->flags)
        return pfk_fail(err, PFK_E_MALFORMED, "the %s profile has the flags of another family",
                        family->name);
    return family->check(profile, err);
}

uint32_t pfk_profile_flags(const pfk_profile *profile)
{
    return profile->flags;
}

size_t pfk_profile_function_count(const pfk_profile *profile)
{
    return profile->family->function_count(profile);
}

const pfk_source *pfk_profile_source(const pfk_profile *profile)
{
    return profile->source;
}

uint32_t *pfk_functions_by_name(const pfk_profile *profile)
{
    size_t count = pfk_profile_function_count(profile);
    pfk_sort_item *items = pfk_allocate(count, sizeof *items);
    for (size_t i = 0; items && i < count; i++) {
        pfk_function_header header = pfk_function_header_at(profile, i);
        items[i] = (pfk_sort_item){header.checksum, (uint64_t)i << 32 | header.name};
    }
    bool ok =
        items && pfk_sort(items, count) && pfk_sort_by_strings(profile->pool, items, count, 1);
    uint32_t *order = ok ? pfk_allocate(count, sizeof *order) : NULL;
    for (size_t i = 0; order && i < count; i++)
        order[i] = (uint32_t)(items[i].value >> 32);
    free(items);
    return order;
}

uint32_t *pfk_functions_by_total(const pfk_profile *profile)
{
    size_t count = pfk_profile_function_count(profile);
    uint32_t *order = profile->family->functions_by_key(profile);
    pfk_sort_item *items = order ? pfk_allocate(count, sizeof *items) : NULL;
    for (size_t i = 0; items && i < count; i++)
        items[i] = (pfk_sort_item){~pfk_function_header_at(profile, order[i]).total, order[i]};
    bool ok = items && pfk_sort(items, count);
    for (size_t i = 0; ok && i < count; i++)
        order[i] = (uint32_t)items[i].value;
    free(items);
    if (!ok)
        free(order);
    return ok ? order : NULL;
}

bool pfk_cut_into_pieces(const pfk_profile *profile, const uint32_t *order, size_t count,
                         pfk_ids *starts)
{
    enum {
        RECORDS_PER_PIECE = 4096
    };
    size_t size = RECORDS_PER_PIECE;
    starts->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (size >= RECORDS_PER_PIECE) {
            if (!pfk_vec_push(starts, i))
                return false;
            size = 0;
        }
        size += profile->family->function_size(profile, order ? order[i] : i);
    }
    return pfk_vec_push(starts, (uint32_t)count);
}

/* A thread is started for every `pieces_per_thread` pieces, up to `threads`. */
static bool run_in_pieces(const pfk_profile *profile, unsigned threads, size_t pieces_per_thread,
                          pfk_item_task *task, void *context)
{
    size_t count = pfk_profile_function_count(profile);
    if (threads == 1)
        return pfk_for_each_item(count, PFK_MAX(count, 1), 1, task, context);
    pfk_ids starts = {0};
    bool ok = pfk_cut_into_pieces(profile, NULL, count, &starts) &&
              pfk_for_each_in_pieces(starts.items, starts.count - 1,
                                     (unsigned)PFK_MIN(threads, starts.count / pieces_per_thread),
                                     task, context);
    free(starts.items);
    return ok;
}

bool pfk_for_each_function_index(const pfk_profile *profile, unsigned threads, pfk_item_task *task,
                                 void *context)
{
    return run_in_pieces(profile, threads, 1, task, context);
}

bool pfk_scan_functions(const pfk_profile *profile, unsigned threads, pfk_item_task *task,
                        void *context)
{
    enum {
        PIECES_WORTH_A_THREAD = 16
    };
    return run_in_pieces(profile, threads, PIECES_WORTH_A_THREAD, task, context);
}

typedef struct sample_count {
    const pfk_profile *profile;
    struct {
        _Alignas(PFK_CACHE_LINE) pfk_u128 samples;
    } *by_worker;
} sample_count;

static bool count_samples(void *context, unsigned worker, size_t index)
{
    const sample_count *job = context;
    job->by_worker[worker].samples += job->profile->family->function_samples(job->profile, index);
    return true;
}

bool pfk_count_samples(const pfk_profile *profile, unsigned threads, pfk_u128 *samples)
{
    if (threads == 1 || profile->family->samples) {
        *samples = pfk_profile_samples(profile);
        return true;
    }
    sample_count job = {profile, pfk_allocate_per_thread(threads, sizeof *job.by_worker)};
    bool ok = job.by_worker && pfk_scan_functions(profile, threads, count_samples, &job);
    *samples = 0;
    for (unsigned i = 0; ok && i < threads; i++)
        *samples += job.by_worker[i].samples;
    free(job.by_worker);
    return ok;
}

pfk_u128 pfk_profile_samples(const pfk_profile *profile)
{
    if (profile->family->samples)
        return profile->family->samples(profile);
    pfk_u128 total = 0;
    for (size_t i = 0, count = pfk_profile_function_count(profile); i < count; i++)
        total += profile->family->function_samples(profile, i);
    return total;
}

void pfk_report_saturation(pfk_profile *profile, const char *path, const pfk_warnings *warnings)
{
    if (!profile->saturated)
        return;
    profile->saturated = false;
    size_t affected = 0;
    uint32_t example = 0;
    for (size_t i = pfk_profile_function_count(profile); i--;) {
        if (!profile->family->is_saturated(profile, i))
            continue;
        uint32_t name = pfk_function_header_at(profile, i).name;
        if (!affected++ || pfk_compare_names(profile->pool, name, example) < 0)
            example = name;
    }
    if (affected)
        pfk_warn(warnings, PFK_E_OVERFLOW, path, 0,
                 "counter overflow: counts stopped at 2^64-1 in %zu function%s, such as %s; a "
                 "weight below 1 scales an input down",
                 affected, pfk_plural(affected), pfk_name_excerpt(profile->pool, example).text);
}
