/* From places in a graph to a profile's records. */
#include "infer/bolt/function.h"
#include "model/bolt/offsets.h"

static pfk_bolt_record by_offsets(const pfk_machine_function *function, uint32_t name,
                                  const pfk_placed_record *placed)
{
    pfk_bolt_record record = placed->record;
    if (record.kind == PFK_BOLT_EDGE)
        return pfk_line_of_edge(function, name, placed->block, placed->index, record);
    if (record.kind != PFK_BOLT_CALL) {
        record.from = function->blocks[placed->block].offset + placed->index;
        return record;
    }
    record.from = function->transfers[placed->index].offset;
    record.entry = 0;
    return pfk_branch_record(name, record);
}

static pfk_bolt_record by_blocks(const pfk_machine_function *function,
                                 const pfk_placed_record *placed)
{
    pfk_bolt_record record = placed->record;
    record.from = placed->block;
    record.to = 0;
    if (record.kind == PFK_BOLT_EDGE)
        record.to = function->successors[placed->index];
    else if (record.kind == PFK_BOLT_CALL)
        record.to =
            function->transfers[placed->index].offset - function->blocks[record.from].offset;
    return record;
}

bool pfk_emit_placed_record(const pfk_machine_function *function, uint32_t flags,
                            const pfk_placed_record *placed, pfk_bolt_body *body)
{
    pfk_bolt_kind kind = placed->record.kind;
    const pfk_machine_block *block = &function->blocks[placed->block];
    if (!(flags & PFK_BLOCKS))
        return kind == PFK_BOLT_ENTRY || kind == PFK_BOLT_EXTERN ||
               pfk_vec_push(&body->records, by_offsets(function, body->name, placed));
    return kind == PFK_BOLT_ACCESS || block->is_unknown ||
           (kind == PFK_BOLT_ENTRY && !block->is_entry && !block->is_landing_pad) ||
           pfk_vec_push(&body->records, by_blocks(function, placed));
}

typedef struct emitter {
    const pfk_counted_cfg *cfg;
    uint32_t flags;
    pfk_pool *pool;
    pfk_bolt_body *body;
    size_t next; /* in the placed records */
} emitter;

static uint64_t scaled(uint64_t count, uint64_t to, pfk_u128 from)
{
    pfk_u128 result = ((pfk_u128)count * to + from / 2) / from;
    return (uint64_t)PFK_MIN(result, UINT64_MAX);
}

/* Share `count` among the records that were placed like `plain`; if they are all 0, add that. */
static bool emit_shares(emitter *job, pfk_placed_record plain, uint64_t count)
{
    const pfk_placed_records *all = &job->cfg->placed;
    size_t first = job->next;
    pfk_u128 rest = 0;
    for (; job->next < all->count && all->items[job->next].record.kind == plain.record.kind &&
           all->items[job->next].block == plain.block && all->items[job->next].index == plain.index;
         job->next++)
        rest += all->items[job->next].record.count;
    for (size_t i = first; i < job->next; i++) {
        pfk_placed_record share = all->items[i];
        uint64_t weight = share.record.count;
        if (weight) {
            share.record.count = scaled(weight, count, rest);
            share.record.mispredictions =
                scaled(share.record.mispredictions, share.record.count, weight);
        }
        rest -= weight;
        count -= share.record.count;
        if ((share.record.count || !weight) &&
            !pfk_emit_placed_record(job->cfg->function, job->flags, &share, job->body))
            return false;
    }
    plain.record.count = count;
    return !count || (plain.record.kind == PFK_BOLT_CALL && !plain.record.target) ||
           pfk_emit_placed_record(job->cfg->function, job->flags, &plain, job->body);
}

/* BOLT has no use for the edges of a function that it does not understand. */
static bool emit_edges(emitter *job)
{
    const pfk_flow_edge *edges = job->cfg->edges.items;
    const pfk_placed_records *placed = &job->cfg->placed;
    if (!pfk_is_optimisable(job->cfg->function)) {
        while (job->next < placed->count && placed->items[job->next].record.kind == PFK_BOLT_EDGE)
            job->next++;
        return true;
    }
    for (uint32_t i = 0; edges[i].from < job->cfg->function->block_count; i++) {
        bool is_shared = job->cfg->function->blocks[edges[i].from].list_owner;
        pfk_placed_record edge = {
            {0}, edges[i].from, is_shared ? placed->items[job->next].index : i};
        if (!emit_shares(job, edge, edges[i].count.flow))
            return false;
    }
    return true;
}

static bool emit_calls(emitter *job)
{
    const pfk_machine_function *function = job->cfg->function;
    for (uint32_t i = 0; i < function->transfer_count; i++) {
        const pfk_machine_transfer *call = &function->transfers[i];
        if (!pfk_is_call(call))
            continue;
        uint64_t count = pfk_cfg_call_count(job->cfg, call);
        pfk_bolt_record plain = {.to = call->callee_offset, .kind = PFK_BOLT_CALL};
        if (count && call->callee) {
            plain.target = pfk_import_name(job->pool, job->cfg->program->pool, call->callee);
            plain.to_foreign = !pfk_machine_function_named(job->cfg->program,
                                                           job->cfg->program->pool, call->callee);
            if (!plain.target)
                return false;
        }
        if (!emit_shares(job, (pfk_placed_record){plain, call->block, i}, count))
            return false;
    }
    return true;
}

bool pfk_emit_cfg_counts(const pfk_counted_cfg *cfg, uint32_t flags, pfk_pool *pool,
                         pfk_bolt_body *body)
{
    emitter job = {cfg, flags, pool, body};
    bool ok = emit_edges(&job) && emit_calls(&job);
    for (; ok && job.next < cfg->placed.count; job.next++) {
        const pfk_placed_record *other = &cfg->placed.items[job.next];
        bool is_replaced = other->record.kind == PFK_BOLT_SAMPLE ||
                           (other->record.kind == PFK_BOLT_ENTRY && !other->block);
        ok = is_replaced || pfk_emit_placed_record(cfg->function, flags, other, body);
    }
    pfk_placed_record entry = {{.count = pfk_cfg_entry_count(cfg), .kind = PFK_BOLT_ENTRY}};
    return ok &&
           (!entry.record.count || pfk_emit_placed_record(cfg->function, flags, &entry, body));
}

static bool list_block(const pfk_machine_function *function, uint32_t index, pfk_bolt_body *body)
{
    const pfk_machine_block *block = &function->blocks[index];
    pfk_listed_block listed = {index, block->instructions, block->hash,
                               (uint32_t)body->successors.count, block->successor_count};
    for (uint32_t i = 0; i < block->successor_count; i++)
        if (!pfk_vec_push(&body->successors, function->successors[block->first_successor + i]))
            return false;
    return pfk_vec_push(&body->blocks, listed);
}

bool pfk_list_machine_blocks(const pfk_machine_function *function, pfk_bolt_body *body)
{
    bool has_hashes = !function->size;
    body->id = has_hashes ? function->id : body->id;
    body->hash = has_hashes ? function->hash : body->hash;
    body->block_count = function->block_count;
    bool *is_needed = pfk_allocate_zeroed(function->block_count + 1, sizeof *is_needed);
    bool ok = is_needed;
    for (size_t i = 0; ok && i < body->records.count; i++) {
        const pfk_bolt_record *record = &body->records.items[i];
        if (record->kind != PFK_BOLT_EXTERN)
            is_needed[PFK_MIN(record->from, function->block_count)] = true;
        if (record->kind == PFK_BOLT_EDGE && record->count)
            is_needed[PFK_MIN(record->to, function->block_count)] = true;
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
