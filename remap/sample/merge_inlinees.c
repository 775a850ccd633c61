/*
 * pfk_merge_inlinees(): walks the profile's inline trees beside the program's, and moves each
 * instance that the program does not inline to its function's own profile.
 */
#include "model/change.h"
#include "model/sample/attributes.h"
#include "model/sample/rewriting/estimate.h"
#include "remap/identity.h"
#include "remap/sample/fit.h"
#include "remap/sample/writer.h"

#include <profkit/remap.h>

typedef struct scope {
    /* Whether its inlinees stay, because the program does not know the code that holds it. */
    bool is_foreign;
    const pfk_instance *instance; /* unless it is foreign */
    pfk_total_parts parts;
} scope;

typedef struct merging {
    const pfk_profile *profile;
    const pfk_program *program;
    pfk_tree_writer writer;
    scope *scopes; /* by depth; each has one of the writer's nodes */
    pfk_estimator estimator;
    pfk_totals totals;
    pfk_bases bases;
    /* The children of the instances met so far, by the id of their `child_key`, less one. */
    pfk_interner child_keys;
    PFK_VEC(const pfk_instance *) children;
    bool out_of_memory;
} merging;

/* With name 0, it says that the parent's children have been listed. */
typedef struct child_key {
    uint64_t parent, location, name;
} child_key;

static bool list_child(merging *job, child_key key, const pfk_instance *child)
{
    uint32_t id = pfk_intern(&job->child_keys, 0, &key, sizeof key);
    return id && (id <= job->children.count || pfk_vec_push(&job->children, child));
}

/* The instance of `name` that `parent` has inlined at a location; or NULL. */
static const pfk_instance *find_child(merging *job, const pfk_instance *parent,
                                      pfk_location location, uint32_t name)
{
    pfk_scheme scheme = pfk_scheme_of(job->profile);
    child_key key = {(uintptr_t)parent};
    if (!pfk_interner_find(&job->child_keys, 0, &key, sizeof key)) {
        bool ok = list_child(job, key, NULL);
        for (const pfk_instance *child = parent + 1; ok && child < parent + parent->subtree_size;
             child += child->subtree_size)
            ok = list_child(job, (child_key){key.parent, child->called_at[scheme], child->name},
                            child);
        job->out_of_memory |= !ok;
    }
    key = (child_key){key.parent, location, name};
    uint32_t id = pfk_interner_find(&job->child_keys, 0, &key, sizeof key);
    return id && !job->out_of_memory ? job->children.items[id - 1] : NULL;
}

/* A profile shows only the calls that were sampled. */
static bool shows_call(const merging *job, const pfk_instance *caller, pfk_location location,
                       uint32_t callee)
{
    const pfk_program_function *function = pfk_program_function_named(job->program, caller->name);
    const pfk_site *site =
        function ? pfk_site_at(&function->body[pfk_scheme_of(job->profile)], location) : NULL;
    return site && pfk_site_calls(job->program, site, callee);
}

static scope scope_at_top(const merging *job, uint32_t name)
{
    const pfk_program_function *function = pfk_program_find(job->program, job->profile->pool, name);
    const pfk_instance *code = function && function->instance_count ? function->instances : NULL;
    return (scope){!code, code};
}

/* Step into a callee. False if the program does not inline it; `in` is then the callee's own. */
static bool step_into(merging *job, scope *in, pfk_location location, uint32_t callee)
{
    if (in->is_foreign)
        return true;
    const pfk_instance *caller = in->instance;
    uint32_t name = pfk_program_name(job->program, job->profile->pool, callee);
    in->instance = find_child(job, caller, location, name);
    in->is_foreign =
        !in->instance && job->program->sampled && !shows_call(job, caller, location, name);
    if (in->instance || in->is_foreign)
        return true;
    *in = scope_at_top(job, callee);
    return false;
}

static bool close_scopes(merging *job, size_t depth)
{
    while (job->writer.open.count > depth) {
        size_t last = job->writer.open.count - 1;
        pfk_adjust_total(&job->writer, job->scopes[last].parts.own,
                         job->scopes[last].parts.deficit);
        if (!pfk_close_nodes(&job->writer, last))
            return false;
    }
    return true;
}

/* An inlined call's own line, if it has one, may count the same runs. */
static bool leave_call(merging *job, const pfk_record *parent, const pfk_record *node,
                       uint64_t entries)
{
    uint64_t key = pfk_key(pfk_depth_of(node), PFK_LINE, pfk_location_of(node));
    const pfk_record *line = pfk_first_line_from(parent + 1, node, key);
    uint64_t added = entries - PFK_MIN(entries, line->key == key ? line->count : 0);
    pfk_adjust_total(&job->writer, added, 0);
    return pfk_write_record(&job->writer, PFK_LINE, pfk_location_of(node), 0, added) &&
           pfk_write_record(&job->writer, PFK_LINE, pfk_location_of(node), node->name, entries);
}

/* A context loses the callers that the program does not inline it into. */
static uint32_t inlined_context(merging *job, uint32_t context, scope *in)
{
    pfk_pool *pool = job->profile->pool;
    pfk_frames frames = pfk_context_frames(pool, context);
    size_t first = 0;
    *in = scope_at_top(job, frames.items->name);
    for (size_t i = 1; i < frames.count; i++)
        if (!step_into(job, in, pfk_frame_location(&frames.items[i - 1]), frames.items[i].name))
            first = i;
    return first ? pfk_intern_context(pool, frames.items + first, frames.count - first) : context;
}

/* The number of records that were dealt with, or 0 for lack of memory. */
static size_t merge_node(merging *job, const pfk_function *function, size_t index,
                         const uint64_t *entries)
{
    pfk_pool *pool = job->profile->pool;
    const pfk_record *node = &function->records[index];
    size_t depth = pfk_depth_of(node);
    pfk_meta meta = pfk_meta_of(pool, node);
    scope *in = &job->scopes[depth];
    uint32_t context = 0;
    if (!depth) {
        context = inlined_context(job, function->context, in);
    } else {
        *in = in[-1];
        if (!step_into(job, in, pfk_location_of(node), node->name) &&
            (!leave_call(job, &function->records[job->totals.above.items[depth - 1]], node,
                         entries[index]) ||
             !(context = pfk_plain_context(pool, node->name))))
            return 0;
    }
    in->parts = job->totals.by_record.items[index];
    job->totals.above.items[depth] = (uint32_t)index;
    if (depth && !context)
        return pfk_open_inlinee(&job->writer, pfk_location_of(node), node->name, meta);
    if (context && (depth || context != function->context)) {
        if (pfk_base_counts(&job->bases, node))
            return pfk_subtree_size(node, pfk_end(function));
        meta.attributes &= ~(uint32_t)PFK_CONTEXT_ATTRIBUTES;
    }
    if (!pfk_open_function(&job->writer, context, meta,
                           depth ? entries[index] : pfk_head(function)->count))
        return 0;
    return depth ? 1 : 2;
}

static bool merge_function(merging *job, const pfk_function *function)
{
    job->writer.raises_totals = pfk_totals_cover_parts(&job->writer, function);
    const uint64_t *entries =
        pfk_entry_estimates(&job->estimator, function->records, function->count);
    if (!entries || !pfk_split_totals(&job->totals, function))
        return false;
    for (size_t i = 0, done; i < function->count; i += done) {
        const pfk_record *record = &function->records[i];
        if (!close_scopes(job, pfk_depth_of(record)))
            return false;
        done = pfk_is_node(record)
                   ? merge_node(job, function, i, entries)
                   : pfk_write_record(&job->writer, pfk_kind_of(record), pfk_location_of(record),
                                      record->name, record->count);
        if (!done)
            return false;
    }
    return close_scopes(job, 0);
}

static bool merge_all_inlinees(pfk_profile *profile, const pfk_program *program, unsigned threads,
                               pfk_error *err)
{
    if (!pfk_check_scheme(profile, program, "program", err) ||
        !pfk_check_belongs(profile, program, threads, err))
        return false;
    if (pfk_scheme_of(profile) == PFK_BY_LINE &&
        !(profile->flags & PFK_FS_DISCRIMINATORS) == program->fs_discriminators)
        return pfk_fail(
            err, PFK_E_MISMATCH,
            "only one of the profile and the program has flow-sensitive discriminators");
    merging job = {profile, program, .scopes = pfk_allocate(PFK_DEPTHS, sizeof *job.scopes)};
    pfk_interner_init(&job.child_keys);
    bool ok = pfk_tree_writer_init(&job.writer, profile) && job.scopes &&
              pfk_find_bases(profile, &job.bases);
    for (size_t i = 0; ok && i < profile->sample->functions.count; i++)
        ok = merge_function(&job, &profile->sample->functions.items[i]) && !job.out_of_memory;
    ok =
        ok && pfk_tree_writer_finish(&job.writer, profile) && pfk_join_duplicated(profile, threads);
    pfk_tree_writer_free(&job.writer);
    pfk_estimator_free(&job.estimator);
    pfk_bases_free(&job.bases);
    pfk_interner_free(&job.child_keys);
    free(job.children.items);
    free(job.scopes);
    free(job.totals.by_record.items);
    free(job.totals.above.items);
    return ok || pfk_fail_memory(err);
}

bool pfk_merge_inlinees(pfk_profile *profile, const pfk_program *program, unsigned threads,
                        pfk_error *err)
{
    pfk_transaction change;
    return pfk_begin_change(&change, profile, err) &&
           pfk_end_change(&change, merge_all_inlinees(profile, program, threads, err));
}
