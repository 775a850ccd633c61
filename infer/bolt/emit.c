/* From places in a graph to a profile's tallies. */
#include "infer/bolt/function.h"
#include "model/bolt/fit.h"

static pfk_tally by_offsets(const pfk_machine_function *function, uint32_t name,
                            const pfk_placed_tally *placed)
{
    pfk_tally tally = placed->tally;
    if (tally.kind == PFK_TALLY_EDGE) {
        tally.from = pfk_source_of_edge(function, &function->blocks[placed->block], placed->index);
        tally.to = function->blocks[function->successors[placed->index]].offset;
        tally.target = name;
        return pfk_branch_tally(name, tally);
    }
    if (tally.kind != PFK_TALLY_CALL) {
        tally.from = function->blocks[placed->block].offset + placed->index;
        return tally;
    }
    tally.from = function->transfers[placed->index].offset;
    tally.entry = 0;
    return pfk_branch_tally(name, tally);
}

static pfk_tally by_blocks(const pfk_machine_function *function, const pfk_placed_tally *placed)
{
    pfk_tally tally = placed->tally;
    tally.from = placed->block;
    tally.to = 0;
    if (tally.kind == PFK_TALLY_EDGE)
        tally.to = function->successors[placed->index];
    else if (tally.kind == PFK_TALLY_CALL)
        tally.to = function->transfers[placed->index].offset - function->blocks[tally.from].offset;
    return tally;
}

bool pfk_emit_placed_tally(const pfk_machine_function *function, uint32_t flags,
                           const pfk_placed_tally *placed, pfk_flow_body *body)
{
    pfk_tally_kind kind = placed->tally.kind;
    const pfk_machine_block *block = &function->blocks[placed->block];
    if (!(flags & PFK_BLOCKS))
        return kind == PFK_TALLY_ENTRY || kind == PFK_TALLY_EXTERN ||
               pfk_vec_push(&body->tallies, by_offsets(function, body->name, placed));
    return kind == PFK_TALLY_ACCESS || block->is_unknown ||
           (kind == PFK_TALLY_ENTRY && !block->is_entry && !block->is_landing_pad) ||
           pfk_vec_push(&body->tallies, by_blocks(function, placed));
}

typedef struct emitter {
    const pfk_machine_flow *flow;
    uint32_t flags;
    pfk_pool *pool;
    pfk_flow_body *body;
    size_t next; /* in the placed tallies */
} emitter;

static uint64_t scaled(uint64_t count, uint64_t to, pfk_u128 from)
{
    pfk_u128 result = ((pfk_u128)count * to + from / 2) / from;
    return (uint64_t)PFK_MIN(result, UINT64_MAX);
}

/* Share `count` among the tallies that were placed like `plain`; if they are all 0, add that. */
static bool emit_shares(emitter *job, pfk_placed_tally plain, uint64_t count)
{
    const pfk_placed_tallies *all = &job->flow->placed;
    size_t first = job->next;
    pfk_u128 rest = 0;
    for (; job->next < all->count && all->items[job->next].tally.kind == plain.tally.kind &&
           all->items[job->next].block == plain.block && all->items[job->next].index == plain.index;
         job->next++)
        rest += all->items[job->next].tally.count;
    for (size_t i = first; i < job->next; i++) {
        pfk_placed_tally share = all->items[i];
        uint64_t weight = share.tally.count;
        if (weight) {
            share.tally.count = scaled(weight, count, rest);
            share.tally.mispredictions =
                scaled(share.tally.mispredictions, share.tally.count, weight);
        }
        rest -= weight;
        count -= share.tally.count;
        if ((share.tally.count || !weight) &&
            !pfk_emit_placed_tally(job->flow->function, job->flags, &share, job->body))
            return false;
    }
    plain.tally.count = count;
    return !count || (plain.tally.kind == PFK_TALLY_CALL && !plain.tally.target) ||
           pfk_emit_placed_tally(job->flow->function, job->flags, &plain, job->body);
}

/* BOLT has no use for the edges of a function that it does not understand. */
static bool emit_edges(emitter *job)
{
    const pfk_flow_edge *edges = job->flow->edges.items;
    const pfk_placed_tallies *placed = &job->flow->placed;
    if (!pfk_is_optimisable(job->flow->function)) {
        while (job->next < placed->count && placed->items[job->next].tally.kind == PFK_TALLY_EDGE)
            job->next++;
        return true;
    }
    for (uint32_t i = 0; edges[i].from < job->flow->function->block_count; i++) {
        bool is_shared = job->flow->function->blocks[edges[i].from].list_owner;
        pfk_placed_tally edge = {
            {0}, edges[i].from, is_shared ? placed->items[job->next].index : i};
        if (!emit_shares(job, edge, edges[i].count.flow))
            return false;
    }
    return true;
}

static bool emit_calls(emitter *job)
{
    const pfk_machine_function *function = job->flow->function;
    for (uint32_t i = 0; i < function->transfer_count; i++) {
        const pfk_machine_transfer *call = &function->transfers[i];
        if (!pfk_is_call(call))
            continue;
        uint64_t count = pfk_call_flow(job->flow, call);
        pfk_tally plain = {.to = call->callee_offset, .kind = PFK_TALLY_CALL};
        if (count && call->callee) {
            plain.target = pfk_import_name(job->pool, job->flow->program->pool, call->callee);
            plain.to_foreign = !pfk_machine_function_named(job->flow->program,
                                                           job->flow->program->pool, call->callee);
            if (!plain.target)
                return false;
        }
        if (!emit_shares(job, (pfk_placed_tally){plain, call->block, i}, count))
            return false;
    }
    return true;
}

bool pfk_emit_machine_flow(const pfk_machine_flow *flow, uint32_t flags, pfk_pool *pool,
                           pfk_flow_body *body)
{
    emitter job = {flow, flags, pool, body};
    bool ok = emit_edges(&job) && emit_calls(&job);
    for (; ok && job.next < flow->placed.count; job.next++) {
        const pfk_placed_tally *other = &flow->placed.items[job.next];
        bool is_replaced = other->tally.kind == PFK_TALLY_SAMPLE ||
                           (other->tally.kind == PFK_TALLY_ENTRY && !other->block);
        ok = is_replaced || pfk_emit_placed_tally(flow->function, flags, other, body);
    }
    pfk_placed_tally entry = {{.count = pfk_entry_flow(flow), .kind = PFK_TALLY_ENTRY}};
    return ok && (!entry.tally.count || pfk_emit_placed_tally(flow->function, flags, &entry, body));
}

static bool list_block(const pfk_machine_function *function, uint32_t index, pfk_flow_body *body)
{
    const pfk_machine_block *block = &function->blocks[index];
    pfk_listed_block listed = {index, block->instructions, block->hash,
                               (uint32_t)body->successors.count, block->successor_count};
    for (uint32_t i = 0; i < block->successor_count; i++)
        if (!pfk_vec_push(&body->successors, function->successors[block->first_successor + i]))
            return false;
    return pfk_vec_push(&body->blocks, listed);
}

bool pfk_list_machine_blocks(const pfk_machine_function *function, pfk_flow_body *body)
{
    bool has_hashes = !function->size;
    body->id = has_hashes ? function->id : body->id;
    body->hash = has_hashes ? function->hash : body->hash;
    body->block_count = function->block_count;
    bool *is_needed = pfk_allocate_zeroed(function->block_count + 1, sizeof *is_needed);
    bool ok = is_needed;
    for (size_t i = 0; ok && i < body->tallies.count; i++) {
        const pfk_tally *tally = &body->tallies.items[i];
        if (tally->kind != PFK_TALLY_EXTERN)
            is_needed[PFK_MIN(tally->from, function->block_count)] = true;
        if (tally->kind == PFK_TALLY_EDGE && tally->count)
            is_needed[PFK_MIN(tally->to, function->block_count)] = true;
    }
    for (size_t i = 0; ok && i < body->blocks.count; i++) {
        pfk_listed_block *listed = &body->blocks.items[i];
        if (listed->index >= function->block_count)
            continue;
        is_needed[listed->index] = false;
        if (has_hashes && !function->blocks[listed->index].is_unknown)
            listed->hash = function->blocks[listed->index].hash;
    }
    for (uint32_t i = 0; ok && i < function->block_count; i++)
        ok = !is_needed[i] || function->blocks[i].is_unknown || list_block(function, i, body);
    free(is_needed);
    return ok;
}
