/* From a profile's records to places in a graph. */
#include "infer/bolt/function.h"
#include "model/bolt/fit.h"

void pfk_counted_cfg_free(pfk_counted_cfg *cfg)
{
    free(cfg->placed.items);
    free(cfg->unplaced.items);
    free(cfg->blocks.items);
    free(cfg->edges.items);
    free(cfg->tail_edges.items);
    pfk_arena_free(&cfg->scratch);
}

void pfk_begin_counted_cfg(pfk_counted_cfg *cfg, const pfk_program *program,
                           const pfk_machine_function *function, uint64_t entries)
{
    cfg->program = program;
    cfg->function = function;
    cfg->entries = entries;
    cfg->needs_all_entries = false;
    cfg->placed.count = cfg->unplaced.count = 0;
}

static bool place(pfk_counted_cfg *cfg, pfk_bolt_record record, uint32_t block, uint32_t index)
{
    return pfk_vec_push(&cfg->placed, (pfk_placed_record){record, block, index});
}

/* It may be a call record, since that is how a profile by offsets has a jump to the start. */
static bool place_edge(pfk_counted_cfg *cfg, const pfk_bolt_record *record, pfk_fit fit)
{
    pfk_bolt_record edge = {.count = record->count, .mispredictions = record->mispredictions};
    uint32_t next = fit.through == PFK_NO_BLOCK ? fit.to : fit.through;
    uint32_t index = pfk_edge_between(cfg->function, fit.from, next);
    if (index == PFK_NO_EDGE)
        return pfk_vec_push(&cfg->unplaced, *record);
    if (!place(cfg, edge, fit.from, index))
        return false;
    edge.mispredictions = 0;
    return next == fit.to || place(cfg, edge, next, pfk_edge_between(cfg->function, next, fit.to));
}

static bool place_record(pfk_counted_cfg *cfg, uint32_t flags, uint32_t name,
                         pfk_bolt_record record)
{
    const pfk_machine_function *function = cfg->function;
    pfk_fit fit = pfk_fit_of_record(function, flags & ~(uint32_t)PFK_DEPTH_FIRST, name, &record);
    bool has_block = !fit.misfit && fit.from != PFK_NO_BLOCK && !record.from_foreign;
    if (has_block && fit.to != PFK_NO_BLOCK)
        return place_edge(cfg, &record, fit);
    if (!has_block || record.kind == PFK_BOLT_EDGE)
        return pfk_vec_push(&cfg->unplaced, record);
    uint64_t start = function->blocks[fit.from].offset;
    uint64_t offset = flags & PFK_BLOCKS ? start + record.to : record.from;
    uint32_t index = (uint32_t)(offset - start);
    if (record.kind == PFK_BOLT_CALL) {
        const pfk_machine_transfer *call = pfk_call_in_block(function, fit.from, offset);
        if (!call)
            return pfk_vec_push(&cfg->unplaced, record);
        index = (uint32_t)(call - function->transfers);
    }
    record.to = flags & PFK_BLOCKS ? 0 : record.to;
    return place(cfg, record, fit.from, index);
}

bool pfk_place_records(pfk_counted_cfg *cfg, uint32_t flags, const pfk_bolt_body *body)
{
    for (size_t i = 0; i < body->records.count; i++)
        if (!place_record(cfg, flags, body->name, body->records.items[i]))
            return false;
    return true;
}
