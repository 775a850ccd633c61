/*
 * A merge of files. Each thread reads one whole input at a time into memory that it reuses, and
 * only then adds it to the shared sums. So a bad input adds nothing, and memory follows the result.
 */
#include "merge/job.h"

#include <sys/stat.h>

static bool add_input(pfk_merge_job *job, pfk_merge_worker *own, size_t index, pfk_error *err)
{
    pfk_read_options options = pfk_options_for_input(job, index);
    if (job->inputs->step.joins) {
        options.limit_symbols = false;
        options.fs_discriminator_bits = 0;
    }

    if (job->has_several_inputs && !own->profile &&
        !(own->profile = pfk_profile_new(&pfk_sample_family, job->result->pool)))
        return pfk_fail_memory(err);
    pfk_profile *profile = job->has_several_inputs ? own->profile : job->result;
    pfk_profile_clear(profile);
    if (!pfk_read_into(profile, job->inputs->list.items[index].path, &options, err)) {
        pfk_profile_clear(profile);
        return pfk_handle_unreadable(job, index, err);
    }
    return pfk_add_to_merge(job, own, index, profile, err);
}

static bool run_input(void *context, unsigned worker_index, size_t index, pfk_error *err)
{
    pfk_merge_job *job = context;
    bool ok = add_input(job, &job->workers[worker_index], index, err);
    if (job->options->in_input_order)
        pfk_pass_turn(job, index);
    if (!ok)
        return false;
    if (job->options->progress) {
        pthread_mutex_lock(&job->lock);
        job->options->progress(job->options->progress_user, ++job->done, job->inputs->list.count);
        pthread_mutex_unlock(&job->lock);
    }
    return true;
}

/* Starting a thread takes as long as reading such files. */
static bool are_few_and_tiny(const pfk_inputs *inputs)
{
    enum {
        FEW = 8,
        TINY_IN_ALL = 48 << 10
    };
    off_t size = 0;
    struct stat file;
    for (size_t i = 0; i < inputs->list.count && size < TINY_IN_ALL; i++)
        size += i < FEW && !stat(inputs->list.items[i].path, &file) && S_ISREG(file.st_mode)
                    ? file.st_size
                    : TINY_IN_ALL;
    return size < TINY_IN_ALL;
}

static bool add_inputs(pfk_merge_job *job, pfk_error *err)
{
    size_t count = job->inputs->list.count;
    unsigned threads = pfk_thread_count(job->options->read.threads);
    unsigned workers = pfk_count_readers(job->inputs, threads);
    if (workers > 1 && !job->options->read.threads && are_few_and_tiny(job->inputs))
        workers = 1;
    return (pfk_make_workers(job, workers) || pfk_fail_memory(err)) &&
           (pfk_parallel_for(count, workers, run_input, job, err) ||
            (job->mixes_kinds && !err->path[0] && pfk_fail_mixing(job, err)));
}

bool pfk_merge(pfk_inputs *inputs, const pfk_merge_options *options, pfk_profile **merged,
               pfk_error *err)
{
    *merged = NULL;
    size_t count = inputs->list.count;
    pfk_merge_options chosen = options ? *options : (pfk_merge_options){0};
    if (!pfk_begin_inputs(inputs, &chosen.read.warnings, err))
        return false;
    chosen.keep_versions |= inputs->step.is_part;
    pfk_merge_job job;
    bool ok = ((pfk_begin_merge(&job, inputs, &chosen) &&
                (job.outcomes = calloc(count, sizeof *job.outcomes))) ||
               pfk_fail_memory(err)) &&
              add_inputs(&job, err) && pfk_finish_merge(&job, merged, err);
    pfk_end_merge(&job);
    return ok;
}
