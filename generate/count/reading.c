/*
 * Each recording is counted by itself and checked, and only then added to its thread's sums. So a
 * bad one adds nothing, and memory follows the result.
 */
#include "generate/count/reading.h"

#include "generate/count/sums.h"
#include "generate/recordings/autofdo/autofdo.h"
#include "generate/recordings/unsymbolized/unsymbolized.h"

#include <inttypes.h>

typedef struct reading_job {
    pfk_reading *reading;
    const pfk_generate_options *options;
    size_t binary_count;
    pfk_counter_set *current, *sums; /* by thread */
    unsigned threads_each;
    pfk_input_outcome *outcomes;
    pthread_mutex_t lock; /* guards the rest, and the reading */
    size_t done;
    bool has_attributed;
} reading_job;

/* One reading of one recording. */
typedef struct attempt {
    reading_job *job;
    size_t index;
    pfk_recording recording;
    pfk_recording_format format;
    pfk_counts unsymbolized;
    pfk_sample_statistics statistics; /* of all binaries together */
} attempt;

static bool read_unsymbolized(attempt *self, pfk_list_text *text, pfk_error *err)
{
    const pfk_generate_options *options = self->job->options;
    pfk_counter *counter;
    if (!pfk_sole_binary(&self->recording, err))
        return false;
    if (options->ignore_branches)
        return pfk_fail(
            err, PFK_E_ARGUMENT,
            "unsymbolized counts have nothing but branches, so those cannot be ignored");
    if (!pfk_counter_for(self->recording.counters, 0, &counter))
        return pfk_fail_memory(err);
    pfk_unsymbolized form = {&self->unsymbolized, counter->map, self->job->reading->base,
                             options->ignore_stacks || counter->map->counts_traces};
    bool ok = pfk_read_unsymbolized(&form, text);
    counter->statistics = form.statistics;
    return ok;
}

/* The two formats start alike, so only the whole text tells them apart. */
static bool read_lists(attempt *self, pfk_error *err)
{
    pfk_buffer bytes = {0};
    pfk_list_text text;
    bool ok = pfk_load_lists(&text, self->recording.input, &bytes, err);
    self->format = ok && pfk_is_autofdo_text(text) ? PFK_AUTOFDO_TEXT : PFK_UNSYMBOLIZED;
    ok = ok && (self->format == PFK_AUTOFDO_TEXT ? pfk_read_autofdo_text(&self->recording, &text)
                                                 : read_unsymbolized(self, &text, err));
    pfk_buffer_free(&bytes);
    return ok;
}

static bool read_samples(attempt *self, pfk_error *err)
{
    pfk_recording *recording = &self->recording;
    size_t size;
    const char *head = pfk_input_head(recording->input, &size);
    if (self->job->options->pre_aggregated || pfk_is_pre_aggregated(head, size)) {
        self->format = PFK_PRE_AGGREGATED;
        return pfk_read_pre_aggregated(recording, err);
    }
    if (pfk_is_perf_data(head, size)) {
        self->format = PFK_PERF_DATA;
        return pfk_read_perf_data(recording, err);
    }
    if (pfk_is_pprof_recording(head, size)) {
        self->format = PFK_PPROF;
        return pfk_read_pprof_recording(recording, err);
    }
    return pfk_is_unsymbolized(head, size) ? read_lists(self, err)
                                           : pfk_read_script(recording, err);
}

static bool count_once(attempt *self, const bool *only_by_path, pfk_error *err)
{
    pfk_recording *recording = &self->recording;
    if (!pfk_processes_init(&recording->processes, self->job->reading->targets))
        return pfk_fail_memory(err);
    recording->processes.only_by_path = only_by_path;
    return pfk_input_open(recording->path, &recording->input, err) && read_samples(self, err);
}

static void forget(attempt *self)
{
    pfk_recording *recording = &self->recording;
    for (unsigned i = 0; i < recording->threads; i++)
        pfk_counter_set_free(&recording->counters[i]);
    pfk_counts_free(&self->unsymbolized);
    pfk_input_close(recording->input);
    pfk_processes_free(&recording->processes);
    *recording = (pfk_recording){recording->path, .counters = recording->counters,
                                 .threads = recording->threads};
}

/* The path beats the name, but the samples of a file that only had the name cannot be taken back.
 */
static bool count_again_if_needed(attempt *self, pfk_error *err)
{
    bool *only_by_path = pfk_allocate_zeroed(self->job->binary_count, sizeof(bool));
    if (!only_by_path)
        return pfk_fail_memory(err);
    bool ok = true;
    bool is_needed = false;
    for (size_t i = 0; i < self->job->binary_count; i++) {
        const bool *seen = self->recording.processes.sightings[i].seen;
        is_needed |= only_by_path[i] = seen[PFK_SAME_NAME] && seen[PFK_SAME_PATH];
    }
    if (is_needed) {
        forget(self);
        ok =
            pfk_is_regular_file(self->recording.path)
                ? count_once(self, only_by_path, err)
                : pfk_fail_with(err, PFK_REMEDY_CHOOSE_PROCESS, PFK_E_MISMATCH,
                                "both the binary and another file of its name were recorded, and a "
                                "pipe cannot be read again to tell them apart; pass files instead");
    }
    free(only_by_path);
    return ok;
}

static pfk_sample_statistics statistics_of(const pfk_recording *recording, size_t binary)
{
    pfk_sample_statistics sum = {0};
    for (unsigned i = 0; i < recording->threads; i++) {
        const pfk_counter *counter = pfk_existing_counter(&recording->counters[i], binary);
        if (counter)
            pfk_add_statistics(&sum, &counter->statistics);
    }
    return sum;
}

static void add_up_statistics(attempt *self)
{
    const pfk_recording *recording = &self->recording;
    self->statistics = (pfk_sample_statistics){0};
    for (unsigned i = 0; i < recording->threads; i++)
        pfk_add_statistics(&self->statistics, &recording->counters[i].common.statistics);
    for (uint32_t i = 0; i < self->job->binary_count; i++) {
        pfk_sample_statistics own = statistics_of(recording, i);
        pfk_add_statistics(&self->statistics, &own);
    }
}

static bool serves_some_binary(const attempt *self)
{
    for (uint32_t i = 0; i < self->job->binary_count; i++) {
        pfk_sample_statistics own = statistics_of(&self->recording, i);
        pfk_error ignored;
        if ((own.branch.mapped || own.timer.mapped) &&
            pfk_check_build(&self->recording.processes, i, &own, &ignored))
            return true;
    }
    return false;
}

/* A host that ran another build of one library still has good samples of the other binaries. */
static bool skip_for_binary(attempt *self, uint32_t binary, pfk_error *err)
{
    reading_job *job = self->job;
    if (!job->options->skip_bad_inputs) {
        if (err->remedy == PFK_REMEDY_ALLOW_MISMATCH)
            err->remedy = PFK_REMEDY_SKIP_BINARIES;
        return false;
    }
    pfk_warn((&(pfk_warnings){pfk_hold_warning, &job->outcomes[self->index]}), err->code, NULL, 0,
             "skipped %s", err->cause);
    for (unsigned i = 0; i < self->recording.threads; i++)
        pfk_drop_counter(&self->recording.counters[i], binary);
    pthread_mutex_lock(&job->lock);
    job->reading->binaries[binary].skipped++;
    pthread_mutex_unlock(&job->lock);
    return true;
}

static bool check(attempt *self, pfk_error *err)
{
    add_up_statistics(self);
    if (!pfk_check_recording(&self->recording, &self->statistics, err))
        return false;
    bool is_of_use = serves_some_binary(self);
    for (uint32_t i = 0; i < self->job->binary_count; i++) {
        pfk_sample_statistics own = statistics_of(&self->recording, i);
        if (!pfk_check_build(&self->recording.processes, i, &own, err) &&
            !(is_of_use && skip_for_binary(self, i, err)))
            return false;
    }
    add_up_statistics(self);
    return true;
}

static void note_outcome(const attempt *self)
{
    const reading_job *job = self->job;
    const pfk_sample_statistics *statistics = &self->statistics;
    pfk_input_outcome *outcome = &job->outcomes[self->index];
    pfk_merge_input *input = &job->reading->inputs->list.items[self->index];
    input->samples = job->binary_count
                         ? pfk_saturating_add(statistics->branch.mapped, statistics->timer.mapped)
                         : pfk_saturating_add(statistics->branch.read, statistics->timer.read);
    outcome->weighted_samples = (double)pfk_weight_value(input->weight) * (double)input->samples;
    outcome->has_functions = statistics->addresses || input->samples;

    const pfk_warnings held = {pfk_hold_warning, outcome};
    if (self->recording.warning.code)
        pfk_hold_warning(outcome, &self->recording.warning);
    if (statistics->addresses && self->format == PFK_PERF_SCRIPT && job->binary_count == 1 &&
        !pfk_was_mapped(self->recording.processes.sightings))
        pfk_warn(&held, PFK_E_NOT_FOUND, NULL, 0,
                 "no event maps the binary, so it is taken to be at its preferred address; run "
                 "perf script with --show-mmap-events");
    if (statistics->of_unknown_threads)
        pfk_warn(&held, PFK_E_LOSS, NULL, 0, "left out %" PRIu64 " sample%s of unknown threads",
                 statistics->of_unknown_threads, pfk_plural(statistics->of_unknown_threads));
}

/* Holds the lock. */
static bool add_to_reading(attempt *self, pfk_u128 weight)
{
    pfk_reading *reading = self->job->reading;
    const pfk_processes *processes = &self->recording.processes;
    for (size_t i = 0; i < self->job->binary_count; i++) {
        pfk_binary_summary *summary = &reading->binaries[i];
        summary->was_mapped |= pfk_was_mapped(&processes->sightings[i]);
        if (!self->statistics.branch.read && self->index <= summary->without_branches - 1 &&
            statistics_of(&self->recording, i).timer.mapped)
            summary->without_branches = self->index + 1;
    }
    reading->formats |= 1U << self->format;
    reading->has_user_mappings |= processes->has_user_mappings;
    reading->has_contexts |= self->unsymbolized.has_contexts;
    self->job->has_attributed |=
        self->statistics.branch.attributed || self->statistics.timer.attributed;
    pfk_counter given = {.stacks = self->unsymbolized.keys,
                         .ranges = self->unsymbolized.ranges,
                         .branches = self->unsymbolized.branches};
    self->unsymbolized = (pfk_counts){0};
    return pfk_absorb_counter(&reading->unsymbolized, &given, weight);
}

static bool add(attempt *self, unsigned worker, pfk_error *err)
{
    reading_job *job = self->job;
    pfk_u128 weight = pfk_weight_value(job->reading->inputs->list.items[self->index].weight);
    note_outcome(self);
    pthread_mutex_lock(&job->lock);
    bool ok = add_to_reading(self, weight);
    pthread_mutex_unlock(&job->lock);
    for (unsigned i = 0; ok && i < self->recording.threads; i++)
        ok = pfk_absorb_counter_set(&job->sums[worker], &self->recording.counters[i], weight);
    return (ok && !job->outcomes[self->index].lost_warning) || pfk_fail_memory(err);
}

static bool read_recording(void *context, unsigned worker, size_t index, pfk_error *err)
{
    reading_job *job = context;
    const pfk_generate_options *options = job->options;
    pfk_inputs *inputs = job->reading->inputs;
    attempt self = {job,
                    index,
                    {inputs->list.items[index].path, .counters = job->current + worker,
                     .threads = job->threads_each}};
    bool ok = count_once(&self, NULL, err) && count_again_if_needed(&self, err) &&
              check(&self, err) && add(&self, worker, err);
    forget(&self);
    pthread_mutex_lock(&job->lock);
    ok = ok ||
         (options->skip_bad_inputs && pfk_skip_input(inputs, index, &job->outcomes[index], err));
    if (ok && options->progress)
        options->progress(options->progress_user, ++job->done, inputs->list.count);
    pthread_mutex_unlock(&job->lock);
    return ok || pfk_fail_in(err, pfk_input_name(self.recording.path));
}

static bool add_up(reading_job *job, unsigned threads)
{
    pfk_reading *reading = job->reading;
    bool ok = true;
    for (unsigned i = 0; ok && i < threads; i++)
        ok = pfk_absorb_counter_set(&reading->total, &job->sums[i], PFK_UNIT_WEIGHT);
    for (size_t i = 0; ok && i < job->binary_count; i++) {
        pfk_counter *total = pfk_existing_counter(&reading->total, i);
        ok = !total || (pfk_round_counter(total) && !(total->map && total->map->failed));
    }
    return ok && pfk_round_counter(&reading->total.common) &&
           pfk_round_counter(&reading->unsymbolized);
}

static bool conclude(reading_job *job, pfk_error *err)
{
    pfk_inputs *inputs = job->reading->inputs;
    for (size_t i = 0; job->has_attributed && i < inputs->list.count; i++)
        if (!job->outcomes[i].has_functions)
            pfk_warn((&(pfk_warnings){pfk_hold_warning, &job->outcomes[i]}), PFK_E_EMPTY, NULL, 0,
                     "no sample is in %s", job->binary_count == 1 ? "the binary" : "any binary");
    return pfk_conclude_inputs(inputs, job->outcomes, &job->options->plan.warnings, false, err);
}

/* Many recordings are shared out among the threads; a few are each read by all. */
static bool read_all(reading_job *job, unsigned threads, pfk_error *err)
{
    pfk_inputs *inputs = job->reading->inputs;
    bool are_many = inputs->list.count >= (size_t)4 * threads;
    job->threads_each = are_many ? 1 : threads;
    for (unsigned i = 0; i < threads; i++)
        job->current[i].targets = job->sums[i].targets = job->reading->targets;
    bool ok =
        pfk_parallel_for(inputs->list.count, are_many ? pfk_count_readers(inputs, threads) : 1,
                         read_recording, job, err) &&
        (add_up(job, threads) || pfk_fail_memory(err)) && conclude(job, err);
    for (unsigned i = 0; i < threads; i++)
        pfk_counter_set_free(&job->sums[i]);
    for (size_t i = 0; i < inputs->list.count; i++)
        pfk_drop_warnings(&job->outcomes[i]);
    return ok;
}

bool pfk_read_recordings(pfk_reading *reading, pfk_error *err)
{
    const pfk_targets *targets = reading->total.targets = reading->targets;
    if (!pfk_begin_inputs(reading->inputs, &targets->options->plan.warnings, err))
        return false;
    unsigned threads = pfk_thread_count(targets->options->plan.threads);
    reading->binaries = pfk_allocate_zeroed(targets->list.count, sizeof *reading->binaries);
    reading_job job = {
        reading,
        targets->options,
        targets->list.count,
        pfk_allocate_per_thread(threads, sizeof *job.current),
        pfk_allocate_per_thread(threads, sizeof *job.sums),
        .outcomes = pfk_allocate_zeroed(reading->inputs->list.count, sizeof *job.outcomes),
    };
    pfk_lock_init(&job.lock);
    bool ok = reading->binaries && job.current && job.sums && job.outcomes
                  ? read_all(&job, threads, err)
                  : pfk_fail_memory(err);
    free(job.current);
    free(job.sums);
    free(job.outcomes);
    return ok;
}

void pfk_reading_free(pfk_reading *reading)
{
    pfk_counter_set_free(&reading->total);
    pfk_counter_free(&reading->unsymbolized);
    free(reading->binaries);
}

const char *pfk_name_of_recordings(const pfk_reading *reading)
{
    return reading->inputs->list.count == 1 ? pfk_input_name(reading->inputs->list.items->path)
                                            : NULL;
}
