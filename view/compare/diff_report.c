/* A diff for people, and as JSON. */
#include "view/compare/diff_report.h"
#include "view/compare/json.h"
#include "view/layout.h"

enum {
    NAME_COLUMN = 29
};

/* One of a diff's lists of changes. */
typedef struct listing {
    const char *title, *member;
    int sign;
    bool is_one_sided; /* the side that the sign points away from lacks these functions */
    const pfk_changes *changes;
} listing;

enum {
    LISTINGS = PFK_CHANGE_KINDS + 2
};

static listing listing_of(const pfk_diff *diff, size_t index)
{
    const listing all[LISTINGS] = {
        {"Gained", "gained", 1, true, &diff->changes[PFK_GAINED]},
        {"Lost", "lost", -1, true, &diff->changes[PFK_LOST]},
        {"Hotter", "hotter", 1, false, &diff->changes[PFK_HOTTER]},
        {"Colder", "colder", -1, false, &diff->changes[PFK_COLDER]},
        {"Now only inlined", "inlined", -1, true, &diff->inlined},
        {"No longer only inlined", "outlined", 1, true, &diff->outlined},
    };
    return all[index];
}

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

/* End the row that starts at offset `line` with a name. */
static void end_row(const request *asked, pfk_output *output, pfk_buffer *out, size_t line,
                    pfk_name name)
{
    /* A mangled name is for pasting into a command, and a context is told by its end. */
    bool may_cut = asked->report->style.demangle && asked->diff->grouping != PFK_BY_CONTEXT;
    pfk_put_printable(out, name.string, name.size);
    pfk_end_line(out, line, may_cut ? pfk_output_columns(output) : 0);
}

static void put_figures(pfk_buffer *out, int sign, bool is_one_sided, const pfk_change *change)
{
    pfk_put_format(out, "%9s %8s %8s  ",
                   pfk_change_figure(sign, change->test_share - change->base_share).text,
                   is_one_sided && sign > 0 ? "-" : pfk_share_figure(change->base_share).text,
                   is_one_sided && sign < 0 ? "-" : pfk_share_figure(change->test_share).text);
}

static void put_heading(pfk_buffer *out, const pfk_diff *diff, const char *title, size_t count,
                        const char *share)
{
    pfk_put_format(out, "\n%s: ", title);
    put_count(out, diff, count);
    pfk_put_format(out, ", %s\n   Change     Base     Test  Name\n", share);
}

static void put_rest(pfk_buffer *out, size_t unlisted)
{
    if (unlisted)
        pfk_put_format(out, "%*sand %s more\n", NAME_COLUMN - 1, "", pfk_figure_of(unlisted).text);
}

static bool put_changes(const request *asked, listing list, pfk_output *output, pfk_buffer *out,
                        pfk_error *err)
{
    const pfk_changes *changes = list.changes;
    if (!changes->count)
        return true;
    put_heading(out, asked->diff, list.title, changes->count,
                pfk_change_figure(list.sign, changes->share).text);
    for (size_t i = 0; i < changes->listed_count; i++) {
        const pfk_change *change = &changes->listed[i];
        size_t line = out->size;
        put_figures(out, list.sign, list.is_one_sided, change);
        end_row(asked, output, out, line,
                asked->report->style.demangle ? change->demangled : change->key);
        if (!pfk_drain_if_long(output, out, err))
            return false;
    }
    put_rest(out, changes->count - changes->listed_count);
    return true;
}

static bool put_renames(const request *asked, pfk_output *output, pfk_buffer *out, pfk_error *err)
{
    const pfk_renames *renames = &asked->diff->renamed;
    if (!renames->count)
        return true;
    put_heading(out, asked->diff, "Renamed", renames->count, pfk_share_figure(renames->share).text);
    for (size_t i = 0; i < renames->listed_count; i++) {
        const pfk_renamed *each = &renames->listed[i];
        const pfk_change *change = &each->change;
        /* Only their symbols show a change of hash or suffix. */
        bool demangle = asked->report->style.demangle &&
                        (each->base_demangled.size != change->demangled.size ||
                         memcmp(each->base_demangled.string, change->demangled.string,
                                change->demangled.size) != 0);
        size_t line = out->size;
        put_figures(out, change->test_share < change->base_share ? -1 : 1, false, change);
        end_row(asked, output, out, line, demangle ? change->demangled : change->key);
        line = out->size;
        pfk_put_format(out, "%*s", NAME_COLUMN, "was  ");
        end_row(asked, output, out, line, demangle ? each->base_demangled : each->base_key);
        if (!pfk_drain_if_long(output, out, err))
            return false;
    }
    put_rest(out, renames->count - renames->listed_count);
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
    for (size_t i = 0; i < LISTINGS; i++)
        if (!put_changes(asked, listing_of(diff, i), output, out, err))
            return false;
    return put_renames(asked, output, out, err);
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

/* `renamed` may be NULL. */
static void put_json_change(pfk_json *json, const pfk_change *change, const pfk_renamed *renamed)
{
    pfk_json_open_object(json, NULL, PFK_JSON_INLINE);
    pfk_json_bytes(json, "name", change->key.string, change->key.size);
    pfk_json_bytes(json, "demangled", change->demangled.string, change->demangled.size);
    if (renamed) {
        pfk_json_bytes(json, "base_name", renamed->base_key.string, renamed->base_key.size);
        pfk_json_bytes(json, "base_demangled", renamed->base_demangled.string,
                       renamed->base_demangled.size);
    }
    pfk_json_integer(json, "base_samples", change->base_samples);
    pfk_json_integer(json, "test_samples", change->test_samples);
    pfk_json_share(json, "base_share", change->base_share);
    pfk_json_share(json, "test_share", change->test_share);
    pfk_json_share(json, "change", change->test_share - change->base_share);
    pfk_json_close_object(json);
}

static bool write_json(const void *context, pfk_output *output, pfk_buffer *out, pfk_error *err)
{
    const request *asked = context;
    const pfk_diff *diff = asked->diff;
    pfk_json json = pfk_open_comparison_json(out);
    pfk_json_string(&json, "by", grouping_names[diff->grouping]);
    put_json_side(&json, "base", asked->report->base_name, diff->base_samples, diff->base_count);
    put_json_side(&json, "test", asked->report->test_name, diff->test_samples, diff->test_count);
    pfk_json_share(&json, "moved", diff->moved);
    pfk_json_open_object(&json, "counts", PFK_JSON_INLINE);
    for (size_t i = 0; i < LISTINGS; i++)
        pfk_json_integer(&json, listing_of(diff, i).member, listing_of(diff, i).changes->count);
    pfk_json_integer(&json, "unchanged", diff->unchanged_count);
    pfk_json_integer(&json, "renamed", diff->renamed.count);
    pfk_json_close_object(&json);
    for (size_t i = 0; i < LISTINGS; i++) {
        listing list = listing_of(diff, i);
        pfk_json_open_array(&json, list.member, PFK_JSON_LINES);
        for (size_t k = 0; k < list.changes->listed_count; k++) {
            put_json_change(&json, &list.changes->listed[k], NULL);
            if (!pfk_drain_if_long(output, out, err))
                return false;
        }
        pfk_json_close_array(&json);
    }
    pfk_json_share(&json, "renamed_share", diff->renamed.share);
    pfk_json_open_array(&json, "renamed", PFK_JSON_LINES);
    for (size_t i = 0; i < diff->renamed.listed_count; i++) {
        put_json_change(&json, &diff->renamed.listed[i].change, &diff->renamed.listed[i]);
        if (!pfk_drain_if_long(output, out, err))
            return false;
    }
    pfk_json_close_array(&json);
    pfk_close_comparison_json(&json);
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
