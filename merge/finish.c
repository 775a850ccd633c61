/* The end of a merge: collect the sum, round it, and bring each function to one version. */
#include "convert/carry.h"
#include "convert/families.h"
#include "formats/select.h"
#include "merge/job.h"
#include "model/scale.h"

/*
 * Normalised counts are weighted shares in 64.64. Weights near either end of that range overflow
 * them, or leave errors of 2^-64 an input that scaling back turns into whole samples.
 */
static bool check_normalized(const pfk_merge_job *job, pfk_error *err)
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

static bool last_step(pfk_merge_job *job, pfk_error *err)
{
    pfk_profile *result = job->result;
    unsigned threads = job->options->read.threads;
    result->merge.provenance = (pfk_provenance){job->inputs->rows.items, job->inputs->rows.count};
    if (!pfk_round_counts(result))
        return pfk_fail_memory(err);
    const pfk_family_transforms *own = pfk_transforms_of(result);
    if (!pfk_align_sum(&job->aligner, result, threads, err) ||
        !own->join_variants(result, &job->versions, threads, &job->aligner.remapped, err) ||
        !pfk_warn_of_misfits(&job->aligner, result, &job->options->read.warnings, err))
        return false;
    /* A plain conversion changes nothing. */
    return job->merged <= 1 || !own->spread_attributes || own->spread_attributes(result, threads) ||
           pfk_fail_memory(err);
}

static bool finish(pfk_merge_job *job, pfk_error *err)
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
    pfk_add_remap_statistics(&inputs->remapped, &job->aligner.remapped);
    if (!job->inputs->step.is_part)
        pfk_report_remap_statistics(&inputs->remapped, &read->warnings);
    pfk_report_saturation(result, NULL, &read->warnings);
    if (job->options->keep_versions)
        result->merge.provenance = (pfk_provenance){
            inputs->rows.items,
            inputs->rows.count,
            inputs->remapped,
            {inputs->step.split.items, inputs->step.is_part ? inputs->step.split.count : 0}};
    return pfk_copy_provenance(&result->merge.provenance, &result->arena) || pfk_fail_memory(err);
}

bool pfk_finish_merge(pfk_merge_job *job, pfk_profile **merged, pfk_error *err)
{
    pfk_free_workers(job);
    if (!pfk_sum_measurements(job, err) || !pfk_report_outcomes(job, err) || !finish(job, err))
        return false;
    *merged = job->result;
    job->result = NULL;
    return true;
}
