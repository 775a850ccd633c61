/* Setting up and releasing the state of a merge, and that of its threads. */
#include "merge/job.h"

bool pfk_begin_merge(pfk_merge_job *job, pfk_inputs *inputs, const pfk_merge_options *options)
{
    *job = (pfk_merge_job){
        .inputs = inputs,
        .turn_passed = PTHREAD_COND_INITIALIZER,
        .options = options,
        .versions.heaviest = options->versions.heaviest,
        .versions.allow_loss = options->versions.allow_loss,
        .aligner.allow_loss = options->versions.allow_loss,
        .has_several_inputs = inputs->list.count != 1,
        .result = pfk_profile_new(&pfk_sample_family, NULL),
    };
    pfk_lock_init(&job->lock);
    pfk_lock_init(&job->aligner.lock);
    inputs->remapped = (pfk_remap_statistics){0};
    inputs->rows.count = inputs->step.joined.count = 0;
    return job->result;
}

bool pfk_make_workers(pfk_merge_job *job, unsigned count)
{
    job->threads_per_input = pfk_thread_count(job->options->read.threads) / count;
    job->workers = pfk_allocate_per_thread(count, sizeof *job->workers);
    job->worker_count = job->workers ? count : 0;
    return job->workers;
}

void pfk_free_workers(pfk_merge_job *job)
{
    for (unsigned i = 0; i < job->worker_count; i++) {
        pfk_profile_free(job->workers[i].profile);
        pfk_code_version_free(&job->workers[i].version);
    }
    free(job->workers);
    job->workers = NULL;
    job->worker_count = 0;
}

void pfk_end_merge(pfk_merge_job *job)
{
    pfk_free_workers(job);
    for (size_t i = 0; job->outcomes && i < job->inputs->list.count; i++)
        pfk_drop_warnings(&job->outcomes[i]);
    free(job->outcomes);
    for (size_t i = 0; i < PFK_FAMILY_COUNT; i++)
        if (job->sums[i])
            pfk_families[i]->sum_free(job->sums[i]);
    pfk_profile_free(job->result);
}
