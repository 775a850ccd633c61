/*
 * Joins the source functions of several programs. Copies of one function, as of an inline function
 * in two libraries, show different parts of it, so their bodies are united. Of different functions
 * with one name, such as two `main`s, the one that the profile fits best counts.
 */
#include "remap/sample/identity.h"
#include "validate/sample/rules.h"

typedef struct joiner {
    pfk_program *joined;
    const pfk_program_parts *parts;
    /* By the joined program's name: the part with the fewest stale samples, and how many. */
    pfk_table best_parts, least_stale;
    pfk_body_builder body;
    PFK_VEC(pfk_instance) instances;
} joiner;

static bool weigh_part(joiner *job, size_t index)
{
    const pfk_program *part = job->parts->programs[index];
    pfk_profiled_functions functions = {0};
    bool ok = pfk_list_sample_functions(job->parts->profile, part, true, &functions);
    for (size_t i = 0; ok && i < functions.count; i++) {
        const pfk_profiled_function *each = &functions.items[i];
        if (!each->name_in_program)
            continue;
        uint32_t name = pfk_import_name(job->joined->pool, part->pool, each->name_in_program);
        uint64_t *best = name ? pfk_table_at(&job->best_parts, name, 0) : NULL;
        uint64_t *least = best ? pfk_table_at(&job->least_stale, name, 0) : NULL;
        uint64_t stale = pfk_saturated(each->lacks_locations ? each->samples : each->stale_samples);
        ok = least;
        if (ok && (!*best || stale < *least)) {
            *best = index + 1;
            *least = stale;
        }
    }
    free(functions.items);
    return ok;
}

static bool add_body(joiner *job, const pfk_pool *pool, const pfk_body *body)
{
    bool ok = true;
    for (size_t index = 0; ok && index < body->site_count; index++) {
        const pfk_site *site = &body->sites[index];
        ok = pfk_body_add_site(&job->body, site);
        for (size_t i = 0; ok && i < site->callee_count; i++) {
            uint32_t callee = pfk_import_name(job->joined->pool, pool, site->callees[i]);
            ok = callee && pfk_body_add_callee(&job->body, site->location, callee);
        }
    }
    for (size_t i = 0; ok && i < body->edge_count; i++)
        ok = pfk_body_add_edge(&job->body, body->sites[body->edges[i].from].location,
                               body->sites[body->edges[i].to].location);
    return ok;
}

static bool copy_instances(joiner *job, pfk_program_function *to, const pfk_pool *pool,
                           const pfk_program_function *from)
{
    job->instances.count = 0;
    for (size_t i = 0; i < from->instance_count; i++) {
        pfk_instance instance = from->instances[i];
        instance.name = pfk_import_name(job->joined->pool, pool, instance.name);
        instance.range_count = 0;
        instance.ranges = NULL;
        if (!instance.name || !pfk_vec_push(&job->instances, instance))
            return false;
    }
    return pfk_set_instances(to, job->joined->pool, &job->joined->arena, job->instances.items,
                             job->instances.count);
}

static bool join_function(joiner *job, uint32_t name, const pfk_program *owner)
{
    pfk_program *joined = job->joined;
    pfk_scheme scheme = pfk_scheme_of(job->parts->profile);
    const pfk_program_function *chosen = pfk_program_find(owner, joined->pool, name);
    pfk_program_function *function = pfk_program_define(joined, name);
    if (!function)
        return false;
    *function = (pfk_program_function){
        name,
        chosen->attributes,
        chosen->checksum,
        chosen->file ? pfk_import_name(joined->pool, owner->pool, chosen->file) : 0,
        chosen->line,
        .lacks_lines = chosen->lacks_lines};
    bool ok = function->file || !chosen->file;
    for (pfk_scheme each = 0; ok && each < PFK_SCHEMES; each++) {
        for (size_t i = 0; ok && i < job->parts->count; i++) {
            const pfk_program *part = job->parts->programs[i];
            const pfk_program_function *copy = pfk_program_find(part, joined->pool, name);
            if (copy && copy->checksum == chosen->checksum && copy->line == chosen->line)
                ok = add_body(job, part->pool, &copy->body[each]) &&
                     (each != scheme || function->instance_count ||
                      copy_instances(job, function, part->pool, copy));
        }
        ok = ok && pfk_body_finish(&job->body, joined->pool, &joined->arena, &function->body[each]);
    }
    return ok;
}

static bool add_part(joiner *job, const pfk_program *part)
{
    pfk_program *joined = job->joined;
    for (pfk_scheme scheme = 0; scheme < PFK_SCHEMES; scheme++)
        joined->has[scheme] |= part->has[scheme];
    joined->sampled |= part->sampled;
    for (size_t i = 0; i < part->functions.count; i++) {
        uint32_t name = pfk_import_name(joined->pool, part->pool, part->functions.items[i].name);
        if (!name)
            return false;
        const uint64_t *best = pfk_table_find(&job->best_parts, name, 0);
        if (!pfk_program_function_named(joined, name) &&
            !join_function(job, name, best ? job->parts->programs[*best - 1] : part))
            return false;
    }
    return true;
}

bool pfk_join_sample_programs(pfk_program *joined, const pfk_program_parts *parts)
{
    joiner job = {joined, parts};
    joined->fs_discriminators = parts->programs[0]->fs_discriminators;
    joined->gcc_version = parts->programs[0]->gcc_version;
    joined->is_unoptimised = parts->programs[0]->is_unoptimised;
    bool ok = true;
    for (size_t i = 0; ok && i < parts->count; i++)
        ok = weigh_part(&job, i);
    for (size_t i = 0; ok && i < parts->count; i++)
        ok = add_part(&job, parts->programs[i]);
    free(job.best_parts.entries);
    free(job.least_stale.entries);
    free(job.instances.items);
    pfk_body_builder_free(&job.body);
    return ok;
}
