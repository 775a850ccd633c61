/* The public walk over a profile of any family. */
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
