/* From a profile's tallies to places in a graph. */
#include "infer/bolt/function.h"
#include "model/bolt/fit.h"

void pfk_machine_flow_free(pfk_machine_flow *flow)
{
    free(flow->placed.items);
    free(flow->strays.items);
    free(flow->blocks.items);
    free(flow->edges.items);
    free(flow->tail_edges.items);
    pfk_arena_free(&flow->scratch);
}

void pfk_begin_machine_flow(pfk_machine_flow *flow, const pfk_program *program,
                            const pfk_machine_function *function, uint64_t entries)
{
    flow->program = program;
    flow->function = function;
    flow->entries = entries;
    flow->needs_all_entries = false;
    flow->placed.count = flow->strays.count = 0;
}

static bool place(pfk_machine_flow *flow, pfk_tally tally, uint32_t block, uint32_t index)
{
    return pfk_vec_push(&flow->placed, (pfk_placed_tally){tally, block, index});
}

/* It may be a call tally, since that is how a profile by offsets has a jump to the start. */
static bool place_edge(pfk_machine_flow *flow, const pfk_tally *tally, pfk_fit fit)
{
    pfk_tally edge = {.count = tally->count, .mispredictions = tally->mispredictions};
    uint32_t next = fit.through == PFK_NO_BLOCK ? fit.to : fit.through;
    uint32_t index = pfk_edge_between(flow->function, fit.from, next);
    if (index == PFK_NO_EDGE)
        return pfk_vec_push(&flow->strays, *tally);
    if (!place(flow, edge, fit.from, index))
        return false;
    edge.mispredictions = 0;
    return next == fit.to ||
           place(flow, edge, next, pfk_edge_between(flow->function, next, fit.to));
}

static bool place_tally(pfk_machine_flow *flow, uint32_t flags, uint32_t name, pfk_tally tally)
{
    const pfk_machine_function *function = flow->function;
    pfk_fit fit = pfk_fit_of_tally(function, flags & ~(uint32_t)PFK_DEPTH_FIRST, name, &tally);
    bool has_block = !fit.misfit && fit.from != PFK_NO_BLOCK && !tally.from_foreign;
    if (has_block && fit.to != PFK_NO_BLOCK)
        return place_edge(flow, &tally, fit);
    if (!has_block || tally.kind == PFK_TALLY_EDGE)
        return pfk_vec_push(&flow->strays, tally);
    uint64_t start = function->blocks[fit.from].offset;
    uint64_t offset = flags & PFK_BLOCKS ? start + tally.to : tally.from;
    uint32_t index = (uint32_t)(offset - start);
    if (tally.kind == PFK_TALLY_CALL) {
        const pfk_machine_transfer *call = pfk_call_in_block(function, fit.from, offset);
        if (!call)
            return pfk_vec_push(&flow->strays, tally);
        index = (uint32_t)(call - function->transfers);
    }
    tally.to = flags & PFK_BLOCKS ? 0 : tally.to;
    return place(flow, tally, fit.from, index);
}

bool pfk_place_tallies(pfk_machine_flow *flow, uint32_t flags, const pfk_flow_body *body)
{
    for (size_t i = 0; i < body->tallies.count; i++)
        if (!place_tally(flow, flags, body->name, body->tallies.items[i]))
            return false;
    return true;
}
