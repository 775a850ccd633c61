/* The report of an inference, as JSON. */
#include "base/files/output.h"
#include "base/text/json.h"

#include <profkit/infer.h>

enum {
    REPORT_VERSION = 1
};

bool pfk_write_infer_report(const pfk_infer_report *report, const char *path, pfk_error *err)
{
    pfk_buffer out = {0};
    pfk_json json = {.out = &out};
    pfk_json_open_object(&json, NULL, PFK_JSON_LINES);
    pfk_json_integer(&json, "version", REPORT_VERSION);
    pfk_json_open_object(&json, "instances", PFK_JSON_INLINE);
    pfk_json_integer(&json, "inferred", report->instances.inferred);
    pfk_json_integer(&json, "stale", report->instances.stale);
    pfk_json_integer(&json, "no_graph", report->instances.no_graph);
    pfk_json_integer(&json, "unsampled", report->instances.unsampled);
    pfk_json_close_object(&json);
    pfk_json_open_object(&json, "counts", PFK_JSON_INLINE);
    pfk_json_integer(&json, "filled", report->filled_counts);
    pfk_json_integer(&json, "changed", report->changed_counts);
    pfk_json_close_object(&json);
    pfk_json_open_object(&json, "samples", PFK_JSON_INLINE);
    pfk_json_integer(&json, "added", report->added_samples);
    pfk_json_integer(&json, "removed", report->removed_samples);
    pfk_json_integer(&json, "stray", report->stray_samples);
    pfk_json_integer(&json, "dropped", report->dropped_samples);
    pfk_json_close_object(&json);
    pfk_json_close_object(&json);
    pfk_put_char(&out, '\n');
    bool ok = pfk_save_file(path, &out, err);
    pfk_buffer_free(&out);
    return ok;
}
