/* The program that a profile shows: its functions, and their sampled locations and calls. */
#include "base/error.h"
#include "model/program/program.h"
#include "model/sample/attributes.h"

/* A location of the function that `owners` names at the same index. */
typedef struct occurrence {
    pfk_location location;
    uint64_t checksum; /* of the node that it was seen in */
    uint32_t callee;   /* or 0 */
} occurrence;

typedef struct open_node {
    uint64_t checksum;
    uint32_t name, instance;
} open_node;

typedef struct collector {
    const pfk_profile *profile;
    pfk_program *program;
    uint32_t *names;    /* by the profile's id: the program's, or 0 if not yet imported */
    uint64_t *heaviest; /* by the profile's id: the total of the node that gave the checksum */
    open_node *nodes;   /* by depth */
    PFK_VEC(occurrence) occurrences;
    PFK_VEC(pfk_sort_item) owners;
    PFK_VEC(pfk_instance) instances;
    pfk_body_builder body;
} collector;

static uint32_t import(collector *job, uint32_t name)
{
    if (!job->names[name])
        job->names[name] = pfk_import_name(job->program->pool, job->profile->pool, name);
    return job->names[name];
}

static pfk_program_function *define(collector *job, uint32_t name)
{
    return import(job, name) ? pfk_program_define(job->program, job->names[name]) : NULL;
}

static bool note(collector *job, const open_node *owner, pfk_location location, uint32_t callee)
{
    uint32_t own_callee = callee ? import(job, callee) : 0;
    return (own_callee || !callee) &&
           pfk_vec_push(&job->owners, (pfk_sort_item){owner->name, job->occurrences.count}) &&
           pfk_vec_push(&job->occurrences, (occurrence){location, owner->checksum, own_callee});
}

static bool collect_callers(collector *job, pfk_frames frames)
{
    for (size_t i = 0; i + 1 < frames.count; i++) {
        const pfk_program_function *caller = define(job, frames.items[i].name);
        if (!caller || !note(job, &(open_node){.name = caller->name},
                             pfk_frame_location(&frames.items[i]), frames.items[i + 1].name))
            return false;
    }
    return true;
}

/* Where nodes disagree, the heaviest gives the version; on a tie, the lower checksum. */
static void note_version(collector *job, pfk_program_function *function, const pfk_record *node,
                         pfk_meta meta)
{
    uint64_t *heaviest = &job->heaviest[node->name];
    if (meta.checksum && (!function->checksum || node->count > *heaviest ||
                          (node->count == *heaviest && meta.checksum < function->checksum))) {
        function->checksum = meta.checksum;
        *heaviest = node->count;
    }
    function->attributes = pfk_with_function_attributes(0, function->attributes | meta.attributes);
}

static bool collect_node(collector *job, const pfk_record *node)
{
    pfk_program_function *function = define(job, node->name);
    if (!function)
        return false;
    pfk_meta meta = pfk_meta_of(job->profile->pool, node);
    note_version(job, function, node, meta);
    size_t depth = pfk_depth_of(node);
    job->nodes[depth] = (open_node){meta.checksum, function->name, (uint32_t)job->instances.count};
    pfk_instance instance = {.name = function->name};
    if (depth) {
        instance.parent = job->nodes[depth - 1].instance;
        instance.called_at[pfk_scheme_of(job->profile)] = pfk_location_of(node);
    }
    return pfk_vec_push(&job->instances, instance);
}

static bool collect_function(collector *job, const pfk_function *function)
{
    pfk_frames frames = pfk_context_frames(job->profile->pool, function->context);
    job->instances.count = 0;
    if (!collect_callers(job, frames) || !collect_node(job, pfk_root(function)))
        return false;
    for (const pfk_record *record = pfk_head(function) + 1; record < pfk_end(function); record++) {
        uint32_t callee = pfk_kind_of(record) == PFK_VTABLE ? 0 : record->name;
        if (!note(job, &job->nodes[pfk_depth_of(record) - 1], pfk_location_of(record), callee) ||
            (pfk_is_node(record) && !collect_node(job, record)))
            return false;
    }
    /* Contexts do not say which calls were inlined. */
    return job->profile->flags & PFK_CONTEXTS ||
           pfk_set_instances(define(job, pfk_root(function)->name), job->program->pool,
                             &job->program->arena, job->instances.items, job->instances.count);
}

/* A profile does not say which calls are indirect; one with several targets most likely is. */
static void guess_indirect_calls(const pfk_body *body)
{
    for (size_t i = 0; i < body->site_count; i++)
        if (body->sites[i].callee_count > 1)
            ((pfk_site *)body->sites)[i].kind = PFK_SITE_INDIRECT_CALL;
}

static bool add_occurrence(collector *job, const pfk_program_function *function,
                           const occurrence *seen)
{
    if (seen->checksum && seen->checksum != function->checksum)
        return true;
    pfk_site site = {.location = seen->location,
                     .kind = seen->callee ? PFK_SITE_CALL : PFK_SITE_BLOCK};
    if (job->program->has[PFK_BY_PROBE])
        site.location = pfk_location_at(pfk_line_of(site.location), 0);
    return pfk_body_add_site(&job->body, &site) &&
           (!seen->callee || pfk_body_add_callee(&job->body, site.location, seen->callee));
}

static bool make_bodies(collector *job)
{
    pfk_program *program = job->program;
    const pfk_sort_item *owners = job->owners.items;
    if (!pfk_sort(job->owners.items, job->owners.count))
        return false;
    for (size_t i = 0; i < job->owners.count;) {
        pfk_program_function *function = pfk_program_define(program, (uint32_t)owners[i].key);
        pfk_body *body = &function->body[pfk_scheme_of(job->profile)];
        for (; i < job->owners.count && owners[i].key == function->name; i++)
            if (!add_occurrence(job, function, &job->occurrences.items[owners[i].value]))
                return false;
        if (!pfk_body_finish(&job->body, program->pool, &program->arena, body))
            return false;
        guess_indirect_calls(body);
    }
    return true;
}

static bool collect_profile(collector *job)
{
    const pfk_profile *profile = job->profile;
    job->program->sampled = true;
    job->program->has[pfk_scheme_of(profile)] = true;
    job->program->fs_discriminators = profile->flags & PFK_FS_DISCRIMINATORS;
    for (size_t i = 0; i < profile->sample->functions.count; i++)
        if (!collect_function(job, &profile->sample->functions.items[i]))
            return false;
    return make_bodies(job);
}

bool pfk_add_sampled_code_of(pfk_program *program, const pfk_profile *profile, pfk_error *err)
{
    size_t name_end = pfk_interner_end(&profile->pool->names);
    collector job = {
        .profile = profile,
        .program = program,
        .names = pfk_allocate_zeroed(name_end, sizeof *job.names),
        .heaviest = pfk_allocate_zeroed(name_end, sizeof *job.heaviest),
        .nodes = pfk_allocate(PFK_DEPTHS, sizeof *job.nodes),
    };
    bool ok = job.names && job.heaviest && job.nodes && collect_profile(&job);
    free(job.names);
    free(job.heaviest);
    free(job.nodes);
    free(job.occurrences.items);
    free(job.owners.items);
    free(job.instances.items);
    pfk_body_builder_free(&job.body);
    return ok || pfk_fail_memory(err);
}
