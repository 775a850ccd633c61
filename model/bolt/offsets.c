/* Turns records by blocks into records by offsets. */
#include "model/bolt/offsets.h"

pfk_bolt_record pfk_line_of_edge(const pfk_machine_function *function, uint32_t name,
                                 uint32_t block, uint32_t edge, pfk_bolt_record record)
{
    record.from = pfk_source_of_edge(function, &function->blocks[block], edge);
    record.to = function->blocks[function->successors[edge]].offset;
    record.target = name;
    return pfk_branch_record(name, record);
}

static bool add_edge(const pfk_machine_function *function, uint32_t from, uint32_t to,
                     pfk_bolt_record record, pfk_bolt_body *lines)
{
    uint32_t edge = pfk_edge_between(function, from, to);
    return pfk_vec_push(&lines->records,
                        pfk_line_of_edge(function, lines->name, from, edge, record));
}

/* Secondary entries are numbered from 1 in address order. `callee` may be NULL. */
static uint32_t offset_of_entry(const pfk_machine_function *callee, uint32_t entry)
{
    for (uint32_t i = 1; callee && entry && i < callee->block_count; i++)
        if (callee->blocks[i].is_entry && !--entry)
            return callee->blocks[i].offset;
    return 0;
}

bool pfk_add_lines_of_record(const pfk_program *program, const pfk_machine_function *function,
                             const pfk_pool *pool, pfk_bolt_record record, pfk_bolt_body *lines)
{
    pfk_fit fit = pfk_fit_of_record(function, PFK_BOLT | PFK_BLOCKS, lines->name, &record);
    if (fit.misfit || fit.from == PFK_NO_BLOCK || !pfk_is_counted(record.kind))
        return true;
    if (fit.through != PFK_NO_BLOCK)
        return add_edge(function, fit.from, fit.through, record, lines) &&
               add_edge(function, fit.through, fit.to, (pfk_bolt_record){.count = record.count},
                        lines);
    if (record.kind == PFK_BOLT_EDGE)
        return add_edge(function, fit.from, fit.to, record, lines);
    record.from = function->blocks[fit.from].offset + record.to;
    if (record.kind == PFK_BOLT_SAMPLE)
        return pfk_vec_push(&lines->records, record);
    /* A direct call goes where the code says. */
    const pfk_machine_transfer *call = pfk_machine_transfer_at(function, record.from);
    record.to = record.to_foreign ? 0 : call->callee_offset;
    if (call->is_indirect && record.entry && !record.to_foreign)
        record.to =
            offset_of_entry(pfk_machine_function_named(program, pool, record.target), record.entry);
    record.entry = 0;
    return pfk_vec_push(&lines->records, pfk_branch_record(lines->name, record));
}
