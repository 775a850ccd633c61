/* The public walks over a profile of any family. */
#include "base/error.h"
#include "model/profile.h"

static bool visit_function(const pfk_profile *profile, size_t index, pfk_visitor *visit, void *user)
{
    if (profile->family->visit_function)
        return profile->family->visit_function(profile, index, visit, user);
    pfk_function_header header = pfk_function_header_at(profile, index);
    return visit(user, &(pfk_entry){PFK_ENTRY_FUNCTION,
                                    .name = pfk_public_name(profile->pool, header.name),
                                    .count = header.total, .head = header.head,
                                    .checksum = header.checksum});
}

bool pfk_profile_visit(const pfk_profile *profile, pfk_visitor *visit, void *user, pfk_error *err)
{
    uint32_t *order = pfk_functions_by_total(profile);
    if (!order)
        return pfk_fail_memory(err);
    bool goes_on = true;
    for (size_t i = 0; goes_on && i < pfk_profile_function_count(profile); i++)
        goes_on = visit_function(profile, order[i], visit, user);
    free(order);
    return !goes_on || !profile->family->visit_rest ||
           profile->family->visit_rest(profile, visit, user) || pfk_fail_memory(err);
}

bool pfk_profile_visit_function(const pfk_profile *profile, const char *name, pfk_visitor *visit,
                                void *user, pfk_error *err)
{
    const uint32_t *indices;
    size_t count;
    if (!pfk_functions_named(profile, name, &indices, &count, err))
        return false;
    for (size_t i = 0; i < count && visit_function(profile, indices[i], visit, user);)
        i++;
    return true;
}

static bool keep_function_entry(void *user, const pfk_entry *entry)
{
    *(pfk_entry *)user = *entry;
    return entry->kind != PFK_ENTRY_FUNCTION;
}

bool pfk_profile_find(const pfk_profile *profile, const char *name, pfk_entry *function,
                      pfk_error *err)
{
    const uint32_t *indices;
    size_t count;
    if (!pfk_functions_named(profile, name, &indices, &count, err))
        return false;
    visit_function(profile, indices[0], keep_function_entry, function);
    for (size_t i = 1; i < count; i++) {
        pfk_function_header other = pfk_function_header_at(profile, indices[i]);
        pfk_add_to(&function->count, other.total);
        pfk_add_to(&function->head, other.head);
    }
    return true;
}
