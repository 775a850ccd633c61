/* Taking one binary's counts from the reading, and saying why there are none. */
#include "generate/count/aggregate.h"

#include <inttypes.h>

enum {
    LISTED_FILES = 5
};

static int compare_files(const void *a, const void *b, void *pool)
{
    const pfk_table_entry *first = a;
    const pfk_table_entry *second = b;
    if (first->value != second->value)
        return first->value > second->value ? -1 : 1;
    return first->major != second->major
               ? pfk_compare_names(pool, (uint32_t)(first->major - 1),
                                   (uint32_t)(second->major - 1))
               : pfk_compare_names(pool, (uint32_t)first->minor, (uint32_t)second->minor);
}

void pfk_sort_files(pfk_table *files, pfk_pool *pool)
{
    pfk_table_pack(files);
    if (files->count)
        qsort_r(files->entries, files->count, sizeof *files->entries, compare_files, pool);
}

static void list_files(pfk_buffer *text, pfk_table *files, pfk_pool *pool)
{
    pfk_sort_files(files, pool);
    for (size_t i = 0; i < PFK_MIN(files->count, LISTED_FILES); i++) {
        uint32_t name = (uint32_t)(files->entries[i].major - 1);
        pfk_put_format(text, "%s%s (%" PRIu64 ")", i ? ", " : "; the samples are in ",
                       name ? pfk_name_excerpt(pool, name).text : "no known file",
                       files->entries[i].value);
    }
    if (files->count > LISTED_FILES)
        pfk_put_format(text, " and %zu more", files->count - LISTED_FILES);
}

/* The samples of counts that were summed up beforehand are read by the sole binary's counter. */
static uint64_t samples_read(const pfk_reading *reading)
{
    pfk_sample_statistics sum = reading->total.common.statistics;
    for (size_t i = 0; i < reading->targets->list.count; i++)
        if (pfk_existing_counter(&reading->total, i))
            pfk_add_statistics(&sum, &pfk_existing_counter(&reading->total, i)->statistics);
    return pfk_saturating_add(sum.branch.read, sum.timer.read);
}

static const char *why_not_in_kernel(const pfk_reading *reading, bool was_mapped)
{
    if (!reading->total.common.statistics.in_kernel)
        return "the kernel was not sampled; record as root, and without the modifier :u";
    if (reading->targets->list.items[0]->is_module)
        return was_mapped ? "it was loaded, but hardly ran; record for longer"
                          : "no module with its build ID or name was loaded, or perf could not see "
                            "where; record as root";
    return was_mapped || !(reading->formats & 1U << PFK_PERF_SCRIPT)
               ? "perf could not see where the kernel lies; record as root, or set "
                 "kernel.kptr_restrict to 0"
               : "no event says where the kernel lies; record as root, and run perf script with "
                 "--show-mmap-events";
}

static const char *why_unmapped(const pfk_reading *reading, bool in_kernel)
{
    const pfk_counter *common = &reading->total.common;
    bool was_mapped = false;
    for (size_t i = 0; i < reading->targets->list.count; i++)
        was_mapped |= reading->binaries[i].was_mapped;
    bool is_text = reading->formats & 1U << PFK_PERF_SCRIPT;
    if (reading->formats == 1U << PFK_PRE_AGGREGATED)
        return "the records are of another binary or build ID, or lack the addresses that the file "
               "gives its code";
    if (reading->formats == 1U << PFK_UNSYMBOLIZED)
        return "the counts are of another binary, or their offsets have another base";
    if (in_kernel)
        return why_not_in_kernel(reading, was_mapped);
    if (common->statistics.in_kernel == samples_read(reading))
        return "only the kernel was sampled; record with the modifier :u";
    if (!reading->has_user_mappings)
        return is_text
                   ? "no event says where it was loaded; run perf script with --show-mmap-events"
                   : "perf recorded no mappings; record without --synth=no";
    if (reading->targets->options->one_process)
        return "it did not run in the chosen process";
    if (!was_mapped)
        return "no file with its build ID, path or name was loaded";
    return is_text && pfk_table_find(&common->files, 1, 0)
               ? "perf script may have printed offsets for addresses; run it with -G or -F +dso, "
                 "and with brstack in place of brstackoff"
               : "it was loaded, but hardly ran; record for longer";
}

bool pfk_fail_unmapped(pfk_reading *reading, pfk_error *err)
{
    const pfk_targets *targets = reading->targets;
    bool is_sole = targets->list.count == 1;
    bool in_kernel = true;
    for (size_t i = 0; i < targets->list.count; i++)
        in_kernel &= targets->list.items[i]->in_kernel;
    uint64_t read = samples_read(reading);
    pfk_buffer text = {0};
    pfk_put_string(&text, why_unmapped(reading, in_kernel));
    list_files(&text, &reading->total.common.files, targets->pool);
    pfk_put_char(&text, 0);
    pfk_error_set(
        err, PFK_E_EMPTY, 0, PFK_NO_OFFSET, "none of the %" PRIu64 " samples is in %s: %s", read,
        is_sole ? "this binary" : "any of the binaries; for each", text.failed ? "" : text.data);
    pfk_buffer_free(&text);
    if (is_sole && !in_kernel && reading->total.common.statistics.in_kernel > read / 2)
        pfk_suggest(err, PFK_REMEDY_GIVE_KERNEL);
    return pfk_fail_in(err, is_sole ? targets->list.items[0]->path : NULL);
}

/* The events of the counter get their names from `pool`, and are joined by those left out. */
static bool gather_events(const pfk_reading *reading, const pfk_counter *counter, pfk_pool *pool,
                          pfk_table *events)
{
    const pfk_table *parts[] = {&reading->total.common.events, counter ? &counter->events : NULL};
    for (size_t i = 0; i < PFK_COUNT_OF(parts) && parts[i]; i++)
        for (size_t at = 0; at < parts[i]->capacity; at++) {
            const pfk_table_entry *use = &parts[i]->entries[at];
            uint32_t label = (uint32_t)(use->major - 1);
            if (use->major &&
                ((label && !(label = pfk_import_name(pool, reading->targets->pool, label))) ||
                 !pfk_add_use(events, label, (pfk_event_use)use->minor, use->value)))
                return false;
        }
    return true;
}

bool pfk_check_samples(pfk_reading *reading, pfk_error *err)
{
    const pfk_targets *targets = reading->targets;
    pfk_generate_options options = *targets->options;
    pfk_generate_report report = {samples_read(reading),
                                  .has_branches = reading->total.common.statistics.branch.read};
    if (targets->list.count) /* each one that has samples will warn */
        options.plan.warnings = (pfk_warnings){0};
    pfk_table events = {0};
    bool ok =
        (gather_events(reading, NULL, targets->pool, &events) || pfk_fail_memory(err)) &&
        pfk_check_events(&events, targets->pool, &options, &report, &(pfk_measurement){0}, err);
    free(events.entries);
    if (ok && !report.read)
        ok = pfk_fail(err, PFK_E_EMPTY, "there are no samples; %s",
                      options.ignore_branches
                          ? "without branches, only S records and the field ip count"
                      : reading->formats & 1U << PFK_PERF_DATA
                          ? "record for longer, or more often with -F"
                          : "record for longer, and give perf script the field ip or brstack");
    return ok || pfk_fail_in(err, pfk_name_of_recordings(reading));
}

static bool fail_unattributed(const pfk_aggregation *aggregation, pfk_error *err)
{
    const pfk_generate_report *report = &aggregation->report;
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
static bool check_all_have_branches(const pfk_reading *reading, uint32_t binary, pfk_error *err)
{
    size_t without = reading->binaries[binary].without_branches;
    return !without ||
           pfk_fail_with(err, PFK_REMEDY_IGNORE_BRANCHES, PFK_E_MISMATCH,
                         "this recording has no branch records, so it cannot be added to the "
                         "recordings that have them; leave it out") ||
           pfk_fail_in(err, pfk_input_name(reading->inputs->list.items[without - 1].path));
}

static void warn_of_left_out(const pfk_aggregation *aggregation)
{
    const pfk_sample_statistics *statistics = &aggregation->total->statistics;
    const pfk_warnings *warnings = &aggregation->options->plan.warnings;
    if (aggregation->report.has_branches && statistics->timer.mapped)
        pfk_warn(warnings, PFK_E_LOSS, NULL, 0,
                 "left out %" PRIu64 " sample%s without branch records, since others have them",
                 statistics->timer.mapped, pfk_plural(statistics->timer.mapped));
    if (statistics->with_stacks && statistics->with_stacks < statistics->branch.mapped)
        pfk_warn(warnings, PFK_E_MISMATCH, NULL, 0,
                 "only %" PRIu64 " of %" PRIu64
                 " samples have a stack, so the others count without their callers; check that "
                 "every recording was made with -g",
                 statistics->with_stacks, statistics->branch.mapped);
}

static void take_unsymbolized(pfk_counts *counts, pfk_reading *reading)
{
    pfk_counter *given = &reading->unsymbolized;
    *counts = (pfk_counts){reading->has_contexts, given->stacks, .ranges = given->ranges,
                           .branches = given->branches};
    given->stacks = (pfk_trie){0};
    given->ranges = given->branches = (pfk_table){0};
}

bool pfk_aggregate(pfk_aggregation *aggregation, pfk_reading *reading, uint32_t binary,
                   pfk_error *err)
{
    const pfk_generate_options *options = aggregation->options;
    pfk_counter *total = aggregation->total = reading->total.by_binary[binary];
    aggregation->threads = pfk_thread_count(options->plan.threads);
    take_unsymbolized(&aggregation->counts, reading);

    pfk_sample_statistics statistics = reading->total.common.statistics;
    pfk_add_statistics(&statistics, &total->statistics);
    bool has_branches = statistics.branch.mapped;
    aggregation->report = has_branches ? statistics.branch : statistics.timer;
    aggregation->report.read = pfk_saturating_add(statistics.branch.read, statistics.timer.read);
    aggregation->report.has_branches = has_branches;

    pfk_pool *pool = aggregation->map->symbol_index->pool;
    pfk_table events = {0};
    bool ok = gather_events(reading, total, pool, &events);
    free(total->events.entries);
    total->events = events;
    if (!ok)
        return pfk_fail_memory(err);
    if (!pfk_check_events(&total->events, pool, options, &aggregation->report,
                          &aggregation->measurement, err))
        return pfk_fail_in(err, pfk_name_of_recordings(reading));
    if (has_branches && !options->allow_loss && !check_all_have_branches(reading, binary, err))
        return false;
    warn_of_left_out(aggregation);
    return aggregation->report.attributed || fail_unattributed(aggregation, err);
}
