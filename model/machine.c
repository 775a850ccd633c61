#include "model/machine.h"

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

bool pfk_is_filler(const pfk_machine_function *function, uint64_t offset)
{
    const pfk_machine_filler *fillers = function->fillers;
    size_t count = function->filler_count;
    return count && fillers[pfk_last_up_to(fillers, count, offset, offset)].offset == offset;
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

static const void *keep(pfk_arena *arena, const void *items, size_t size)
{
    return pfk_arena_copy(arena, size ? items : "", size);
}

bool pfk_set_machine_graph(pfk_machine_function *function, pfk_machine_graph *graph,
                           pfk_arena *arena)
{
    function->blocks =
        keep(arena, graph->blocks.items, graph->blocks.count * sizeof *function->blocks);
    function->successors =
        keep(arena, graph->successors.items, graph->successors.count * sizeof(uint32_t));
    function->transfers =
        keep(arena, graph->transfers.items, graph->transfers.count * sizeof *function->transfers);
    function->fillers =
        keep(arena, graph->fillers.items, graph->fillers.count * sizeof *function->fillers);
    function->filler_count = (uint32_t)graph->fillers.count;
    function->block_count = (uint32_t)graph->blocks.count;
    function->transfer_count = (uint32_t)graph->transfers.count;
    graph->blocks.count = graph->successors.count = graph->transfers.count = graph->fillers.count =
        0;
    return function->blocks && function->successors && function->transfers && function->fillers;
}

void pfk_machine_graph_free(pfk_machine_graph *graph)
{
    free(graph->blocks.items);
    free(graph->successors.items);
    free(graph->transfers.items);
    free(graph->fillers.items);
}
