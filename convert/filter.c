/* Keeping or dropping the functions whose keys match a regular expression. */
#include "convert/pattern.h"
#include "convert/transform.h"
#include "model/change.h"

struct pfk_filter {
    char *keep, *drop; /* checked; NULL if left out */
};

static bool take_pattern(const char *pattern, char **copy, pfk_error *err)
{
    return !pattern || !*pattern ||
           (pfk_check_pattern(pattern, err) && ((*copy = strdup(pattern)) || pfk_fail_memory(err)));
}

bool pfk_filter_new(const char *keep, const char *drop, pfk_filter **filter, pfk_error *err)
{
    *filter = calloc(1, sizeof **filter);
    if (!*filter)
        return pfk_fail_memory(err);
    if (take_pattern(keep, &(*filter)->keep, err) && take_pattern(drop, &(*filter)->drop, err))
        return true;
    pfk_filter_free(*filter);
    *filter = NULL;
    return false;
}

void pfk_filter_free(pfk_filter *filter)
{
    if (!filter)
        return;
    free(filter->keep);
    free(filter->drop);
    free(filter);
}

/* Mark the functions for which the pattern's result is `unwanted`. */
static bool mark(const pfk_profile *profile, const char *pattern, bool unwanted, bool *dropped,
                 const pfk_transform_options *options, pfk_error *err)
{
    if (!pattern)
        return true;
    bool *matches = pfk_match_keys(profile, pattern, options->threads);
    if (!matches)
        return pfk_fail_memory(err);
    bool any = false;
    for (size_t i = 0; i < pfk_profile_function_count(profile); i++) {
        any |= matches[i];
        dropped[i] |= matches[i] == unwanted;
    }
    free(matches);
    if (!any && profile->pool->has_guids && strpbrk(pattern, "*+?[{"))
        return pfk_fail(
            err, PFK_E_NOT_FOUND,
            "'%s' cannot be tried on names that are known only as MD5 hashes; spell each in full",
            pfk_excerpt_of(pattern, strlen(pattern)).text);
    if (!any && profile->pool->has_guids)
        pfk_warn(&options->warnings, PFK_E_NOT_FOUND, NULL, 0,
                 "nothing matches '%s'; a name that is known only as an MD5 hash has to be spelt "
                 "in full",
                 pfk_excerpt_of(pattern, strlen(pattern)).text);
    return true;
}

static bool apply_filter(pfk_profile *profile, const pfk_filter *filter,
                         const pfk_transform_options *options, pfk_error *err)
{
    if (!filter->keep && !filter->drop)
        return true;
    if (!pfk_begin_transform(profile, &options, err))
        return false;
    bool *dropped = pfk_allocate_zeroed(pfk_profile_function_count(profile), sizeof *dropped);
    bool ok = (dropped || pfk_fail_memory(err)) &&
              mark(profile, filter->keep, false, dropped, options, err) &&
              mark(profile, filter->drop, true, dropped, options, err);
    if (ok)
        pfk_drop_functions(profile, dropped, "the filter", options);
    free(dropped);
    return ok;
}

bool pfk_apply_filter(pfk_profile *profile, const pfk_filter *filter,
                      const pfk_transform_options *options, pfk_error *err)
{
    pfk_transaction change;
    return pfk_begin_change(&change, profile, err) &&
           pfk_end_change(&change, apply_filter(profile, filter, options, err));
}
