/* The list of a sample profile's functions, its flags, and working on all functions at once. */
#include "model/sample/profile.h"

#include "model/sample/listing.h"

static bool check_all_names_known(const pfk_profile *profile, pfk_error *err)
{
    pfk_usage usage;
    if (!pfk_usage_of(profile, &usage))
        return pfk_fail_memory(err);
    uint32_t guid = 0;
    for (uint32_t name = 1; name < usage.name_end; name++)
        if (usage.roles[name] && pfk_name_is_guid(profile->pool, name) &&
            (!guid || pfk_compare_names(profile->pool, name, guid) < 0))
            guid = name;
    pfk_usage_free(&usage);
    return !guid || pfk_fail(err, PFK_E_LOSS,
                             "names such as %s are known only as MD5 hashes, so the profile has "
                             "to stay MD5",
                             pfk_name_excerpt(profile->pool, guid).text);
}

bool pfk_profile_change_flags(pfk_profile *profile, uint32_t set, uint32_t clear, pfk_error *err)
{
    if ((set | clear) & ~(uint32_t)(PFK_PARTIAL | PFK_MD5 | PFK_COMPRESSED | PFK_SPLIT))
        return pfk_fail(err, PFK_E_ARGUMENT, "only how a profile is stored can be changed");
    if (set & ~profile->family->flags)
        return pfk_fail(err, PFK_E_ARGUMENT, "%s profiles have no such flags",
                        profile->family->name);
    if (clear & profile->flags & PFK_MD5) {
        if (!check_all_names_known(profile, err))
            return false;
        clear |= PFK_UNIQUE_NAMES;
    }
    profile->flags = (profile->flags | set) & ~clear;
    return true;
}

bool pfk_append_function(pfk_functions *functions, const pfk_pool *pool, pfk_function function)
{
    while (pool->has_variants) {
        pfk_function copy = function;
        copy.count = (uint32_t)pfk_subtree_size(function.records, pfk_end(&function));
        if (copy.count == function.count)
            break;
        if (!pfk_vec_push(functions, copy))
            return false;
        function.records += copy.count;
        function.fractions = function.fractions ? function.fractions + copy.count : NULL;
        function.count -= copy.count;
    }
    return pfk_vec_push(functions, function);
}

bool pfk_profile_add(pfk_profile *profile, const pfk_function *function)
{
    pfk_function copy = *function;
    copy.records =
        pfk_arena_copy(&profile->arena, function->records, copy.count * sizeof *copy.records);
    if (function->fractions)
        copy.fractions = pfk_arena_copy(&profile->arena, function->fractions,
                                        copy.count * sizeof *copy.fractions);
    return copy.records && !copy.fractions == !function->fractions &&
           pfk_append_function(&profile->sample->functions, profile->pool, copy);
}

uint32_t *pfk_index_by_context(const pfk_profile *profile)
{
    uint32_t *index =
        pfk_allocate_zeroed(pfk_interner_end(&profile->pool->contexts), sizeof *index);
    for (size_t i = profile->sample->functions.count; index && i--;)
        index[profile->sample->functions.items[i].context] = (uint32_t)i + 1;
    return index;
}

typedef struct function_job {
    pfk_function *functions;
    pfk_function_task *task;
    void *context;
    struct {
        _Alignas(PFK_CACHE_LINE) pfk_workspace work;
    } *workers;
} function_job;

static bool run_task(void *context, unsigned worker, size_t index)
{
    function_job *job = context;
    return job->task(job->context, &job->workers[worker].work, &job->functions[index]);
}

bool pfk_for_each_function(pfk_profile *profile, unsigned threads, pfk_function_task *task,
                           void *context)
{
    threads = pfk_thread_count(threads);
    function_job job = {
        .functions = profile->sample->functions.items, .task = task, .context = context};
    job.workers = pfk_allocate_per_thread(threads, sizeof *job.workers);
    if (!job.workers)
        return false;
    for (unsigned i = 0; i < threads; i++)
        job.workers[i].work.pool = profile->pool;
    bool ok = pfk_for_each_function_index(profile, threads, run_task, &job);
    for (unsigned i = 0; i < threads; i++) {
        profile->saturated |= job.workers[i].work.saturated;
        pfk_workspace_free(&job.workers[i].work);
    }
    free(job.workers);
    return ok;
}
