/* Disassembles the discovered functions and then builds their CFGs, both in parallel. */
#include "program/bolt/graphs.h"

#include "program/bolt/bat.h"
#include "program/bolt/blocks.h"
#include "program/bolt/fingerprints.h"

#include <elfutils/libdwelf.h>
#include <stdio.h>

enum {
    BATCH = 32,                  /* functions in one item of work */
    BYTES_PER_THREAD = 32 << 10, /* less code takes less time than starting one */
    PRELUDE_REACH = 512,         /* bytes */
};

typedef struct worker {
    _Alignas(PFK_CACHE_LINE) pfk_disassembler disassembler;
    pfk_block_maker maker;
} worker;

typedef struct graph_job {
    pfk_discovery *discovery;
    pfk_machine_function *functions;
    size_t count;
    const bool *wanted;
    bool *needed; /* by function: it is to be disassembled */
    pfk_disassembly *disassemblies;
    PFK_VEC(pfk_sort_item) tables; /* the addresses of all jump tables */
    pfk_table final_sizes;         /* by address and function: the final size of a wide table */
    worker *workers;
    unsigned threads;
} graph_job;

static bool disassemble_batch(void *context, unsigned worker_index, size_t batch, pfk_error *err)
{
    const graph_job *job = context;
    for (size_t i = batch * BATCH; i < PFK_MIN(job->count, (batch + 1) * BATCH); i++)
        if (job->needed[i] && !job->disassemblies[i].is_done &&
            !pfk_disassemble(&job->workers[worker_index].disassembler, job->discovery, i,
                             &job->disassemblies[i], err))
            return false;
    return true;
}

static bool graph_batch(void *context, unsigned worker_index, size_t batch, pfk_error *err)
{
    const graph_job *job = context;
    pfk_block_maker *maker = &job->workers[worker_index].maker;
    for (size_t i = batch * BATCH; i < PFK_MIN(job->count, (batch + 1) * BATCH); i++) {
        pfk_machine_function *function = &job->functions[i];
        if (job->wanted && !job->wanted[i])
            continue;
        if (!pfk_make_blocks(maker, job->discovery, &job->disassemblies[i], function) ||
            (!job->wanted && function->block_count &&
             !pfk_make_machine_fingerprints(function, &job->disassemblies[i], &maker->arena)))
            return pfk_fail_memory(err);
    }
    return true;
}

/* On the functions that are needed, and have or have not been disassembled. */
static bool run(graph_job *job, pfk_task *task, bool disassembled, pfk_error *err)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < job->count; i++)
        bytes += job->needed[i] && job->disassemblies[i].is_done == disassembled
                     ? job->functions[i].size
                     : 0;
    unsigned threads = (unsigned)PFK_MIN(job->threads, 1 + bytes / BYTES_PER_THREAD);
    return pfk_parallel_for((job->count + BATCH - 1) / BATCH, threads, task, job, err);
}

static void need_fragments(graph_job *job)
{
    const pfk_function_extent *extents = job->discovery->extents.items;
    for (size_t i = 0; i < job->count; i++)
        job->needed[extents[i].parent] |= !job->wanted || job->wanted[i];
    for (size_t i = 0; i < job->count; i++)
        job->needed[i] |= !job->wanted || job->wanted[i] || job->needed[extents[i].parent];
}

/* In hand-written code such as memcpy, short preludes jump into a function that follows them. */
static void need_preludes(graph_job *job, size_t index)
{
    const pfk_image *image = job->discovery->image;
    const pfk_architecture *architecture = pfk_architecture_of(image);
    uint64_t start = job->functions[index].address;
    pfk_range inside = {start + 1, start + job->functions[index].size};
    while (index-- && start - job->functions[index].address <= PRELUDE_REACH) {
        if (job->needed[index])
            continue;
        const pfk_machine_function *prelude = &job->functions[index];
        size_t size;
        const uint8_t *bytes = pfk_bytes_at(image, prelude->address, &size);
        job->needed[index] = !architecture->may_jump_into ||
                             architecture->may_jump_into(bytes, prelude->address,
                                                         PFK_MIN(size, prelude->size), inside);
    }
}

/* Read as part of a relative table, the entries of the next one lead that much too far back. */
static void need_neighbours(graph_job *job)
{
    uint64_t reach = 0;
    for (size_t i = 0; i < job->count; i++) {
        const pfk_machine_function *function = &job->functions[i];
        job->needed[i] |= function->address < reach;
        for (size_t j = 0; j < job->disassemblies[i].dispatch_count; j++) {
            const pfk_jump_table *table = &job->disassemblies[i].dispatches[j].table;
            if (table->base)
                reach = PFK_MAX(reach, function->address + function->size +
                                           table->count * table->entry_size);
        }
    }
}

static bool list_tables(graph_job *job)
{
    for (size_t i = 0; i < job->count; i++) {
        for (size_t j = 0; j < job->disassemblies[i].dispatch_count; j++) {
            const pfk_jump_table *table = &job->disassemblies[i].dispatches[j].table;
            if (table->count && !pfk_vec_push(&job->tables, (pfk_sort_item){table->address, 0}))
                return false;
        }
    }
    return pfk_sort(job->tables.items, job->tables.count);
}

/* Flag an address that `function` leads to. In another of its fragments, that is an entry. */
static bool mark(graph_job *job, const pfk_machine_function *function, uint64_t address,
                 pfk_address_flag kind)
{
    pfk_discovery *discovery = job->discovery;
    bool is_foreign = address - function->address >= function->size;
    if (is_foreign)
        job->disassemblies[discovery->extents.items[pfk_machine_index(discovery, function)].parent]
            .has_edges_between_fragments = true;
    return pfk_vec_push(&discovery->flagged,
                        (pfk_sort_item){address, kind | (is_foreign ? PFK_ADDRESS_IS_ENTRY : 0)});
}

/* A table ends before the next, and before an entry that leads to no instruction. */
static bool finalize_table(graph_job *job, const pfk_machine_function *function,
                           pfk_jump_table *table)
{
    size_t next = pfk_count_below(job->tables.items, job->tables.count, table->address + 1);
    if (table->count && next < job->tables.count)
        table->count = PFK_MIN(table->count,
                               (job->tables.items[next].key - table->address) / table->entry_size);
    for (uint64_t i = 0; i < table->count; i++) {
        uint64_t target = pfk_table_target(job->discovery->image, table, i);
        const pfk_machine_function *owner =
            pfk_machine_function_at(job->discovery->program, target);
        if (!owner || target == function->address + function->size)
            continue;
        const pfk_disassembly *disassembly =
            &job->disassemblies[pfk_machine_index(job->discovery, owner)];
        if (disassembly->insn_count &&
            pfk_insn_at(disassembly, target - owner->address) == disassembly->insn_count)
            table->count = i;
        else if (!mark(job, function, target, PFK_ADDRESS_IN_TABLE))
            return false;
    }
    return true;
}

static bool finalize_table_once(graph_job *job, size_t function, pfk_jump_table *table)
{
    const uint64_t *known = pfk_table_find(&job->final_sizes, table->address, function);
    bool is_wide = table->count > PFK_WIDE_SWITCH;
    if (known && is_wide) {
        table->count = *known;
        return true;
    }
    return finalize_table(job, &job->functions[function], table) &&
           (!is_wide || pfk_table_add(&job->final_sizes, table->address, function, table->count));
}

static bool gather_flags(graph_job *job)
{
    pfk_flagged_addresses *all = &job->discovery->flagged;
    bool ok = list_tables(job);
    for (size_t i = 0; i < job->count; i++) {
        const pfk_disassembly *disassembly = &job->disassemblies[i];
        for (size_t j = 0; ok && j < disassembly->dispatch_count; j++)
            ok = finalize_table_once(job, i, &disassembly->dispatches[j].table);
        for (size_t j = 0; ok && j < disassembly->landing_count; j++)
            ok = mark(job, &job->functions[i], disassembly->landings[j].pad, PFK_ADDRESS_IS_PAD);
    }
    for (size_t i = 0; i < job->count; i++)
        job->disassemblies[i].has_edges_between_fragments |=
            job->disassemblies[job->discovery->extents.items[i].parent].has_edges_between_fragments;
    for (unsigned i = 0; i < job->threads; i++) {
        const pfk_flagged_addresses *own = &job->workers[i].disassembler.flagged;
        for (size_t j = 0; ok && j < own->count; j++)
            ok = pfk_vec_push(all, own->items[j]);
    }
    return ok && pfk_sort(all->items, all->count);
}

static bool make_graphs(graph_job *job, pfk_error *err)
{
    need_fragments(job);
    for (size_t i = 0; job->wanted && i < job->count; i++)
        if (job->wanted[i])
            need_preludes(job, i);
    if (!run(job, disassemble_batch, false, err))
        return false;
    need_neighbours(job);
    return run(job, disassemble_batch, false, err) && (gather_flags(job) || pfk_fail_memory(err)) &&
           run(job, graph_batch, true, err);
}

bool pfk_make_machine_graphs(pfk_discovery *discovery, const bool *wanted, unsigned threads,
                             pfk_error *err)
{
    pfk_program *program = discovery->program;
    size_t count = program->machine_functions.count;
    graph_job job = {discovery,
                     program->machine_functions.items,
                     count,
                     wanted,
                     .needed = pfk_allocate_zeroed(count, sizeof(bool)),
                     .disassemblies = pfk_allocate_zeroed(count, sizeof(pfk_disassembly)),
                     .workers = pfk_allocate_per_thread(threads, sizeof(worker)),
                     .threads = threads};
    bool ok = job.needed && job.disassemblies && job.workers ? make_graphs(&job, err)
                                                             : pfk_fail_memory(err);
    for (unsigned i = 0; job.workers && i < threads; i++) {
        ok = ok && (pfk_arena_absorb(&program->arena, &job.workers[i].maker.arena) ||
                    pfk_fail_memory(err));
        pfk_disassembler_free(&job.workers[i].disassembler);
        pfk_block_maker_free(&job.workers[i].maker);
    }
    free(job.needed);
    free(job.disassemblies);
    free(job.tables.items);
    free(job.final_sizes.entries);
    free(job.workers);
    return ok;
}

static bool keep_build_id(const pfk_elf *file, pfk_program *program)
{
    const void *id;
    ssize_t size = dwelf_elf_gnu_build_id(file->elf, &id);
    char *text = size > 0 ? pfk_arena_allocate(&program->arena, 2 * (size_t)size + 1) : NULL;
    for (ssize_t i = 0; text && i < size; i++)
        snprintf(text + 2 * i, 3, "%02x", ((const uint8_t *)id)[i]);
    program->build_id = text;
    return text || size <= 0;
}

bool pfk_read_machine_code(const pfk_binary *binary, pfk_program *program, pfk_error *err)
{
    if (pfk_was_rewritten_by_bolt(&binary->file) && !binary->options->allow_mismatch)
        return pfk_fail(err, PFK_E_MISMATCH,
                        "this binary is BOLT's output, but BOLT's profiles describe its input; "
                        "give the binary from before BOLT");
    if (!keep_build_id(&binary->file, program))
        return pfk_fail_memory(err);
    pfk_discovery discovery;
    bool ok =
        pfk_discover_functions(&discovery, binary, program, err) &&
        pfk_make_machine_graphs(&discovery, NULL, pfk_thread_count(binary->options->threads), err);
    pfk_discovery_free(&discovery);
    return ok;
}
