/* Reading a file of renaming rules, and applying it to names and their GUIDs. */
#include "base/files/lines.h"
#include "convert/transform.h"
#include "model/change.h"

#define BLANKS " \t"

struct pfk_renames {
    pfk_pool *pool;    /* holds the names of the rules, as strings */
    pfk_ids new_names; /* by the id of the old name; 0 where there is no rule */
    bool has_guids;    /* some old name is a decimal number */
    size_t overruled;  /* rules that contradict an earlier one */
    uint32_t first_overruled;
};

static bool add_rule(pfk_renames *renames, uint32_t old_name, uint32_t new_name)
{
    while (renames->new_names.count <= old_name)
        if (!pfk_vec_push(&renames->new_names, 0))
            return false;
    uint32_t *rule = &renames->new_names.items[old_name];
    if (!*rule)
        *rule = new_name;
    else if (*rule != new_name && !renames->overruled++)
        renames->first_overruled = old_name;
    return true;
}

static bool parse_rule(void *context, char *line, size_t size, pfk_error *err)
{
    pfk_renames *renames = context;
    if (*line == '#')
        return true;
    size_t old_size = strcspn(line, BLANKS);
    const char *new_string = line + old_size + strspn(line + old_size, BLANKS);
    size_t new_size = strcspn(new_string, BLANKS);
    if (!new_size || new_string + new_size != line + size)
        return pfk_fail(err, PFK_E_MALFORMED, "expected 'OLD NEW', found '%s'",
                        pfk_excerpt_of(line, size).text);
    if (new_size > PFK_MAX_NAME_SIZE || old_size > PFK_MAX_NAME_SIZE)
        return pfk_fail(err, PFK_E_LIMIT, "a name is longer than %llu bytes", PFK_MAX_NAME_SIZE);
    uint64_t guid;
    renames->has_guids |= pfk_parse_guid(line, old_size, &guid);
    uint32_t old_name = pfk_intern_string(renames->pool, line, old_size);
    uint32_t new_name = pfk_intern_string(renames->pool, new_string, new_size);
    return (old_name && new_name && add_rule(renames, old_name, new_name)) || pfk_fail_memory(err);
}

bool pfk_read_renames(const char *path, const pfk_warnings *warnings, pfk_renames **renames,
                      pfk_error *err)
{
    *renames = NULL;
    pfk_renames *rules = calloc(1, sizeof *rules);
    bool ok = (rules && (rules->pool = pfk_pool_new())) || pfk_fail_memory(err);
    if (!ok || !pfk_read_lines(path, parse_rule, rules, err)) {
        pfk_renames_free(rules);
        return false;
    }
    if (rules->overruled && warnings)
        pfk_warn(warnings, PFK_E_ARGUMENT, path, 0,
                 "skipped %zu rule%s for names that an earlier rule renames, such as %s",
                 rules->overruled, pfk_plural(rules->overruled),
                 pfk_name_excerpt(rules->pool, rules->first_overruled).text);
    *renames = rules;
    return true;
}

void pfk_renames_free(pfk_renames *renames)
{
    if (!renames)
        return;
    pfk_pool_release(renames->pool);
    free(renames->new_names.items);
    free(renames);
}

/* The GUID that a rule's name stands for. */
static uint64_t guid_of_rule_name(const pfk_renames *renames, uint32_t name)
{
    const pfk_interned *entry = pfk_name_entry(renames->pool, name);
    uint64_t guid;
    return pfk_parse_guid(entry->bytes, entry->size, &guid) ? guid
                                                            : pfk_name_guid(renames->pool, name);
}

/* The rules by the GUID of their old name, where a profile's names are hashes or have to be. */
typedef struct guid_rules {
    pfk_interner guids;
    pfk_ids new_names; /* by id in `guids`, less one */
} guid_rules;

static bool index_by_guid(const pfk_renames *renames, guid_rules *rules)
{
    for (uint32_t old_name = 1; old_name < renames->new_names.count; old_name++) {
        uint32_t new_name = renames->new_names.items[old_name];
        if (!new_name)
            continue;
        uint64_t guid = guid_of_rule_name(renames, old_name);
        uint32_t id = pfk_intern(&rules->guids, 0, &guid, sizeof guid);
        if (!id || (id > rules->new_names.count && !pfk_vec_push(&rules->new_names, new_name)))
            return false;
    }
    return true;
}

/* The new name, in the rules' pool, for a name of the profile; or 0. */
static uint32_t find_rule(const pfk_renames *renames, const guid_rules *by_guid,
                          const pfk_pool *pool, uint32_t name)
{
    const pfk_interned *entry = pfk_name_entry(pool, name);
    uint32_t id = pfk_interner_find(&renames->pool->names, entry->kind, entry->bytes, entry->size);
    if (id < renames->new_names.count && renames->new_names.items[id])
        return renames->new_names.items[id];
    if (!by_guid->new_names.count || (entry->kind == PFK_NAME_STRING && !renames->has_guids))
        return 0;
    uint64_t guid = pfk_name_guid(pool, name);
    id = pfk_interner_find(&by_guid->guids, 0, &guid, sizeof guid);
    return id ? by_guid->new_names.items[id - 1] : 0;
}

/* Among hashed names a number is a GUID; hashing its digits would name no function. */
static uint32_t import_new_name(const pfk_renames *renames, pfk_pool *pool, uint32_t new_name)
{
    const pfk_interned *entry = pfk_name_entry(renames->pool, new_name);
    uint64_t guid;
    if (pool->has_guids && pfk_parse_guid(entry->bytes, entry->size, &guid))
        return pfk_intern_guid(pool, guid);
    return pfk_import_name(pool, renames->pool, new_name);
}

static bool rename_all(pfk_profile *profile, const pfk_renames *renames, unsigned threads)
{
    pfk_pool *pool = profile->pool;
    uint32_t name_end = pfk_interner_end(&pool->names);
    uint32_t *renamed = pfk_allocate_zeroed(name_end, sizeof *renamed);
    guid_rules by_guid = {0};
    pfk_interner_init(&by_guid.guids);
    bool ok =
        renamed && (!(pool->has_guids || renames->has_guids) || index_by_guid(renames, &by_guid));
    bool any = false;
    for (uint32_t name = 1; ok && name < name_end; name++) {
        uint32_t rule = find_rule(renames, &by_guid, pool, name);
        ok = !rule || (renamed[name] = import_new_name(renames, pool, rule));
        any |= rule;
    }
    const pfk_family *family = profile->family;
    ok = ok && (!any || (family->rename(profile, renamed, threads) &&
                         (!family->unify_names || family->unify_names(profile, threads))));
    pfk_interner_free(&by_guid.guids);
    free(by_guid.new_names.items);
    free(renamed);
    return ok;
}

bool pfk_apply_renames(pfk_profile *profile, const pfk_renames *renames,
                       const pfk_transform_options *options, pfk_error *err)
{
    pfk_transaction change;
    return pfk_begin_change(&change, profile, err) &&
           pfk_end_change(&change, pfk_begin_transform(profile, &options, err) &&
                                       (rename_all(profile, renames, options->threads) ||
                                        pfk_fail_memory(err)) &&
                                       pfk_finalize_profile(profile, options, err));
}
