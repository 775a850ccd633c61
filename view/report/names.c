/* Giving the names of one profile or two their numbers. */
#include "model/measure/name_map.h"
#include "view/report/data.h"

/* A name that both sides have is spelt by the one that has more than its hash. */
static bool number_name(pfk_report_data *data, pfk_report_side *side, uint32_t id)
{
    pfk_pooled_name name = {side->profile->pool, id};
    if (!side->numbers[id]) {
        side->numbers[id] = (uint32_t)data->names.count;
        return pfk_vec_push(&data->names, name);
    }
    if (!pfk_name_is_guid(name.pool, id))
        data->names.items[side->numbers[id]] = name;
    return true;
}

static bool number_side(pfk_report_data *data, pfk_report_side *side)
{
    pfk_ids names = {0};
    bool ok = pfk_stack_names(side->profile, true, &names);
    for (size_t i = 0; ok && i < names.count; i++)
        ok = number_name(data, side, names.items[i]);
    free(names.items);
    return ok;
}

static bool take_over_numbers(const pfk_report_side *base, pfk_report_side *test, unsigned threads,
                              pfk_error *err)
{
    pfk_name_map map = {0};
    bool ok = pfk_map_names(base->profile, test->profile, false, threads, &map, err);
    for (uint32_t id = 1; ok && id < pfk_interner_end(&test->profile->pool->names); id++)
        test->numbers[id] = base->numbers[map.names[id]];
    pfk_name_map_free(&map);
    return ok;
}

bool pfk_number_names(pfk_report_data *data, pfk_error *err)
{
    if (!pfk_vec_push(&data->names, (pfk_pooled_name){0}))
        return pfk_fail_memory(err);
    unsigned threads = pfk_thread_count(data->options->read.threads);
    for (size_t i = 0; i < data->side_count; i++) {
        pfk_report_side *side = &data->sides[i];
        side->numbers = pfk_allocate_zeroed(pfk_interner_end(&side->profile->pool->names),
                                            sizeof *side->numbers);
        if (!side->numbers)
            return pfk_fail_memory(err);
        if (i && !take_over_numbers(data->sides, side, threads, err))
            return false;
        if (!number_side(data, side))
            return pfk_fail_memory(err);
    }
    return true;
}
