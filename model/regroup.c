#include "model/regroup.h"

typedef struct regrouping {
    pfk_ids starts;
    pfk_regrouper *workers;
    pfk_regroup_task *task;
    void *context;
} regrouping;

bool pfk_emit_part(pfk_regrouper *out)
{
    uint32_t name = out->part.items->name;
    pfk_function part = {out->part.items, NULL, (uint32_t)out->part.count, out->keys[name]};
    if (!part.context)
        out->keys[name] = part.context = pfk_plain_context(out->work.pool, name);
    out->part.count = 0;
    return part.context && pfk_collect(out->collector, &out->work, &part);
}

static bool regroup_piece(void *context, unsigned worker, size_t piece, pfk_error *err)
{
    const regrouping *job = context;
    for (size_t i = job->starts.items[piece]; i < job->starts.items[piece + 1]; i++)
        if (!job->task(job->context, &job->workers[worker], i))
            return pfk_fail_memory(err);
    return true;
}

bool pfk_regroup(pfk_profile *profile, unsigned threads, pfk_regroup_task *task, void *context)
{
    threads = pfk_thread_count(threads);
    pfk_collector *collector = pfk_collector_new();
    _Atomic uint32_t *keys =
        pfk_allocate_zeroed(pfk_interner_end(&profile->pool->names), sizeof *keys);
    regrouping job = {.task = task, .context = context};
    job.workers = collector && keys ? pfk_allocate_per_thread(threads, sizeof *job.workers) : NULL;
    for (unsigned i = 0; job.workers && i < threads; i++)
        job.workers[i] =
            (pfk_regrouper){.work.pool = profile->pool, .collector = collector, .keys = keys};

    pfk_functions *functions = &profile->functions;
    pfk_error err;
    bool ok = job.workers &&
              pfk_cut_into_pieces(functions->items, NULL, functions->count, &job.starts) &&
              pfk_parallel_for(job.starts.count - 1, threads, regroup_piece, &job, &err);
    functions->count = 0;
    profile->flags &= ~(uint32_t)PFK_CONTEXTS;
    ok = ok && pfk_collector_finish(collector, profile);

    for (unsigned i = 0; job.workers && i < threads; i++) {
        pfk_regrouper *worker = &job.workers[i];
        profile->saturated |= worker->work.saturated;
        pfk_workspace_free(&worker->work);
        pfk_estimator_free(&worker->estimator);
        free(worker->part.items);
        free(worker->ids.items);
    }
    free((void *)keys);
    free(job.workers);
    free(job.starts.items);
    pfk_collector_free(collector);
    return ok;
}
