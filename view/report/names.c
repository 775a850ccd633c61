/* Giving the names of one profile or two their numbers. A renamed function has one number. */
#include "remap/renames.h"
#include "view/report/data.h"

/* A name that both sides have is spelt by the one that has more than its hash. */
static bool number_name(pfk_report_data *data, pfk_report_side *side, uint32_t id)
{
    pfk_report_name name = {{side->profile->pool, id}};
    if (!side->numbers[id]) {
        side->numbers[id] = (uint32_t)data->names.count;
        return pfk_vec_push(&data->names, name);
    }
    name.former = data->pairing.is_renamed[id] ? data->pairing.names[id] : 0;
    if (name.former || !pfk_name_is_guid(name.name.pool, id))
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

static bool take_over_numbers(pfk_report_data *data, pfk_error *err)
{
    const pfk_report_side *base = &data->sides[0], *test = &data->sides[1];
    /* The rules' pairing serves, unless they made none or the pool has had new names since. */
    if (data->pairing.name_end != pfk_interner_end(&test->profile->pool->names)) {
        pfk_name_map_free(&data->pairing);
        if (!pfk_pair_names(base->profile, test->profile, false,
                            pfk_thread_count(data->options->read.threads), &data->pairing, err))
            return false;
    }
    for (uint32_t id = 1; id < data->pairing.name_end; id++)
        test->numbers[id] = base->numbers[data->pairing.names[id]];
    return true;
}

bool pfk_number_names(pfk_report_data *data, pfk_error *err)
{
    if (!pfk_vec_push(&data->names, (pfk_report_name){0}))
        return pfk_fail_memory(err);
    for (size_t i = 0; i < data->side_count; i++) {
        pfk_report_side *side = &data->sides[i];
        side->numbers = pfk_allocate_zeroed(pfk_interner_end(&side->profile->pool->names),
                                            sizeof *side->numbers);
        if (!side->numbers)
            return pfk_fail_memory(err);
        if (i && !take_over_numbers(data, err))
            return false;
        if (!number_side(data, side))
            return pfk_fail_memory(err);
    }
    return true;
}
