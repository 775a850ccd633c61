/* What the JSON of all comparisons has in common. */
#ifndef PFK_VIEW_COMPARE_JSON_H
#define PFK_VIEW_COMPARE_JSON_H

#include "base/text/json.h"

#include <profkit/compare.h>

static inline void pfk_json_share(pfk_json *json, const char *key, double share)
{
    pfk_json_double(json, key, share, 12);
}

static inline pfk_json pfk_open_comparison_json(pfk_buffer *out)
{
    pfk_json json = {out};
    pfk_json_open_object(&json, NULL, PFK_JSON_LINES);
    pfk_json_integer(&json, "version", 1);
    return json;
}

static inline pfk_json pfk_open_overlap_json(pfk_buffer *out, const pfk_comparison_report *report)
{
    pfk_json json = pfk_open_comparison_json(out);
    pfk_json_string(&json, "base", report->base_name);
    pfk_json_string(&json, "test", report->test_name);
    return json;
}

static inline void pfk_close_comparison_json(pfk_json *json)
{
    pfk_json_close_object(json);
    pfk_put_char(json->out, '\n');
}

#endif
