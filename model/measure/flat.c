/* Derives the measures of a family without inline trees from its list of counts. */
#include "model/measure/flat.h"

bool pfk_visit_flat_stacks(const pfk_profile *profile, const pfk_stack_walk *walk)
{
    uint32_t *order = walk->in_order ? profile->family->functions_by_key(profile) : NULL;
    pfk_located_counts counts = {0};
    bool ok = order || !walk->in_order;
    for (size_t i = 0; ok && i < pfk_profile_function_count(profile); i++) {
        size_t index = order ? order[i] : i;
        pfk_function_header header = pfk_function_header_at(profile, index);
        counts.count = 0;
        ok = !walk->with_counts || profile->family->measures->list_counts(profile, index, &counts);
        pfk_stack stack = {.frames = {&(pfk_frame){header.name}, 1},
                           .self = pfk_saturated(profile->family->function_samples(profile, index)),
                           .head = header.head,
                           .function = index,
                           .counts = counts.items,
                           .count = counts.count};
        ok = ok && walk->visit(walk->context, &stack);
    }
    free(counts.items);
    free(order);
    return ok;
}

typedef struct name_set {
    PFK_VEC(bool) has; /* by name id */
    pfk_ids *names;
} name_set;

static bool add_name(name_set *set, uint32_t name)
{
    while (set->has.count <= name)
        if (!pfk_vec_push(&set->has, false))
            return false;
    bool is_new = name && !set->has.items[name];
    set->has.items[name] = true;
    return !is_new || pfk_vec_push(set->names, name);
}

static bool add_names(void *set, const pfk_stack *stack)
{
    bool ok = add_name(set, stack->frames.items->name);
    for (size_t i = 0; ok && i < stack->count; i++)
        ok = add_name(set, stack->counts[i].callee);
    return ok;
}

bool pfk_list_flat_names(const pfk_profile *profile, bool with_callees, pfk_ids *names)
{
    name_set set = {.names = names};
    bool ok = pfk_visit_stacks(profile, &(pfk_stack_walk){add_names, &set, with_callees});
    free(set.has.items);
    return ok;
}

bool pfk_link_variants(const pfk_profile *profile, pfk_variant_lists *lists)
{
    size_t count = pfk_profile_function_count(profile);
    lists->first =
        pfk_allocate_zeroed(pfk_interner_end(&profile->pool->names), sizeof *lists->first);
    lists->next = pfk_allocate(count, sizeof *lists->next);
    if (!lists->first || !lists->next)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *first = &lists->first[pfk_function_header_at(profile, i).name];
        lists->next[i] = *first;
        *first = i + 1;
    }
    return true;
}

void pfk_variant_lists_free(pfk_variant_lists *lists)
{
    free(lists->first);
    free(lists->next);
}

static int compare_locations(const void *a, const void *b)
{
    const pfk_located_count *first = a, *second = b;
    return (first->location > second->location) - (first->location < second->location);
}

/* Append one line for each location of the functions in the list that starts with `first`. */
static bool add_lines(pfk_overlap_side *side, const pfk_variant_lists *variants, uint32_t first)
{
    size_t start = side->lines.count;
    for (uint32_t each = first; each; each = variants->next[each - 1])
        if (!side->profile->family->measures->list_counts(side->profile, each - 1, &side->lines))
            return false;
    pfk_located_count *lines = side->lines.items;
    if (variants->next[first - 1] && side->lines.count > start)
        qsort(lines + start, side->lines.count - start, sizeof *lines, compare_locations);
    size_t kept = start;
    for (size_t i = start; i < side->lines.count; i++) {
        if (lines[i].callee)
            continue;
        if (kept > start && lines[kept - 1].location == lines[i].location)
            pfk_add_to(&lines[kept - 1].count, lines[i].count);
        else
            lines[kept++] = lines[i];
    }
    side->lines.count = kept;
    return pfk_vec_push(&side->starts, kept);
}

bool pfk_join_flat_variants(pfk_overlap_side *side, unsigned threads)
{
    (void)threads;
    const pfk_profile *profile = side->profile;
    pfk_variant_lists variants;
    bool ok = pfk_link_variants(profile, &variants) && pfk_vec_push(&side->starts, 0);
    for (uint32_t i = 0; ok && i < pfk_profile_function_count(profile); i++) {
        if (variants.first[pfk_function_header_at(profile, i).name] != i + 1)
            continue;
        uint32_t context = pfk_context_of(profile, i);
        ok = context && pfk_vec_push(&side->contexts, context) && add_lines(side, &variants, i + 1);
    }
    pfk_variant_lists_free(&variants);
    return ok;
}

pfk_line_totals pfk_total_flat_lines(const pfk_overlap_side *side, size_t function)
{
    pfk_line_totals totals = {0};
    for (size_t i = side->starts.items[function]; i < side->starts.items[function + 1]; i++) {
        uint64_t count = side->lines.items[i].count;
        totals.samples += count;
        totals.max = PFK_MAX(totals.max, count);
        totals.hot += count >= side->hot_from;
    }
    return totals;
}

/* The largest count of one side is a unit with the largest of the other, and so on. */
static bool split_by_rank(pfk_unit_scratch *scratch, pfk_function_pair *pair)
{
    for (int side = 0; side < PFK_SIDES; side++) {
        const pfk_overlap_side *from = &pair->sides[side];
        const size_t *starts = &from->starts.items[pair->functions[side]];
        scratch->counts[side].count = 0;
        for (size_t i = starts[0]; i < starts[1]; i++)
            if (!pfk_vec_push(&scratch->counts[side], (pfk_sort_item){~from->lines.items[i].count}))
                return false;
        if (!pfk_sort(scratch->counts[side].items, scratch->counts[side].count))
            return false;
    }
    size_t in_base = scratch->counts[PFK_BASE].count, in_test = scratch->counts[PFK_TEST].count;
    pair->sums = (pfk_unit_sums){0};
    pair->distance = 0;
    for (size_t i = 0; i < PFK_MAX(in_base, in_test); i++)
        pfk_add_line_unit(pair, i < in_base ? ~scratch->counts[PFK_BASE].items[i].key : 0,
                          i < in_test ? ~scratch->counts[PFK_TEST].items[i].key : 0,
                          i < PFK_MIN(in_base, in_test));
    return true;
}

bool pfk_split_flat_functions(pfk_unit_scratch *scratch, pfk_function_pair *pair)
{
    const pfk_located_count *base = pair->sides[PFK_BASE].lines.items;
    const pfk_located_count *test = pair->sides[PFK_TEST].lines.items;
    const size_t *in_base = &pair->sides[PFK_BASE].starts.items[pair->functions[PFK_BASE]];
    const size_t *in_test = &pair->sides[PFK_TEST].starts.items[pair->functions[PFK_TEST]];
    for (size_t i = in_base[0], j = in_test[0]; i < in_base[1] || j < in_test[1];) {
        pfk_location base_at = i < in_base[1] ? base[i].location : UINT64_MAX;
        pfk_location test_at = j < in_test[1] ? test[j].location : UINT64_MAX;
        uint64_t base_count = base_at <= test_at ? base[i++].count : 0;
        uint64_t test_count = test_at <= base_at ? test[j++].count : 0;
        pfk_add_line_unit(pair, base_count, test_count, base_at == test_at);
    }
    /* Single counts always agree in rank, which would show nothing. */
    bool has_changed = in_base[1] - in_base[0] > 1 && in_test[1] - in_test[0] > 1 &&
                       2 * (double)pair->sums.unique[PFK_BASE] > pair->samples[PFK_BASE] &&
                       2 * (double)pair->sums.unique[PFK_TEST] > pair->samples[PFK_TEST];
    return !pair->sides[PFK_TEST].may_differ || !has_changed || split_by_rank(scratch, pair);
}
