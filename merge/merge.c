/*
 * Each thread reads one whole input at a time into memory that it reuses, and only then adds it to
 * the shared sums. So a bad input adds nothing, and memory follows the result.
 */
#include "convert/carry.h"
#include "convert/families.h"
#include "formats/format.h"
#include "formats/select.h"
#include "merge/job.h"
#include "model/scale.h"
#include "remap/identity.h"

#include <sys/resource.h>
#include <sys/stat.h>

enum {
    BASE_DISCRIMINATOR_BITS = 8
};

uint32_t pfk_strict_kinds(const pfk_read_options *read)
{
    bool fs_is_reconciled =
        read->assume_fs ||
        (read->fs_discriminator_bits && read->fs_discriminator_bits <= BASE_DISCRIMINATOR_BITS);
    return pfk_kind_flags() & ~(uint32_t)(fs_is_reconciled ? PFK_FS_DISCRIMINATORS : 0);
}

const char *pfk_name_of_outcome(const merging *job, const outcome *of_input)
{
    return pfk_input_name(job->inputs->step.joins && of_input->example
                              ? of_input->example
                              : job->inputs->list.items[of_input - job->outcomes].path);
}

bool pfk_fail_mixing(const merging *job, pfk_error *err)
{
    const outcome *first = job->outcomes;
    while (!first->has_functions)
        first++;
    const outcome *other = first;
    uint32_t strict = pfk_strict_kinds(&job->options->read);
    while (!other->has_functions || !((other->flags ^ first->flags) & strict))
        other++;
    uint32_t differing = (other->flags ^ first->flags) & strict;
    const pfk_family *family = pfk_family_of(other->flags);
    const pfk_family *first_family = pfk_family_of(first->flags);
    if (family != first_family) {
        pfk_error_set(err, PFK_E_MISMATCH, 0, PFK_NO_OFFSET,
                      "cannot merge this %s profile with the %s one in %.600s", family->name,
                      first_family->name, pfk_name_of_outcome(job, first));
        /* A family's conversion gives a sample profile, which is the one without a mark. */
        if (!family->mark || !first_family->mark)
            err->remedy = family->conversion ? family->conversion : first_family->conversion;
        return pfk_fail_in(err, pfk_name_of_outcome(job, other));
    }
    const pfk_profile_kind *kind = family->kinds;
    while (!(differing & kind->flag))
        kind++;
    bool has = other->flags & kind->flag;
    pfk_error_set(err, PFK_E_MISMATCH, 0, PFK_NO_OFFSET,
                  "cannot merge this %s profile with the %s one in %.600s%s",
                  has ? kind->with : kind->without, has ? kind->without : kind->with,
                  pfk_name_of_outcome(job, first), kind->advice);
    err->remedy = kind->remedy;
    return pfk_fail_in(err, pfk_name_of_outcome(job, other));
}

/* Take over all of an input but its functions. */
static bool admit(merging *job, outcome *of_input, const pfk_profile *profile, pfk_error *err)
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

static measure measure_input(const pfk_profile *profile)
{
    const struct pfk_normalization *normalization = &profile->merge.normalization;
    pfk_u128 samples =
        normalization->weight ? normalization->samples : pfk_profile_samples(profile);
    bool has_others = !samples && profile->family->other_counts;
    return (measure){samples, has_others ? profile->family->other_counts(profile) : samples};
}

static bool weigh(const merging *job, size_t index, measure read, pfk_profile *profile,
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
                     NULL, 0, "this partial merge was not normalised, so it counts as one input");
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
static bool align(merging *job, worker *own, pfk_profile *profile, const pfk_read_options *options,
                  pfk_error *err)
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
    merging *job;
    size_t index;
} input_turn;

/* Inputs are started in order, so each earlier one is done or has a thread. */
static void wait_for_turn(const pfk_turn *base)
{
    const input_turn *turn = (const input_turn *)base;
    merging *job = turn->job;
    pthread_mutex_lock(&job->lock);
    while (job->first_undone < turn->index)
        pthread_cond_wait(&job->turn_passed, &job->lock);
    pthread_mutex_unlock(&job->lock);
}

static void pass_turn(merging *job, size_t index)
{
    pthread_mutex_lock(&job->lock);
    job->outcomes[index].is_done = true;
    while (job->first_undone < job->inputs->list.count && job->outcomes[job->first_undone].is_done)
        job->first_undone++;
    pthread_cond_broadcast(&job->turn_passed);
    pthread_mutex_unlock(&job->lock);
}

static bool add_to_sum(merging *job, unsigned worker_index, size_t index, pfk_profile *profile)
{
    const pfk_family *family = profile->family;
    void *sum = job->sums[family->id];
    input_turn turn = {{wait_for_turn}, job, index};
    return job->options->in_input_order && family->sum_add_in_order
               ? family->sum_add_in_order(sum, worker_index, index, profile, &turn.base)
               : family->sum_add(sum, worker_index, index, profile);
}

static pfk_read_options options_for_input(const merging *job, size_t index)
{
    pfk_read_options options = job->options->read;
    options.threads = job->threads_per_input;
    options.warnings = (pfk_warnings){pfk_hold_warning, &job->outcomes[index]};
    return options;
}

bool pfk_add_to_merge(merging *job, worker *own, size_t index, pfk_profile *profile, pfk_error *err)
{
    outcome *of_input = &job->outcomes[index];
    pfk_read_options options = options_for_input(job, index);
    measure read = measure_input(profile);
    if (!pfk_inherit_ledger(job, index, profile, read.size))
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

static bool add_input(merging *job, worker *own, size_t index, pfk_error *err)
{
    pfk_read_options options = options_for_input(job, index);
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
        return pfk_set_aside(job, index, err);
    }
    return pfk_add_to_merge(job, own, index, profile, err);
}

static bool run_input(void *context, unsigned worker_index, size_t index, pfk_error *err)
{
    merging *job = context;
    bool ok = add_input(job, &job->workers[worker_index], index, err);
    if (job->options->in_input_order)
        pass_turn(job, index);
    if (!ok)
        return false;
    if (job->options->progress) {
        pthread_mutex_lock(&job->lock);
        job->options->progress(job->options->progress_user, ++job->done, job->inputs->list.count);
        pthread_mutex_unlock(&job->lock);
    }
    return true;
}

/* Half of the descriptors are left to the rest of the process. */
static size_t most_open_inputs(void)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_NOFILE, &limit) ? SIZE_MAX : (size_t)PFK_MAX(limit.rlim_cur / 2, 1);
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

bool pfk_make_workers(merging *job, unsigned count)
{
    job->threads_per_input = pfk_thread_count(job->options->read.threads) / count;
    job->workers = pfk_allocate_per_thread(count, sizeof *job->workers);
    job->worker_count = job->workers ? count : 0;
    return job->workers;
}

static void free_workers(merging *job)
{
    for (unsigned i = 0; i < job->worker_count; i++) {
        pfk_profile_free(job->workers[i].profile);
        pfk_code_version_free(&job->workers[i].version);
    }
    free(job->workers);
    job->workers = NULL;
    job->worker_count = 0;
}

static bool add_inputs(merging *job, pfk_error *err)
{
    size_t count = job->inputs->list.count;
    unsigned threads = pfk_thread_count(job->options->read.threads);
    unsigned workers = (unsigned)PFK_MIN(threads, PFK_MIN(count, most_open_inputs()));
    if (workers > 1 && !job->options->read.threads && are_few_and_tiny(job->inputs))
        workers = 1;
    return (pfk_make_workers(job, workers) || pfk_fail_memory(err)) &&
           (pfk_parallel_for(count, workers, run_input, job, err) ||
            (job->mixes_kinds && !err->path[0] && pfk_fail_mixing(job, err)));
}

/*
 * Normalised counts are weighted shares in 64.64. Weights near either end of that range overflow
 * them, or leave errors of 2^-64 an input that scaling back turns into whole samples.
 */
static bool check_normalized(const merging *job, pfk_error *err)
{
    struct pfk_normalization sum = job->result->merge.normalization;
    bool too_large = job->result->saturated || sum.weight == ~(pfk_u128)0;
    bool too_small = !job->options->keep_versions && !(sum.weight >> 64) &&
                     sum.samples > sum.weight / 2 / PFK_MAX(job->merged, 1);
    return !sum.weight || !(too_large || too_small) ||
           pfk_fail(err, PFK_E_LIMIT,
                    "the weights are too %s for normalising; only their ratios matter, so bring "
                    "them nearer to 1",
                    too_large ? "large" : "small");
}

static bool last_step(merging *job, pfk_error *err)
{
    pfk_profile *result = job->result;
    unsigned threads = job->options->read.threads;
    result->merge.ledger = (pfk_ledger){job->inputs->rows.items, job->inputs->rows.count};
    if (!pfk_round_counts(result))
        return pfk_fail_memory(err);
    const pfk_family_transforms *own = pfk_transforms_of(result);
    if (!pfk_align_sum(&job->aligner, result, threads, err) ||
        !own->join_variants(result, &job->versions, threads, &job->aligner.carried, err) ||
        !pfk_warn_of_misfits(&job->aligner, result, &job->options->read.warnings, err))
        return false;
    /* A plain conversion changes nothing. */
    return job->merged <= 1 || !own->spread_attributes || own->spread_attributes(result, threads) ||
           pfk_fail_memory(err);
}

static bool finish(merging *job, pfk_error *err)
{
    const pfk_read_options *read = &job->options->read;
    pfk_profile *result = job->result;
    const pfk_family *family = pfk_family_of(pfk_merged_flags(job));
    void *sum = job->sums[family->id];
    if (!pfk_profile_set_family(result, family))
        return pfk_fail_memory(err);
    result->flags = pfk_merged_flags(job) & family->flags;
    if (!(sum ? family->sum_finish(sum, result, read->threads)
              : !family->fold || family->fold(result, job->options->in_input_order)) ||
        (family->unify_names && !family->unify_names(result, read->threads)))
        return pfk_fail_memory(err);
    if (!pfk_profile_function_count(result) && read->only_function)
        return pfk_keep_selected(result, read->only_function, err);
    if (!check_normalized(job, err))
        return false;
    result->merge.inputs = job->merged;
    if (job->options->keep_versions)
        pfk_mark_aligned(&job->aligner, result);
    else if (!last_step(job, err))
        return false;
    pfk_inputs *inputs = job->inputs;
    pfk_add_remap_statistics(&inputs->carried, &job->aligner.carried);
    if (!job->inputs->step.is_part)
        pfk_report_remap_statistics(&inputs->carried, &read->warnings);
    pfk_report_saturation(result, NULL, &read->warnings);
    if (job->options->keep_versions)
        result->merge.ledger = (pfk_ledger){
            inputs->rows.items,
            inputs->rows.count,
            inputs->carried,
            {inputs->step.split.items, inputs->step.is_part ? inputs->step.split.count : 0}};
    return pfk_copy_ledger(&result->merge.ledger, &result->arena) || pfk_fail_memory(err);
}

bool pfk_begin_merge(merging *job, pfk_inputs *inputs, const pfk_merge_options *options)
{
    *job = (merging){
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
    inputs->carried = (pfk_remap_statistics){0};
    inputs->rows.count = inputs->step.joined.count = 0;
    return job->result;
}

bool pfk_finish_merge(merging *job, pfk_profile **merged, pfk_error *err)
{
    free_workers(job);
    if (!pfk_sum_measurements(job, err) || !pfk_account_for_inputs(job, err) || !finish(job, err))
        return false;
    *merged = job->result;
    job->result = NULL;
    return true;
}

void pfk_end_merge(merging *job)
{
    free_workers(job);
    for (size_t i = 0; job->outcomes && i < job->inputs->list.count; i++)
        pfk_drop_warnings(&job->outcomes[i]);
    free(job->outcomes);
    for (size_t i = 0; i < PFK_FAMILY_COUNT; i++)
        if (job->sums[i])
            pfk_families[i]->sum_free(job->sums[i]);
    pfk_profile_free(job->result);
}

bool pfk_merge(pfk_inputs *inputs, const pfk_merge_options *options, pfk_profile **merged,
               pfk_error *err)
{
    *merged = NULL;
    size_t count = inputs->list.count;
    if (options)
        pfk_report_left_out(inputs, &options->read.warnings);
    if (!count)
        return pfk_fail(err, PFK_E_EMPTY, "there are no input files");
    for (pfk_merge_input *input = inputs->list.items; input < inputs->list.items + count; input++)
        *input = (pfk_merge_input){input->path, input->weight,
                                   .is_from_directory = input->is_from_directory};

    pfk_merge_options chosen = options ? *options : (pfk_merge_options){0};
    chosen.keep_versions |= inputs->step.is_part;
    merging job;
    bool ok = ((pfk_begin_merge(&job, inputs, &chosen) &&
                (job.outcomes = calloc(count, sizeof *job.outcomes))) ||
               pfk_fail_memory(err)) &&
              add_inputs(&job, err) && pfk_finish_merge(&job, merged, err);
    pfk_end_merge(&job);
    return ok;
}
