/* Each block that ran becomes a range, as if a branch record had covered it. */
#include "generate/bolt/to_probes.h"

enum function_state {
    WITHOUT_LINES,
    COUNTED,
    STALE
};

typedef struct counting {
    const pfk_profile *profile;
    const pfk_program *program;
    pfk_code_map *map;
    pfk_counts *counts;
    const pfk_bolt_body *body; /* the function being worked on */
    pfk_block_evidence blocks; /* by one more than the address */
    pfk_table hits;            /* by pc */
    uint8_t *states;           /* by machine function */
} counting;

static bool note(counting *job, const pfk_machine_function *function, uint32_t block,
                 pfk_block_figure figure, uint64_t count)
{
    return block == PFK_NO_BLOCK ||
           pfk_note_block(&job->blocks, function->address + function->blocks[block].offset + 1,
                          figure, count);
}

static bool count_edge(counting *job, const pfk_machine_function *function, uint32_t from,
                       uint32_t to, uint64_t count)
{
    return note(job, function, from, PFK_FLOWS_OUT, count) &&
           note(job, function, to, PFK_FLOWS_IN, count);
}

/* Any other place is where a call returns to, and an edge counts that. */
static bool count_arrival(counting *job, const pfk_bolt_record *call)
{
    const pfk_machine_function *callee =
        call->to_foreign
            ? NULL
            : pfk_machine_function_named(job->program, job->profile->pool, call->target);
    const pfk_machine_block *block = callee ? pfk_machine_block_at(callee, call->to) : NULL;
    return !block || block->offset != call->to || !(block->is_entry || block->is_landing_pad) ||
           note(job, callee, (uint32_t)(block - callee->blocks), PFK_FLOWS_IN, call->count);
}

/* The code says where a direct call goes. */
static bool count_call(counting *job, const pfk_machine_function *function,
                       const pfk_bolt_record *call)
{
    const pfk_machine_transfer *transfer = pfk_machine_transfer_at(function, call->from);
    if (!transfer || transfer->kind == PFK_TRANSFER_RETURN)
        return true;
    const pfk_machine_function *callee =
        transfer->callee
            ? pfk_machine_function_named(job->program, job->program->pool, transfer->callee)
        : call->to_foreign
            ? NULL
            : pfk_machine_function_named(job->program, job->profile->pool, call->target);
    uint64_t offset = transfer->callee ? transfer->callee_offset : call->to;
    pfk_pc from = pfk_pc_of(job->map, function->address + call->from);
    pfk_pc to = callee ? pfk_pc_of(job->map, callee->address + offset) : PFK_OUTSIDE;
    return note(job, function, transfer->block,
                transfer->kind == PFK_TRANSFER_CALL ? PFK_AT_LEAST : PFK_FLOWS_OUT, call->count) &&
           (!from || !to ||
            pfk_table_add(&job->counts->branches, pfk_pair(from, to), 0, call->count));
}

static bool count_sample(counting *job, const pfk_machine_function *function,
                         const pfk_bolt_record *sample)
{
    pfk_pc pc = pfk_pc_of(job->map, function->address + sample->from);
    return sample->from >= function->size || !pfk_is_instruction(job->map, pc) ||
           pfk_table_add(&job->hits, pc, 0, sample->count);
}

/* `function` is NULL if only the other end can be trusted. */
static bool count_record(counting *job, const pfk_machine_function *function,
                         const pfk_bolt_record *record)
{
    if (!function || record->from_foreign)
        return record->kind != PFK_BOLT_CALL || count_arrival(job, record);
    pfk_fit fit = pfk_fit_of_record(function, job->profile->flags, job->body->name, record);
    if (fit.through != PFK_NO_BLOCK)
        return count_edge(job, function, fit.from, fit.through, record->count) &&
               count_edge(job, function, fit.through, fit.to, record->count);
    if (fit.to != PFK_NO_BLOCK)
        return count_edge(job, function, fit.from, fit.to, record->count);
    if (record->kind == PFK_BOLT_SAMPLE)
        return count_sample(job, function, record);
    return record->kind != PFK_BOLT_CALL ||
           (count_arrival(job, record) && count_call(job, function, record));
}

static bool is_of_binary(const counting *job)
{
    if (!strcmp(pfk_name_entry(job->profile->pool, job->body->name)->bytes, PFK_UNLISTED_CALLER))
        return false;
    for (size_t i = 0; i < job->body->records.count; i++)
        if (!job->body->records.items[i].from_foreign)
            return true;
    return false;
}

static bool count_function(counting *job, const pfk_bolt_body *function, pfk_stale_list *stale)
{
    job->body = function;
    const pfk_machine_function *machine =
        pfk_machine_function_named(job->program, job->profile->pool, job->body->name);
    const pfk_bolt_record *culprit = NULL;
    pfk_misfit misfit = machine && machine->block_count
                            ? pfk_misfit_of_body(machine, job->profile->flags, job->body, &culprit)
                            : PFK_MISFIT_BLOCK_COUNT;
    if (!misfit)
        job->states[machine - job->program->machine_functions.items] = COUNTED;
    bool ok = !misfit || !is_of_binary(job) ||
              pfk_vec_push(stale, (pfk_stale_bolt_function){function, machine, misfit, culprit});
    for (size_t i = 0; ok && i < job->body->records.count; i++)
        ok = !job->body->records.items[i].count ||
             count_record(job, misfit ? NULL : machine, &job->body->records.items[i]);
    return ok;
}

static bool add_ranges(counting *job, const pfk_machine_function *function)
{
    for (uint32_t i = 0; i < function->block_count; i++) {
        const pfk_machine_block *block = &function->blocks[i];
        uint64_t count = pfk_block_count(&job->blocks, function->address + block->offset + 1);
        pfk_pc first = pfk_pc_of(job->map, function->address + block->offset);
        pfk_pc last = pfk_pc_of(job->map, function->address + block->last);
        if (count && first && last &&
            !pfk_table_add(&job->counts->ranges, pfk_pair(first, last), 0, count))
            return false;
    }
    return true;
}

/*
 * An entry count alone would make the rest of a function seem cold. That is all there is of a stale
 * one, and of one that BOLT could not instrument.
 */
static bool add_all_ranges(counting *job, const pfk_stale_list *stale)
{
    const pfk_machine_function *functions = job->program->machine_functions.items;
    for (size_t i = 0; i < stale->count; i++)
        if (stale->items[i].machine)
            job->states[stale->items[i].machine - functions] = STALE;
    for (size_t i = 0; i < job->program->machine_functions.count; i++) {
        bool is_known = job->states[i] == COUNTED ||
                        (job->states[i] == WITHOUT_LINES && functions[i].is_simple);
        if (is_known && !add_ranges(job, &functions[i]))
            return false;
    }
    return true;
}

bool pfk_count_block_ranges(const pfk_profile *profile, const pfk_program *program,
                            pfk_code_map *map, unsigned threads, pfk_counts *counts,
                            pfk_stale_list *stale)
{
    counting job = {profile, program, map, counts};
    job.states = pfk_allocate_zeroed(program->machine_functions.count, sizeof *job.states);
    bool ok = job.states;
    for (size_t i = 0; ok && i < profile->bolt->functions.count; i++)
        ok = count_function(&job, &profile->bolt->functions.items[i], stale);
    ok = ok && (profile->flags & PFK_NO_BRANCHES
                    ? pfk_add_hits(counts, &job.hits, UINT64_MAX, map, threads)
                    : add_all_ranges(&job, stale));
    pfk_table_pack(&counts->ranges);
    pfk_table_pack(&counts->branches);
    free(job.blocks.entries);
    free(job.hits.entries);
    free(job.states);
    return ok && !map->failed;
}
