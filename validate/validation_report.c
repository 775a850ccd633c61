/* A validation as text, JSON or SARIF. */
#include "base/files/report.h"
#include "base/text/figures.h"
#include "base/text/json.h"
#include "base/text/printable.h"
#include "validate/json.h"
#include "validate/rules.h"

#include <profkit/profkit.h>

#include <inttypes.h>

enum {
    JSON_VERSION = 1,
    MAX_SARIF_RESULTS = 25000, /* GitHub rejects a file that has more */
};

typedef struct progress {
    bool is_first;
    uint64_t room[PFK_SEVERITIES], left_out; /* of SARIF's results */
} progress;

typedef void file_writer(pfk_buffer *out, const pfk_verdict *file, progress *done);

typedef struct layout {
    void (*start)(pfk_buffer *out, const pfk_validation *validation);
    file_writer *file;
    void (*finish)(pfk_buffer *out, const pfk_validation *validation, const progress *done);
} layout;

static void put_message(pfk_buffer *out, const pfk_finding *finding)
{
    if (finding->function) {
        pfk_put_string(out, finding->function);
        pfk_put_string(out, ": ");
    }
    pfk_put_string(out, finding->cause);
}

static void put_text_file(pfk_buffer *out, const pfk_verdict *file, progress *done)
{
    done->is_first = false;
    for (size_t i = 0; i < file->finding_count; i++) {
        const pfk_finding *finding = &file->findings[i];
        pfk_put_printable(out, file->path, strlen(file->path));
        if (finding->line)
            pfk_put_format(out, ":%" PRIu64, finding->line);
        else if (finding->offset != PFK_NO_OFFSET)
            pfk_put_format(out, ": offset 0x%" PRIx64, finding->offset);
        pfk_put_format(out, ": %s: ", pfk_severity_name(finding->severity));
        put_message(out, finding);
        pfk_put_format(out, " [%s]\n", finding->rule->name);
        if (finding->omitted)
            pfk_put_format(out, "  ...and %s more\n", pfk_figure_of(finding->omitted).text);
        if (i + 1 == file->finding_count || finding[1].rule != finding->rule)
            pfk_put_format(out, "  %s\n", finding->rule->advice);
    }
}

static void finish_text(pfk_buffer *out, const pfk_validation *validation, const progress *done)
{
    (void)done;
    uint64_t errors = validation->counts[PFK_ERROR], warnings = validation->counts[PFK_WARNING];
    if (errors || warnings)
        pfk_put_format(out, "%s: %s error%s and %s warning%s in %s file%s\n",
                       validation->passed ? "passed" : "failed", pfk_figure_of(errors).text,
                       pfk_plural(errors), pfk_figure_of(warnings).text, pfk_plural(warnings),
                       pfk_figure_of(validation->file_count).text,
                       pfk_plural(validation->file_count));
}

/* `before`, which is JSON, and then a string. */
static void put_text(pfk_buffer *out, const char *before, const char *text)
{
    pfk_put_string(out, before);
    pfk_put_json_string(out, text, strlen(text));
}

static void put_share(pfk_buffer *out, const char *before, double share)
{
    pfk_put_string(out, before);
    pfk_put_fixed(out, share, 6);
}

static void put_counts(pfk_buffer *out, const uint64_t counts[PFK_SEVERITIES])
{
    pfk_put_format(out, "\"errors\": %" PRIu64 ", \"warnings\": %" PRIu64, counts[PFK_ERROR],
                   counts[PFK_WARNING]);
}

static void start_json(pfk_buffer *out, const pfk_validation *validation)
{
    pfk_put_format(out, "{\"version\": %d, \"passed\": %s, ", JSON_VERSION,
                   validation->passed ? "true" : "false");
    put_counts(out, validation->counts);
    pfk_put_string(out, ", \"files\": [");
}

static void put_json_finding(pfk_buffer *out, const pfk_finding *finding)
{
    put_text(out, "\n    {\"rule\": ", finding->rule->name);
    put_text(out, ", \"severity\": ", pfk_severity_name(finding->severity));
    if (finding->line)
        pfk_put_format(out, ", \"line\": %" PRIu64, finding->line);
    if (finding->offset != PFK_NO_OFFSET)
        pfk_put_format(out, ", \"offset\": %" PRIu64, finding->offset);
    if (finding->function)
        put_text(out, ", \"function\": ", finding->function);
    put_text(out, ", \"cause\": ", finding->cause);
    put_text(out, ", \"advice\": ", finding->rule->advice);
    if (finding->omitted)
        pfk_put_format(out, ", \"omitted\": %" PRIu64, finding->omitted);
    pfk_put_char(out, '}');
}

static void put_staleness(pfk_buffer *out, const pfk_staleness *figures)
{
    pfk_put_format(out,
                   ", \"profiled_functions\": %" PRIu64 ", \"stale_functions\": %" PRIu64
                   ", \"missing_functions\": %" PRIu64 ", \"samples\": %" PRIu64
                   ", \"stale_samples\": %" PRIu64,
                   figures->functions, figures->stale_functions, figures->missing_functions,
                   figures->samples, figures->stale_samples);
}

static void put_shares(pfk_buffer *out, const pfk_code_match *match)
{
    put_share(out, ", \"functions\": ", match->functions);
    put_share(out, ", \"checksums\": ", match->checksums);
    put_share(out, ", \"call_sites\": ", match->call_sites);
    put_share(out, ", \"locations\": ", match->locations);
    put_share(out, ", \"after_remap\": ", match->after_remap);
}

static void put_json_file(pfk_buffer *out, const pfk_verdict *file, progress *done)
{
    put_text(out, done->is_first ? "\n  {\"path\": " : ",\n  {\"path\": ", file->path);
    done->is_first = false;
    pfk_put_string(out, ", ");
    put_counts(out, file->counts);
    if (file->has_similarity)
        put_share(out, ", \"similarity\": ", file->similarity);
    if (file->has_match) {
        put_share(out, ", \"program\": {\"match\": ", file->match.match);
        if (file->has_staleness)
            put_staleness(out, &file->staleness);
        else
            put_shares(out, &file->match);
        pfk_put_char(out, '}');
    }
    pfk_put_string(out, ", \"findings\": [");
    for (size_t i = 0; i < file->finding_count; i++) {
        pfk_put_string(out, i ? "," : "");
        put_json_finding(out, &file->findings[i]);
    }
    pfk_put_string(out, "]}");
}

static void finish_json(pfk_buffer *out, const pfk_validation *validation, const progress *done)
{
    (void)validation, (void)done;
    pfk_put_string(out, "\n]}\n");
}

static void start_sarif(pfk_buffer *out, const pfk_validation *validation)
{
    (void)validation;
    put_text(out,
             "{\"$schema\": \"https://json.schemastore.org/sarif-2.1.0.json\", "
             "\"version\": \"2.1.0\", \"runs\": [{\n"
             "  \"tool\": {\"driver\": {\"name\": \"profkit\", \"version\": ",
             pfk_version());
    pfk_put_string(out, ", \"rules\": [");
    for (const pfk_rule *rule = pfk_rules; rule < pfk_rules + PFK_RULES; rule++) {
        put_text(out, rule == pfk_rules ? "\n    {\"id\": " : ",\n    {\"id\": ", rule->name);
        put_text(out, ", \"shortDescription\": {\"text\": ", rule->summary);
        put_text(out, "}, \"help\": {\"text\": ", rule->advice);
        put_text(out,
                 "}, \"defaultConfiguration\": {\"level\": ", pfk_severity_name(rule->severity));
        pfk_put_string(out, "}}");
    }
    pfk_put_string(out, "\n  ]}},\n  \"results\": [");
}

/* Relative if the path is, since that is how viewers find a file in a checkout. */
static void put_uri(pfk_buffer *out, const char *path)
{
    while (path[0] == '.' && path[1] == '/')
        path += 1 + strspn(path + 1, "/");
    pfk_put_string(out, *path == '/' ? "\"file://" : "\"");
    for (; *path; path++) {
        unsigned lower = (unsigned char)*path | 0x20;
        if ((lower >= 'a' && lower <= 'z') || strchr("0123456789-._~/", *path))
            pfk_put_char(out, *path);
        else
            pfk_put_format(out, "%%%02X", (unsigned char)*path);
    }
    pfk_put_char(out, '"');
}

/* In a SARIF message, brackets make links and braces make placeholders. */
static void put_sarif_message(pfk_buffer *out, const pfk_finding *finding)
{
    pfk_buffer plain = {0};
    pfk_buffer escaped = {0};
    put_message(&plain, finding);
    if (finding->omitted)
        pfk_put_format(&plain, " (and %s more)", pfk_figure_of(finding->omitted).text);
    pfk_put_format(&plain, ". %s", finding->rule->advice);
    for (size_t i = 0; !plain.failed && i < plain.size; i++) {
        char c = plain.data[i];
        if (strchr("{}[]", c))
            pfk_put_char(&escaped, strchr("{}", c) ? c : (char)'\\');
        pfk_put_char(&escaped, c);
    }
    out->failed |= plain.failed || escaped.failed;
    if (!out->failed)
        pfk_put_json_string(out, escaped.data, escaped.size);
    pfk_buffer_free(&plain);
    pfk_buffer_free(&escaped);
}

static void put_sarif_file(pfk_buffer *out, const pfk_verdict *file, progress *done)
{
    for (size_t i = 0; i < file->finding_count; i++) {
        const pfk_finding *finding = &file->findings[i];
        if (!done->room[finding->severity]) {
            done->left_out++;
            continue;
        }
        done->room[finding->severity]--;
        put_text(out, done->is_first ? "\n    {\"ruleId\": " : ",\n    {\"ruleId\": ",
                 finding->rule->name);
        pfk_put_format(out, ", \"ruleIndex\": %zu, \"level\": \"%s\", \"message\": {\"text\": ",
                       pfk_rule_index(finding->rule), pfk_severity_name(finding->severity));
        put_sarif_message(out, finding);
        pfk_put_string(
            out, "}, \"locations\": [{\"physicalLocation\": {\"artifactLocation\": {\"uri\": ");
        put_uri(out, file->path);
        pfk_put_char(out, '}');
        if (finding->line)
            pfk_put_format(out, ", \"region\": {\"startLine\": %" PRIu64 "}", finding->line);
        else if (finding->offset != PFK_NO_OFFSET)
            pfk_put_format(out, ", \"region\": {\"byteOffset\": %" PRIu64 "}", finding->offset);
        pfk_put_char(out, '}');
        if (finding->function) {
            put_text(out, ", \"logicalLocations\": [{\"kind\": \"function\", \"name\": ",
                     finding->function);
            pfk_put_string(out, "}]");
        }
        pfk_put_string(out, "}]}");
        done->is_first = false;
    }
}

static void finish_sarif(pfk_buffer *out, const pfk_validation *validation, const progress *done)
{
    (void)validation;
    pfk_put_string(out, "\n  ]");
    if (done->left_out)
        pfk_put_format(
            out,
            ",\n  \"invocations\": [{\"executionSuccessful\": true, "
            "\"toolExecutionNotifications\": [{\"level\": \"warning\", \"message\": {\"text\": "
            "\"%s more results were left out; the json format lists them all.\"}}]}]",
            pfk_figure_of(done->left_out).text);
    pfk_put_string(out, "\n}]}\n");
}

/* The room in a SARIF file goes to errors first, then to warnings. */
static void share_room(const pfk_validation *validation, uint64_t room[PFK_SEVERITIES])
{
    for (size_t i = 0; i < validation->file_count; i++)
        for (size_t j = 0; j < validation->files[i].finding_count; j++)
            room[validation->files[i].findings[j].severity]++;
    uint64_t left = MAX_SARIF_RESULTS;
    for (size_t severity = PFK_SEVERITIES; severity--; left -= room[severity])
        room[severity] = PFK_MIN(room[severity], left);
}

typedef struct request {
    const pfk_validation *validation;
    const layout *layout;
} request;

static bool write_validation(const void *context, pfk_output *output, pfk_buffer *text,
                             pfk_error *err)
{
    const request *job = context;
    if (job->layout->start)
        job->layout->start(text, job->validation);
    progress done = {true};
    share_room(job->validation, done.room);
    for (size_t i = 0; i < job->validation->file_count; i++) {
        job->layout->file(text, &job->validation->files[i], &done);
        if (!pfk_drain_if_long(output, text, err))
            return false;
    }
    job->layout->finish(text, job->validation, &done);
    return true;
}

static const layout layouts[] = {
    [PFK_VALIDATION_TEXT] = {NULL, put_text_file, finish_text},
    [PFK_VALIDATION_JSON] = {start_json, put_json_file, finish_json},
    [PFK_VALIDATION_SARIF] = {start_sarif, put_sarif_file, finish_sarif},
};

bool pfk_put_validation_json(pfk_buffer *out, const pfk_validation *validation, pfk_error *err)
{
    return pfk_put_report(out, write_validation,
                          &(request){validation, &layouts[PFK_VALIDATION_JSON]}, err);
}

bool pfk_write_validation(const pfk_validation *validation, const char *path,
                          pfk_validation_format format, pfk_error *err)
{
    if ((size_t)format >= PFK_COUNT_OF(layouts))
        return pfk_fail(err, PFK_E_ARGUMENT, "there is no report format %d", (int)format);
    return pfk_write_report(path, write_validation, &(request){validation, &layouts[format]}, err);
}
