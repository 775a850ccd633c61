/* LLVM's list of hot functions. */
#include "model/sample/estimate.h"
#include "view/show/parts.h"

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
    const pfk_functions *functions = &list->show->profile->sample->functions;
    for (size_t i = 0; i < functions->count; i++) {
        uint64_t total = pfk_root(&functions->items[i])->count;
        list->max_counts[i] = max_count_of(&functions->items[i]);
        list->total += total;
        list->hot_total += list->max_counts[i] >= list->show->hot_from ? total : 0;
    }
    for (size_t i = 0; i < functions->count; i++) {
        uint32_t index = list->show->listing.by_total[i];
        if (list->max_counts[index] >= list->show->hot_from &&
            !pfk_vec_push(&list->functions, index))
            return false;
    }
    return true;
}

/* How many records an estimate of the entries needs: none after the first call site matters. */
static size_t size_of_evidence(const pfk_function *function)
{
    const pfk_record *site = pfk_head(function);
    while (site < pfk_end(function) && !pfk_is_node(site))
        site++;
    const pfk_record *end = site;
    while (end < pfk_end(function) && end->key <= site->key)
        end++;
    return (size_t)(end - function->records);
}

static void put_entry_count(const pfk_showing *show, const pfk_function *function, pfk_buffer *out)
{
    uint32_t flags = show->profile->flags;
    uint64_t counted = pfk_entry_count(show->arrivals, function);
    pfk_estimator estimator = {0};
    const uint64_t *entry =
        flags & PFK_FLOW || (flags & PFK_CONTEXTS && counted)
            ? &counted
            : pfk_entry_estimates(&estimator, function->records, size_of_evidence(function));
    if (entry)
        pfk_put_decimal(out, *entry);
    else
        out->failed = true;
    pfk_estimator_free(&estimator);
}

static void put_heading(const hot_list *list, pfk_buffer *out)
{
    pfk_report_style style = list->show->options->style;
    size_t functions = list->show->profile->sample->functions.count;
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

static void put_row(void *context, pfk_workspace *scratch, const pfk_function *function,
                    pfk_buffer *out)
{
    const hot_list *list = context;
    uint64_t total = pfk_root(function)->count;
    size_t line = out->size;
    pfk_put_char(out, ' ');
    pfk_put_decimal(out, total);
    pfk_put_string(out, " (");
    pfk_put_percent(out, list->total ? (double)total * 100 / (double)list->total : 0, 2);
    pfk_put_char(out, ')');
    pfk_pad_to(out, line, MAX_SAMPLE_COLUMN);
    pfk_put_decimal(out, list->max_counts[function - list->show->profile->sample->functions.items]);
    pfk_pad_to(out, line, ENTRY_COLUMN);
    put_entry_count(list->show, function, out);
    pfk_pad_to(out, line, NAME_COLUMN);
    pfk_spell_context(out, list->show->spelling, scratch->pool, function->context);
    pfk_put_char(out, '\n');
}

static bool write_list(hot_list *list, pfk_error *err)
{
    const pfk_showing *show = list->show;
    if (!list->max_counts || !find_hot_functions(list))
        return pfk_fail_memory(err);
    put_heading(list, show->text);
    if (show->options->top)
        list->functions.count = PFK_MIN(list->functions.count, show->options->top);
    return pfk_output_drain(show->output, show->text, err) &&
           pfk_write_functions(show->profile, list->functions.items, list->functions.count,
                               show->threads, show->output, put_row, list, err);
}

bool pfk_show_hot_list(const pfk_showing *show, pfk_error *err)
{
    hot_list list = {.show = show,
                     .max_counts =
                         pfk_allocate(show->profile->sample->functions.count, sizeof(uint64_t))};
    bool ok = write_list(&list, err);
    free(list.functions.items);
    free(list.max_counts);
    return ok;
}
