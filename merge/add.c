/* Adding one input to a merge: remap it onto the program, scale it, and add it to the shared sum.
 */
#include "merge/job.h"
#include "model/scale.h"
#include "remap/identity.h"

/* Take over all of an input but its functions. */
static bool admit(pfk_merge_job *job, pfk_input_outcome *of_input, const pfk_profile *profile,
                  pfk_error *err)
{
    of_input->flags = profile->flags;
    of_input->has_functions = pfk_profile_function_count(profile);
    pthread_mutex_lock(&job->lock);
    pfk_profile *result = job->result;
    if (!of_input->has_functions) {
        job->flags_of_empty_inputs |= profile->flags;
    } else {
        if (!job->first_with_functions)
            job->first_with_functions = of_input;
        job->mixes_kinds |= !!((job->first_with_functions->flags ^ profile->flags) &
                               pfk_strict_kinds(&job->options->read));
        job->flags |= profile->flags;
        job->merged += PFK_MAX(profile->merge.inputs, 1);
    }
    if (profile != result) {
        struct pfk_normalization *sum = &result->merge.normalization;
        sum->samples = pfk_saturating_add_wide(sum->samples, profile->merge.normalization.samples);
        sum->weight = pfk_saturating_add_wide(sum->weight, profile->merge.normalization.weight);
        result->saturated |= profile->saturated;
    }
    void **sum = &job->sums[profile->family->id];
    if (job->has_several_inputs && !*sum)
        *sum = profile->family->sum_new(result->pool, job->worker_count);
    bool ok =
        (!job->mixes_kinds || pfk_fail(err, PFK_E_MISMATCH, "mixed kinds")) &&
        (((!job->has_several_inputs || *sum) && pfk_note_measurement(job, of_input, profile)) ||
         pfk_fail_memory(err));
    pthread_mutex_unlock(&job->lock);
    return ok;
}

/* An input as it was read. What remapping drops must not make the rest of it count for more. */
typedef struct measure {
    pfk_u128 samples;
    pfk_u128 size; /* what normalising divides by: the samples, or without any, its other counts */
} measure;

static bool measure_input(const pfk_profile *profile, unsigned threads, measure *read)
{
    const struct pfk_normalization *normalization = &profile->merge.normalization;
    read->samples = normalization->samples;
    if (!normalization->weight && !pfk_count_samples(profile, threads, &read->samples))
        return false;
    bool has_others = !read->samples && profile->family->other_counts;
    read->size = has_others ? profile->family->other_counts(profile) : read->samples;
    return true;
}

static bool weigh(const pfk_merge_job *job, size_t index, measure read, pfk_profile *profile,
                  pfk_error *err)
{
    pfk_merge_input *input = &job->inputs->list.items[index];
    pfk_u128 weight = pfk_weight_value(input->weight);
    struct pfk_normalization *normalization = &profile->merge.normalization;
    input->samples = (uint64_t)PFK_MIN(read.samples, UINT64_MAX);

    pfk_u128 divisor = 1;
    if (normalization->weight) {
        if (!job->options->normalize || weight != pfk_weight_value((pfk_weight){0})) {
            pfk_error_set(err, PFK_E_MISMATCH, 0, PFK_NO_OFFSET,
                          "this partial merge is normalised: give it no weight, and normalise the "
                          "merge that finishes it");
            err->remedy = job->options->normalize ? PFK_REMEDY_NONE : PFK_REMEDY_NORMALIZE;
            return pfk_fail_in(err, pfk_input_name(input->path));
        }
    } else if (job->options->normalize) {
        if (profile->merge.inputs > 1 && read.size)
            pfk_warn((&(pfk_warnings){pfk_hold_warning, &job->outcomes[index]}), PFK_E_MISMATCH,
                     NULL, 0,
                     "this partial merge was not normalised, so it counts as one input; to give "
                     "each of its inputs the same say, normalise at every level");
        weight = read.size ? weight : 0;
        divisor = read.size ? read.size : 1;
        *normalization = (struct pfk_normalization){read.size, weight};
    }
    job->outcomes[index].weighted_samples = job->options->normalize
                                                ? (double)normalization->weight
                                                : (double)weight * (double)read.samples;
    return pfk_scale(profile, weight, divisor) || pfk_fail_memory(err);
}

/* The first input to come decides the kind of program. One of another kind is not admitted. */
static bool align(pfk_merge_job *job, pfk_merge_worker *own, pfk_profile *profile,
                  const pfk_read_options *options, pfk_error *err)
{
    const pfk_program *program = job->options->versions.program;
    if (!pfk_profile_function_count(profile))
        return true;
    if (!pfk_provide_program(&job->options->provider, profile->flags, &program, err))
        return false;
    pthread_mutex_lock(&job->lock);
    if (program && !job->versions.program) {
        job->versions.program = program;
        job->aligner.program = job->options->align ? program : NULL;
    }
    bool is_other_kind = program != job->versions.program;
    pthread_mutex_unlock(&job->lock);
    if (program && !job->options->align)
        return pfk_check_belongs(profile, program, options->threads, err);
    return is_other_kind || pfk_align_input(&job->aligner, &own->version, profile, options, err);
}

typedef struct input_turn {
    pfk_turn base;
    pfk_merge_job *job;
    size_t index;
} input_turn;

/* Inputs are started in order, so each earlier one is done or has a thread. */
static void wait_for_turn(const pfk_turn *base)
{
    const input_turn *turn = (const input_turn *)base;
    pfk_merge_job *job = turn->job;
    pthread_mutex_lock(&job->lock);
    while (job->first_undone < turn->index)
        pthread_cond_wait(&job->turn_passed, &job->lock);
    pthread_mutex_unlock(&job->lock);
}

void pfk_pass_turn(pfk_merge_job *job, size_t index)
{
    pthread_mutex_lock(&job->lock);
    job->outcomes[index].is_done = true;
    while (job->first_undone < job->inputs->list.count && job->outcomes[job->first_undone].is_done)
        job->first_undone++;
    pthread_cond_broadcast(&job->turn_passed);
    pthread_mutex_unlock(&job->lock);
}

static bool add_to_sum(pfk_merge_job *job, unsigned worker_index, size_t index,
                       pfk_profile *profile)
{
    const pfk_family *family = profile->family;
    void *sum = job->sums[family->id];
    input_turn turn = {{wait_for_turn}, job, index};
    return job->options->in_input_order && family->sum_add_in_order
               ? family->sum_add_in_order(sum, worker_index, index, profile, &turn.base)
               : family->sum_add(sum, worker_index, index, profile);
}

pfk_read_options pfk_options_for_input(const pfk_merge_job *job, size_t index)
{
    pfk_read_options options = job->options->read;
    options.threads = job->threads_per_input;
    options.instr.skips_names = false;
    options.provider = options.provider ? options.provider : &job->options->provider;
    options.warnings = (pfk_warnings){pfk_hold_warning, &job->outcomes[index]};
    return options;
}

bool pfk_add_to_merge(pfk_merge_job *job, pfk_merge_worker *own, size_t index, pfk_profile *profile,
                      pfk_error *err)
{
    pfk_input_outcome *of_input = &job->outcomes[index];
    pfk_read_options options = pfk_options_for_input(job, index);
    measure read;
    if (!measure_input(profile, pfk_thread_count(options.threads), &read) ||
        !pfk_inherit_provenance(job, index, profile, read.size))
        return pfk_fail_memory(err);
    if (!align(job, own, profile, &options, err))
        return pfk_fail_in(err, pfk_input_name(job->inputs->list.items[index].path));
    if (of_input->lost_warning)
        return pfk_fail_memory(err);
    if (!weigh(job, index, read, profile, err) || !admit(job, of_input, profile, err))
        return false;
    return !job->has_several_inputs ||
           add_to_sum(job, (unsigned)(own - job->workers), index, profile) || pfk_fail_memory(err);
}
