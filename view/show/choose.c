/* Which functions a name on show's command line stands for. */
#include "formats/select.h"
#include "model/measure/search.h"
#include "model/measure/stacks.h"
#include "view/show/parts.h"

typedef struct host_search {
    const bool *is_wanted; /* by name id */
    bool *is_dropped;      /* by function */
} host_search;

static bool keep_host(void *context, const pfk_stack *stack)
{
    const host_search *search = context;
    for (size_t i = stack->first_new; i < stack->frames.count; i++)
        search->is_dropped[stack->function] &= !search->is_wanted[stack->frames.items[i].name];
    return true;
}

/* A function without a profile of its own is shown within those that hold its copies. */
static bool keep_found(pfk_profile *profile, const pfk_ids *found)
{
    size_t count = pfk_profile_function_count(profile);
    bool *is_wanted = pfk_allocate_zeroed(pfk_interner_end(&profile->pool->names), sizeof(bool));
    host_search search = {is_wanted, pfk_allocate(count, sizeof(bool))};
    bool ok = is_wanted && search.is_dropped;
    for (size_t i = 0; ok && i < found->count; i++)
        is_wanted[found->items[i]] = true;
    for (size_t i = 0; ok && i < count; i++)
        search.is_dropped[i] = !is_wanted[pfk_function_header_at(profile, i).name];
    for (size_t i = 0; ok && i < count; i++)
        is_wanted[pfk_function_header_at(profile, i).name] = false;
    ok = ok && pfk_visit_stacks(profile, &(pfk_stack_walk){keep_host, &search});
    if (ok)
        profile->family->drop_functions(profile, search.is_dropped);
    free(is_wanted);
    free(search.is_dropped);
    return ok;
}

bool pfk_choose_shown(pfk_profile *chosen, const pfk_profile *profile,
                      const pfk_show_options *options, pfk_error *err)
{
    const char *typed = options->only_function;
    if (!pfk_profile_copy(chosen, profile))
        return pfk_fail_memory(err);
    if (pfk_keep_selected(chosen, typed, err))
        return true;
    if (err->code != PFK_E_NOT_FOUND || options->style.llvm_conventions)
        return false;
    pfk_ids found = {0};
    pfk_profile_clear(chosen);
    bool ok =
        pfk_search_functions(profile, typed, &found, err) &&
        ((pfk_profile_copy(chosen, profile) && keep_found(chosen, &found)) || pfk_fail_memory(err));
    free(found.items);
    return ok;
}
