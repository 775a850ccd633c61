/* Deciding whether recordings belong to the binary and can be counted, and saying why not. */
#include "generate/count/aggregate.h"

#include <inttypes.h>

enum {
    LISTED_FILES = 5,
    /*
     * The percentages of addresses inside an instruction, and of ranges that pass a taken branch,
     * up to which a recording is believed. A kernel patches its own code, so it is allowed more.
     */
    MISALIGNED_PERCENT = 1,
    KERNEL_MISALIGNED_PERCENT = 20,
    INVALID_PERCENT = 20,
    KERNEL_INVALID_PERCENT = 50,
    /* Fewer than these could be the processor's own slips. */
    FEWEST_MISALIGNED = 3,
    FEWEST_INVALID = 50,
};

static double percent(uint64_t part, uint64_t whole)
{
    return whole ? 100 * (double)part / (double)whole : 0;
}

static bool check_build(const pfk_processes *processes, const pfk_tallies *tallies, pfk_error *err)
{
    pfk_pool *pool = processes->map->catalog->pool;
    bool is_kernel = processes->options->kernel;
    bool has_own_id = processes->seen[PFK_SAME_BUILD] || processes->lists_own_build;
    if (processes->other_build && !has_own_id)
        return pfk_fail_with(
            err, PFK_REMEDY_ALLOW_MISMATCH, PFK_E_MISMATCH,
            "this recorded another build of '%s': the build IDs differ; pass the binary that ran, "
            "or record again",
            pfk_name_excerpt(pool, processes->other_build).text);
    if (processes->ambiguous_file)
        return pfk_fail_with(err, PFK_REMEDY_TELL_BUILDS_APART, PFK_E_MISMATCH,
                             "'%s' was recorded as files with different inodes, which may be "
                             "different builds; record with --buildid-mmap",
                             pfk_name_excerpt(pool, processes->ambiguous_file).text);
    double misaligned = percent(tallies->misaligned, tallies->addresses);
    if ((!has_own_id || !is_kernel) && tallies->misaligned >= FEWEST_MISALIGNED &&
        misaligned > (is_kernel || has_own_id ? KERNEL_MISALIGNED_PERCENT : MISALIGNED_PERCENT))
        return pfk_fail_with(err, PFK_REMEDY_ALLOW_MISMATCH, PFK_E_MISMATCH,
                             "this is of another build: %.0f%% of its addresses in the binary are "
                             "not at an instruction; pass the binary that ran, or record again",
                             misaligned);
    double invalid = percent(tallies->branch.invalid_ranges, tallies->branch.ranges);
    return tallies->branch.invalid_ranges < FEWEST_INVALID ||
           invalid <= (is_kernel ? KERNEL_INVALID_PERCENT : INVALID_PERCENT) ||
           pfk_fail_with(err, PFK_REMEDY_ALLOW_MISMATCH, PFK_E_MISMATCH,
                         "between %.0f%% of its branch records, the code cannot have run without "
                         "another branch: they are filtered or are call stacks%s; record all kinds "
                         "of branches, with -b or -j any",
                         invalid, has_own_id ? "" : ", or are of another build");
}

bool pfk_check_recording(const pfk_recording *recording, const pfk_tallies *tallies, pfk_error *err)
{
    const pfk_processes *processes = &recording->processes;
    const pfk_generate_options *options = processes->options;
    bool wants_samples = tallies->timer.read && (options->ignore_branches || options->event);
    if (recording->has_trace && !tallies->branch.read && !wants_samples)
        return pfk_fail(err, PFK_E_UNSUPPORTED,
                        "this has a hardware trace (Intel PT, Arm ETM or SPE) that is not yet "
                        "decoded; run: perf inject --itrace=i100usl --strip -i FILE -o DECODED");
    if (tallies->empty_records && tallies->empty_records == tallies->branch.read)
        return pfk_fail_with(err, PFK_REMEDY_IGNORE_BRANCHES, PFK_E_EMPTY,
                             "branch records were asked for, but every sample's are empty, as "
                             "where a virtual machine hides them; record on another machine");
    if (processes->shares_addresses && tallies->without_pid)
        return pfk_fail(err, PFK_E_MISMATCH,
                        "the samples name no process, and process %" PRIu32
                        " has the binary at the "
                        "same address as another; run perf script with -F +pid",
                        options->pid);
    if (tallies->of_strangers && !options->allow_loss)
        return pfk_fail_with(err, PFK_REMEDY_ALLOW_LOSS, PFK_E_LOSS,
                             "%" PRIu64 " sample%s of unknown threads may be of process %" PRIu32
                             "; run perf script with --show-task-events",
                             tallies->of_strangers, pfk_plural(tallies->of_strangers),
                             options->pid);
    return options->allow_mismatch || check_build(processes, tallies, err);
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
    if (tallies->addresses && !verdict->has_mapping && verdict->format == PFK_PERF_SCRIPT)
        pfk_warn(warnings, PFK_E_NOT_FOUND, path, 0,
                 "no event maps the binary, so it is taken to be at its preferred address; run "
                 "perf script with --show-mmap-events");
    if (!tallies->addresses && survey->account.attributed)
        pfk_warn(warnings, PFK_E_EMPTY, path, 0, "no sample is in the binary");
    if (tallies->of_strangers)
        pfk_warn(warnings, PFK_E_LOSS, path, 0, "left out %" PRIu64 " sample%s of unknown threads",
                 tallies->of_strangers, pfk_plural(tallies->of_strangers));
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

static const char *why_unmapped(const pfk_survey *survey, const pfk_counter *all)
{
    pfk_verdict any = {0};
    unsigned formats = 0;
    for (size_t i = 0; i < survey->verdict_count; i++) {
        any.has_mapping |= survey->verdicts[i].has_mapping;
        any.has_user_mappings |= survey->verdicts[i].has_user_mappings;
        formats |= 1U << survey->verdicts[i].format;
    }
    bool is_text = formats & 1U << PFK_PERF_SCRIPT;
    if (formats == 1U << PFK_PRE_AGGREGATED)
        return "the records are of another binary or build ID, or lack the addresses that the file "
               "gives its code";
    if (formats == 1U << PFK_UNSYMBOLIZED)
        return "the counts are of another binary, or their offsets have another base";
    if (survey->options->kernel && !all->tallies.in_kernel)
        return "the kernel was not sampled; record as root, and without the modifier :u";
    if (survey->options->kernel)
        return any.has_mapping || !is_text
                   ? "perf could not see where the kernel lies; record as root, or set "
                     "kernel.kptr_restrict to 0"
                   : "no event says where the kernel lies; run perf script with --show-mmap-events";
    if (all->tallies.in_kernel == survey->account.read)
        return "only the kernel was sampled; record with the modifier :u";
    if (!any.has_user_mappings)
        return is_text
                   ? "no event says where it was loaded; run perf script with --show-mmap-events"
                   : "perf recorded no mappings; record without --synth=no";
    if (survey->options->one_process)
        return "it did not run in the chosen process";
    if (!any.has_mapping)
        return "no file with its build ID, path or name was loaded";
    return is_text && pfk_table_find(&all->files, 1, 0)
               ? "perf script may have printed offsets for addresses; run it with -G or -F +dso, "
                 "and with brstack in place of brstackoff"
               : "it was loaded, but hardly ran; record for longer";
}

static bool fail_unmapped(const pfk_survey *survey, pfk_counter *all, pfk_error *err)
{
    pfk_buffer text = {0};
    pfk_put_string(&text, why_unmapped(survey, all));
    list_files(&text, &all->files, survey->map->catalog->pool);
    pfk_put_char(&text, 0);
    pfk_error_set(err, PFK_E_EMPTY, 0, PFK_NO_OFFSET,
                  "none of the %" PRIu64 " samples is in this binary: %s", survey->account.read,
                  text.failed ? "" : text.data);
    pfk_buffer_free(&text);
    return all->tallies.in_kernel > survey->account.read / 2 && !survey->options->kernel &&
           pfk_suggest(err, PFK_REMEDY_GIVE_KERNEL);
}

static bool fail_empty(const pfk_survey *survey, pfk_counter *all, pfk_error *err)
{
    const pfk_generate_report *account = &survey->account;
    if (!account->read)
        return pfk_fail(err, PFK_E_EMPTY, "there are no samples; %s",
                        survey->options->ignore_branches
                            ? "without branches, only S records and the field ip count"
                        : survey->verdict_count && survey->verdicts->format == PFK_PERF_DATA
                            ? "record for longer, or more often with -F"
                            : "record for longer, and give perf script the field ip or brstack") ||
               pfk_fail_in(err, survey->verdict_count == 1 ? pfk_input_name(survey->verdicts->path)
                                                           : NULL);
    if (!account->mapped)
        return fail_unmapped(survey, all, err) || pfk_fail_in(err, survey->target->path);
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

/* Counts that are measured and counts that are inferred have different scales. */
static bool check_all_have_branches(const pfk_survey *survey, pfk_error *err)
{
    for (const pfk_verdict *each = survey->verdicts;
         each < survey->verdicts + survey->verdict_count; each++)
        if (each->tallies.timer.mapped && !each->tallies.branch.read)
            return pfk_fail_with(err, PFK_REMEDY_IGNORE_BRANCHES, PFK_E_MISMATCH,
                                 "this has no branch records, so it cannot be added to the "
                                 "recordings that have them; leave it out") ||
                   pfk_fail_in(err, pfk_input_name(each->path));
    return true;
}

bool pfk_judge_survey(pfk_survey *survey, pfk_counter *all, pfk_error *err)
{
    const pfk_tallies *tallies = &all->tallies;
    const pfk_generate_options *options = survey->options;
    const pfk_warnings *warnings = &options->plan.warnings;
    bool has_branches = tallies->branch.read;
    survey->account = has_branches ? tallies->branch : tallies->timer;
    survey->account.read = pfk_saturating_add(tallies->branch.read, tallies->timer.read);
    survey->account.has_branches = has_branches;
    if (!pfk_check_events(&all->events, survey->map->catalog->pool, options, &survey->account,
                          &survey->measurement, err))
        return pfk_fail_in(err, survey->verdict_count == 1 ? pfk_input_name(survey->verdicts->path)
                                                           : NULL);
    if (has_branches && !options->allow_loss && !check_all_have_branches(survey, err))
        return false;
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
