/* Lookups in a program's machine functions, and adding to their list. */
#include "model/bolt/machine.h"

const pfk_machine_function *pfk_machine_function_named(const pfk_program *program,
                                                       const pfk_pool *pool, uint32_t name)
{
    if (!name)
        return NULL;
    const pfk_interner *names = &program->pool->names;
    const pfk_ids *index = &program->machine_function_by_name;
    const pfk_interned *entry = pfk_name_entry(pool, name);
    uint32_t own = pfk_interner_find(names, entry->kind, entry->bytes, entry->size);
    const char *suffix = memmem(entry->bytes, entry->size, "(*", 2);
    if (suffix && (own >= index->count || !index->items[own]))
        own = pfk_interner_find(names, entry->kind, entry->bytes, (size_t)(suffix - entry->bytes));
    if (own >= index->count || !index->items[own])
        return NULL;
    return &program->machine_functions.items[index->items[own] - 1];
}

const pfk_machine_function *pfk_machine_function_at(const pfk_program *program, uint64_t address)
{
    const pfk_machine_function *found = program->machine_functions.items;
    size_t count = program->machine_functions.count;
    if (!count)
        return NULL;
    found += pfk_last_up_to(found, count, address, address);
    return address - found->address < found->size ? found : NULL;
}

const pfk_machine_block *pfk_machine_block_at(const pfk_machine_function *function, uint64_t offset)
{
    const pfk_machine_block *found = function->blocks;
    size_t count = function->block_count;
    if (!count)
        return NULL;
    found += pfk_last_up_to(found, count, offset, offset);
    return offset - found->offset < found->size ? found : NULL;
}

const pfk_machine_transfer *pfk_machine_transfer_at(const pfk_machine_function *function,
                                                    uint64_t offset)
{
    const pfk_machine_transfer *found = function->transfers;
    size_t count = function->transfer_count;
    if (!count)
        return NULL;
    found += pfk_last_up_to(found, count, offset, offset);
    return found->offset == offset ? found : NULL;
}

bool pfk_is_nop_position(const pfk_machine_function *function, uint64_t offset)
{
    const pfk_machine_nop *nops = function->nops;
    size_t count = function->nop_count;
    return count && nops[pfk_last_up_to(nops, count, offset, offset)].offset == offset;
}

const pfk_machine_transfer *pfk_call_in_block(const pfk_machine_function *function, uint32_t block,
                                              uint64_t offset)
{
    const pfk_machine_block *in = &function->blocks[block];
    const pfk_machine_function part = {.transfers = function->transfers + in->first_transfer,
                                       .transfer_count = in->transfer_count};
    const pfk_machine_transfer *found = pfk_machine_transfer_at(&part, offset);
    return found && pfk_is_call(found) ? found : NULL;
}

bool pfk_calls_noreturn(const pfk_program *program, const pfk_machine_transfer *call)
{
    const char *name = call->callee ? pfk_name_entry(program->pool, call->callee)->bytes : "";
    return pfk_is_known_noreturn(name, strcspn(name, "@/(")); /* before "@PLT", "/2" or "(*2)" */
}

uint32_t pfk_edge_between(const pfk_machine_function *function, uint32_t from, uint32_t to)
{
    const pfk_machine_block *block = &function->blocks[from];
    if (!block->successor_count)
        return PFK_NO_EDGE;
    const uint32_t *successors = function->successors + block->first_successor;
    size_t found = block->successor_count == 2 ? successors[0] != to
                                               : pfk_search_keys(successors, block->successor_count,
                                                                 sizeof to, 0, sizeof to, to);
    return successors[found] == to ? block->first_successor + (uint32_t)found : PFK_NO_EDGE;
}

/* A branch that is taken starts at its own instruction, even if a jump follows it. */
uint32_t pfk_source_of_edge(const pfk_machine_function *function, const pfk_machine_block *block,
                            uint32_t edge)
{
    if (edge != block->first_successor || block->transfer_count < 2)
        return block->last;
    const pfk_machine_transfer *before_last =
        &function->transfers[block->first_transfer + block->transfer_count - 2];
    return before_last->kind == PFK_TRANSFER_BRANCH ? before_last->offset : block->last;
}

/* Let a name lead to the newest function. */
static bool claim_name(pfk_program *program, uint32_t name)
{
    pfk_ids *index = &program->machine_function_by_name;
    while (index->count <= name)
        if (!pfk_vec_push(index, 0))
            return false;
    if (name && !index->items[name])
        index->items[name] = (uint32_t)program->machine_functions.count;
    return true;
}

bool pfk_add_machine_function(pfk_program *program, const pfk_machine_function *function)
{
    bool ok =
        pfk_vec_push(&program->machine_functions, *function) && claim_name(program, function->name);
    for (size_t i = 0; ok && i < function->alias_count; i++)
        ok = claim_name(program, function->aliases[i]);
    return ok;
}

bool pfk_set_machine_graph(pfk_machine_function *function, pfk_machine_graph *graph,
                           pfk_arena *arena)
{
    function->blocks =
        pfk_arena_copy(arena, graph->blocks.items, graph->blocks.count * sizeof *function->blocks);
    function->successors =
        pfk_arena_copy(arena, graph->successors.items, graph->successors.count * sizeof(uint32_t));
    function->transfers = pfk_arena_copy(arena, graph->transfers.items,
                                         graph->transfers.count * sizeof *function->transfers);
    function->nops =
        pfk_arena_copy(arena, graph->nops.items, graph->nops.count * sizeof *function->nops);
    function->nop_count = (uint32_t)graph->nops.count;
    function->block_count = (uint32_t)graph->blocks.count;
    function->transfer_count = (uint32_t)graph->transfers.count;
    graph->blocks.count = graph->successors.count = graph->transfers.count = graph->nops.count = 0;
    return function->blocks && function->successors && function->transfers && function->nops;
}

void pfk_machine_graph_free(pfk_machine_graph *graph)
{
    free(graph->blocks.items);
    free(graph->successors.items);
    free(graph->transfers.items);
    free(graph->nops.items);
}

uint64_t pfk_hash_machine_code(const pfk_program *program, uint64_t hash)
{
    for (size_t i = 0; !program->functions.count && i < program->machine_functions.count; i++) {
        const pfk_machine_function *function = &program->machine_functions.items[i];
        hash = pfk_mix_name(hash, program, function->name);
        hash = pfk_mix(pfk_mix(hash, function->size + function->hash), function->block_count);
    }
    return hash;
}
