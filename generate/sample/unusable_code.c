/* Finding the sampled code that cannot give a profile which its compiler will match. */
#include "generate/sample/fill.h"

typedef enum defect {
    NO_DEFECT,
    LACKS_LINES,
    SHARES_SYMBOL,
    DEFECTS,
} defect;

static const struct {
    const char *what, *advice;
} explanations[DEFECTS] = {
    [LACKS_LINES] = {"whose debug information does not say where they begin",
                     PFK_REBUILD_FOR_LINES},
    [SHARES_SYMBOL] =
        {"whose probes cannot be told from those of another function with the same name",
         "rebuild with -funique-internal-linkage-names"},
};

/* In bytes of code that ran. */
typedef struct defect_weights {
    double all, by_defect[DEFECTS];
    uint32_t examples[DEFECTS]; /* the first name of each, so that a message is repeatable */
} defect_weights;

/* By name; to free(). `*any` says whether there is a defect at all. NULL for lack of memory. */
static uint8_t *find_defects(const pfk_code_map *map, bool *any)
{
    const pfk_symbol_index *symbol_index = map->symbol_index;
    uint8_t *defects = pfk_allocate_zeroed(symbol_index->name_end, 1);
    if (!defects)
        return NULL;
    const pfk_ids *ambiguous = &symbol_index->probes.ambiguous;
    for (size_t i = 0; map->by_probe && i < ambiguous->count; i++)
        *any = (defects[ambiguous->items[i]] = SHARES_SYMBOL);
    for (size_t i = 0; !map->by_probe && i < symbol_index->binary_functions.count; i++)
        if (symbol_index->binary_functions.items[i].lacks_lines)
            *any = (defects[symbol_index->binary_functions.items[i].name] = LACKS_LINES);
    return defects;
}

static defect_weights weigh(const pfk_profile_filler *job, const uint8_t *defects)
{
    const pfk_code_map *map = job->symbolizer->map;
    defect_weights weights = {0};
    for (size_t i = 0; i < job->counts->ranges.count; i++) {
        const pfk_table_entry *ran = &job->counts->ranges.entries[i];
        double bytes = (double)ran->value * (pfk_second_pc(ran) - pfk_first_pc(ran) + 1);
        weights.all += bytes;
        const pfk_binary_function *binary_function = pfk_binary_function_at(map, pfk_first_pc(ran));
        if (!binary_function || !(map->by_probe || binary_function->lacks_lines))
            continue;
        uint32_t *example = &weights.examples[defects[binary_function->name]];
        weights.by_defect[defects[binary_function->name]] += bytes;
        if (!*example ||
            pfk_compare_names(map->symbol_index->pool, binary_function->name, *example) < 0)
            *example = binary_function->name;
    }
    return weights;
}

bool pfk_check_sampled_code(const pfk_profile_filler *job, pfk_error *err)
{
    const pfk_code_map *map = job->symbolizer->map;
    bool any = false;
    uint8_t *defects = find_defects(map, &any);
    if (!defects)
        return pfk_fail_memory(err);
    defect_weights weights = any ? weigh(job, defects) : (defect_weights){0};
    free(defects);
    for (defect found = LACKS_LINES; found < DEFECTS; found++) {
        if (weights.by_defect[found] <= 0)
            continue;
        double share = weights.by_defect[found] / weights.all;
        pfk_excerpt example = pfk_name_excerpt(map->symbol_index->pool, weights.examples[found]);
        if (share >= PFK_NEGLIGIBLE_SHARE && !job->options->allow_loss)
            return pfk_fail_with(err, PFK_REMEDY_ALLOW_LOSS, PFK_E_LOSS,
                                 "%.0f%% of what ran is in functions %s, such as '%s'; %s",
                                 100 * share, explanations[found].what, example.text,
                                 explanations[found].advice);
        pfk_warn(&job->options->plan.warnings, PFK_E_LOSS, NULL, 0,
                 "left out the %.2f%% of what ran that is in functions %s, such as '%s'; %s",
                 100 * share, explanations[found].what, example.text, explanations[found].advice);
    }
    return true;
}
