/* LLVM's list of hot functions. */
#include "model/estimate.h"
#include "show/parts.h"

#include <inttypes.h>

enum {
    MAX_SAMPLE_COLUMN = 24,
    ENTRY_COLUMN = 42,
    NAME_COLUMN = 58,
};

typedef struct row {
    uint64_t max_count, entry;
} row;

typedef struct hot_list {
    const pfk_showing *show;
    uint64_t threshold;
    row *rows;         /* by function index; `entry` only for those listed */
    pfk_ids functions; /* the hot ones, by total */
    pfk_u128 hot_total, total;
} hot_list;

static uint64_t max_count_of(const pfk_function *function)
{
    uint64_t max = 0;
    for (const pfk_record *record = function->records; record < pfk_end(function); record++) {
        uint64_t count = record->count & -(uint64_t)pfk_is_line(record);
        max = PFK_MAX(max, count);
    }
    return max;
}

static bool find_hot_functions(hot_list *list)
{
    const pfk_functions *functions = &list->show->profile->functions;
    for (size_t i = 0; i < functions->count; i++) {
        uint64_t total = pfk_root(&functions->items[i])->count;
        list->rows[i].max_count = max_count_of(&functions->items[i]);
        list->total += total;
        list->hot_total += list->rows[i].max_count >= list->threshold ? total : 0;
    }
    for (size_t i = 0; i < functions->count; i++) {
        uint32_t index = list->show->listing.by_total[i];
        if (list->rows[index].max_count >= list->threshold &&
            !pfk_vec_push(&list->functions, index))
            return false;
    }
    return true;
}

static bool estimate_entries(const hot_list *list)
{
    const pfk_profile *profile = list->show->profile;
    pfk_estimator estimator = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < list->functions.count; i++) {
        const pfk_function *function = &profile->functions.items[list->functions.items[i]];
        uint64_t counted = pfk_entry_count(list->show->arrivals, function);
        const uint64_t *entry = &counted;
        if (!(profile->flags & PFK_FLOW) && !(profile->flags & PFK_CONTEXTS && counted))
            entry = pfk_entry_estimates(&estimator, function->records, function->count);
        list->rows[list->functions.items[i]].entry = entry ? *entry : 0;
        ok = entry;
    }
    pfk_estimator_free(&estimator);
    return ok;
}

static void put_heading(const hot_list *list, pfk_buffer *out)
{
    pfk_report_style style = list->show->options->style;
    size_t functions = list->show->profile->functions.count;
    pfk_put_format(out, "%zu out of %zu functions with profile (", list->functions.count,
                   functions);
    pfk_put_portion(out, style, list->functions.count, functions, 2);
    pfk_put_format(out, ") are considered hot functions (max sample >= %" PRIu64 ").\n",
                   list->threshold);
    pfk_put_format(out, "%" PRIu64 " out of %" PRIu64 " profile counts (",
                   pfk_saturated(list->hot_total), pfk_saturated(list->total));
    pfk_put_percent(out, pfk_ratio((double)list->hot_total, (double)list->total) * 100, 2);
    pfk_put_string(out,
                   ") are from hot functions.\n"
                   " Total sample (%)       Max sample        Entry sample    Function name\n");
}

static void put_row(void *context, pfk_workspace *scratch, const pfk_function *function,
                    pfk_buffer *out)
{
    const hot_list *list = context;
    const row *figures = &list->rows[function - list->show->profile->functions.items];
    uint64_t total = pfk_root(function)->count;
    size_t line = out->size;
    pfk_put_char(out, ' ');
    pfk_put_decimal(out, total);
    pfk_put_string(out, " (");
    pfk_put_percent(out, pfk_ratio((double)total * 100, (double)list->total), 2);
    pfk_put_char(out, ')');
    pfk_pad_to(out, line, MAX_SAMPLE_COLUMN);
    pfk_put_decimal(out, figures->max_count);
    pfk_pad_to(out, line, ENTRY_COLUMN);
    pfk_put_decimal(out, figures->entry);
    pfk_pad_to(out, line, NAME_COLUMN);
    pfk_spell_context(out, list->show->spelling, scratch->pool, function->context);
    pfk_put_char(out, '\n');
}

static bool write_list(hot_list *list, pfk_error *err)
{
    const pfk_showing *show = list->show;
    if (!list->rows || !find_hot_functions(list))
        return pfk_fail_memory(err);
    put_heading(list, show->text);
    if (show->options->top)
        list->functions.count = PFK_MIN(list->functions.count, show->options->top);
    if (!estimate_entries(list))
        return pfk_fail_memory(err);
    return pfk_output_drain(show->output, show->text, err) &&
           pfk_write_functions(show->profile, list->functions.items, list->functions.count,
                               show->threads, show->output, put_row, list, err);
}

bool pfk_show_hot_list(const pfk_showing *show, pfk_error *err)
{
    hot_list list = {.show = show,
                     .threshold = show->hot_from,
                     .rows = pfk_allocate(show->profile->functions.count, sizeof(row))};
    bool ok = write_list(&list, err);
    free(list.functions.items);
    free(list.rows);
    return ok;
}
