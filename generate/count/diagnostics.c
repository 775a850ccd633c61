/* Telling the user why samples were not counted. */
#include "generate/count/aggregate.h"

#include <inttypes.h>

enum {
    LISTED_FILES = 5,
    /* Of the addresses in the code, the percentage inside an instruction that is... */
    DOUBTFUL_PERCENT = 1,
    FOREIGN_PERCENT = 20,
    ENOUGH_ADDRESSES = 20,
};

static bool is_misaligned(const pfk_tallies *tallies, unsigned percent)
{
    return tallies->addresses >= ENOUGH_ADDRESSES &&
           100 * tallies->misaligned > percent * tallies->addresses;
}

static double misaligned_percent(const pfk_tallies *tallies)
{
    return 100 * (double)tallies->misaligned / (double)tallies->addresses;
}

bool pfk_check_build(const pfk_processes *processes, const pfk_tallies *tallies, pfk_error *err)
{
    const bool *seen = processes->seen;
    if (processes->other_build && !seen[PFK_SAME_BUILD])
        return pfk_fail(
            err, PFK_E_MISMATCH,
            "this recorded another build of '%s': the build IDs differ; pass the binary that ran, "
            "or record again",
            pfk_name_excerpt(processes->map->catalog->pool, processes->other_build).text);
    return seen[PFK_SAME_BUILD] || !is_misaligned(tallies, FOREIGN_PERCENT) ||
           pfk_fail(err, PFK_E_MISMATCH,
                    "this is of another build: %.0f%% of its addresses in the binary are not at an "
                    "instruction; pass the binary that ran, or record again",
                    misaligned_percent(tallies));
}

static void warn_of_recording(const pfk_survey *survey, const pfk_verdict *verdict)
{
    const pfk_warnings *warnings = &survey->options->plan.warnings;
    const pfk_tallies *tallies = &verdict->tallies;
    const char *path = pfk_input_name(verdict->path);
    if (verdict->doubt && warnings->warn) {
        pfk_error_set_path(verdict->doubt, path);
        warnings->warn(warnings->user, verdict->doubt);
    }
    if (tallies->addresses && !verdict->has_mapping && !verdict->is_unsymbolized &&
        !verdict->is_pre_aggregated)
        pfk_warn(warnings, PFK_E_NOT_FOUND, path, 0,
                 "no event maps the binary, so it is taken to be at its preferred address; run "
                 "perf script with --show-mmap-events");
    if (!tallies->addresses && survey->account.attributed)
        pfk_warn(warnings, PFK_E_EMPTY, path, 0, "no sample is in the binary");
    if (is_misaligned(tallies, DOUBTFUL_PERCENT))
        pfk_warn(warnings, PFK_E_MISMATCH, path, 0,
                 "%.0f%% of its addresses in the binary are not at an instruction; it may be of "
                 "another build",
                 misaligned_percent(tallies));
    if (survey->options->one_process && tallies->without_pid)
        pfk_warn(warnings, PFK_E_NOT_FOUND, path, 0,
                 "samples name no process, so all that fit the mappings of process %" PRIu32
                 " are counted; run perf script with -F +pid",
                 survey->options->pid);
    if (tallies->untimed)
        pfk_warn(warnings, PFK_E_LOSS, path, 0,
                 "left out %" PRIu64 " sample%s of events such as faults or misses, which do not "
                 "show how often code ran; record cycles, instructions or cpu-clock",
                 tallies->untimed, pfk_plural(tallies->untimed));
    if (tallies->of_strangers)
        pfk_warn(warnings, PFK_E_LOSS, path, 0,
                 "left out %" PRIu64
                 " sample%s of unknown processes, which may be threads of process %" PRIu32
                 "; run perf script with --show-task-events",
                 tallies->of_strangers, pfk_plural(tallies->of_strangers), survey->options->pid);
}

static int compare_files(const void *a, const void *b, void *pool)
{
    const pfk_table_entry *first = a;
    const pfk_table_entry *second = b;
    if (first->value != second->value)
        return first->value > second->value ? -1 : 1;
    return pfk_compare_names(pool, (uint32_t)(first->major - 1), (uint32_t)(second->major - 1));
}

static void list_files(pfk_buffer *text, pfk_table *files, pfk_pool *pool)
{
    pfk_table_pack(files);
    if (files->count)
        qsort_r(files->entries, files->count, sizeof *files->entries, compare_files, pool);
    for (size_t i = 0; i < PFK_MIN(files->count, LISTED_FILES); i++) {
        uint32_t name = (uint32_t)(files->entries[i].major - 1);
        pfk_put_format(text, "%s%s (%" PRIu64 ")", i ? ", " : "; the samples are in ",
                       name ? pfk_name_excerpt(pool, name).text : "no known file",
                       files->entries[i].value);
    }
    if (files->count > LISTED_FILES)
        pfk_put_format(text, " and %zu more", files->count - LISTED_FILES);
}

static const char *why_unmapped(const pfk_survey *survey, const pfk_table *files)
{
    bool has_mapping = false;
    bool is_unsymbolized = true;
    bool is_pre_aggregated = true;
    for (size_t i = 0; i < survey->verdict_count; i++) {
        has_mapping |= survey->verdicts[i].has_mapping;
        is_unsymbolized &= survey->verdicts[i].is_unsymbolized;
        is_pre_aggregated &= survey->verdicts[i].is_pre_aggregated;
    }
    if (is_pre_aggregated)
        return "the records are of another binary or build ID, or lack the addresses that the file "
               "gives its code";
    if (is_unsymbolized)
        return "the counts are of another binary, or were written with another --use-offset";
    if (survey->options->one_process)
        return "it did not run in the process that --pid names";
    if (has_mapping && pfk_table_find(files, 1, 0))
        return "if perf script printed stacks, they may hold offsets; run it with -G or -F +dso";
    if (has_mapping)
        return "it was loaded, but hardly ran; record for longer";
    if (files->count == 1 && pfk_table_find(files, 1, 0))
        return "no event says where it was loaded; run perf script with --show-mmap-events";
    return survey->options->kernel
               ? "the kernel was not recorded"
               : "no file with its build ID, path or name was loaded (for vmlinux, pass --kernel)";
}

static bool fail_unmapped(const pfk_survey *survey, pfk_table *files, pfk_error *err)
{
    pfk_buffer text = {0};
    pfk_put_string(&text, why_unmapped(survey, files));
    list_files(&text, files, survey->map->catalog->pool);
    pfk_put_char(&text, 0);
    pfk_error_set(err, PFK_E_EMPTY, 0, PFK_NO_OFFSET,
                  "none of the %" PRIu64 " samples is in this binary: %s", survey->account.read,
                  text.failed ? "" : text.data);
    pfk_buffer_free(&text);
    return false;
}

static bool fail_empty(const pfk_survey *survey, pfk_counter *all, pfk_error *err)
{
    const pfk_generate_report *account = &survey->account;
    if (!account->read && all->tallies.untimed)
        return pfk_fail(err, PFK_E_EMPTY, "there are no samples of other events");
    if (!account->read)
        return pfk_fail(err, PFK_E_EMPTY, "there are no samples; %s",
                        survey->options->ignore_branches
                            ? "without branches, only S records and the field ip count"
                            : "record for longer, and give perf script the field ip or brstack") ||
               pfk_fail_in(err, survey->verdict_count == 1 ? pfk_input_name(survey->verdicts->path)
                                                           : NULL);
    if (!account->mapped)
        return fail_unmapped(survey, &all->files, err) || pfk_fail_in(err, survey->target->path);
    const char *cause = "are in code without debug information or probes; rebuild that with -g";
    if (!account->valid && account->in_prologue == account->mapped)
        cause = "were taken in prologues and epilogues, where stacks cannot be trusted; record for "
                "longer";
    else if (!account->valid)
        cause = account->has_branches
                    ? "have no valid range of instructions; record all kinds of branches, with -b "
                      "or -j any, and of this build"
                    : "are not at instructions of functions; the recording may be of another build";
    return pfk_fail(err, PFK_E_EMPTY, "the %" PRIu64 " samples in this binary %s", account->mapped,
                    cause) ||
           pfk_fail_in(err, survey->target->path);
}

bool pfk_judge_survey(pfk_survey *survey, pfk_counter *all, pfk_error *err)
{
    const pfk_tallies *tallies = &all->tallies;
    const pfk_warnings *warnings = &survey->options->plan.warnings;
    bool has_branches = tallies->branch.mapped || (tallies->branch.read && !tallies->timer.mapped);
    survey->account = has_branches ? tallies->branch : tallies->timer;
    survey->account.read = pfk_saturating_add(tallies->branch.read, tallies->timer.read);
    survey->account.has_branches = has_branches;
    for (size_t i = 0; i < survey->verdict_count; i++)
        warn_of_recording(survey, &survey->verdicts[i]);
    if (has_branches && tallies->timer.mapped)
        pfk_warn(warnings, PFK_E_LOSS, NULL, 0,
                 "left out %" PRIu64 " sample%s without branch records, since others have them",
                 tallies->timer.mapped, pfk_plural(tallies->timer.mapped));
    if (tallies->with_stacks && tallies->with_stacks < tallies->branch.mapped)
        pfk_warn(warnings, PFK_E_MISMATCH, NULL, 0,
                 "only %" PRIu64 " of %" PRIu64
                 " samples have a stack; the others count without their callers",
                 tallies->with_stacks, tallies->branch.mapped);
    return survey->account.attributed || fail_empty(survey, all, err);
}
