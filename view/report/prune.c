/* Keeping a page small enough to open quickly. */
#include "base/memory/sort.h"
#include "base/text/figures.h"
#include "model/measure/ranking.h"
#include "view/report/data.h"

enum {
    ITEMS_PER_FUNCTION = 10
};

/* The indices of the items that may be kept, ascending, under pfk_descending_key(). */
typedef PFK_VEC(pfk_sort_item) candidates;

static bool propose(candidates *list, size_t index, double score)
{
    return pfk_vec_push(list, (pfk_sort_item){pfk_descending_key(score), index});
}

/* Leave the `limit` highest scores, in their order. A tie goes to the earlier. */
static bool keep_highest(candidates *list, size_t limit)
{
    if (list->count <= limit)
        return true;
    if (!pfk_sort(list->items, list->count))
        return false;
    list->count = limit;
    for (size_t i = 0; i < limit; i++)
        list->items[i].key = list->items[i].value;
    return pfk_sort(list->items, limit);
}

static double higher_share(const pfk_report_data *data, const uint64_t samples[PFK_TREE_SIDES])
{
    double share = 0;
    for (size_t i = 0; i < data->side_count; i++)
        share = PFK_MAX(share, pfk_share_of(samples[i], data->sides[i].samples));
    return share;
}

static bool choose_functions(pfk_report_data *data, size_t limit, candidates *list)
{
    for (size_t number = 1; number < data->names.count; number++) {
        uint64_t totals[PFK_TREE_SIDES] = {0};
        bool is_function = false;
        for (size_t i = 0; i < data->side_count; i++) {
            totals[i] = data->sides[i].functions[number].total;
            is_function |= pfk_is_function(&data->sides[i].functions[number]);
        }
        if (is_function && !propose(list, number, higher_share(data, totals)))
            return false;
    }
    data->portions[PFK_FUNCTION_PORTION] =
        (pfk_portion){"functions", PFK_MIN(list->count, limit), list->count};
    data->is_listed = pfk_allocate_zeroed(data->names.count, sizeof *data->is_listed);
    if (!data->is_listed || !keep_highest(list, limit))
        return false;
    for (size_t i = 0; i < list->count; i++)
        data->is_listed[list->items[i].value] = true;
    return true;
}

/* No frame has more samples than its parent, which comes earlier; so what is kept is a tree. */
static bool choose_frames(pfk_report_data *data, size_t limit, candidates *list)
{
    pfk_stack_tree *frames = &data->frames;
    uint32_t deepest = 0; /* that the next frame may lie, without an unlisted one above it */
    for (size_t i = 0; i < frames->count; i++) {
        const pfk_stack_node *frame = &frames->items[i];
        if (frame->depth > deepest)
            continue;
        deepest = frame->depth + data->is_listed[frame->number];
        if (deepest > frame->depth && !propose(list, i, higher_share(data, frame->total)))
            return false;
    }
    if (!keep_highest(list, limit))
        return false;
    data->portions[PFK_FRAME_PORTION] = (pfk_portion){"frames", list->count, frames->count};
    for (frames->count = 0; frames->count < list->count; frames->count++)
        frames->items[frames->count] = frames->items[list->items[frames->count].value];
    return true;
}

static bool choose_details(pfk_report_data *data, pfk_report_side *side, size_t limit,
                           candidates *list)
{
    pfk_detail *details = side->details.items;
    for (size_t i = 0; i < side->details.count; i++)
        if (data->is_listed[details[i].function] && !propose(list, i, (double)details[i].count))
            return false;
    if (!keep_highest(list, limit))
        return false;
    pfk_portion *portion = &data->portions[PFK_DETAIL_PORTION];
    *portion =
        (pfk_portion){"counts", portion->kept + list->count, portion->all + side->details.count};
    side->details.count = list->count;
    for (size_t i = 0; i < list->count; i++)
        details[i] = details[list->items[i].value];
    return true;
}

bool pfk_prune_report(pfk_report_data *data)
{
    size_t functions = PFK_MIN(pfk_most_functions(data), SIZE_MAX / ITEMS_PER_FUNCTION);
    candidates list = {0};
    bool ok = choose_functions(data, functions, &list);
    list.count = 0;
    ok = ok && choose_frames(data, functions * ITEMS_PER_FUNCTION, &list);
    for (size_t i = 0; ok && i < data->side_count; i++) {
        list.count = 0;
        ok = choose_details(data, &data->sides[i], functions * ITEMS_PER_FUNCTION, &list);
    }
    free(list.items);
    return ok;
}
