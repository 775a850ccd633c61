/* A merge of profiles in memory: the steps of merge.c, with a list of inputs that grows. */
#include "merge/job.h"

struct pfk_merger {
    pfk_merge_job job;
    pfk_merge_options options;
    size_t capacity;             /* of the job's outcomes */
    pfk_measurement measurement; /* of all the inputs so far */
    bool has_ended;
};

pfk_merger *pfk_merger_new(const pfk_merge_options *options)
{
    pfk_merger *merger = calloc(1, sizeof *merger);
    pfk_inputs *inputs = merger ? pfk_inputs_new() : NULL;
    if (!inputs) {
        free(merger);
        return NULL;
    }
    if (options) {
        merger->options = *options;
        merger->options.read = (pfk_read_options){.threads = options->read.threads,
                                                  .warnings = options->read.warnings};
    }
    pfk_merge_job *job = &merger->job;
    if (pfk_begin_merge(job, inputs, &merger->options) && pfk_make_workers(job, 1) &&
        (job->workers->profile = pfk_profile_new(&pfk_sample_family, job->result->pool)))
        return merger;
    pfk_merger_free(merger);
    return NULL;
}

void pfk_merger_free(pfk_merger *merger)
{
    if (!merger)
        return;
    pfk_end_merge(&merger->job);
    pfk_inputs_free(merger->job.inputs);
    free(merger);
}

/* False for lack of memory. */
static bool list_input(pfk_merger *merger, const char *name, pfk_weight weight)
{
    pfk_merge_job *job = &merger->job;
    pfk_inputs *inputs = job->inputs;
    size_t count = inputs->list.count;
    if (count == merger->capacity) {
        size_t first =
            job->first_with_functions ? (size_t)(job->first_with_functions - job->outcomes) : 0;
        pfk_input_outcome *grown = reallocarray(job->outcomes, 2 * count + 1, sizeof *grown);
        if (!grown)
            return false;
        job->outcomes = grown;
        job->first_with_functions = job->first_with_functions ? grown + first : NULL;
        merger->capacity = 2 * count + 1;
    }
    job->outcomes[count] = (pfk_input_outcome){0};
    job->first_undone = count;
    const char *path = name ? pfk_arena_copy(&inputs->strings, name, strlen(name)) : "(memory)";
    return path && pfk_vec_push(&inputs->list, (pfk_merge_input){path, weight});
}

/* A merge of files finds these faults only when it is too late to go on. */
static bool check_kind(pfk_merger *merger, pfk_input_outcome *of_input, const pfk_profile *profile,
                       pfk_error *err)
{
    pfk_merge_job *job = &merger->job;
    of_input->flags = profile->flags;
    of_input->has_functions = pfk_profile_function_count(profile);
    if (!of_input->has_functions || !job->first_with_functions)
        return true;
    if ((job->first_with_functions->flags ^ profile->flags) & pfk_strict_kinds(&job->options->read))
        return pfk_fail_mixing(job, err);
    if (job->options->mix_events || pfk_measure_alike(&merger->measurement, &profile->measurement))
        return true;
    return (pfk_note_measurement(job, of_input, profile) || pfk_fail_memory(err)) &&
           pfk_sum_measurements(job, err);
}

static bool check_open(const pfk_merger *merger, pfk_error *err)
{
    return !merger->has_ended ||
           pfk_fail(err, PFK_E_ARGUMENT, "this merger has finished, or ran out of memory");
}

bool pfk_merger_add(pfk_merger *merger, const pfk_profile *profile, const char *name,
                    pfk_weight weight, pfk_error *err)
{
    if (!check_open(merger, err))
        return false;
    pfk_merge_job *job = &merger->job;
    pfk_inputs *inputs = job->inputs;
    size_t index = inputs->list.count;
    size_t rows = inputs->rows.count;
    pfk_remap_statistics of_parts = inputs->remapped;
    pfk_remap_statistics of_inputs = job->aligner.remapped;
    if (!list_input(merger, name, weight))
        return pfk_fail_memory(err);
    pfk_profile *copy = job->workers->profile;
    pfk_profile_clear(copy);
    if (check_kind(merger, &job->outcomes[index], profile, err) &&
        (pfk_profile_copy(copy, profile) || pfk_fail_memory(err)) &&
        pfk_add_to_merge(job, job->workers, index, copy, err)) {
        if (job->outcomes[index].has_functions)
            pfk_add_measurement(&merger->measurement, &profile->measurement);
        return true;
    }
    pfk_drop_warnings(&job->outcomes[index]);
    inputs->list.count = index;
    inputs->rows.count = rows;
    inputs->remapped = of_parts;
    job->aligner.remapped = of_inputs;
    merger->has_ended = err->code == PFK_E_MEMORY;
    return false;
}

bool pfk_merger_finish(pfk_merger *merger, pfk_profile **merged, pfk_error *err)
{
    *merged = NULL;
    if (!check_open(merger, err))
        return false;
    if (!merger->job.inputs->list.count)
        return pfk_fail(err, PFK_E_EMPTY, "no profile was added");
    merger->has_ended = true;
    return pfk_finish_merge(&merger->job, merged, err);
}
