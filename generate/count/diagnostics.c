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

static bool check_build(const pfk_processes *processes, const pfk_sample_statistics *statistics,
                        pfk_error *err)
{
    pfk_pool *pool = processes->map->symbol_index->pool;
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
    /* A kernel's modules follow its code. */
    bool has_addresses_past_code =
        !is_kernel && statistics->past_code >= FEWEST_MISALIGNED &&
        100 * statistics->past_code > MISALIGNED_PERCENT * statistics->addresses;
    if (has_addresses_past_code || (processes->maps_more_code && !has_own_id))
        return pfk_fail_with(err, PFK_REMEDY_ALLOW_MISMATCH, PFK_E_MISMATCH,
                             "this is of another build, with code past the end of this one's, as "
                             "BOLT adds it; pass the binary that ran, or record again");
    double misaligned = percent(statistics->misaligned, statistics->addresses);
    if ((!has_own_id || !is_kernel) && statistics->misaligned >= FEWEST_MISALIGNED &&
        misaligned > (is_kernel || has_own_id ? KERNEL_MISALIGNED_PERCENT : MISALIGNED_PERCENT))
        return pfk_fail_with(err, PFK_REMEDY_ALLOW_MISMATCH, PFK_E_MISMATCH,
                             "this is of another build: %.0f%% of its addresses in the binary are "
                             "not at an instruction; pass the binary that ran, or record again",
                             misaligned);
    double invalid = percent(statistics->branch.invalid_ranges, statistics->branch.ranges);
    return statistics->branch.invalid_ranges < FEWEST_INVALID ||
           invalid <= (is_kernel ? KERNEL_INVALID_PERCENT : INVALID_PERCENT) ||
           pfk_fail_with(err, PFK_REMEDY_ALLOW_MISMATCH, PFK_E_MISMATCH,
                         "between %.0f%% of its branch records, the code cannot have run without "
                         "another branch: they are filtered or are call stacks%s; record all kinds "
                         "of branches, with -b or -j any",
                         invalid, has_own_id ? "" : ", or are of another build");
}

bool pfk_check_recording(const pfk_recording *recording, const pfk_sample_statistics *statistics,
                         pfk_error *err)
{
    const pfk_processes *processes = &recording->processes;
    const pfk_generate_options *options = processes->options;
    bool wants_samples = statistics->timer.read && (options->ignore_branches || options->event);
    if (recording->has_trace && !statistics->branch.read && !wants_samples)
        return pfk_fail(err, PFK_E_UNSUPPORTED,
                        "this has a hardware trace (Intel PT, Arm ETM or SPE) that is not yet "
                        "decoded; run: perf inject --itrace=i100usl --strip -i FILE -o DECODED");
    if (statistics->empty_records && statistics->empty_records == statistics->branch.read)
        return pfk_fail_with(err, PFK_REMEDY_IGNORE_BRANCHES, PFK_E_EMPTY,
                             "branch records were asked for, but every sample's are empty, as "
                             "where a virtual machine hides them; record on another machine");
    if (processes->shares_addresses && statistics->without_pid)
        return pfk_fail(err, PFK_E_MISMATCH,
                        "the samples name no process, and process %" PRIu32
                        " has the binary at the "
                        "same address as another; run perf script with -F +pid",
                        options->pid);
    if (statistics->of_unknown_threads && !options->allow_loss)
        return pfk_fail_with(err, PFK_REMEDY_ALLOW_LOSS, PFK_E_LOSS,
                             "%" PRIu64 " sample%s of unknown threads may be of process %" PRIu32
                             "; run perf script with --show-task-events",
                             statistics->of_unknown_threads,
                             pfk_plural(statistics->of_unknown_threads), options->pid);
    return options->allow_mismatch || check_build(processes, statistics, err);
}

static void warn_of_recording(const pfk_aggregation *aggregation,
                              const pfk_recording_summary *summary)
{
    const pfk_warnings *warnings = &aggregation->options->plan.warnings;
    const pfk_sample_statistics *statistics = &summary->statistics;
    const char *path = pfk_input_name(summary->path);
    if (summary->warning && warnings->warn) {
        pfk_error_set_path(summary->warning, path);
        warnings->warn(warnings->user, summary->warning);
    }
    if (statistics->addresses && !summary->has_mapping && summary->format == PFK_PERF_SCRIPT)
        pfk_warn(warnings, PFK_E_NOT_FOUND, path, 0,
                 "no event maps the binary, so it is taken to be at its preferred address; run "
                 "perf script with --show-mmap-events");
    if (!statistics->addresses && aggregation->report.attributed)
        pfk_warn(warnings, PFK_E_EMPTY, path, 0, "no sample is in the binary");
    if (statistics->of_unknown_threads)
        pfk_warn(warnings, PFK_E_LOSS, path, 0, "left out %" PRIu64 " sample%s of unknown threads",
                 statistics->of_unknown_threads, pfk_plural(statistics->of_unknown_threads));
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

static const char *why_unmapped(const pfk_aggregation *aggregation, const pfk_counter *all)
{
    pfk_recording_summary any = {0};
    unsigned formats = 0;
    for (size_t i = 0; i < aggregation->summary_count; i++) {
        any.has_mapping |= aggregation->summaries[i].has_mapping;
        any.has_user_mappings |= aggregation->summaries[i].has_user_mappings;
        formats |= 1U << aggregation->summaries[i].format;
    }
    bool is_text = formats & 1U << PFK_PERF_SCRIPT;
    if (formats == 1U << PFK_PRE_AGGREGATED)
        return "the records are of another binary or build ID, or lack the addresses that the file "
               "gives its code";
    if (formats == 1U << PFK_UNSYMBOLIZED)
        return "the counts are of another binary, or their offsets have another base";
    if (aggregation->options->kernel && !all->statistics.in_kernel)
        return "the kernel was not sampled; record as root, and without the modifier :u";
    if (aggregation->options->kernel)
        return any.has_mapping || !is_text
                   ? "perf could not see where the kernel lies; record as root, or set "
                     "kernel.kptr_restrict to 0"
                   : "no event says where the kernel lies; run perf script with --show-mmap-events";
    if (all->statistics.in_kernel == aggregation->report.read)
        return "only the kernel was sampled; record with the modifier :u";
    if (!any.has_user_mappings)
        return is_text
                   ? "no event says where it was loaded; run perf script with --show-mmap-events"
                   : "perf recorded no mappings; record without --synth=no";
    if (aggregation->options->one_process)
        return "it did not run in the chosen process";
    if (!any.has_mapping)
        return "no file with its build ID, path or name was loaded";
    return is_text && pfk_table_find(&all->files, 1, 0)
               ? "perf script may have printed offsets for addresses; run it with -G or -F +dso, "
                 "and with brstack in place of brstackoff"
               : "it was loaded, but hardly ran; record for longer";
}

static bool fail_unmapped(const pfk_aggregation *aggregation, pfk_counter *all, pfk_error *err)
{
    pfk_buffer text = {0};
    pfk_put_string(&text, why_unmapped(aggregation, all));
    list_files(&text, &all->files, aggregation->map->symbol_index->pool);
    pfk_put_char(&text, 0);
    pfk_error_set(err, PFK_E_EMPTY, 0, PFK_NO_OFFSET,
                  "none of the %" PRIu64 " samples is in this binary: %s", aggregation->report.read,
                  text.failed ? "" : text.data);
    pfk_buffer_free(&text);
    return all->statistics.in_kernel > aggregation->report.read / 2 &&
           !aggregation->options->kernel && pfk_suggest(err, PFK_REMEDY_GIVE_KERNEL);
}

static bool fail_empty(const pfk_aggregation *aggregation, pfk_counter *all, pfk_error *err)
{
    const pfk_generate_report *report = &aggregation->report;
    if (!report->read)
        return pfk_fail(err, PFK_E_EMPTY, "there are no samples; %s",
                        aggregation->options->ignore_branches
                            ? "without branches, only S records and the field ip count"
                        : aggregation->summary_count &&
                                aggregation->summaries->format == PFK_PERF_DATA
                            ? "record for longer, or more often with -F"
                            : "record for longer, and give perf script the field ip or brstack") ||
               pfk_fail_in(err, aggregation->summary_count == 1
                                    ? pfk_input_name(aggregation->summaries->path)
                                    : NULL);
    if (!report->mapped)
        return fail_unmapped(aggregation, all, err) || pfk_fail_in(err, aggregation->target->path);
    const char *cause = "are in code without debug information or probes; rebuild that with -g";
    if (!report->valid && report->in_prologue == report->mapped)
        cause = "were taken in prologues and epilogues, where stacks cannot be trusted; record for "
                "longer";
    else if (!report->valid)
        cause = report->has_branches
                    ? "have no valid range of instructions; record all kinds of branches, with -b "
                      "or -j any, and of this build"
                    : "are not at instructions of functions; the recording may be of another build";
    return pfk_fail(err, PFK_E_EMPTY, "the %" PRIu64 " samples in this binary %s", report->mapped,
                    cause) ||
           pfk_fail_in(err, aggregation->target->path);
}

/* Counts that are measured and counts that are inferred have different scales. */
static bool check_all_have_branches(const pfk_aggregation *aggregation, pfk_error *err)
{
    for (const pfk_recording_summary *each = aggregation->summaries;
         each < aggregation->summaries + aggregation->summary_count; each++)
        if (each->statistics.timer.mapped && !each->statistics.branch.read)
            return pfk_fail_with(err, PFK_REMEDY_IGNORE_BRANCHES, PFK_E_MISMATCH,
                                 "this has no branch records, so it cannot be added to the "
                                 "recordings that have them; leave it out") ||
                   pfk_fail_in(err, pfk_input_name(each->path));
    return true;
}

bool pfk_check_aggregation(pfk_aggregation *aggregation, pfk_counter *all, pfk_error *err)
{
    const pfk_sample_statistics *statistics = &all->statistics;
    const pfk_generate_options *options = aggregation->options;
    const pfk_warnings *warnings = &options->plan.warnings;
    bool has_branches = statistics->branch.read;
    aggregation->report = has_branches ? statistics->branch : statistics->timer;
    aggregation->report.read = pfk_saturating_add(statistics->branch.read, statistics->timer.read);
    aggregation->report.has_branches = has_branches;
    if (!pfk_check_events(&all->events, aggregation->map->symbol_index->pool, options,
                          &aggregation->report, &aggregation->measurement, err))
        return pfk_fail_in(err, aggregation->summary_count == 1
                                    ? pfk_input_name(aggregation->summaries->path)
                                    : NULL);
    if (has_branches && !options->allow_loss && !check_all_have_branches(aggregation, err))
        return false;
    for (size_t i = 0; i < aggregation->summary_count; i++)
        warn_of_recording(aggregation, &aggregation->summaries[i]);
    if (has_branches && statistics->timer.mapped)
        pfk_warn(warnings, PFK_E_LOSS, NULL, 0,
                 "left out %" PRIu64 " sample%s without branch records, since others have them",
                 statistics->timer.mapped, pfk_plural(statistics->timer.mapped));
    if (statistics->with_stacks && statistics->with_stacks < statistics->branch.mapped)
        pfk_warn(warnings, PFK_E_MISMATCH, NULL, 0,
                 "only %" PRIu64 " of %" PRIu64
                 " samples have a stack; the others count without their callers",
                 statistics->with_stacks, statistics->branch.mapped);
    return aggregation->report.attributed || fail_empty(aggregation, all, err);
}
