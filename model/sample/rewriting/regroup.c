/* A parallel map and reduce over functions: parts are emitted under new keys, and summed by key. */
#include "model/sample/rewriting/regroup.h"

enum {
    /* Adding parts in batches overlaps the waits for their sums. A batch fits the cache. */
    WAITING_RECORDS = 16 << 10
};

typedef struct regrouping {
    pfk_regrouper *workers;
    pfk_regroup_task *task;
    void *context;
} regrouping;

static bool collect_waiting(pfk_regrouper *out)
{
    bool ok = pfk_collect_all(out->collector, &out->work, &out->waiting, out->turn);
    pfk_arena_recycle(&out->arena);
    out->waiting.count = out->waiting_records = 0;
    return ok;
}

bool pfk_emit_part(pfk_regrouper *out)
{
    pfk_records *records = &out->part;
    pfk_function part = {
        pfk_arena_copy(&out->arena, records->items, records->count * sizeof *records->items), NULL,
        (uint32_t)records->count,
        pfk_cached_plain_context(out->work.pool, out->keys, records->items->name)};
    out->waiting_records += records->count;
    records->count = 0;
    return part.records && part.context && pfk_vec_push(&out->waiting, part) &&
           (out->waiting_records < WAITING_RECORDS || collect_waiting(out));
}

static bool run_task(void *context, unsigned worker, size_t index)
{
    const regrouping *job = context;
    return job->task(job->context, &job->workers[worker], index);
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
        job.workers[i] = (pfk_regrouper){
            .work.pool = profile->pool, .collector = collector, .keys = keys, .turn = i};

    bool ok = job.workers && pfk_for_each_function_index(profile, threads, run_task, &job);
    for (unsigned i = 0; ok && i < threads; i++)
        ok = collect_waiting(&job.workers[i]);
    profile->sample->functions.count = 0;
    profile->flags &= ~(uint32_t)PFK_CONTEXTS;
    ok = ok && pfk_collector_finish(collector, profile);

    for (unsigned i = 0; job.workers && i < threads; i++) {
        pfk_regrouper *worker = &job.workers[i];
        profile->saturated |= worker->work.saturated;
        pfk_workspace_free(&worker->work);
        pfk_estimator_free(&worker->estimator);
        pfk_arena_free(&worker->arena);
        free(worker->waiting.items);
        free(worker->part.items);
        free(worker->ids.items);
    }
    free((void *)keys);
    free(job.workers);
    pfk_collector_free(collector);
    return ok;
}
