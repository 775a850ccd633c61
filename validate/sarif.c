/* Writes a validation as SARIF 2.1.0. */
#include "validate/sarif.h"

#include "base/text/figures.h"
#include "base/text/json.h"
#include "validate/rules.h"

#include <profkit/profkit.h>

enum {
    MAX_SARIF_RESULTS = 25000 /* GitHub rejects a file that has more */
};

/* An object with one member, a string. */
static void put_wrapped(pfk_json *json, const char *key, const char *member, const char *text)
{
    pfk_json_open_object(json, key, PFK_JSON_INLINE);
    pfk_json_string(json, member, text);
    pfk_json_close_object(json);
}

static void put_tool(pfk_json *json)
{
    pfk_json_break(json, 2);
    pfk_json_open_object(json, "tool", PFK_JSON_INLINE);
    pfk_json_open_object(json, "driver", PFK_JSON_INLINE);
    pfk_json_string(json, "name", "profkit");
    pfk_json_string(json, "version", pfk_version());
    pfk_json_open_array(json, "rules", PFK_JSON_INLINE);
    for (const pfk_rule *rule = pfk_rules; rule < pfk_rules + PFK_RULES; rule++) {
        pfk_json_break(json, 4);
        pfk_json_open_object(json, NULL, PFK_JSON_INLINE);
        pfk_json_string(json, "id", rule->name);
        put_wrapped(json, "shortDescription", "text", rule->summary);
        put_wrapped(json, "help", "text", rule->advice);
        put_wrapped(json, "defaultConfiguration", "level", pfk_severity_name(rule->severity));
        pfk_json_close_object(json);
    }
    pfk_json_break(json, 2);
    pfk_json_close_array(json);
    pfk_json_close_object(json);
    pfk_json_close_object(json);
}

/* Relative if the path is, since that is how viewers find a file in a checkout. */
static void put_uri(pfk_json *json, const char *path)
{
    pfk_buffer uri = {0};
    while (path[0] == '.' && path[1] == '/')
        path += 1 + strspn(path + 1, "/");
    pfk_put_string(&uri, *path == '/' ? "file://" : "");
    for (; *path; path++) {
        unsigned lower = (unsigned char)*path | 0x20;
        if ((lower >= 'a' && lower <= 'z') || strchr("0123456789-._~/", *path))
            pfk_put_char(&uri, *path);
        else
            pfk_put_format(&uri, "%%%02X", (unsigned char)*path);
    }
    pfk_put_char(&uri, '\0');
    json->out->failed |= uri.failed;
    put_wrapped(json, "artifactLocation", "uri", uri.failed ? "" : uri.data);
    pfk_buffer_free(&uri);
}

/* In a SARIF message, brackets make links and braces make placeholders. */
static void put_escaped(pfk_buffer *out, const char *text)
{
    for (; *text; text++) {
        if (strchr("{}[]", *text))
            pfk_put_char(out, strchr("{}", *text) ? *text : (char)'\\');
        pfk_put_char(out, *text);
    }
}

static void put_message(pfk_json *json, const pfk_finding *finding)
{
    pfk_buffer text = {0};
    if (finding->function) {
        put_escaped(&text, finding->function);
        pfk_put_string(&text, ": ");
    }
    put_escaped(&text, finding->cause);
    if (finding->omitted)
        pfk_put_format(&text, " (and %s more)", pfk_figure_of(finding->omitted).text);
    pfk_put_string(&text, ". ");
    put_escaped(&text, finding->rule->advice);
    pfk_put_char(&text, '\0');
    json->out->failed |= text.failed;
    put_wrapped(json, "message", "text", text.failed ? "" : text.data);
    pfk_buffer_free(&text);
}

static void put_location(pfk_json *json, const char *path, const pfk_finding *finding)
{
    pfk_json_open_object(json, NULL, PFK_JSON_INLINE);
    pfk_json_open_object(json, "physicalLocation", PFK_JSON_INLINE);
    put_uri(json, path);
    if (finding->line || finding->offset != PFK_NO_OFFSET) {
        pfk_json_open_object(json, "region", PFK_JSON_INLINE);
        pfk_json_integer(json, finding->line ? "startLine" : "byteOffset",
                         finding->line ? finding->line : finding->offset);
        pfk_json_close_object(json);
    }
    pfk_json_close_object(json);
    if (finding->function) {
        pfk_json_open_array(json, "logicalLocations", PFK_JSON_INLINE);
        pfk_json_open_object(json, NULL, PFK_JSON_INLINE);
        pfk_json_string(json, "kind", "function");
        pfk_json_string(json, "name", finding->function);
        pfk_json_close_object(json);
        pfk_json_close_array(json);
    }
    pfk_json_close_object(json);
}

static void put_result(pfk_json *json, const char *path, const pfk_finding *finding)
{
    pfk_json_break(json, 4);
    pfk_json_open_object(json, NULL, PFK_JSON_INLINE);
    pfk_json_string(json, "ruleId", finding->rule->name);
    pfk_json_integer(json, "ruleIndex", pfk_rule_index(finding->rule));
    pfk_json_string(json, "level", pfk_severity_name(finding->severity));
    put_message(json, finding);
    pfk_json_open_array(json, "locations", PFK_JSON_INLINE);
    put_location(json, path, finding);
    pfk_json_close_array(json);
    pfk_json_close_object(json);
}

static void put_notification(pfk_json *json, uint64_t left_out)
{
    char text[sizeof(pfk_figure) + 80];
    stpcpy(stpcpy(text, pfk_figure_of(left_out).text),
           " more results were left out; the json format lists them all.");
    pfk_json_break(json, 2);
    pfk_json_open_array(json, "invocations", PFK_JSON_INLINE);
    pfk_json_open_object(json, NULL, PFK_JSON_INLINE);
    pfk_json_bool(json, "executionSuccessful", true);
    pfk_json_open_array(json, "toolExecutionNotifications", PFK_JSON_INLINE);
    pfk_json_open_object(json, NULL, PFK_JSON_INLINE);
    pfk_json_string(json, "level", "warning");
    put_wrapped(json, "message", "text", text);
    for (int level = 0; level < 2; level++) {
        pfk_json_close_object(json);
        pfk_json_close_array(json);
    }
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

bool pfk_write_sarif(const void *validation, pfk_output *output, pfk_buffer *out, pfk_error *err)
{
    const pfk_validation *all = validation;
    uint64_t room[PFK_SEVERITIES] = {0}, left_out = 0;
    share_room(all, room);
    pfk_json json = {out};
    pfk_json_open_object(&json, NULL, PFK_JSON_INLINE);
    pfk_json_string(&json, "$schema", "https://json.schemastore.org/sarif-2.1.0.json");
    pfk_json_string(&json, "version", "2.1.0");
    pfk_json_open_array(&json, "runs", PFK_JSON_INLINE);
    pfk_json_open_object(&json, NULL, PFK_JSON_INLINE);
    put_tool(&json);
    pfk_json_break(&json, 2);
    pfk_json_open_array(&json, "results", PFK_JSON_INLINE);
    for (const pfk_verdict *file = all->files; file < all->files + all->file_count; file++) {
        for (size_t i = 0; i < file->finding_count; i++) {
            uint64_t *left = &room[file->findings[i].severity];
            left_out += !*left;
            if (!*left)
                continue;
            --*left;
            put_result(&json, file->path, &file->findings[i]);
        }
        if (!pfk_drain_if_long(output, out, err))
            return false;
    }
    pfk_json_break(&json, 2);
    pfk_json_close_array(&json);
    if (left_out)
        put_notification(&json, left_out);
    pfk_json_break(&json, 0);
    pfk_json_close_object(&json);
    pfk_json_close_array(&json);
    pfk_json_close_object(&json);
    pfk_put_char(out, '\n');
    return true;
}
