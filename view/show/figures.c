/* The figures of the overview, of the summary and of the hot list, as one JSON document. */
#include "formats/export/json.h"
#include "view/families.h"

static void put_summary(pfk_json *json, const pfk_summary *summary)
{
    pfk_json_open_object(json, "summary", PFK_JSON_LINES);
    pfk_json_integer(json, "total", summary->total);
    pfk_json_integer(json, "counts", summary->counts);
    pfk_json_integer(json, "max_count", summary->max_count);
    pfk_json_integer(json, "max_head", summary->max_head);
    pfk_json_open_array(json, "cutoffs", PFK_JSON_LINES);
    for (size_t i = 0; i < summary->cutoff_count; i++) {
        pfk_json_open_object(json, NULL, PFK_JSON_INLINE);
        pfk_json_integer(json, "cutoff", summary->cutoffs[i].cutoff);
        pfk_json_integer(json, "min_count", summary->cutoffs[i].min_count);
        pfk_json_integer(json, "counts", summary->cutoffs[i].counts);
        pfk_json_close_object(json);
    }
    pfk_json_close_array(json);
    pfk_json_close_object(json);
}

static void put_hottest(pfk_json *json, const pfk_showing *show, const pfk_hotness *hotness,
                        const pfk_ranking *hottest)
{
    pfk_json_open_array(json, "hottest", PFK_JSON_LINES);
    for (size_t i = 0; i < hottest->count; i++) {
        uint32_t name = hottest->items[i].item;
        pfk_json_open_object(json, NULL, PFK_JSON_INLINE);
        pfk_json_spelled_name(json, show->spelling, hotness->pool, name);
        const pfk_source_function *source = pfk_located_function(show->lines, name);
        if (source) {
            pfk_json_name(json, "file", show->lines->program->pool, source->file.name);
            pfk_json_integer(json, "line", source->line);
        }
        pfk_json_integer(json, "samples", pfk_saturated(hotness->samples[name]));
        pfk_json_double(json, "share", pfk_hotness_share(hotness, name), 6);
        pfk_json_close_object(json);
    }
    pfk_json_close_array(json);
}

bool pfk_show_figures(const pfk_showing *show, bool with_hot_list, pfk_error *err)
{
    const pfk_profile *profile = show->profile;
    pfk_json json = {show->text};
    pfk_hotness hotness;
    pfk_ranking hottest = {0};
    bool ok = pfk_find_hottest(show, &hotness, &hottest);
    if (ok) {
        pfk_open_json_profile(&json, profile->flags);
        if (profile->source)
            pfk_json_string(&json, "format", pfk_format_name(profile->source->format));
        pfk_json_integer(&json, "function_count", hotness.count);
        pfk_json_integer(&json, "profile_count", pfk_profile_function_count(profile));
        pfk_json_integer(&json, "samples", pfk_saturated(hotness.total));
        pfk_json_integer(&json, "hot_from", show->hot_from);
        put_hottest(&json, show, &hotness, &hottest);
        put_summary(&json, &show->summary);
        ok = !with_hot_list || pfk_json_hot_list(&json, show);
        pfk_json_close_object(&json);
        pfk_put_char(show->text, '\n');
    }
    free(hottest.items);
    pfk_hotness_free(&hotness);
    return ok || pfk_fail_memory(err);
}
