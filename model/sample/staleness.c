/* Comparing an instance's checksum or locations with those of its function in a program. */
#include "model/sample/staleness.h"

/* Discriminators are left aside, since profile generators differ in them. */
static bool has_line(const pfk_body *body, uint32_t line)
{
    size_t last =
        pfk_last_up_to(body->sites, body->site_count, location, pfk_location_at(line, UINT32_MAX));
    return pfk_line_of(body->sites[last].location) == line;
}

static bool is_misplaced(const pfk_profile *profile, const pfk_program *program,
                         const pfk_body *body, const pfk_record *line, size_t size)
{
    const pfk_site *site = pfk_site_at(body, pfk_location_of(line));
    if (!site)
        return !program->sampled && !has_line(body, pfk_line_of(pfk_location_of(line)));
    for (const pfk_record *target = line + 1; target < line + size; target++)
        if (pfk_site_may_call(program, site,
                              pfk_program_name(program, profile->pool, target->name)))
            return false;
    return size > 1 && !program->sampled;
}

bool pfk_is_stale_instance(const pfk_profile *profile, const pfk_program *program,
                           const pfk_record *node, const pfk_record *end)
{
    const pfk_program_function *code = pfk_program_find(program, profile->pool, node->name);
    uint64_t checksum = pfk_meta_of(profile->pool, node).checksum;
    if (!code || (checksum && code->checksum))
        return code && checksum != code->checksum;
    const pfk_body *body = &code->body[pfk_scheme_of(profile)];
    pfk_u128 samples = 0;
    pfk_u128 misplaced = 0;
    for (const pfk_record *line = node + 1; body->site_count && line < end && !pfk_is_node(line);
         line++) {
        if (!pfk_is_line(line))
            continue;
        samples += line->count;
        if (line->count && is_misplaced(profile, program, body, line, pfk_run_size(line, end)))
            misplaced += line->count;
    }
    return 10 * misplaced > samples;
}
