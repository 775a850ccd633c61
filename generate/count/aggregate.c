#include "generate/count/aggregate.h"

#include <sys/stat.h>

typedef struct reading {
    pfk_survey *survey;
    pfk_counter *counters;
    unsigned threads_each;
    pthread_mutex_t lock; /* guards the survey's counts */
} reading;

static bool read_unsymbolized(reading *job, pfk_input *input, pfk_verdict *verdict, pfk_error *err)
{
    pfk_survey *survey = job->survey;
    pfk_unsymbolized form = {&survey->counts, survey->map, survey->base,
                             survey->options->ignore_stacks || survey->options->for_bolt};
    if (survey->options->ignore_branches)
        return pfk_fail(
            err, PFK_E_ARGUMENT,
            "unsymbolized counts have nothing but branches, so those cannot be ignored");
    pthread_mutex_lock(&job->lock);
    bool ok = pfk_read_unsymbolized(&form, input, err);
    pthread_mutex_unlock(&job->lock);
    verdict->tallies = form.tallies;
    return ok;
}

static bool read_samples(reading *job, pfk_recording *recording, pfk_verdict *verdict,
                         pfk_error *err)
{
    size_t size;
    const char *head = pfk_input_head(recording->input, &size);
    if (job->survey->options->pre_aggregated || pfk_is_pre_aggregated(head, size)) {
        verdict->format = PFK_PRE_AGGREGATED;
        return pfk_read_pre_aggregated(recording, err);
    }
    if (pfk_is_perf_data(head, size)) {
        verdict->format = PFK_PERF_DATA;
        return pfk_read_perf_data(recording, err);
    }
    if (!pfk_is_unsymbolized(head, size))
        return pfk_read_script(recording, err);
    verdict->format = PFK_UNSYMBOLIZED;
    return read_unsymbolized(job, recording->input, verdict, err);
}

static bool conclude(pfk_recording *recording, pfk_verdict *verdict, pfk_error *err)
{
    const bool *seen = recording->processes.seen;
    for (unsigned i = 0; i < recording->threads; i++) {
        pfk_add_tallies(&verdict->tallies, &recording->counters[i].tallies);
        recording->counters[i].tallies = (pfk_tallies){0};
    }
    verdict->has_mapping = seen[PFK_SAME_NAME] || seen[PFK_SAME_PATH] || seen[PFK_SAME_BUILD];
    verdict->has_user_mappings = recording->processes.has_user_mappings;
    verdict->has_namesake |= seen[PFK_SAME_NAME] && seen[PFK_SAME_PATH];
    if (recording->doubt.code) {
        if (!(verdict->doubt = malloc(sizeof *verdict->doubt)))
            return pfk_fail_memory(err);
        *verdict->doubt = recording->doubt;
    }
    return (seen[PFK_SAME_NAME] && seen[PFK_SAME_PATH]) ||
           pfk_check_recording(recording, &verdict->tallies, err);
}

static bool read_recording(void *context, unsigned worker, size_t index, pfk_error *err)
{
    reading *job = context;
    const pfk_survey *survey = job->survey;
    pfk_verdict *verdict = &survey->verdicts[index];
    free(verdict->doubt);
    *verdict = (pfk_verdict){verdict->path, .has_namesake = verdict->has_namesake};
    pfk_recording recording = {.processes = {survey->map, survey->target, survey->options,
                                             .only_by_path = verdict->has_namesake},
                               .counters = job->counters + worker,
                               .threads = job->threads_each};
    bool ok = pfk_input_open(verdict->path, &recording.input, err) &&
              read_samples(job, &recording, verdict, err) && conclude(&recording, verdict, err);
    pfk_input_close(recording.input);
    pfk_processes_free(&recording.processes);
    return ok || pfk_fail_in(err, pfk_input_name(verdict->path));
}

/* Many recordings are shared out among the threads; a few are each read by all. */
static bool read_recordings(reading *job, unsigned threads, pfk_error *err)
{
    size_t count = job->survey->verdict_count;
    job->threads_each = count >= (size_t)4 * threads ? 1 : threads;
    return pfk_parallel_for(count, threads / job->threads_each, read_recording, job, err);
}

/* The path beats the name, but a namesake's samples cannot be taken back. */
static bool read_again_if_needed(reading *job, unsigned threads, pfk_error *err)
{
    pfk_survey *survey = job->survey;
    const char *mixed = NULL;
    bool can_repeat = true;
    for (const pfk_verdict *verdict = survey->verdicts;
         verdict < survey->verdicts + survey->verdict_count; verdict++) {
        struct stat status;
        mixed = !mixed && verdict->has_namesake ? verdict->path : mixed;
        can_repeat &= strcmp(verdict->path, "-") != 0 && !stat(verdict->path, &status) &&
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
    pfk_counts_free(&survey->counts);
    for (unsigned i = 0; i < threads; i++)
        pfk_counter_free(&job->counters[i]);
    return read_recordings(job, threads, err);
}

static bool gather(pfk_survey *survey, pfk_counter *counters, unsigned threads, pfk_error *err)
{
    for (unsigned i = 1; i < threads; i++) {
        if (!pfk_absorb_counter(counters, &counters[i]))
            return pfk_fail_memory(err);
        pfk_counter_free(&counters[i]);
    }
    for (size_t i = 0; i < survey->verdict_count; i++)
        pfk_add_tallies(&counters->tallies, &survey->verdicts[i].tallies);
    pfk_code_map *map = survey->map;
    if (map->failed)
        return pfk_fail_memory(err);
    if (!pfk_judge_survey(survey, counters, err))
        return false;
    bool ok = true;
    if (survey->options->for_bolt)
        pfk_take_traces(&survey->counts, counters);
    else if (survey->account.has_branches)
        ok = pfk_add_counter(&survey->counts, counters, survey->places, survey->options);
    else
        ok = pfk_add_hits(&survey->counts, &counters->hits, map, threads);
    pfk_table_pack(&survey->counts.ranges);
    pfk_table_pack(&survey->counts.branches);
    return (ok && !map->failed) || pfk_fail_memory(err);
}

bool pfk_take_survey(pfk_survey *survey, const char *const *paths, size_t count, pfk_error *err)
{
    unsigned threads = pfk_thread_count(survey->options->plan.threads);
    reading job = {survey, pfk_allocate_per_thread(threads, sizeof(pfk_counter))};
    survey->verdicts = pfk_allocate_zeroed(count, sizeof(pfk_verdict));
    if (!job.counters || !survey->verdicts) {
        free(job.counters);
        return pfk_fail_memory(err);
    }
    pfk_lock_init(&job.lock);
    for (; survey->verdict_count < count; survey->verdict_count++)
        survey->verdicts[survey->verdict_count].path = paths[survey->verdict_count];
    for (unsigned i = 0; i < threads; i++)
        job.counters[i] = (pfk_counter){survey->map, survey->options->ignore_stacks};
    bool ok = read_recordings(&job, threads, err) && read_again_if_needed(&job, threads, err) &&
              gather(survey, job.counters, threads, err);
    for (unsigned i = 0; i < threads; i++)
        pfk_counter_free(&job.counters[i]);
    free(job.counters);
    return ok;
}

void pfk_survey_free(pfk_survey *survey)
{
    pfk_counts_free(&survey->counts);
    for (size_t i = 0; i < survey->verdict_count; i++)
        free(survey->verdicts[i].doubt);
    free(survey->verdicts);
}
