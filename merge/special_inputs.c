/* The inputs that a merge cannot simply add: partial merges, and blank or unreadable files. */
#include "base/files/input.h"
#include "convert/carry.h"
#include "merge/job.h"

bool pfk_inherit_provenance(pfk_merge_job *job, size_t index, const pfk_profile *profile,
                            bool has_counts)
{
    pfk_provenance provenance = profile->merge.provenance;
    if (job->inputs->step.joins) {
        pthread_mutex_lock(&job->lock);
        bool noted = pfk_note_parts(&job->inputs->step, index, &provenance);
        pthread_mutex_unlock(&job->lock);
        if (!noted)
            return false;
    }
    bool to_normalize = job->options->normalize && !profile->merge.normalization.weight;
    if (!provenance.count || (to_normalize && has_counts) ||
        pfk_weight_value(job->inputs->list.items[index].weight) != (pfk_u128)1 << 64)
        return true;
    pfk_input_outcome *of_input = &job->outcomes[index];
    of_input->has_own_rows = true;
    pthread_mutex_lock(&job->lock);
    pfk_add_remap_statistics(&job->inputs->remapped, &provenance.remapped);
    bool ok = pfk_copy_provenance(&provenance, &job->inputs->strings);
    for (size_t i = 0; ok && i < provenance.count; i++) {
        pfk_input_record row = provenance.rows[i];
        row.mass = to_normalize ? 0 : row.mass;
        if (row.has_functions && !of_input->example)
            of_input->example = row.path;
        ok = pfk_vec_push(&job->inputs->rows, row);
    }
    pthread_mutex_unlock(&job->lock);
    return ok;
}

static bool skip(pfk_merge_job *job, size_t index, pfk_error *err)
{
    if (!job->options->skip_bad_inputs || job->inputs->step.joins)
        return false;
    pthread_mutex_lock(&job->lock);
    bool is_skipped = pfk_skip_input(job->inputs, index, &job->outcomes[index], err);
    pthread_mutex_unlock(&job->lock);
    return is_skipped;
}

bool pfk_handle_unreadable(pfk_merge_job *job, size_t index, pfk_error *err)
{
    pfk_input_outcome *of_input = &job->outcomes[index];
    bool has_other_inputs = job->has_several_inputs || job->options->keep_versions;
    /* Another input may have the one function that was asked for. */
    if (err->code == PFK_E_NOT_FOUND && job->options->read.only_function && job->has_several_inputs)
        return true;
    if (err->code != PFK_E_EMPTY || !has_other_inputs || job->inputs->step.joins)
        return skip(job, index, err);
    of_input->is_blank = true;
    pfk_hold_warning(of_input, err);
    return !of_input->lost_warning || pfk_fail_memory(err);
}

/* Those that a partial merge left open. */
static bool resolve_blank_rows(const pfk_merge_job *job, bool are_good, pfk_error *err)
{
    for (size_t i = 0; i < job->inputs->rows.count; i++) {
        pfk_input_record *row = &job->inputs->rows.items[i];
        if (!row->blank)
            continue;
        const char *name = pfk_input_name(row->path);
        if (!are_good && !job->options->skip_bad_inputs) {
            pfk_error_set(err, PFK_E_EMPTY, 0, PFK_NO_OFFSET, "%s", row->blank);
            return pfk_fail_in(err, name);
        }
        pfk_warn(&job->options->read.warnings, PFK_E_EMPTY, name, 0, "%s%s",
                 are_good ? "" : "skipped: ", row->blank);
        row->skipped = are_good ? NULL : row->blank;
        row->blank = NULL;
    }
    return true;
}

/*
 * An empty file is BOLT's profile of a run without samples, but a sample profile that was cut. A
 * partial merge without functions cannot tell which, so its blank inputs stay blank.
 */
static bool resolve_blank_inputs(pfk_merge_job *job, pfk_error *err)
{
    if (job->options->keep_versions && !job->first_with_functions)
        return true;
    bool are_good = pfk_family_of(pfk_merged_flags(job))->may_be_blank;
    for (size_t i = 0; i < job->inputs->list.count; i++) {
        bool is_bad = job->outcomes[i].is_blank && !are_good;
        job->outcomes[i].is_blank = false;
        if (!is_bad)
            continue;
        pfk_error_set(err, PFK_E_EMPTY, 0, PFK_NO_OFFSET, "%s", job->outcomes[i].warnings->cause);
        if (!skip(job, i, err))
            return pfk_fail_in(err, pfk_input_name(job->inputs->list.items[i].path));
    }
    pfk_sort_rows(job->inputs);
    return resolve_blank_rows(job, are_good, err);
}

bool pfk_report_outcomes(pfk_merge_job *job, pfk_error *err)
{
    return pfk_check_parts(job->inputs, err) && resolve_blank_inputs(job, err) &&
           pfk_conclude_inputs(job->inputs, job->outcomes, &job->options->read.warnings,
                               job->options->keep_versions, err);
}

const char *pfk_name_of_outcome(const pfk_merge_job *job, const pfk_input_outcome *of_input)
{
    return pfk_input_name(job->inputs->step.joins && of_input->example
                              ? of_input->example
                              : job->inputs->list.items[of_input - job->outcomes].path);
}
