/* A remap's report: the sums, the list of the worst functions, and the JSON. */
#include "remap/report.h"

#include "base/error.h"
#include "base/files/output.h"
#include "base/text/json.h"
#include "model/count.h"
#include "remap/families.h"

#include <inttypes.h>
#include <math.h>

enum {
    REPORT_VERSION = 1
};

/* Symbols come in a defined order, and of two that are equally bad the first stays ahead. */
static void rank(pfk_remap_report *report, const pfk_remapped_function *function)
{
    size_t to = report->worst_count;
    while (to && report->worst[to - 1].samples.dropped < function->samples.dropped)
        to--;
    if (to == PFK_WORST_FUNCTIONS)
        return;
    report->worst_count += report->worst_count < PFK_WORST_FUNCTIONS;
    memmove(&report->worst[to + 1], &report->worst[to],
            (report->worst_count - 1 - to) * sizeof *report->worst);
    report->worst[to] = *function;
}

/* Make room for one more item in a list that doubles whenever its count is a power of two. */
static void *grown(void *items, size_t count, size_t item_size)
{
    return count & (count - 1) ? items : reallocarray(items, count ? 2 * count : 1, item_size);
}

static bool is_renamed(const pfk_remapped_function *function)
{
    return function->new_name.string || function->new_name.guid;
}

bool pfk_report_function(pfk_remap_report *report, const pfk_remapped_function *function)
{
    pfk_add_to(&report->samples.unchanged, function->samples.unchanged);
    pfk_add_to(&report->samples.moved, function->samples.moved);
    pfk_add_to(&report->samples.renamed, function->samples.renamed);
    pfk_add_to(&report->samples.dropped, function->samples.dropped);
    if (function->samples.dropped)
        rank(report, function);
    pfk_remap_changes *changes = report->changes;
    if (!changes || !(is_renamed(function) || function->samples.moved ||
                      function->samples.renamed || function->samples.dropped))
        return true;
    pfk_remapped_function *all = grown(changes->functions, changes->function_count, sizeof *all);
    if (all) {
        changes->functions = all;
        all[changes->function_count++] = *function;
    }
    return all;
}

bool pfk_report_call(pfk_remap_report *report, const pfk_remapped_call *call)
{
    pfk_remap_changes *changes = report->changes;
    if (!changes)
        return true;
    pfk_remapped_call *all = grown(changes->calls, changes->call_count, sizeof *all);
    if (all) {
        changes->calls = all;
        all[changes->call_count++] = *call;
    }
    return all;
}

void pfk_remap_changes_free(pfk_remap_changes *changes)
{
    if (!changes)
        return;
    free(changes->functions);
    free(changes->calls);
    *changes = (pfk_remap_changes){0};
}

static void put_name(pfk_json *json, const char *key, pfk_name name)
{
    if (name.string)
        pfk_json_bytes(json, key, name.string, name.size);
    else
        pfk_json_hash(json, key, name.guid);
}

void pfk_put_remapped_samples(pfk_json *json, const char *key, const pfk_remapped_samples *samples)
{
    pfk_json_open_object(json, key, PFK_JSON_INLINE);
    pfk_json_integer(json, "total",
                     pfk_saturating_add(pfk_saturating_add(samples->unchanged, samples->moved),
                                        pfk_saturating_add(samples->renamed, samples->dropped)));
    pfk_json_integer(json, "unchanged", samples->unchanged);
    pfk_json_integer(json, "moved", samples->moved);
    pfk_json_integer(json, "renamed", samples->renamed);
    pfk_json_integer(json, "dropped", samples->dropped);
    pfk_json_close_object(json);
}

static void put_function(pfk_json *json, const pfk_remapped_function *function)
{
    pfk_json_open_object(json, NULL, PFK_JSON_INLINE);
    put_name(json, "name", function->name);
    if (is_renamed(function))
        put_name(json, "new_name", function->new_name);
    /* Rounded down, so that only a certain match reads 1.00. */
    pfk_json_double(json, "confidence", floor(100 * function->confidence) / 100, 2);
    pfk_put_remapped_samples(json, "samples", &function->samples);
    pfk_json_close_object(json);
}

static void put_renames(pfk_json *json, const pfk_remap_changes *changes)
{
    pfk_json_open_array(json, "renamed_functions", PFK_JSON_LINES);
    for (size_t i = 0; i < changes->function_count; i++)
        if (is_renamed(&changes->functions[i]))
            put_function(json, &changes->functions[i]);
    pfk_json_close_array(json);
}

bool pfk_write_remap_report(const pfk_remap_report *report, const char *path, pfk_error *err)
{
    pfk_buffer out = {0};
    pfk_json json = {.out = &out};
    pfk_json_open_object(&json, NULL, PFK_JSON_LINES);
    pfk_json_integer(&json, "version", REPORT_VERSION);
    pfk_put_remapped_samples(&json, "samples", &report->samples);
    pfk_json_integer(&json, "inferred_samples", report->inferred_samples);
    pfk_json_nonzero(&json, "dropped_memory_accesses", report->dropped_accesses);
    pfk_json_nonzero(&json, "unchecked_functions", report->functions.unchecked);
    pfk_json_open_object(&json, "functions", PFK_JSON_INLINE);
    pfk_json_integer(&json, "total", report->functions.total);
    pfk_json_integer(&json, "stale", report->functions.stale);
    pfk_json_integer(&json, "renamed", report->functions.renamed);
    pfk_json_integer(&json, "missing", report->functions.missing);
    pfk_json_close_object(&json);
    pfk_json_open_object(&json, "call_sites", PFK_JSON_INLINE);
    pfk_json_integer(&json, "total", report->call_sites.total);
    pfk_json_integer(&json, "mismatched", report->call_sites.mismatched);
    pfk_json_integer(&json, "mismatched_samples", report->call_sites.mismatched_samples);
    pfk_json_integer(&json, "recovered", report->call_sites.recovered);
    pfk_json_integer(&json, "recovered_samples", report->call_sites.recovered_samples);
    pfk_json_close_object(&json);
    pfk_json_open_array(&json, "worst_functions", PFK_JSON_LINES);
    for (size_t i = 0; i < report->worst_count; i++)
        put_function(&json, &report->worst[i]);
    pfk_json_close_array(&json);
    if (report->changes)
        put_renames(&json, report->changes);
    pfk_json_close_object(&json);
    pfk_put_char(&out, '\n');
    bool ok = pfk_save_file(path, &out, err);
    pfk_buffer_free(&out);
    return ok;
}

bool pfk_warn_of_missing_functions(const pfk_profile *sum, const pfk_version_policy *policy,
                                   bool was_remapped, const pfk_warnings *warnings, pfk_error *err)
{
    (void)was_remapped;
    const pfk_program *program = policy->program;
    if (program->sampled || policy->allow_loss)
        return true;
    pfk_profiled_functions functions = {0};
    bool ok = pfk_remapper_of(sum)->list_functions(sum, program, false, &functions);
    uint64_t kept = 0;
    uint64_t samples = 0;
    for (size_t i = 0; i < functions.count; i++) {
        if (functions.items[i].name_in_program)
            continue;
        kept++;
        pfk_add_to(&samples, (uint64_t)PFK_MIN(functions.items[i].samples, UINT64_MAX));
    }
    free(functions.items);
    if (ok && kept)
        pfk_warn_with(warnings, PFK_REMEDY_DROP_REMOVED, PFK_E_VERSIONS, NULL, 0,
                      "kept %" PRIu64 " function%s that the program lacks, with %" PRIu64
                      " sample%s",
                      kept, pfk_plural(kept), samples, pfk_plural(samples));
    return ok || pfk_fail_memory(err);
}
