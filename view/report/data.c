/* The page's data, in the layout that page/data.js describes. */
#include "view/report/data.h"
#include "base/text/json.h"
#include "model/measure/measures.h"
#include "model/program/program.h"
#include "validate/validate.h"
#include "view/compare/diff.h"
#include "view/families.h"

#include <profkit/profkit.h>

enum {
    DECIMALS = 12 /* of a share */
};

typedef struct writing {
    const pfk_report_data *data;
    pfk_json json;
    pfk_buffer text; /* of the string that is being made */
} writing;

/* JavaScript would round a larger number, so that is a string. */
static void put_count(pfk_json *json, const char *key, uint64_t count)
{
    if (count >> 53)
        pfk_json_hash(json, key, count);
    else
        pfk_json_integer(json, key, count);
}

static void put_text(writing *job, const char *key)
{
    pfk_json_bytes(&job->json, key, job->text.size ? job->text.data : "", job->text.size);
    job->json.out->failed |= job->text.failed;
    job->text.size = 0;
}

static void open_on_new_line(pfk_json *json, const char *key, const char *bracket)
{
    pfk_json_break(json, 0);
    pfk_json_open(json, key, bracket, PFK_JSON_INLINE);
}

static pfk_pooled_name unhashed(pfk_pooled_name name, const pfk_program *program)
{
    uint32_t known = program && pfk_name_is_guid(name.pool, name.id)
                         ? pfk_program_name(program, name.pool, name.id)
                         : 0;
    return known ? (pfk_pooled_name){program->pool, known} : name;
}

/* Leave `text` empty if the symbol is all there is to say. */
static void make_readable(writing *job, pfk_pooled_name symbol)
{
    const pfk_report_options *options = job->data->options;
    pfk_pooled_name name = unhashed(symbol, job->data->program);
    const pfk_interned *entry = pfk_name_entry(name.pool, name.id);
    if (entry->kind == PFK_NAME_STRING &&
        (options->mangled || !pfk_put_readable(&job->text, entry)) && name.pool != symbol.pool)
        pfk_put_printable(&job->text, entry->bytes, entry->size);
}

static void put_spellings(writing *job, pfk_pooled_name name)
{
    pfk_spell_name(&job->text, (pfk_spelling){.escape = true}, name.pool, name.id);
    put_text(job, NULL);
    make_readable(job, name);
    put_text(job, NULL);
}

static bool put_names(writing *job)
{
    const pfk_report_data *data = job->data;
    bool *is_callee = pfk_allocate_zeroed(data->names.count, sizeof *is_callee);
    if (!is_callee)
        return false;
    for (size_t side = 0; side < data->side_count; side++)
        for (size_t i = 0; i < data->sides[side].details.count; i++)
            is_callee[data->sides[side].details.items[i].callee] = true;
    pfk_json_open_array(&job->json, "names", PFK_JSON_INLINE);
    for (size_t number = 0; number < data->names.count; number++) {
        pfk_report_name name = data->names.items[number];
        if (!number || (!data->is_listed[number] && !is_callee[number])) {
            pfk_json_integer(&job->json, NULL, 0);
            continue;
        }
        open_on_new_line(&job->json, NULL, "[");
        put_spellings(job, name.name);
        if (name.former)
            put_spellings(job, (pfk_pooled_name){data->sides->profile->pool, name.former});
        pfk_json_close_array(&job->json);
    }
    pfk_json_close_array(&job->json);
    free(is_callee);
    return true;
}

static void put_frames(const pfk_report_data *data, pfk_json *json)
{
    open_on_new_line(json, "frames", "[");
    for (size_t i = 0; i < data->frames.count; i++) {
        const pfk_stack_node *frame = &data->frames.items[i];
        put_count(json, NULL, frame->depth);
        put_count(json, NULL, frame->number);
        for (size_t side = 0; side < data->side_count; side++) {
            put_count(json, NULL, frame->self[side]);
            put_count(json, NULL, frame->total[side]);
        }
    }
    pfk_json_close_array(json);
}

static void put_detail(writing *job, const pfk_profile *profile, const pfk_detail *detail)
{
    profile->family->measures->put_location(&job->text, profile->flags, detail->location);
    put_text(job, NULL);
    put_count(&job->json, NULL, detail->kind);
    put_count(&job->json, NULL, detail->callee);
    put_count(&job->json, NULL, detail->count);
}

static void put_functions(writing *job, const pfk_report_side *side)
{
    pfk_json *json = &job->json;
    pfk_json_open_array(json, "functions", PFK_JSON_INLINE);
    size_t next = 0;
    for (uint32_t number = 1; number < job->data->names.count; number++) {
        const pfk_function_figures *figures = &side->functions[number];
        if (!job->data->is_listed[number] || !pfk_is_function(figures))
            continue;
        const uint64_t counts[] = {number,        figures->self,   figures->total,
                                   figures->head, figures->copies, figures->has_own_profile};
        open_on_new_line(json, NULL, "[");
        for (size_t i = 0; i < PFK_COUNT_OF(counts); i++)
            put_count(json, NULL, counts[i]);
        pfk_json_open_array(json, NULL, PFK_JSON_INLINE);
        for (; next < side->details.count && side->details.items[next].function == number; next++)
            put_detail(job, side->profile, &side->details.items[next]);
        pfk_json_close_array(json);
        pfk_json_close_array(json);
    }
    pfk_json_close_array(json);
}

static void put_stale(const pfk_report_data *data, const pfk_report_side *side, pfk_json *json)
{
    pfk_json_open_array(json, "stale", PFK_JSON_INLINE);
    for (uint32_t number = 1; number < data->names.count; number++) {
        const pfk_stale_function *stale = side->functions[number].stale;
        if (!stale || !data->is_listed[number])
            continue;
        open_on_new_line(json, NULL, "[");
        put_count(json, NULL, number);
        pfk_json_string(json, NULL, stale->cause);
        pfk_json_double(json, NULL, stale->ignored, DECIMALS);
        pfk_json_double(json, NULL, stale->at_missing_calls, DECIMALS);
        pfk_json_double(json, NULL, stale->misplaced, DECIMALS);
        pfk_json_close_array(json);
    }
    pfk_json_close_array(json);
}

/* These count the functions that the page lacks too. */
static void put_function_counts(const pfk_report_data *data, const pfk_report_side *side,
                                pfk_json *json)
{
    size_t all = 0, own = 0;
    for (uint32_t number = 1; number < data->names.count; number++) {
        all += pfk_is_function(&side->functions[number]);
        own += side->functions[number].has_own_profile;
    }
    pfk_json_integer(json, "all_functions", all);
    pfk_json_integer(json, "own_functions", own);
}

static void put_printable(writing *job, const char *key, const char *text)
{
    pfk_put_printable(&job->text, text, strlen(text));
    put_text(job, key);
}

static bool put_side(writing *job, const pfk_report_side *side, pfk_error *err)
{
    pfk_json *json = &job->json;
    const pfk_family_view *view = pfk_view_of(side->profile);
    open_on_new_line(json, NULL, "{");
    put_printable(job, "path", side->validation->files[0].path);
    pfk_json_string(json, "place", view->location_word(side->profile->flags));
    pfk_json_string(json, "unit", side->profile->family->measures->unit);
    pfk_json_integer(json, "flat", !view->has_stacks);
    pfk_json_integer(json, "contexts", !!(side->profile->flags & PFK_CONTEXTS));
    put_count(json, "samples", side->samples);
    put_function_counts(job->data, side, json);
    pfk_show_options overview = {.top = 1, .threads = job->data->options->read.threads};
    if (!pfk_put_shown(&job->text, side->profile, &overview, err))
        return false;
    put_text(job, "overview");
    pfk_json_raw(json, "validation", "");
    if (!pfk_put_validation_json(json->out, side->validation, err))
        return false;
    put_functions(job, side);
    put_stale(job->data, side, json);
    pfk_json_close_object(json);
    return true;
}

static bool put_moved(const pfk_report_data *data, pfk_json *json, pfk_error *err)
{
    pfk_diff_options options = {
        .grouping = PFK_BY_SOURCE, .top = 1, .threads = data->options->read.threads};
    pfk_diff *diff;
    if (!pfk_diff_by_map(data->sides[0].profile, data->sides[1].profile, &options, &data->pairing,
                         &diff, err))
        return false;
    pfk_json_double(json, "moved", diff->moved, DECIMALS);
    pfk_diff_free(diff);
    return true;
}

static void put_program(writing *job)
{
    const char *const *words = job->data->options->program_words;
    pfk_json_open_array(&job->json, "program", PFK_JSON_INLINE);
    for (; words && *words; words++)
        put_printable(job, NULL, *words);
    pfk_json_close_array(&job->json);
}

static void put_portions(const pfk_portion *portions, pfk_json *json)
{
    pfk_json_open_object(json, "kept", PFK_JSON_INLINE);
    for (size_t i = 0; i < PFK_PORTIONS; i++) {
        pfk_json_open_array(json, portions[i].things, PFK_JSON_INLINE);
        pfk_json_integer(json, NULL, portions[i].kept);
        pfk_json_integer(json, NULL, portions[i].all);
        pfk_json_close_array(json);
    }
    pfk_json_close_object(json);
}

bool pfk_put_report_data(const pfk_report_data *data, pfk_buffer *out, pfk_error *err)
{
    writing job = {data, {out, .is_compact = true}};
    pfk_json *json = &job.json;
    pfk_json_open_object(json, NULL, PFK_JSON_INLINE);
    pfk_json_string(json, "profkit", pfk_version());
    put_portions(data->portions, json);
    bool ok = put_names(&job) || pfk_fail_memory(err);
    put_frames(data, json);
    open_on_new_line(json, "profiles", "[");
    for (size_t i = 0; ok && i < data->side_count; i++)
        ok = put_side(&job, &data->sides[i], err);
    pfk_json_close_array(json);
    if (data->program)
        put_program(&job);
    ok = ok && (data->side_count == 1 || put_moved(data, json, err));
    open_on_new_line(json, "sources", "[");
    if (data->sources.size)
        pfk_put_bytes(out, data->sources.data, data->sources.size);
    pfk_json_close_array(json);
    pfk_json_close_object(json);
    pfk_buffer_free(&job.text);
    return ok && (!out->failed || pfk_fail_memory(err));
}
