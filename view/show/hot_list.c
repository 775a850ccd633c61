/* The list of hot functions that `llvm-profdata show --hot-func-list` prints. */
#include "model/measure/measures.h"
#include "view/families.h"

#include <inttypes.h>

enum {
    MAX_SAMPLE_COLUMN = 24,
    ENTRY_COLUMN = 42,
    NAME_COLUMN = 58,
};

typedef struct hot_list {
    const pfk_showing *show;
    uint64_t *max_counts; /* by function index */
    pfk_ids functions;    /* the hot ones, by total */
    pfk_u128 hot_total, total;
} hot_list;

bool pfk_max_listed_count(const pfk_profile *profile, size_t index, uint64_t *count)
{
    pfk_located_counts counts = {0};
    bool ok = profile->family->measures->list_counts(profile, index, &counts);
    *count = 0;
    for (size_t i = 0; i < counts.count; i++)
        *count = counts.items[i].callee ? *count : PFK_MAX(*count, counts.items[i].count);
    free(counts.items);
    return ok;
}

static bool find_hot_functions(hot_list *list)
{
    const pfk_profile *profile = list->show->profile;
    size_t count = pfk_profile_function_count(profile);
    if (!(list->max_counts = pfk_allocate(count, sizeof(uint64_t))))
        return false;
    for (size_t i = 0; i < count; i++) {
        uint64_t total = pfk_function_header_at(profile, i).total;
        if (!pfk_view_of(profile)->max_count(profile, i, &list->max_counts[i]))
            return false;
        list->total += total;
        list->hot_total += list->max_counts[i] >= list->show->hot_from ? total : 0;
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t index = list->show->by_total[i];
        if (list->max_counts[index] >= list->show->hot_from &&
            !pfk_vec_push(&list->functions, index))
            return false;
    }
    return true;
}

static size_t row_count(const hot_list *list)
{
    size_t top = list->show->options->top;
    return PFK_MIN(list->functions.count, top ? top : SIZE_MAX);
}

static void put_heading(const hot_list *list, pfk_buffer *out)
{
    pfk_report_style style = list->show->options->style;
    size_t functions = pfk_profile_function_count(list->show->profile);
    pfk_put_format(out, "%zu out of %zu functions with profile (", list->functions.count,
                   functions);
    pfk_put_portion(out, style, list->functions.count, functions, 2);
    pfk_put_format(out, ") are considered hot functions (max sample >= %" PRIu64 ").\n",
                   list->show->hot_from);
    pfk_put_format(out, "%" PRIu64 " out of %" PRIu64 " profile counts (",
                   pfk_saturated(list->hot_total), pfk_saturated(list->total));
    pfk_put_percent(out, pfk_share_of(list->hot_total, list->total) * 100, 2);
    pfk_put_string(out,
                   ") are from hot functions.\n"
                   " Total sample (%)       Max sample        Entry sample    Function name\n");
}

static void put_row(const void *context, size_t position, pfk_buffer *out)
{
    const hot_list *list = context;
    const pfk_showing *show = list->show;
    size_t index = list->functions.items[position];
    pfk_function_header header = pfk_function_header_at(show->profile, index);
    uint64_t entries;
    out->failed |= !pfk_view_of(show->profile)->entry_count(show, index, &entries);
    size_t line = out->size;
    pfk_put_number(out, " ", header.total);
    pfk_put_string(out, " (");
    pfk_put_percent(out, list->total ? (double)header.total * 100 / (double)list->total : 0, 2);
    pfk_put_char(out, ')');
    pfk_pad_to(out, line, MAX_SAMPLE_COLUMN);
    pfk_put_decimal(out, list->max_counts[index]);
    pfk_pad_to(out, line, ENTRY_COLUMN);
    pfk_put_decimal(out, entries);
    pfk_pad_to(out, line, NAME_COLUMN);
    if (header.context)
        pfk_spell_context(out, show->spelling, show->profile->pool, header.context);
    else
        pfk_spell_name(out, show->spelling, show->profile->pool, header.name);
    pfk_put_char(out, '\n');
}

bool pfk_show_hot_list(const pfk_showing *show, pfk_error *err)
{
    hot_list list = {show};
    bool ok = find_hot_functions(&list) || pfk_fail_memory(err);
    size_t rows = row_count(&list);
    if (ok)
        put_heading(&list, show->text);
    ok = ok && pfk_output_items(show->output, show->text, rows, show->threads, put_row, &list, err);
    free(list.functions.items);
    free(list.max_counts);
    return ok;
}

bool pfk_json_hot_list(pfk_json *json, const pfk_showing *show)
{
    hot_list list = {show};
    pfk_buffer key = {0};
    bool ok = find_hot_functions(&list);
    pfk_json_open_array(json, "hot_functions", PFK_JSON_LINES);
    for (size_t i = 0; ok && i < row_count(&list); i++) {
        size_t index = list.functions.items[i];
        pfk_function_header header = pfk_function_header_at(show->profile, index);
        uint64_t entries = 0;
        ok = pfk_view_of(show->profile)->entry_count(show, index, &entries);
        pfk_json_open_object(json, NULL, PFK_JSON_INLINE);
        pfk_json_spelled_name(json, show->spelling, show->profile->pool, header.name);
        if (show->profile->flags & PFK_CONTEXTS) {
            key.size = 0;
            pfk_put_context(&key, show->profile->pool, header.context);
            pfk_json_bytes(json, "context", key.data, key.size);
        }
        pfk_json_integer(json, "total", header.total);
        pfk_json_integer(json, "max_count", list.max_counts[index]);
        pfk_json_integer(json, "entries", entries);
        pfk_json_close_object(json);
    }
    pfk_json_close_array(json);
    ok = ok && !key.failed;
    pfk_buffer_free(&key);
    free(list.functions.items);
    free(list.max_counts);
    return ok;
}
