/* A hash of a program's contents, by which partial merges tell what they were remapped onto. */
#include "model/program/program.h"

uint64_t pfk_mix_name(uint64_t hash, const pfk_program *program, uint32_t name)
{
    const pfk_interned *entry = pfk_name_entry(program->pool, name);
    return pfk_mix(hash, pfk_hash(entry->bytes, entry->size));
}

static uint64_t mix_body(uint64_t hash, const pfk_program *program, const pfk_body *body)
{
    for (const pfk_site *site = body->sites; site != body->sites + body->site_count; site++) {
        hash = pfk_mix(pfk_mix(pfk_mix(hash, site->location), site->kind), site->fingerprint.hash);
        for (size_t i = 0; i < site->callee_count; i++)
            hash = pfk_mix_name(hash, program, site->callees[i]);
    }
    for (size_t i = 0; i < body->edge_count; i++)
        hash = pfk_mix(pfk_mix(hash, body->edges[i].from), body->edges[i].to);
    return hash;
}

uint64_t pfk_program_hash(const pfk_program *program)
{
    uint64_t hash = program->sampled;
    for (size_t i = 0; i < program->functions.count; i++) {
        const pfk_program_function *function = &program->functions.items[i];
        hash = pfk_mix_name(hash, program, function->name);
        hash = pfk_mix(pfk_mix(hash, function->checksum),
                       2 * function->attributes + function->lacks_lines);
        for (size_t scheme = 0; scheme < PFK_SCHEMES; scheme++)
            if (function->body[scheme].site_count)
                hash = mix_body(pfk_mix(hash, scheme), program, &function->body[scheme]);
    }
    for (size_t i = 0; i < PFK_FAMILY_COUNT; i++)
        if (pfk_families[i]->hash_code)
            hash = pfk_families[i]->hash_code(program, hash);
    return hash | 1;
}
