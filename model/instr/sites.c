/* Sorting and adding value sites. The sort is a stable merge sort over insertion-sorted runs. */
#include "model/instr/sites.h"

#include "model/scale.h"

enum {
    RUN_LENGTH = 32
};

typedef bool value_order(const pfk_instr_value *a, const pfk_instr_value *b);

static inline bool has_lower_value(const pfk_instr_value *a, const pfk_instr_value *b)
{
    return a->value < b->value;
}

__attribute__((always_inline)) static inline void sort_run(pfk_instr_value *values, size_t count,
                                                           value_order *precedes)
{
    for (size_t i = 1; i < count; i++) {
        pfk_instr_value value = values[i];
        size_t j = i;
        for (; j && precedes(&value, &values[j - 1]); j--)
            values[j] = values[j - 1];
        values[j] = value;
    }
}

static void merge_sort(pfk_instr_value *values, size_t count, value_order *precedes,
                       pfk_instr_value *scratch)
{
    if (count <= RUN_LENGTH) {
        sort_run(values, count, precedes);
        return;
    }
    size_t half = count / 2;
    merge_sort(values, half, precedes, scratch);
    merge_sort(values + half, count - half, precedes, scratch);
    memcpy(scratch, values, half * sizeof *values);
    for (size_t left = 0, right = half, out = 0; left < half;)
        values[out++] = right < count && precedes(&values[right], &scratch[left]) ? values[right++]
                                                                                  : scratch[left++];
}

static bool sort_long(pfk_instr_value *values, size_t count, value_order *precedes)
{
    pfk_instr_value *scratch = pfk_allocate(count / 2, sizeof *values);
    if (!scratch)
        return false;
    merge_sort(values, count, precedes, scratch);
    free(scratch);
    return true;
}

__attribute__((always_inline)) static inline bool sort(pfk_instr_value *values, size_t count,
                                                       value_order *precedes)
{
    if (count > RUN_LENGTH)
        return sort_long(values, count, precedes);
    sort_run(values, count, precedes);
    return true;
}

bool pfk_values_by_count(const pfk_instr_profile *body, const pfk_instr_site *site,
                         pfk_instr_value_list *list)
{
    list->count = 0;
    if (!pfk_vec_reserve(list, site->count))
        return false;
    for (; list->count < site->count; list->count++)
        list->items[list->count] = pfk_instr_values(body, site)[list->count];
    return sort(list->items, list->count, pfk_counts_more);
}

static inline void add_value(pfk_site_adder *adder, pfk_instr_value *sum,
                             const pfk_instr_value *value)
{
    adder->saturated |= !pfk_add_count(&sum->count, &sum->fraction, value->count, value->fraction);
}

/* Merge sorted values into the site from its `kept`th value on, moving it if it grows too long. */
static bool merge_rest(pfk_site_adder *adder, pfk_instr_profile *body, pfk_instr_site *site,
                       size_t kept, const pfk_instr_value *values, size_t count)
{
    if (!pfk_vec_reserve(&adder->scratch, site->count + count))
        return false;
    const pfk_instr_value *old = pfk_instr_values(body, site);
    pfk_instr_value *merged = adder->scratch.items;
    memcpy(merged, old, kept * sizeof *old);
    size_t length = kept;
    for (size_t i = kept, j = 0; i < site->count || j < count; length++) {
        bool takes_old = j == count || (i < site->count && old[i].value <= values[j].value);
        merged[length] = takes_old ? old[i++] : values[j++];
        if (takes_old && j < count && values[j].value == merged[length].value)
            add_value(adder, &merged[length], &values[j++]);
    }
    if (length > site->capacity &&
        !pfk_instr_fill_site(body, site, PFK_MAX(length, 2 * (size_t)site->capacity)))
        return false;
    site->count = (uint32_t)length;
    site->is_sorted = true;
    memcpy(pfk_instr_values(body, site), merged, length * sizeof *merged);
    return true;
}

static bool finish_as_llvm(pfk_instr_profile *body, pfk_instr_site *site)
{
    pfk_instr_value *values = pfk_instr_values(body, site);
    if (site->count > PFK_MAX_STORED_VALUES) {
        if (!sort(values, site->count, pfk_counts_more))
            return false;
        site->count = PFK_MAX_STORED_VALUES;
        body->cut_sites++;
    }
    return sort(values, site->count, pfk_value_precedes);
}

bool pfk_add_to_site(pfk_site_adder *adder, pfk_instr_profile *body, pfk_instr_site *site,
                     pfk_instr_value *values, size_t count)
{
    pfk_instr_value *sums = pfk_instr_values(body, site);
    if (pfk_unlikely(!site->is_sorted) && !sort(sums, site->count, pfk_value_precedes))
        return false;
    site->is_sorted = true;
    if (!(adder->as_llvm ? sort(values, count, has_lower_value)
                         : sort(values, count, pfk_value_precedes)))
        return false;
    /* In place for as long as the site has each value, which after a few inputs it does. */
    size_t i = 0;
    size_t added = 0;
    for (; added < count; added++, i++) {
        while (i < site->count && sums[i].value < values[added].value)
            i++;
        if (i == site->count || sums[i].value != values[added].value)
            break;
        add_value(adder, &sums[i], &values[added]);
    }
    return (added == count || merge_rest(adder, body, site, i, values + added, count - added)) &&
           (!adder->as_llvm || finish_as_llvm(body, site));
}
