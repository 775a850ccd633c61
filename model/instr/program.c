/* A program's instrumented functions. Their records are kept in name order, and found by bisection.
 */
#include "model/instr/program.h"

#include "model/instr/listing.h"

bool pfk_add_instrumented(pfk_program *program, const pfk_profile *profile)
{
    pfk_ids listing = {0};
    program->instrumented = pfk_profile_new(&pfk_instr_family, program->pool);
    bool ok = program->instrumented && pfk_instr_list(profile, PFK_BY_HASH, &listing);
    for (size_t i = 0; ok && i < listing.count; i++) {
        pfk_instr_key key = profile->instr->records.items[listing.items[i]].key;
        key.name = pfk_import_name(program->pool, profile->pool, key.name);
        ok = key.name && pfk_instr_append(program->instrumented->instr, &key) &&
             pfk_program_define(program, key.name);
    }
    free(listing.items);
    if (ok) {
        program->instrumented->flags = profile->flags;
        pfk_instr_note_versions(program->instrumented->instr, profile->instr->hash_versions,
                                profile->instr->oldest_raw_version);
    }
    return ok;
}

const pfk_instr_record *pfk_instrumented_records(const pfk_program *program, const pfk_pool *pool,
                                                 uint32_t name, size_t *count)
{
    *count = 0;
    name = program->instrumented ? pfk_program_name(program, pool, name) : 0;
    if (!name)
        return NULL;
    const pfk_instr_profile *body = program->instrumented->instr;
    size_t first = 0;
    for (size_t end = body->records.count; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (pfk_compare_names(program->pool, body->records.items[middle].key.name, name) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    while (first + *count < body->records.count &&
           body->records.items[first + *count].key.name == name)
        ++*count;
    return body->records.items + first;
}
