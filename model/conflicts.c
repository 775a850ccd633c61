/* The message for a profile that has several versions of some functions. */
#include "base/error.h"
#include "model/profile.h"

#include <inttypes.h>

enum {
    NAMED_CONFLICTS = 3
};

static int compare_conflicts(const void *a, const void *b, void *pool)
{
    const pfk_conflict *first = a;
    const pfk_conflict *second = b;
    if (first->name != second->name)
        return pfk_compare_names(pool, first->name, second->name);
    size_t i = first->checksums[0] == second->checksums[0];
    return (first->checksums[i] > second->checksums[i]) -
           (first->checksums[i] < second->checksums[i]);
}

static bool fail_naming(const pfk_profile *profile, pfk_conflicts *conflicts, const char *advice,
                        pfk_error *err)
{
    pfk_conflict *found = conflicts->items;
    qsort_r(found, conflicts->count, sizeof *found, compare_conflicts, profile->pool);
    pfk_buffer list = {0};
    size_t functions = 0;
    for (size_t i = 0; i < conflicts->count; i++) {
        if (i && found[i].name == found[i - 1].name)
            continue;
        if (++functions > NAMED_CONFLICTS)
            continue;
        pfk_put_format(&list, "%s%.150s", i ? ", " : "",
                       pfk_name_excerpt(profile->pool, found[i].name).text);
        if (found[i].checksums[1])
            pfk_put_format(&list, " (%" PRIu64 " and %" PRIu64 ")", found[i].checksums[0],
                           found[i].checksums[1]);
    }
    if (functions > NAMED_CONFLICTS)
        pfk_put_format(&list, " and %zu more", functions - NAMED_CONFLICTS);
    pfk_error_set(err, PFK_E_VERSIONS, 0, PFK_NO_OFFSET,
                  "different versions of the code: %zu function%s with more than one %s: "
                  "%.*s; %s",
                  functions, pfk_plural(functions), profile->family->version_key, (int)list.size,
                  list.size ? list.data : "", advice);
    pfk_buffer_free(&list);
    return false;
}

bool pfk_check_one_version(const pfk_profile *profile, const char *advice, pfk_error *err)
{
    pfk_conflicts conflicts = {0};
    bool ok = (!profile->family->find_conflicts ||
               profile->family->find_conflicts(profile, &conflicts) || pfk_fail_memory(err)) &&
              (!conflicts.count || fail_naming(profile, &conflicts, advice, err));
    free(conflicts.items);
    return ok;
}
