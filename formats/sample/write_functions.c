/* Writing the functions of a sample profile on several threads, in a given order. */
#include "formats/sample/io.h"

void pfk_prefetch_names(const pfk_pool *pool, const pfk_function *function)
{
    for (size_t i = 0; i < PFK_MIN(function->count, PFK_RECORDS_AHEAD); i++)
        pfk_prefetch_name_and_meta(pool, &function->records[i]);
}

typedef struct function_writing {
    const pfk_function *functions;
    const uint32_t *order;
    pfk_ids starts;
    pfk_function_writer *write;
    void *context;
    struct {
        _Alignas(PFK_CACHE_LINE) pfk_workspace scratch;
    } *workers;
} function_writing;

static const pfk_function *function_at(const function_writing *job, size_t position)
{
    return &job->functions[job->order[position]];
}

/* In writing order the functions are scattered over memory. Each step here needs the one before. */
static void prefetch(const function_writing *job, const pfk_pool *pool, size_t position, size_t end)
{
    if (position + 12 < end)
        __builtin_prefetch(function_at(job, position + 12));
    if (position + 9 < end)
        pfk_interner_prefetch_id(&pool->contexts, function_at(job, position + 9)->context);
    if (position + 6 < end) {
        const pfk_function *function = function_at(job, position + 6);
        const pfk_interned *context = pfk_interner_get(&pool->contexts, function->context);
        for (size_t line = 0; line < 3; line++) {
            pfk_prefetch_at(context, line * PFK_CACHE_LINE);
            pfk_prefetch_at(function->records, line * PFK_CACHE_LINE);
        }
    }
}

static void write_piece(void *context, unsigned worker, size_t piece, pfk_buffer *out)
{
    const function_writing *job = context;
    pfk_workspace *scratch = &job->workers[worker].scratch;
    size_t end = job->starts.items[piece + 1];
    for (size_t i = job->starts.items[piece]; i < end; i++) {
        prefetch(job, scratch->pool, i, end);
        job->write(job->context, scratch, function_at(job, i), out);
    }
}

bool pfk_write_functions(const pfk_profile *profile, const uint32_t *order, size_t count,
                         unsigned threads, pfk_output *output, pfk_function_writer *write,
                         void *context, pfk_error *err)
{
    threads = pfk_thread_count(threads);
    function_writing job = {profile->sample->functions.items, order, .write = write,
                            .context = context};
    job.workers = pfk_allocate_per_thread(threads, sizeof *job.workers);
    if (!job.workers)
        return pfk_fail_memory(err);
    for (unsigned i = 0; i < threads; i++)
        job.workers[i].scratch.pool = profile->pool;
    bool ok = (pfk_cut_into_pieces(profile, order, count, &job.starts) || pfk_fail_memory(err)) &&
              pfk_output_pieces(output, job.starts.count - 1, threads, write_piece, &job, err);
    for (unsigned i = 0; i < threads; i++)
        pfk_workspace_free(&job.workers[i].scratch);
    free(job.workers);
    free(job.starts.items);
    return ok;
}
