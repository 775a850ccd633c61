/*
 * By offsets a function has no entry count: BOLT adds up the lines that end at its start. So the
 * calls are converted first, and whatever they leave of each entry count gets a line of its own.
 */
#include "convert/bolt/offsets.h"

#include "infer/bolt/sample_scale.h"
#include "model/bolt/depth_first.h"
#include "model/bolt/offsets.h"
#include "model/bolt/totals.h"
#include "remap/bolt/versions.h"
#include "remap/identity.h"

#include <inttypes.h>

/* How often a function was entered at an offset. */
typedef struct entrance {
    uint32_t name, offset;
    uint64_t count, from_outside;
} entrance;

typedef struct conversion {
    const pfk_profile *profile;
    const pfk_program *program;
    pfk_pool *pool;
    pfk_bolt_builder *builder;
    pfk_bolt_body body;
    pfk_bolt_body converted;
    uint32_t unknown;
    pfk_bytes build_id;
    pfk_table functions_by_id; /* of the program; empty unless the profile numbers them alike */
    pfk_table arrivals;        /* by (name, offset): the sum of the lines that end there */
    PFK_VEC(entrance) entrances;
} conversion;

static bool read_build_id(conversion *job)
{
    pfk_labels labels = {0};
    bool ok = pfk_labels_of(job->profile, PFK_LABEL_BUILD_ID, &labels);
    if (ok && labels.count == 1)
        job->build_id = labels.items[0];
    free(labels.items);
    return ok;
}

/* The fid of an unlisted callee is trusted only if that of every listed function is right. */
static bool index_by_id(conversion *job)
{
    for (size_t i = 0; i < job->profile->bolt->functions.count; i++) {
        const pfk_bolt_body *body = &job->profile->bolt->functions.items[i];
        const pfk_machine_function *machine =
            pfk_machine_function_named(job->program, job->pool, body->name);
        if (machine ? machine->id != body->id : body->block_count)
            return true;
    }
    for (size_t i = 0; i < job->program->machine_functions.count; i++)
        if (!pfk_table_add(&job->functions_by_id, 1, job->program->machine_functions.items[i].id,
                           i))
            return false;
    return true;
}

/*
 * The function that a call without a listed callee goes to, or NULL. BOLT takes that of a direct
 * call from the code. A line that named it would give it an entry count and no block counts, which
 * is right only for a stub.
 */
static const pfk_machine_function *
unlisted_callee(const conversion *job, const pfk_machine_transfer *transfer, uint32_t name)
{
    const pfk_program *program = job->program;
    if (!transfer->is_indirect) {
        const pfk_machine_function *callee =
            pfk_machine_function_named(program, program->pool, transfer->callee);
        return callee && !callee->block_count ? callee : NULL;
    }
    uint32_t id = pfk_unlisted_callee_id(job->pool, name, job->build_id);
    const uint64_t *index = id ? pfk_table_find(&job->functions_by_id, 1, id) : NULL;
    return index ? &program->machine_functions.items[*index] : NULL;
}

static bool name_callee(conversion *job, const pfk_machine_transfer *transfer,
                        pfk_bolt_record *call)
{
    const pfk_machine_function *callee =
        call->to_foreign ? unlisted_callee(job, transfer, call->target) : NULL;
    if (callee) {
        call->target = pfk_import_name(job->pool, job->program->pool, callee->name);
        call->to_foreign = false;
    }
    if (call->to_foreign)
        call->target = job->unknown;
    return call->target;
}

static bool convert_record(conversion *job, const pfk_machine_function *machine,
                           pfk_bolt_record record)
{
    const pfk_machine_block *block = &machine->blocks[record.from];
    bool has_branches = !(job->profile->flags & PFK_NO_BRANCHES);
    if (has_branches == (record.kind == PFK_BOLT_SAMPLE) ||
        !(record.count || record.mispredictions))
        return true;
    if (record.kind == PFK_BOLT_ENTRY)
        return !record.from || !(block->is_entry || block->is_landing_pad) ||
               pfk_vec_push(&job->entrances,
                            (entrance){job->body.name, block->offset, record.count, record.count});
    return (record.kind != PFK_BOLT_CALL ||
            name_callee(job, pfk_machine_transfer_at(machine, block->offset + record.to),
                        &record)) &&
           pfk_add_lines_of_record(job->program, machine, job->pool, record, &job->converted);
}

/* One without lines is left out. */
static bool end_function(conversion *job, uint32_t name)
{
    job->converted.name = name;
    bool ok = !job->converted.records.count ||
              pfk_add_bolt_function(job->builder, PFK_BOLT, &job->converted);
    job->converted.records.count = 0;
    return ok;
}

static bool note_head(conversion *job)
{
    entrance head = {job->body.name, 0, job->body.head};
    for (size_t i = 0; i < job->body.records.count; i++)
        if (job->body.records.items[i].kind == PFK_BOLT_EXTERN)
            head.from_outside = job->body.records.items[i].count;
    return job->profile->flags & PFK_NO_BRANCHES || pfk_vec_push(&job->entrances, head);
}

/* An entry count needs no graph. */
static bool needs_graph(const pfk_bolt_body *body)
{
    for (size_t i = 0; i < body->records.count; i++) {
        const pfk_bolt_record *record = &body->records.items[i];
        if (record->kind != PFK_BOLT_EXTERN && (record->kind != PFK_BOLT_ENTRY || record->from))
            return true;
    }
    return false;
}

static bool convert_function(conversion *job, const pfk_bolt_body *function, pfk_stale_list *stale)
{
    pfk_bolt_body *body = &job->body;
    if (!pfk_bolt_body_copy(body, function) || !note_head(job))
        return false;
    const pfk_machine_function *machine =
        pfk_machine_function_named(job->program, job->pool, body->name);
    bool has_graphs = machine && machine->block_count && body->block_count;
    if (!has_graphs && !needs_graph(body))
        return true;
    if (!has_graphs || machine->block_count != body->block_count)
        return pfk_vec_push(stale,
                            (pfk_stale_bolt_function){function, machine, PFK_MISFIT_BLOCK_COUNT});
    if (job->profile->flags & PFK_DEPTH_FIRST && !pfk_number_by_address(body, machine))
        return false;
    const pfk_bolt_record *culprit;
    pfk_misfit misfit = pfk_misfit_of_body(machine, PFK_BOLT | PFK_BLOCKS, body, &culprit);
    if (misfit)
        return pfk_vec_push(stale,
                            (pfk_stale_bolt_function){function, machine, misfit, culprit != NULL});
    job->converted.name = body->name;
    bool ok = true;
    for (size_t i = 0; ok && i < body->records.count; i++)
        ok = convert_record(job, machine, body->records.items[i]);
    for (size_t i = 0; ok && i < job->converted.records.count; i++) {
        const pfk_bolt_record *line = &job->converted.records.items[i];
        ok = line->kind != PFK_BOLT_CALL || line->to_foreign ||
             pfk_table_add(&job->arrivals, line->target, line->to, line->count);
    }
    return ok && end_function(job, body->name);
}

static bool add_entries(conversion *job, uint32_t caller)
{
    bool is_outside = caller == job->unknown;
    bool ok = true;
    for (size_t i = 0; ok && i < job->entrances.count; i++) {
        const entrance *at = &job->entrances.items[i];
        uint64_t arrived = pfk_arrivals_at(&job->arrivals, at->name, at->offset);
        uint64_t left = at->count - PFK_MIN(at->count, arrived);
        uint64_t outside = PFK_MIN(left, at->from_outside);
        pfk_bolt_record line = {.kind = PFK_BOLT_CALL,
                                .to = at->offset,
                                .count = is_outside ? outside : left - outside,
                                .target = at->name,
                                .from_foreign = is_outside};
        ok = !line.count || pfk_vec_push(&job->converted.records, line);
    }
    return ok && end_function(job, caller);
}

static uint32_t intern(pfk_pool *pool, const char *name)
{
    return pfk_intern_string(pool, name, strlen(name));
}

bool pfk_convert_to_offsets(const pfk_profile *profile, const pfk_program *program,
                            pfk_profile *result, pfk_stale_list *stale)
{
    conversion job = {profile, program, profile->pool, pfk_bolt_builders_new(result, 1),
                      .unknown = pfk_unknown_place(profile->pool)};
    result->flags = PFK_BOLT | (profile->flags & PFK_NO_BRANCHES);
    bool ok = job.builder && job.unknown && read_build_id(&job) && index_by_id(&job) &&
              pfk_copy_labels(result, profile);
    result->measurement = profile->measurement;
    for (size_t i = 0; ok && i < profile->bolt->functions.count; i++)
        ok = convert_function(&job, &profile->bolt->functions.items[i], stale);
    ok = ok && add_entries(&job, job.unknown) &&
         add_entries(&job, intern(job.pool, PFK_UNLISTED_CALLER)) &&
         pfk_bolt_builders_flush(job.builder, 1, result) && pfk_unscale_samples(result, program);
    pfk_bolt_builders_free(job.builder, 1);
    pfk_bolt_body_free(&job.body);
    pfk_bolt_body_free(&job.converted);
    free(job.functions_by_id.entries);
    free(job.arrivals.entries);
    free(job.entrances.items);
    return ok;
}

static bool is_hotter(const pfk_pool *pool, const pfk_stale_bolt_function *a,
                      const pfk_stale_bolt_function *b)
{
    const pfk_bolt_body *first = a->function;
    const pfk_bolt_body *second = b->function;
    return first->total != second->total ? first->total > second->total
                                         : pfk_compare_names(pool, first->name, second->name) < 0;
}

bool pfk_check_convertible(const pfk_profile *profile, const pfk_program *program, unsigned threads,
                           pfk_error *err)
{
    if (program->profile_flags || !program->machine_functions.count)
        return pfk_fail_with(err, PFK_REMEDY_GIVE_PROGRAM, PFK_E_ARGUMENT,
                             "fdata needs the offsets of the blocks, which only the ELF file has");
    return pfk_check_belongs(profile, program, threads, err);
}

bool pfk_check_stale_list(const pfk_profile *profile, const pfk_program *program,
                          const pfk_stale_list *stale, const pfk_bolt_options *options,
                          pfk_error *err)
{
    if (!stale->count)
        return options->allow_loss || pfk_check_build_id(profile, program, "program", err);
    const pfk_pool *pool = profile->pool;
    const pfk_stale_bolt_function *hottest = stale->items;
    uint64_t counts = 0;
    for (const pfk_stale_bolt_function *each = stale->items; each < stale->items + stale->count;
         each++) {
        pfk_add_to(&counts, each->function->total);
        hottest = is_hotter(pool, each, hottest) ? each : hottest;
    }
    pfk_error_set(err, PFK_E_MISMATCH, 0, PFK_NO_OFFSET,
                  "%zu function%s with %" PRIu64 " counts that the binary does not fit (%s'%s' %s)",
                  stale->count, pfk_plural(stale->count), counts,
                  hottest->is_of_record ? "a count in " : "",
                  pfk_name_excerpt(pool, hottest->function->name).text,
                  hottest->machine ? pfk_misfit_phrase(hottest->misfit) : "is not in it");
    pfk_error summary = *err;
    if (options->allow_loss)
        pfk_warn(&options->warnings, PFK_E_LOSS, NULL, 0, "dropped %s", summary.cause);
    return options->allow_loss ||
           pfk_fail_with(err, PFK_REMEDY_REMAP_FIRST, PFK_E_MISMATCH,
                         "the profile has %.600s, so it was taken from another build",
                         summary.cause);
}

bool pfk_bolt_to_offsets(const pfk_profile *profile, const pfk_program *program,
                         const pfk_bolt_options *options, pfk_profile **result, pfk_error *err)
{
    *result = NULL;
    if (!(profile->flags & PFK_BLOCKS))
        return pfk_fail(err, PFK_E_ARGUMENT,
                        "this is not a BOLT profile in YAML, which counts by block");
    if (!pfk_check_convertible(profile, program, options ? options->threads : 0, err))
        return false;
    pfk_profile *converted = pfk_profile_new(&pfk_bolt_family, profile->pool);
    pfk_stale_list stale = {0};
    bool ok = ((converted && pfk_convert_to_offsets(profile, program, converted, &stale)) ||
               pfk_fail_memory(err)) &&
              pfk_check_stale_list(profile, program, &stale,
                                   options ? options : &(pfk_bolt_options){0}, err);
    free(stale.items);
    if (ok)
        *result = converted;
    else
        pfk_profile_free(converted);
    return ok;
}
