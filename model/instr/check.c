/* The invariants of an instrumentation profile, as code. */
#include "model/instr/sites.h"

static bool are_strings(const pfk_pool *pool, const pfk_ids *names)
{
    for (size_t i = 0; i < names->count; i++)
        if (!pfk_is_string_id(pool, names->items[i]))
            return false;
    return true;
}

/* These give what is wrong, or NULL. */

static const char *check_records(const pfk_profile *profile)
{
    const pfk_instr_profile *body = profile->instr;
    size_t counters = 0;
    size_t bitmap = 0;
    size_t sites = 0;
    for (size_t i = 0; i < body->records.count; i++) {
        const pfk_instr_record *record = &body->records.items[i];
        if (!pfk_is_string_id(profile->pool, record->key.name) || !record->key.counter_count)
            return "a record lacks its name or counters";
        if (record->guid && record->guid != pfk_name_guid(profile->pool, record->key.name))
            return "a record has the GUID of another name";
        if (record->counters != counters || record->bitmap != bitmap || record->sites != sites)
            return "a record's counts do not follow those of the one before";
        counters += record->key.counter_count;
        bitmap += record->key.bitmap_size;
        sites += pfk_instr_site_count(&record->key);
        if (counters > body->counters.count)
            break;
        if (record->pseudo > PFK_PSEUDO_HOT ||
            *pfk_instr_counters(body, record) > (record->pseudo ? 0 : PFK_INSTR_MAX_COUNT))
            return "a record's first counter disagrees with its being pseudo";
    }
    if (counters != body->counters.count || bitmap != body->bitmaps.count ||
        sites != body->sites.count || (body->fractions.count && body->fractions.count != counters))
        return "the records do not cover the arrays of counts";
    return NULL;
}

static const char *check_sites(const pfk_instr_profile *body)
{
    for (size_t i = 0; i < body->sites.count; i++) {
        const pfk_instr_site *site = &body->sites.items[i];
        if (site->count > site->capacity ||
            (size_t)site->values + site->capacity > body->values.count)
            return "a site's values are out of bounds";
        for (size_t j = 1; site->is_sorted && j < site->count; j++)
            if (pfk_value_precedes(pfk_instr_values(body, site) + j,
                                   pfk_instr_values(body, site) + j - 1))
                return "a site that is marked as sorted is not";
    }
    return NULL;
}

static const char *check_rest(const pfk_profile *profile)
{
    const pfk_instr_profile *body = profile->instr;
    for (size_t i = 0; i < body->binary_ids.count; i++)
        if (!body->binary_ids.items[i].size)
            return "a binary ID is empty";
    for (size_t i = 0; i < body->traces.count; i++)
        if (!body->traces.items[i].length)
            return "a trace is empty";
    if (body->traces_seen < body->traces.count)
        return "there are more traces than were seen";
    if (!are_strings(profile->pool, &body->vtable_names) ||
        !are_strings(profile->pool, &body->other_names))
        return "a listed name is not a string";
    if (profile->flags & PFK_CS_RECORDS && !(profile->flags & PFK_IR_LEVEL))
        return "a front-end profile is marked as context-sensitive";
    return NULL;
}

bool pfk_instr_check(const pfk_profile *profile, pfk_error *err)
{
    const char *flaw = check_records(profile);
    flaw = flaw ? flaw : check_sites(profile->instr);
    flaw = flaw ? flaw : check_rest(profile);
    return !flaw || pfk_fail(err, PFK_E_MALFORMED, "%s", flaw);
}
