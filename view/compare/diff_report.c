/* A diff for people, and as JSON. */
#include "view/compare/diff_report.h"
#include "base/text/json.h"
#include "view/layout.h"

enum {
    JSON_VERSION = 1,
    DECIMALS = 12, /* of a share in JSON */
};

static const struct {
    const char *title, *member;
    int sign;
} kinds[PFK_CHANGE_KINDS] = {
    [PFK_GAINED] = {"Gained", "gained", 1},
    [PFK_LOST] = {"Lost", "lost", -1},
    [PFK_HOTTER] = {"Hotter", "hotter", 1},
    [PFK_COLDER] = {"Colder", "colder", -1},
};

static const char *const grouping_names[] = {
    [PFK_BY_FUNCTION] = "function", [PFK_BY_CONTEXT] = "context", [PFK_BY_SOURCE] = "source"};

typedef struct request {
    const pfk_diff *diff;
    const pfk_comparison_report *report;
} request;

/* "3 functions". */
static void put_count(pfk_buffer *out, const pfk_diff *diff, size_t count)
{
    pfk_put_format(out, "%s %s%s", pfk_figure_of(count).text,
                   diff->grouping == PFK_BY_CONTEXT ? "context" : "function", pfk_plural(count));
}

static void put_side(pfk_buffer *out, const pfk_diff *diff, const char *label, const char *name,
                     uint64_t samples, size_t count)
{
    pfk_put_string(out, label);
    pfk_put_printable(out, name, strlen(name));
    pfk_put_format(out, ", %s %s%s in ", pfk_figure_of(samples).text, diff->unit,
                   pfk_plural(samples));
    put_count(out, diff, count);
    pfk_put_char(out, '\n');
}

static void put_row(pfk_buffer *out, pfk_change_kind kind, const pfk_change *change, bool demangle)
{
    pfk_put_format(
        out, "%9s %8s %8s  ",
        pfk_change_figure(kinds[kind].sign, change->test_share - change->base_share).text,
        kind == PFK_GAINED ? "-" : pfk_share_figure(change->base_share).text,
        kind == PFK_LOST ? "-" : pfk_share_figure(change->test_share).text);
    pfk_name name = demangle ? change->demangled : change->key;
    pfk_put_printable(out, name.string, name.size);
}

static bool put_changes(const request *asked, pfk_change_kind kind, pfk_output *output,
                        pfk_buffer *out, pfk_error *err)
{
    const pfk_changes *changes = &asked->diff->changes[kind];
    bool demangle = asked->report->style.demangle;
    /* A mangled name is for pasting into a command, and a context is told by its end. */
    bool may_cut = demangle && asked->diff->grouping != PFK_BY_CONTEXT;
    size_t columns = may_cut ? pfk_output_columns(output) : 0;
    pfk_put_format(out, "\n%s: ", kinds[kind].title);
    put_count(out, asked->diff, changes->count);
    pfk_put_format(out, ", %s\n   Change     Base     Test  Name\n",
                   pfk_change_figure(kinds[kind].sign, changes->share).text);
    for (size_t i = 0; i < changes->listed_count; i++) {
        size_t line = out->size;
        put_row(out, kind, &changes->listed[i], demangle);
        pfk_end_line(out, line, columns);
        if (!pfk_drain_if_long(output, out, err))
            return false;
    }
    if (changes->listed_count < changes->count)
        pfk_put_format(out, "%28sand %s more\n", "",
                       pfk_figure_of(changes->count - changes->listed_count).text);
    return true;
}

static bool write_text(const void *context, pfk_output *output, pfk_buffer *out, pfk_error *err)
{
    const request *asked = context;
    const pfk_diff *diff = asked->diff;
    put_side(out, diff, "Base: ", asked->report->base_name, diff->base_samples, diff->base_count);
    put_side(out, diff, "Test: ", asked->report->test_name, diff->test_samples, diff->test_count);
    if (diff->unchanged_count == diff->base_count && diff->unchanged_count == diff->test_count)
        pfk_put_format(out, "No share of the %ss moved.\n", diff->unit);
    else
        pfk_put_format(out, "%s of the %ss moved.\n", pfk_share_figure(diff->moved).text,
                       diff->unit);
    for (pfk_change_kind kind = 0; kind < PFK_CHANGE_KINDS; kind++)
        if (diff->changes[kind].count && !put_changes(asked, kind, output, out, err))
            return false;
    return true;
}

static void put_json_side(pfk_json *json, const char *key, const char *name, uint64_t samples,
                          size_t count)
{
    pfk_json_open_object(json, key, PFK_JSON_INLINE);
    pfk_json_string(json, "path", name);
    pfk_json_integer(json, "samples", samples);
    pfk_json_integer(json, "functions", count);
    pfk_json_close_object(json);
}

static void put_json_change(pfk_json *json, const pfk_change *change)
{
    pfk_json_open_object(json, NULL, PFK_JSON_INLINE);
    pfk_json_bytes(json, "name", change->key.string, change->key.size);
    pfk_json_bytes(json, "demangled", change->demangled.string, change->demangled.size);
    pfk_json_integer(json, "base_samples", change->base_samples);
    pfk_json_integer(json, "test_samples", change->test_samples);
    pfk_json_double(json, "base_share", change->base_share, DECIMALS);
    pfk_json_double(json, "test_share", change->test_share, DECIMALS);
    pfk_json_double(json, "change", change->test_share - change->base_share, DECIMALS);
    pfk_json_close_object(json);
}

static bool write_json(const void *context, pfk_output *output, pfk_buffer *out, pfk_error *err)
{
    const request *asked = context;
    const pfk_diff *diff = asked->diff;
    pfk_json json = {out};
    pfk_json_open_object(&json, NULL, PFK_JSON_LINES);
    pfk_json_integer(&json, "version", JSON_VERSION);
    pfk_json_string(&json, "by", grouping_names[diff->grouping]);
    put_json_side(&json, "base", asked->report->base_name, diff->base_samples, diff->base_count);
    put_json_side(&json, "test", asked->report->test_name, diff->test_samples, diff->test_count);
    pfk_json_double(&json, "moved", diff->moved, DECIMALS);
    pfk_json_open_object(&json, "counts", PFK_JSON_INLINE);
    for (int kind = 0; kind < PFK_CHANGE_KINDS; kind++)
        pfk_json_integer(&json, kinds[kind].member, diff->changes[kind].count);
    pfk_json_integer(&json, "unchanged", diff->unchanged_count);
    pfk_json_close_object(&json);
    for (int kind = 0; kind < PFK_CHANGE_KINDS; kind++) {
        pfk_json_open_array(&json, kinds[kind].member, PFK_JSON_LINES);
        for (size_t i = 0; i < diff->changes[kind].listed_count; i++) {
            put_json_change(&json, &diff->changes[kind].listed[i]);
            if (!pfk_drain_if_long(output, out, err))
                return false;
        }
        pfk_json_close_array(&json);
    }
    pfk_json_close_object(&json);
    pfk_put_char(out, '\n');
    return true;
}

bool pfk_write_diff(const pfk_diff *diff, const char *path, const pfk_comparison_report *report,
                    pfk_error *err)
{
    return pfk_write_report(path, write_text, &(request){diff, report}, err);
}

bool pfk_write_diff_json(const pfk_diff *diff, const char *path,
                         const pfk_comparison_report *report, pfk_error *err)
{
    return pfk_write_report(path, write_json, &(request){diff, report}, err);
}

bool pfk_put_diff_json(pfk_buffer *out, const pfk_diff *diff, const pfk_comparison_report *report,
                       pfk_error *err)
{
    return pfk_put_report(out, write_json, &(request){diff, report}, err);
}
