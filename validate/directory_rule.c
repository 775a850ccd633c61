/*
 * The rule that recognises a build in another directory. A static function's name holds the path of
 * its source file: as a hash after ".__uniq." in sample profiles, and as a prefix in
 * instrumentation profiles. So the functions that the program lacks are looked up again without
 * that path.
 */
#include "model/measure/measures.h"
#include "model/program/program.h"
#include "model/suffixes.h"
#include "remap/families.h"
#include "validate/audit.h"

enum {
    AMBIGUOUS = UINT32_MAX - 1
};

/* A hash of the name without its directory, which is never 0; or 0 if it holds no path. */
static uint64_t key_of(const pfk_pool *pool, uint32_t id)
{
    const pfk_interned *name = pfk_name_entry(pool, id);
    if (name->kind != PFK_NAME_STRING)
        return 0;
    const char *start = name->bytes + pfk_size_of_file_prefix(name);
    const char *suffix = strstr(start, PFK_UNIQUE_SUFFIX);
    if (start == name->bytes && !suffix)
        return 0;
    const char *end = suffix ? suffix : name->bytes + name->size;
    uint64_t key = pfk_hash(start, (size_t)(end - start));
    end = start - (start > name->bytes);
    for (start = end; start > name->bytes && start[-1] != '/' && start[-1] != '\\';)
        start--;
    return pfk_mix(key, pfk_hash(start, (size_t)(end - start))) | 1;
}

/* A hash of the path that a name with a key holds. Never 0. */
static uint64_t path_of(const pfk_pool *pool, uint32_t id)
{
    const pfk_interned *name = pfk_name_entry(pool, id);
    const char *suffix = strstr(name->bytes, PFK_UNIQUE_SUFFIX);
    const char *number = suffix ? suffix + strlen(PFK_UNIQUE_SUFFIX) : NULL;
    return (number ? pfk_hash(number, strspn(number, "0123456789"))
                   : pfk_hash(name->bytes, pfk_size_of_file_prefix(name) - 1)) |
           1;
}

/* Whether the profile has one of the program's functions. */
static bool was_known(const pfk_audit *audit, uint32_t name)
{
    const pfk_pool *pool = audit->program->pool;
    return pfk_id_of(audit, pfk_public_name(pool, name)) ||
           (audit->pool->has_guids &&
            pfk_id_of(audit, (pfk_name){.guid = pfk_name_guid(pool, name)}));
}

typedef struct statics {
    pfk_table unknown; /* by key: the program's name, or AMBIGUOUS */
    pfk_table paths;   /* of all of them */
    size_t known_count;
} statics;

static bool index_statics(const pfk_audit *audit, statics *index)
{
    pfk_ids names = {0};
    bool ok = pfk_remapper_of(audit->profile)->list_program(audit->program, &names);
    for (size_t i = 0; ok && i < names.count; i++) {
        uint64_t key = key_of(audit->program->pool, names.items[i]);
        if (!key)
            continue;
        ok = pfk_table_add(&index->paths, path_of(audit->program->pool, names.items[i]), 0, 1);
        if (was_known(audit, names.items[i])) {
            index->known_count++;
            continue;
        }
        uint64_t *slot = pfk_table_at(&index->unknown, key, 0);
        ok = ok && slot;
        if (slot)
            *slot = *slot ? AMBIGUOUS : names.items[i];
    }
    free(names.items);
    return ok;
}

static bool is_heavier(const pfk_audit *audit, const pfk_misfit_function *a,
                       const pfk_misfit_function *b)
{
    return a->stale.samples != b->stale.samples
               ? a->stale.samples > b->stale.samples
               : pfk_compare_names(audit->pool, a->name, b->name) < 0;
}

static void report(pfk_audit *audit, const statics *index)
{
    const pfk_misfit_function *example = NULL;
    size_t count = 0, hashed = 0;
    double share = 0;
    for (size_t i = 0; i < audit->misfits.count; i++) {
        pfk_misfit_function *misfit = &audit->misfits.items[i];
        uint64_t key = misfit->is_missing ? key_of(audit->pool, misfit->name) : 0;
        const uint64_t *found = key ? pfk_table_find(&index->unknown, key, 0) : NULL;
        hashed += misfit->is_missing && pfk_name_is_guid(audit->pool, misfit->name);
        /* If its own file is still there, the other is just a function of the same name. */
        if (!found || pfk_table_find(&index->paths, path_of(audit->pool, misfit->name), 0))
            continue;
        count++;
        share += misfit->stale.ignored;
        misfit->relocated = *found == AMBIGUOUS ? 0 : (uint32_t)*found;
        example = example && is_heavier(audit, example, misfit) ? example : misfit;
    }
    if (example)
        pfk_find(audit, PFK_RULE_OTHER_DIRECTORY, (pfk_where){0},
                 "the program was compiled from another path, which renames %s static function%s "
                 "with %s of the %ss, such as %s",
                 pfk_figure_of(count).text, pfk_plural(count), pfk_share_figure(share).text,
                 audit->profile->family->measures->unit,
                 pfk_name_excerpt(audit->pool, example->name).text);
    else if (hashed && audit->profile->flags & PFK_UNIQUE_NAMES && index->unknown.count &&
             !index->known_count)
        pfk_find(audit, PFK_RULE_OTHER_DIRECTORY, (pfk_where){0},
                 "the profile has none of the program's static functions, as when that is compiled "
                 "from another path; its MD5 names hide whether they were renamed");
}

bool pfk_audit_directory(pfk_audit *audit)
{
    bool lacks_one = false;
    for (size_t i = 0; i < audit->misfits.count; i++)
        lacks_one |= audit->misfits.items[i].is_missing;
    statics index = {0};
    bool ok = !lacks_one || index_statics(audit, &index);
    if (ok && lacks_one)
        report(audit, &index);
    free(index.unknown.entries);
    free(index.paths.entries);
    return ok;
}
