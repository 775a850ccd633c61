/*
 * A block ran as often as the most that enters it, leaves it or is called from it. A profile
 * without branch records has samples at addresses instead, which add up on their lines.
 */
#include "view/annotate/bolt/lines.h"

#include "base/error.h"
#include "convert/bolt/offsets.h"
#include "model/measure/bolt/source_lines.h"
#include "remap/families.h"
#include "view/annotate/copies.h"

typedef struct block_flow {
    uint64_t in, out;
} block_flow;

typedef struct summing {
    pfk_line_collector *collector;
    const pfk_source_map *map;
    const pfk_profile *profile; /* by offsets */
    uint64_t *entries;          /* by name */
    PFK_VEC(block_flow) blocks; /* of the current function */
    pfk_copy_counts copies;
} summing;

static const pfk_machine_function *code_named(const summing *job, uint32_t name)
{
    return pfk_machine_function_named(job->collector->annotation->program, job->profile->pool,
                                      name);
}

static bool place_blocks(summing *job, const pfk_machine_function *code)
{
    const pfk_address_row *rows_end = job->map->rows.items + job->map->rows.count;
    for (size_t i = 0; i < job->blocks.count; i++) {
        const pfk_machine_block *block = &code->blocks[i];
        uint64_t count = PFK_MAX(job->blocks.items[i].in, job->blocks.items[i].out);
        for (const pfk_address_row *row =
                 pfk_row_of_offset(job->map, code, block->offset + block->leading_nops);
             row && row < rows_end && row->address <= code->address + block->last; row++)
            if (row->copy && !pfk_count_copy_line(&job->copies, row->copy, row->line, count))
                return false;
    }
    return true;
}

static void add_edge(const summing *job, uint32_t from, uint32_t to, uint64_t count)
{
    pfk_add_to(&job->blocks.items[from].out, count);
    pfk_add_to(&job->blocks.items[to].in, count);
}

static void add_flow(const summing *job, const pfk_machine_function *code, uint32_t name,
                     const pfk_bolt_record *record)
{
    pfk_fit fit = pfk_fit_of_record(code, job->profile->flags, name, record);
    if (record->kind != PFK_BOLT_EDGE || fit.misfit || fit.to == PFK_NO_BLOCK)
        return;
    add_edge(job, fit.from, fit.through == PFK_NO_BLOCK ? fit.to : fit.through, record->count);
    if (fit.through != PFK_NO_BLOCK)
        add_edge(job, fit.through, fit.to, record->count);
}

/* A callee goes by its name in the source, and not by BOLT's, such as "f/1". */
static bool add_call(summing *job, const pfk_address_row *row, const pfk_bolt_record *record)
{
    const pfk_source_function *callee = pfk_source_function_at(
        job->map, pfk_source_of_machine_code(job->map, code_named(job, record->target)));
    pfk_annotated_call call = {row->line, callee ? callee->name : record->target, record->count};
    uint32_t function = pfk_function_of_copy(&job->copies, row->copy);
    return function &&
           pfk_collect_call(job->collector, function,
                            callee ? job->collector->annotation->program->pool : job->profile->pool,
                            call);
}

/* `owner` is the function whose out-of-line code has the record. */
static bool add_record(summing *job, const pfk_machine_function *code, uint32_t owner,
                       const pfk_bolt_record *record)
{
    const pfk_address_row *row = pfk_row_of_offset(job->map, code, record->from);
    uint32_t number = row ? pfk_function_of_copy(&job->copies, row->copy) : owner;
    if (!number)
        return false;
    pfk_annotated_function *function = pfk_collected(job->collector, number);
    pfk_add_to(&function->samples, record->count);
    if (!row || !row->line || (record->kind == PFK_BOLT_EDGE && !code->block_count)) {
        pfk_add_to(&function->unplaced_samples, record->count);
        return true;
    }
    if (record->kind == PFK_BOLT_SAMPLE)
        return pfk_table_add(&job->copies.lines, row->copy, row->line, record->count);
    return record->kind != PFK_BOLT_CALL ||
           !pfk_call_of_record(code, job->profile->flags, record) || add_call(job, row, record);
}

/* The calls from one instruction say how often its block ran at least. */
static void raise_calling_blocks(const summing *job, const pfk_machine_function *code,
                                 const pfk_bolt_body *body)
{
    uint64_t calls = 0;
    for (size_t i = 0; i < body->records.count; i++) {
        const pfk_bolt_record *record = &body->records.items[i];
        const pfk_machine_transfer *call =
            record->kind == PFK_BOLT_CALL ? pfk_call_of_record(code, job->profile->flags, record)
                                          : NULL;
        calls = i && pfk_same_call_site(record, record - 1, false) ? calls : 0;
        pfk_add_to(&calls, record->count);
        if (call)
            job->blocks.items[call->block].out = PFK_MAX(job->blocks.items[call->block].out, calls);
    }
}

static bool count_blocks(summing *job, const pfk_machine_function *code, const pfk_bolt_body *body)
{
    job->blocks.count = 0;
    if (!pfk_vec_reserve(&job->blocks, code->block_count))
        return false;
    job->blocks.count = code->block_count;
    memset(job->blocks.items, 0, code->block_count * sizeof(block_flow));
    job->blocks.items[0].in = job->entries[body->name];
    for (size_t i = 0; i < body->records.count; i++)
        add_flow(job, code, body->name, &body->records.items[i]);
    raise_calling_blocks(job, code, body);
    return place_blocks(job, code);
}

static bool add_stale(const summing *job, uint32_t name, uint64_t samples)
{
    uint32_t number = pfk_collect_function(
        job->collector, pfk_source_of_machine_code(job->map, code_named(job, name)), name);
    if (number) {
        pfk_add_to(&pfk_collected(job->collector, number)->samples, samples);
        pfk_add_to(&pfk_collected(job->collector, number)->stale_samples, samples);
    }
    return number;
}

static bool sum_function(summing *job, const pfk_bolt_body *body)
{
    const pfk_machine_function *code = code_named(job, body->name);
    uint32_t owner = pfk_collect_function(job->collector,
                                          pfk_source_of_machine_code(job->map, code), body->name);
    bool ok = owner;
    for (size_t i = 0; ok && i < body->records.count; i++)
        ok = !pfk_is_counted(body->records.items[i].kind) ||
             add_record(job, code, owner, &body->records.items[i]);
    return ok && (!code || !code->block_count || job->profile->flags & PFK_NO_BRANCHES ||
                  count_blocks(job, code, body));
}

/* A function that was only entered has no body in a profile by offsets. */
static bool sum_functions(summing *job, const bool *is_stale, uint32_t name_end)
{
    bool *is_listed = pfk_allocate_zeroed(name_end, sizeof *is_listed);
    bool ok = is_listed;
    for (size_t i = 0; ok && i < job->profile->bolt->functions.count; i++) {
        const pfk_bolt_body *body = &job->profile->bolt->functions.items[i];
        is_listed[body->name] = true;
        ok = pfk_is_foreign(body) || is_stale[body->name] ||
             (!code_named(job, body->name) && body->name >= job->collector->annotation->name_end) ||
             sum_function(job, body);
    }
    for (uint32_t name = 1; ok && name < name_end; name++)
        ok = is_listed[name] || is_stale[name] || !job->entries[name] ||
             !pfk_source_of_machine_code(job->map, code_named(job, name)) ||
             sum_function(job, &(pfk_bolt_body){name});
    free(is_listed);
    return ok;
}

static bool sum_profile(summing *job)
{
    const pfk_annotation *annotation = job->collector->annotation;
    uint32_t name_end = pfk_interner_end(&job->profile->pool->names);
    bool *is_stale = pfk_allocate_zeroed(name_end, sizeof *is_stale);
    pfk_profiled_functions listed = {0};
    bool ok = is_stale && (job->entries = pfk_count_calls(job->profile)) &&
              pfk_remapper_of(annotation->profile)
                  ->list_functions(annotation->profile, annotation->program, true, &listed);
    for (size_t i = 0; ok && i < listed.count; i++) {
        const pfk_profiled_function *function = &listed.items[i];
        is_stale[function->name] |= function->stale_samples != 0;
        ok = !function->stale_samples ||
             add_stale(job, function->name, (uint64_t)function->stale_samples);
    }
    ok = ok && sum_functions(job, is_stale, name_end);
    free(listed.items);
    free(is_stale);
    return ok;
}

bool pfk_collect_bolt_lines(pfk_line_collector *collector, pfk_error *err)
{
    const pfk_annotation *annotation = collector->annotation;
    if (!annotation->map->rows.count)
        return pfk_fail(err, PFK_E_NOT_FOUND,
                        "the program has no line table; give the binary itself, built with -g");
    summing job = {collector, annotation->map, annotation->profile, .copies.collector = collector};
    pfk_profile *by_offsets = NULL;
    pfk_stale_list stale = {0};
    bool ok = true;
    if (job.profile->flags & PFK_BLOCKS) {
        job.profile = by_offsets = pfk_profile_new(&pfk_bolt_family, job.profile->pool);
        ok = by_offsets &&
             pfk_convert_to_offsets(annotation->profile, annotation->program, by_offsets, &stale);
    }
    ok = pfk_finish_copy_counts(&job.copies, ok && sum_profile(&job));
    pfk_profile_free(by_offsets);
    free(stale.items);
    free(job.entries);
    free(job.blocks.items);
    return ok || pfk_fail_memory(err);
}
