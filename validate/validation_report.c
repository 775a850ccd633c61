/* A validation as text or JSON. */
#include "base/text/figures.h"
#include "base/text/json.h"
#include "base/text/printable.h"
#include "validate/explanation.h"
#include "validate/sarif.h"
#include "validate/validate.h"

#include <inttypes.h>

enum {
    JSON_VERSION = 1,
    DECIMALS = 6, /* of a share in JSON */
};

static void put_text_file(pfk_buffer *out, const pfk_verdict *file)
{
    for (size_t i = 0; i < file->finding_count; i++) {
        const pfk_finding *finding = &file->findings[i];
        pfk_put_printable(out, file->path, strlen(file->path));
        if (finding->line)
            pfk_put_format(out, ":%" PRIu64, finding->line);
        else if (finding->offset != PFK_NO_OFFSET)
            pfk_put_format(out, ": offset 0x%" PRIx64, finding->offset);
        pfk_put_format(out, ": %s: ", pfk_severity_name(finding->severity));
        if (finding->function)
            pfk_put_format(out, "%s: ", finding->function);
        pfk_put_string(out, finding->cause);
        pfk_put_format(out, " [%s]\n", finding->rule->name);
        if (finding->omitted)
            pfk_put_format(out, "  ...and %s more\n", pfk_figure_of(finding->omitted).text);
        bool is_last_of_rule = i + 1 == file->finding_count || finding[1].rule != finding->rule;
        bool all_fits = finding->rule == &pfk_rules[PFK_RULE_MATCH] && file->match.match >= 1;
        if (is_last_of_rule && !all_fits)
            pfk_put_format(out, "  %s\n", finding->rule->advice);
    }
    for (size_t i = 0; i < file->explanation_count; i++)
        pfk_put_explanation(out, file, &file->explanations[i]);
}

static bool write_text(const void *context, pfk_output *output, pfk_buffer *out, pfk_error *err)
{
    const pfk_validation *validation = context;
    for (size_t i = 0; i < validation->file_count; i++) {
        put_text_file(out, &validation->files[i]);
        if (!pfk_drain_if_long(output, out, err))
            return false;
    }
    uint64_t errors = validation->counts[PFK_ERROR], warnings = validation->counts[PFK_WARNING];
    if (errors || warnings)
        pfk_put_format(out, "%s: %s error%s and %s warning%s in %s file%s\n",
                       validation->passed ? "passed" : "failed", pfk_figure_of(errors).text,
                       pfk_plural(errors), pfk_figure_of(warnings).text, pfk_plural(warnings),
                       pfk_figure_of(validation->file_count).text,
                       pfk_plural(validation->file_count));
    return true;
}

static void put_counts(pfk_json *json, const uint64_t counts[PFK_SEVERITIES])
{
    pfk_json_integer(json, "errors", counts[PFK_ERROR]);
    pfk_json_integer(json, "warnings", counts[PFK_WARNING]);
}

static void put_finding(pfk_json *json, const pfk_finding *finding)
{
    pfk_json_break(json, 4);
    pfk_json_open_object(json, NULL, PFK_JSON_INLINE);
    pfk_json_string(json, "rule", finding->rule->name);
    pfk_json_string(json, "severity", pfk_severity_name(finding->severity));
    pfk_json_nonzero(json, "line", finding->line);
    if (finding->offset != PFK_NO_OFFSET)
        pfk_json_integer(json, "offset", finding->offset);
    if (finding->function)
        pfk_json_string(json, "function", finding->function);
    pfk_json_string(json, "cause", finding->cause);
    pfk_json_string(json, "advice", finding->rule->advice);
    pfk_json_nonzero(json, "omitted", finding->omitted);
    pfk_json_close_object(json);
}

static void put_match(pfk_json *json, const pfk_verdict *file)
{
    pfk_json_open_object(json, "program", PFK_JSON_INLINE);
    pfk_json_double(json, "match", file->match.match, DECIMALS);
    if (file->has_staleness) {
        pfk_json_integer(json, "profiled_functions", file->staleness.functions);
        pfk_json_integer(json, "stale_functions", file->staleness.stale_functions);
        pfk_json_integer(json, "missing_functions", file->staleness.missing_functions);
        pfk_json_integer(json, "samples", file->staleness.samples);
        pfk_json_integer(json, "stale_samples", file->staleness.stale_samples);
    } else {
        pfk_json_double(json, "functions", file->match.functions, DECIMALS);
        pfk_json_double(json, "checksums", file->match.checksums, DECIMALS);
    }
    if (file->has_locations) {
        pfk_json_double(json, "call_sites", file->match.call_sites, DECIMALS);
        pfk_json_double(json, "locations", file->match.locations, DECIMALS);
        pfk_json_double(json, "after_remap", file->match.after_remap, DECIMALS);
    }
    pfk_json_close_object(json);
}

static void put_explanations(pfk_json *json, const pfk_verdict *file)
{
    pfk_json_open_array(json, "functions", PFK_JSON_INLINE);
    for (size_t i = 0; i < file->explanation_count; i++) {
        pfk_json_break(json, 4);
        pfk_put_explanation_json(json, &file->explanations[i]);
    }
    pfk_json_close_array(json);
}

static void put_json_file(pfk_json *json, const pfk_verdict *file)
{
    pfk_json_break(json, 2);
    pfk_json_open_object(json, NULL, PFK_JSON_INLINE);
    pfk_json_string(json, "path", file->path);
    put_counts(json, file->counts);
    if (file->has_similarity)
        pfk_json_double(json, "similarity", file->similarity, DECIMALS);
    if (file->has_match)
        put_match(json, file);
    pfk_json_open_array(json, "findings", PFK_JSON_INLINE);
    for (size_t i = 0; i < file->finding_count; i++)
        put_finding(json, &file->findings[i]);
    pfk_json_close_array(json);
    if (file->explanation_count)
        put_explanations(json, file);
    pfk_json_close_object(json);
}

static bool write_json(const void *context, pfk_output *output, pfk_buffer *out, pfk_error *err)
{
    const pfk_validation *validation = context;
    pfk_json json = {out};
    pfk_json_open_object(&json, NULL, PFK_JSON_INLINE);
    pfk_json_integer(&json, "version", JSON_VERSION);
    pfk_json_bool(&json, "passed", validation->passed);
    put_counts(&json, validation->counts);
    pfk_json_open_array(&json, "files", PFK_JSON_INLINE);
    for (size_t i = 0; i < validation->file_count; i++) {
        put_json_file(&json, &validation->files[i]);
        if (!pfk_drain_if_long(output, out, err))
            return false;
    }
    pfk_json_break(&json, 0);
    pfk_json_close_array(&json);
    pfk_json_close_object(&json);
    pfk_put_char(out, '\n');
    return true;
}

bool pfk_put_validation_json(pfk_buffer *out, const pfk_validation *validation, pfk_error *err)
{
    return pfk_put_report(out, write_json, validation, err);
}

bool pfk_write_validation(const pfk_validation *validation, const char *path,
                          pfk_validation_format format, pfk_error *err)
{
    static pfk_report_writer *const writers[] = {
        [PFK_VALIDATION_TEXT] = write_text,
        [PFK_VALIDATION_JSON] = write_json,
        [PFK_VALIDATION_SARIF] = pfk_write_sarif,
    };
    if ((size_t)format >= PFK_COUNT_OF(writers))
        return pfk_fail(err, PFK_E_ARGUMENT, "there is no report format %d", (int)format);
    return pfk_write_report(path, writers[format], validation, err);
}
