/* What became of each input: its warnings, whether it was skipped, and its row of the report. */
#include "base/files/input.h"
#include "convert/carry.h"
#include "merge/job.h"

#include <errno.h>

void pfk_hold_warning(void *user, const pfk_error *warning)
{
    pfk_input_outcome *of_input = user;
    size_t size = strlen(warning->cause) + 1;
    pfk_held_warning *held = malloc(sizeof *held + size);
    of_input->lost_warning |= !held;
    if (!held)
        return;
    *held = (pfk_held_warning){NULL, warning->code, warning->remedy, warning->line};
    memcpy(held->cause, warning->cause, size);
    *(of_input->last_warning ? &of_input->last_warning->next : &of_input->warnings) = held;
    of_input->last_warning = held;
}

void pfk_drop_warnings(pfk_input_outcome *of_input)
{
    for (pfk_held_warning *held = of_input->warnings, *next; held; held = next) {
        next = held->next;
        free(held);
    }
}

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

/* Such a failure says nothing of the input, and which input meets it is a matter of timing. */
static bool is_lack_of_resources(const pfk_error *err)
{
    return err->code == PFK_E_MEMORY || err->os_errno == EMFILE || err->os_errno == ENFILE;
}

static bool skip(pfk_merge_job *job, size_t index, pfk_error *err)
{
    if (!job->options->skip_bad_inputs || job->inputs->step.joins || is_lack_of_resources(err))
        return false;
    pfk_input_outcome *of_input = &job->outcomes[index];
    char why[PFK_MESSAGE_SIZE];
    err->path[0] = '\0';
    pfk_error_format(err, why, sizeof why);
    pthread_mutex_lock(&job->lock);
    const char *copy = pfk_arena_copy(&job->inputs->strings, why, strlen(why));
    pthread_mutex_unlock(&job->lock);
    job->inputs->list.items[index].skipped = copy;
    of_input->why_skipped = err->code;
    return copy || pfk_fail_memory(err);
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

static bool add_row(pfk_inputs *inputs, const pfk_merge_input *input,
                    const pfk_input_outcome *of_input)
{
    pfk_u128 weight = pfk_weight_value(input->weight);
    const char *blank = of_input->is_blank ? of_input->warnings->cause : NULL;
    const pfk_held_warning *repair = input->skipped ? NULL : of_input->warnings;
    while (repair && repair->code != PFK_E_REPAIRED)
        repair = repair->next;
    pfk_input_record row = {
        .repaired =
            repair ? pfk_arena_copy(&inputs->strings, repair->cause, strlen(repair->cause)) : NULL,
        .path = input->path,
        .skipped = input->skipped,
        .blank = blank ? pfk_arena_copy(&inputs->strings, blank, strlen(blank)) : NULL,
        .weight = {(uint64_t)(weight >> 64), (uint64_t)weight},
        .samples = input->samples,
        .mass = of_input->weighted_samples,
        .has_functions = of_input->has_functions,
    };
    return !blank == !row.blank && !repair == !row.repaired && pfk_vec_push(&inputs->rows, row);
}

bool pfk_report_outcomes(pfk_merge_job *job, pfk_error *err)
{
    if (!pfk_check_parts(job->inputs, err) || !resolve_blank_inputs(job, err))
        return false;
    const pfk_warnings *warnings = &job->options->read.warnings;
    size_t count = job->inputs->list.count;
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += job->outcomes[i].weighted_samples;
    for (size_t i = 0; i < count; i++) {
        pfk_merge_input *input = &job->inputs->list.items[i];
        const pfk_input_outcome *of_input = &job->outcomes[i];
        const char *name = pfk_input_name(input->path);
        input->share = total > 0 ? of_input->weighted_samples / total : 0;
        if (input->skipped)
            pfk_warn(warnings, of_input->why_skipped, name, 0, "skipped: %s", input->skipped);
        bool is_quiet = input->skipped || (of_input->is_blank && job->inputs->step.is_part);
        for (const pfk_held_warning *held = of_input->warnings; held && !is_quiet;
             held = held->next)
            pfk_warn_with(warnings, held->remedy, held->code, name, held->line, "%s", held->cause);
        if (!of_input->has_own_rows && !add_row(job->inputs, input, of_input))
            return pfk_fail_memory(err);
    }
    pfk_sort_rows(job->inputs);
    size_t rows = job->inputs->rows.count;
    size_t skipped = pfk_count_skipped_rows(job->inputs);
    if (skipped == rows && !job->options->keep_versions)
        return pfk_fail(err, PFK_E_EMPTY, "none of the %zu input%s could be read", rows,
                        pfk_plural(rows));
    if (skipped && !job->inputs->step.is_part)
        pfk_warn(warnings, PFK_E_LOSS, NULL, 0, "skipped %zu of %zu inputs", skipped, rows);
    return true;
}

const char *pfk_name_of_outcome(const pfk_merge_job *job, const pfk_input_outcome *of_input)
{
    return pfk_input_name(job->inputs->step.joins && of_input->example
                              ? of_input->example
                              : job->inputs->list.items[of_input - job->outcomes].path);
}
