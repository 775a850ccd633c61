/* Writing a profile: what is the same for every format. */
#include "formats/loss.h"

static bool check_not_empty(const pfk_profile *profile, const pfk_write_options *options,
                            pfk_error *err)
{
    /* The other parts of the merge may have functions. */
    bool is_part = profile->merge.ledger.count && options->format->keeps & PFK_KEEPS_FRACTIONS;
    return profile->functions.count || options->allow_empty || is_part ||
           pfk_fail(err, PFK_E_EMPTY,
                    "the result has no functions; pass --allow-empty to write it all the same");
}

static bool run_writer(const pfk_profile *profile, const pfk_usage *usage, pfk_output *output,
                       const pfk_write_options *options, pfk_error *err)
{
    pfk_writer writer = {profile, profile->pool, usage,
                         options, output,        pfk_thread_count(options->threads)};
    return check_not_empty(profile, options, err) && options->format->write(&writer, err);
}

bool pfk_write_to(const pfk_profile *profile, pfk_output *output, const pfk_write_options *options,
                  pfk_error *err)
{
    if (!options->format->write)
        return pfk_fail(err, PFK_E_ARGUMENT, "the %s format can only be read",
                        options->format->name);
    pfk_usage usage;
    if (!pfk_usage_of(profile, &usage))
        return pfk_fail_memory(err);
    pfk_profile *reduced;
    bool ok = pfk_fit_to_format(profile, &usage, options, &reduced, err);
    if (ok && reduced) {
        pfk_usage_free(&usage);
        ok = pfk_usage_of(reduced, &usage) || pfk_fail_memory(err);
    }
    ok = ok && run_writer(reduced ? reduced : profile, &usage, output, options, err);
    pfk_profile_free(reduced);
    pfk_usage_free(&usage);
    return ok;
}

static pfk_write_options with_format(const pfk_profile *profile, const char *path,
                                     const pfk_write_options *options)
{
    pfk_write_options result = options ? *options : (pfk_write_options){0};
    result.format = pfk_write_format(profile->flags, path, options);
    return result;
}

bool pfk_write_file(const pfk_profile *profile, const char *path, const pfk_write_options *options,
                    pfk_error *err)
{
    pfk_write_options chosen = with_format(profile, path, options);
    pfk_output output;
    bool ok = pfk_output_open(&output, path, err);
    if (ok && chosen.format->is_binary && pfk_output_is_terminal(&output))
        ok = pfk_fail(err, PFK_E_ARGUMENT,
                      "%s is not for a terminal; name a file with -o, or ask for --to text",
                      chosen.format->name);
    ok = ok && pfk_write_to(profile, &output, &chosen, err) && pfk_output_commit(&output, err);
    pfk_output_close(&output);
    return ok;
}

bool pfk_write_memory(const pfk_profile *profile, const pfk_write_options *options, char **data,
                      size_t *size, pfk_error *err)
{
    pfk_write_options chosen = with_format(profile, NULL, options);
    pfk_buffer bytes = {0};
    pfk_output output = pfk_output_to(&bytes);
    bool ok = pfk_write_to(profile, &output, &chosen, err);
    if (!ok)
        pfk_buffer_free(&bytes);
    *data = bytes.data;
    *size = bytes.size;
    return ok;
}

void pfk_prefetch_names(const pfk_pool *pool, const pfk_function *function)
{
    for (const pfk_record *record = function->records; record < pfk_end(function); record++)
        pfk_prefetch_name(pool, PFK_MAX(record->name, 1));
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
    function_writing job = {profile->functions.items, order, .write = write, .context = context};
    job.workers = pfk_allocate_per_thread(threads, sizeof *job.workers);
    if (!job.workers)
        return pfk_fail_memory(err);
    for (unsigned i = 0; i < threads; i++)
        job.workers[i].scratch.pool = profile->pool;
    bool ok =
        (pfk_cut_into_pieces(job.functions, order, count, &job.starts) || pfk_fail_memory(err)) &&
        pfk_output_pieces(output, job.starts.count - 1, threads, write_piece, &job, err);
    for (unsigned i = 0; i < threads; i++)
        pfk_workspace_free(&job.workers[i].scratch);
    free(job.workers);
    free(job.starts.items);
    return ok;
}
