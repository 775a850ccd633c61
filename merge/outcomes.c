/* What became of each input: its warnings, whether it was skipped, and its row of the report. */
#include "merge/outcomes.h"

#include "base/error.h"
#include "base/files/input.h"

#include <errno.h>
#include <sys/resource.h>

bool pfk_begin_inputs(pfk_inputs *inputs, const pfk_warnings *warnings, pfk_error *err)
{
    pfk_report_left_out(inputs, warnings);
    inputs->rows.count = 0;
    for (size_t i = 0; i < inputs->list.count; i++) {
        pfk_merge_input *input = &inputs->list.items[i];
        *input = (pfk_merge_input){input->path, input->weight, .depth = input->depth};
    }
    return inputs->list.count || pfk_fail(err, PFK_E_EMPTY, "there are no input files");
}

/* Half of the descriptors are left to the rest of the process. */
unsigned pfk_count_readers(const pfk_inputs *inputs, unsigned threads)
{
    struct rlimit limit;
    size_t most_open =
        getrlimit(RLIMIT_NOFILE, &limit) ? SIZE_MAX : (size_t)PFK_MAX(limit.rlim_cur / 2, 1);
    return (unsigned)PFK_MIN(threads, PFK_MIN(inputs->list.count, most_open));
}

void pfk_hold_warning(void *user, const pfk_error *warning)
{
    pfk_input_outcome *of_input = user;
    size_t size = strlen(warning->cause) + 1;
    pfk_held_warning *held = malloc(sizeof *held + size);
    of_input->lost_warning |= !held;
    if (!held)
        return;
    *held =
        (pfk_held_warning){NULL, warning->code, warning->remedy, warning->line, warning->offset};
    memcpy(held->cause, warning->cause, size);
    *(of_input->last_warning ? &of_input->last_warning->next : &of_input->warnings) = held;
    of_input->last_warning = held;
}

void pfk_pass_on_warnings(const pfk_input_outcome *of_input, const char *path,
                          const pfk_warnings *warnings)
{
    for (const pfk_held_warning *held = of_input->warnings; held; held = held->next)
        pfk_warn_located(warnings, held->remedy, held->code, path, held->line, held->offset, "%s",
                         held->cause);
}

void pfk_drop_warnings(pfk_input_outcome *of_input)
{
    for (pfk_held_warning *held = of_input->warnings, *next; held; held = next) {
        next = held->next;
        free(held);
    }
}

bool pfk_is_lack_of_resources(const pfk_error *err)
{
    return err->code == PFK_E_MEMORY || err->os_errno == EMFILE || err->os_errno == ENFILE;
}

bool pfk_skip_input(pfk_inputs *inputs, size_t index, pfk_input_outcome *of_input, pfk_error *err)
{
    if (pfk_is_lack_of_resources(err))
        return false;
    char why[PFK_MESSAGE_SIZE];
    err->path[0] = '\0';
    pfk_error_format(err, why, sizeof why);
    of_input->why_skipped = err->code;
    inputs->list.items[index].skipped = pfk_arena_copy(&inputs->strings, why, strlen(why));
    return inputs->list.items[index].skipped || pfk_fail_memory(err);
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

bool pfk_conclude_inputs(pfk_inputs *inputs, const pfk_input_outcome *outcomes,
                         const pfk_warnings *warnings, bool may_skip_all, pfk_error *err)
{
    size_t count = inputs->list.count;
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += outcomes[i].weighted_samples;
    for (size_t i = 0; i < count; i++) {
        pfk_merge_input *input = &inputs->list.items[i];
        const pfk_input_outcome *of_input = &outcomes[i];
        const char *name = pfk_input_name(input->path);
        input->share = total > 0 ? of_input->weighted_samples / total : 0;
        if (input->skipped)
            pfk_warn(warnings, of_input->why_skipped, name, 0, "skipped: %s", input->skipped);
        else if (!of_input->is_blank || !inputs->step.is_part)
            pfk_pass_on_warnings(of_input, name, warnings);
        if (!of_input->has_own_rows && !add_row(inputs, input, of_input))
            return pfk_fail_memory(err);
    }
    pfk_sort_rows(inputs);
    size_t rows = inputs->rows.count;
    size_t skipped = pfk_count_skipped_rows(inputs);
    if (skipped == rows && !may_skip_all)
        return pfk_fail(err, PFK_E_EMPTY, "none of the %zu input%s could be read", rows,
                        pfk_plural(rows));
    if (skipped && !inputs->step.is_part)
        pfk_warn(warnings, PFK_E_LOSS, NULL, 0, "skipped %zu of %zu inputs", skipped, rows);
    return true;
}
