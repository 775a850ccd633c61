/*
 * One pre-order pass over the profile, which looks each location up in the program's body of the
 * enclosing instance.
 */
#include "remap/sample/fit.h"

#include "model/sample/attributes.h"
#include "remap/sample/collect.h"

bool pfk_check_scheme(const pfk_profile *profile, const pfk_program *program, const char *role,
                      pfk_error *err)
{
    pfk_scheme scheme = pfk_scheme_of(profile);
    if (!profile->sample->functions.count)
        return true;
    if (program->profile_flags)
        return pfk_fail(err, PFK_E_MISMATCH,
                        "this is a sample profile, and the %s is one of %s's profiles; give a "
                        "binary, its IR or its description",
                        role, pfk_family_of(program->profile_flags)->name);
    bool has_code = program->has[PFK_BY_LINE] || program->has[PFK_BY_PROBE] ||
                    (scheme == PFK_BY_PROBE && program->functions.count &&
                     program->functions.items->lacks_lines);
    if (!program->has[scheme] && has_code)
        return pfk_fail(err, PFK_E_MISMATCH, "the profile %s, but the %s has none; build with %s",
                        scheme == PFK_BY_PROBE ? "counts pseudo probes" : "counts source lines",
                        role,
                        scheme == PFK_BY_PROBE ? "-fpseudo-probe-for-profiling, and pass the front "
                                                 "end's IR through opt -passes=pseudo-probe"
                                               : "-g -fdebug-info-for-profiling");
    return pfk_check_debug_info(profile, program, err);
}

typedef struct open_node {
    const pfk_body *body;
    bool fits;          /* so do all its callers */
    bool same_checksum; /* its checksum vouches for the probes that the program lacks */
} open_node;

typedef struct fitting {
    const pfk_pool *pool;
    const pfk_program *program;
    pfk_scheme scheme;
    pfk_location mask;
    const uint32_t *renamed; /* by the profile's id: another of its ids, or 0; may be NULL */
    uint32_t *names;         /* by the profile's id: the program's, or 0 if not yet known */
    open_node *nodes;        /* by depth */
    uint64_t misplaced;      /* the samples of calls that the program does not make there */
    uint64_t max_misplaced;
} fitting;

static uint32_t own_name(fitting *job, uint32_t name)
{
    if (!job->names[name])
        job->names[name] =
            pfk_program_name(job->program, job->pool,
                             job->renamed && job->renamed[name] ? job->renamed[name] : name);
    return job->names[name];
}

static bool location_fits(fitting *job, open_node in, pfk_location location, uint32_t callee,
                          uint64_t samples)
{
    if (!callee && in.same_checksum)
        return true;
    uint32_t name = callee ? own_name(job, callee) : 0;
    const pfk_site *site = pfk_site_at(in.body, location & job->mask);
    if (!site || !name)
        return (site || in.same_checksum) && (name || !callee);
    if (pfk_site_may_call(job->program, site, name))
        return true;
    pfk_add_to(&job->misplaced, samples);
    return job->misplaced < job->max_misplaced;
}

static bool node_fits(fitting *job, const pfk_record *node)
{
    const pfk_program_function *function =
        pfk_program_function_named(job->program, own_name(job, node->name));
    if (!function)
        return false;
    pfk_meta meta = pfk_meta_of(job->pool, node);
    uint64_t checksum = job->scheme == PFK_BY_PROBE ? function->checksum : 0;
    job->nodes[pfk_depth_of(node)] =
        (open_node){&function->body[job->scheme], .same_checksum = checksum};
    return (!checksum || checksum == meta.checksum || (!meta.checksum && !node->count)) &&
           (!function->attributes ||
            meta.attributes == pfk_with_function_attributes(meta.attributes, function->attributes));
}

static bool callers_fit(fitting *job, pfk_frames frames, uint64_t samples)
{
    for (const pfk_frame *frame = frames.items; frame + 1 < frames.items + frames.count; frame++) {
        const pfk_program_function *caller =
            pfk_program_function_named(job->program, own_name(job, frame->name));
        if (!caller || !location_fits(job, (open_node){&caller->body[job->scheme]},
                                      pfk_frame_location(frame), frame[1].name, samples))
            return false;
    }
    return true;
}

static bool function_fits(fitting *job, const pfk_function *function)
{
    if (!callers_fit(job, pfk_context_frames(job->pool, function->context),
                     pfk_root(function)->count) ||
        !node_fits(job, pfk_root(function)))
        return false;
    for (const pfk_record *record = pfk_head(function) + 1; record < pfk_end(function); record++) {
        uint32_t callee = pfk_kind_of(record) == PFK_VTABLE ? 0 : record->name;
        if (!location_fits(job, job->nodes[pfk_depth_of(record) - 1], pfk_location_of(record),
                           callee, record->count) ||
            (pfk_is_node(record) && !node_fits(job, record)))
            return false;
    }
    return true;
}

static fitting start_fitting(const pfk_profile *profile, const pfk_program *program)
{
    return (fitting){
        .pool = profile->pool,
        .program = program,
        .scheme = pfk_scheme_of(profile),
        .mask = pfk_location_mask(profile, program, NULL),
        .names = pfk_allocate_zeroed(pfk_interner_end(&profile->pool->names), sizeof(uint32_t)),
        .nodes = pfk_allocate(PFK_DEPTHS, sizeof(open_node)),
    };
}

bool pfk_check_fit(const pfk_profile *profile, const pfk_program *program, bool *fits)
{
    fitting job = start_fitting(profile, program);
    job.max_misplaced =
        pfk_has_unwind_errors(profile) ? (uint64_t)(pfk_profile_samples(profile) / 100) : 0;
    bool ok = *fits = job.names && job.nodes;
    for (size_t i = 0; *fits && i < profile->sample->functions.count; i++)
        *fits = function_fits(&job, &profile->sample->functions.items[i]);
    free(job.names);
    free(job.nodes);
    return ok;
}

/* A node's lines come right after it. */
static void count_only_renamed(fitting *job, const pfk_function *function, uint64_t *samples)
{
    bool counts = false;
    for (const pfk_record *record = function->records; record < pfk_end(function); record++) {
        if (pfk_is_node(record)) {
            open_node *node = &job->nodes[pfk_depth_of(record)];
            bool fits = node == job->nodes
                            ? callers_fit(job, pfk_context_frames(job->pool, function->context), 0)
                            : node[-1].fits && location_fits(job, node[-1], pfk_location_of(record),
                                                             record->name, 0);
            fits = fits && node_fits(job, record);
            node->fits = fits;
            counts = fits && job->renamed[record->name];
        } else if (counts && pfk_is_line(record)) {
            pfk_add_to(samples, record->count);
        }
    }
}

bool pfk_count_only_renamed(const pfk_profile *profile, const pfk_program *program,
                            const uint32_t *renamed, uint64_t *samples)
{
    fitting job = start_fitting(profile, program);
    job.renamed = renamed;
    bool ok = job.names && job.nodes;
    for (size_t i = 0; ok && i < profile->sample->functions.count; i++)
        count_only_renamed(&job, &profile->sample->functions.items[i], samples);
    free(job.names);
    free(job.nodes);
    return ok;
}
