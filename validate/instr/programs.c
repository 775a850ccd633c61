/* Joins the records of several instrumented programs. A name may have any number of hashes. */
#include "model/instr/program.h"
#include "validate/instr/rules.h"

/* `seen` has the records so far, by name and hash. */
static bool add_records(pfk_profile *all, const pfk_profile *part, pfk_table *seen)
{
    for (size_t i = 0; i < part->instr->records.count; i++) {
        pfk_instr_key key = part->instr->records.items[i].key;
        key.name = pfk_import_name(all->pool, part->pool, key.name);
        uint64_t *mentions = key.name ? pfk_table_at(seen, key.name, key.hash) : NULL;
        if (!mentions || (!(*mentions)++ && !pfk_instr_append(all->instr, &key)))
            return false;
    }
    pfk_instr_note_versions(all->instr, part->instr->hash_versions,
                            part->instr->oldest_raw_version);
    return true;
}

bool pfk_join_instr_programs(pfk_program *joined, const pfk_program_parts *parts)
{
    pfk_profile *all = pfk_profile_new(&pfk_instr_family, NULL);
    pfk_table seen = {0};
    bool ok = all;
    if (ok)
        all->flags = parts->programs[0]->instrumented->flags;
    joined->lacks_instr_flags = parts->programs[0]->lacks_instr_flags;
    for (size_t i = 0; ok && i < parts->count; i++)
        ok = add_records(all, parts->programs[i]->instrumented, &seen);
    ok = ok && pfk_add_instrumented(joined, all);
    free(seen.entries);
    pfk_profile_free(all);
    return ok;
}
