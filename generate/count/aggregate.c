/* Reading many recordings in parallel, each thread into its own counter, and adding those up. */
#include "generate/count/aggregate.h"

#include <sys/stat.h>

typedef struct reading {
    pfk_aggregation *aggregation;
    unsigned threads_each;
    pthread_mutex_t lock; /* guards the aggregation's counts */
} reading;

static bool read_unsymbolized(reading *job, pfk_input *input, pfk_recording_summary *summary,
                              pfk_error *err)
{
    pfk_aggregation *aggregation = job->aggregation;
    pfk_unsymbolized form = {&aggregation->counts, aggregation->map, aggregation->base,
                             aggregation->options->ignore_stacks ||
                                 aggregation->map->counts_traces};
    if (aggregation->options->ignore_branches)
        return pfk_fail(
            err, PFK_E_ARGUMENT,
            "unsymbolized counts have nothing but branches, so those cannot be ignored");
    pthread_mutex_lock(&job->lock);
    bool ok = pfk_read_unsymbolized(&form, input, err);
    pthread_mutex_unlock(&job->lock);
    summary->statistics = form.statistics;
    return ok;
}

static bool read_samples(reading *job, pfk_recording *recording, pfk_recording_summary *summary,
                         pfk_error *err)
{
    size_t size;
    const char *head = pfk_input_head(recording->input, &size);
    if (job->aggregation->options->pre_aggregated || pfk_is_pre_aggregated(head, size)) {
        summary->format = PFK_PRE_AGGREGATED;
        return pfk_read_pre_aggregated(recording, err);
    }
    if (pfk_is_perf_data(head, size)) {
        summary->format = PFK_PERF_DATA;
        return pfk_read_perf_data(recording, err);
    }
    if (!pfk_is_unsymbolized(head, size))
        return pfk_read_script(recording, err);
    summary->format = PFK_UNSYMBOLIZED;
    return read_unsymbolized(job, recording->input, summary, err);
}

static bool conclude(pfk_recording *recording, pfk_recording_summary *summary, pfk_error *err)
{
    const bool *seen = recording->processes.seen;
    for (unsigned i = 0; i < recording->threads; i++) {
        pfk_add_statistics(&summary->statistics, &recording->counters[i].statistics);
        recording->counters[i].statistics = (pfk_sample_statistics){0};
    }
    summary->has_mapping = seen[PFK_SAME_NAME] || seen[PFK_SAME_PATH] || seen[PFK_SAME_BUILD];
    summary->has_user_mappings = recording->processes.has_user_mappings;
    summary->has_same_name |= seen[PFK_SAME_NAME] && seen[PFK_SAME_PATH];
    if (recording->warning.code) {
        if (!(summary->warning = malloc(sizeof *summary->warning)))
            return pfk_fail_memory(err);
        *summary->warning = recording->warning;
    }
    return (seen[PFK_SAME_NAME] && seen[PFK_SAME_PATH]) ||
           pfk_check_recording(recording, &summary->statistics, err);
}

static bool read_recording(void *context, unsigned worker, size_t index, pfk_error *err)
{
    reading *job = context;
    const pfk_aggregation *aggregation = job->aggregation;
    pfk_recording_summary *summary = &aggregation->summaries[index];
    free(summary->warning);
    *summary = (pfk_recording_summary){summary->path, .has_same_name = summary->has_same_name};
    pfk_recording recording = {.processes = {aggregation->map, aggregation->target,
                                             aggregation->options,
                                             .only_by_path = summary->has_same_name},
                               .counters = aggregation->counters + worker,
                               .threads = job->threads_each};
    bool ok = pfk_input_open(summary->path, &recording.input, err) &&
              read_samples(job, &recording, summary, err) && conclude(&recording, summary, err);
    pfk_input_close(recording.input);
    pfk_processes_free(&recording.processes);
    return ok || pfk_fail_in(err, pfk_input_name(summary->path));
}

/* Many recordings are shared out among the threads; a few are each read by all. */
static bool read_recordings(reading *job, unsigned threads, pfk_error *err)
{
    size_t count = job->aggregation->summary_count;
    job->threads_each = count >= (size_t)4 * threads ? 1 : threads;
    return pfk_parallel_for(count, threads / job->threads_each, read_recording, job, err);
}

/* The path beats the name, but the samples of a file that only had the name cannot be taken back.
 */
static bool read_again_if_needed(reading *job, unsigned threads, pfk_error *err)
{
    pfk_aggregation *aggregation = job->aggregation;
    const char *mixed = NULL;
    bool can_repeat = true;
    for (const pfk_recording_summary *summary = aggregation->summaries;
         summary < aggregation->summaries + aggregation->summary_count; summary++) {
        struct stat status;
        mixed = !mixed && summary->has_same_name ? summary->path : mixed;
        can_repeat &= strcmp(summary->path, "-") != 0 && !stat(summary->path, &status) &&
                      S_ISREG(status.st_mode);
    }
    if (!mixed)
        return true;
    if (!can_repeat)
        return pfk_fail_with(
                   err, PFK_REMEDY_CHOOSE_PROCESS, PFK_E_MISMATCH,
                   "both the binary and another file of its name were recorded, and a pipe "
                   "cannot be read again to tell them apart; pass files instead") ||
               pfk_fail_in(err, pfk_input_name(mixed));
    pfk_counts_free(&aggregation->counts);
    for (unsigned i = 0; i < threads; i++)
        pfk_counter_free(&aggregation->counters[i]);
    return read_recordings(job, threads, err);
}

static bool add_up(pfk_aggregation *aggregation, pfk_error *err)
{
    pfk_counter *total = aggregation->counters;
    for (unsigned i = 1; i < aggregation->threads; i++) {
        if (!pfk_absorb_counter(total, &aggregation->counters[i]))
            return pfk_fail_memory(err);
        pfk_counter_free(&aggregation->counters[i]);
    }
    for (size_t i = 0; i < aggregation->summary_count; i++)
        pfk_add_statistics(&total->statistics, &aggregation->summaries[i].statistics);
    return !aggregation->map->failed || pfk_fail_memory(err);
}

bool pfk_aggregate_recordings(pfk_aggregation *aggregation, const char *const *paths, size_t count,
                              pfk_error *err)
{
    unsigned threads = pfk_thread_count(aggregation->options->plan.threads);
    aggregation->counters = pfk_allocate_per_thread(threads, sizeof(pfk_counter));
    aggregation->summaries = pfk_allocate_zeroed(count, sizeof(pfk_recording_summary));
    if (!aggregation->counters || !aggregation->summaries)
        return pfk_fail_memory(err);
    aggregation->threads = threads;
    aggregation->summary_count = count;
    for (size_t i = 0; i < count; i++)
        aggregation->summaries[i].path = paths[i];
    for (unsigned i = 0; i < threads; i++)
        aggregation->counters[i] =
            (pfk_counter){aggregation->map, aggregation->options->ignore_stacks};
    reading job = {aggregation};
    pfk_lock_init(&job.lock);
    return read_recordings(&job, threads, err) && read_again_if_needed(&job, threads, err) &&
           add_up(aggregation, err) &&
           pfk_check_aggregation(aggregation, aggregation->counters, err);
}

void pfk_aggregation_free(pfk_aggregation *aggregation)
{
    pfk_counts_free(&aggregation->counts);
    for (unsigned i = 0; i < aggregation->threads; i++)
        pfk_counter_free(&aggregation->counters[i]);
    free(aggregation->counters);
    for (size_t i = 0; i < aggregation->summary_count; i++)
        free(aggregation->summaries[i].warning);
    free(aggregation->summaries);
}
