/* Renumbers blocks from BOLT's depth-first order into address order. */
#include "model/bolt/depth_first.h"

typedef struct search {
    const pfk_machine_function *function;
    pfk_ids order, pending; /* the last that is pending comes next */
    struct visit {
        bool is_numbered;
        uint32_t last_thrower; /* one more than a block */
    } *visits;
} search;

/*
 * Successors go before landing pads, and each from the last. A branch on a negated condition has
 * its two the other way round, so that inverting a branch does not change the numbers.
 */
static bool expand(search *job, uint32_t index)
{
    const pfk_machine_block *block = &job->function->blocks[index];
    bool is_negated = false;
    for (uint32_t i = 0; i < block->transfer_count; i++) {
        const pfk_machine_transfer *transfer = &job->function->transfers[block->first_transfer + i];
        is_negated |= transfer->kind == PFK_TRANSFER_BRANCH && transfer->is_negated;
        uint32_t pad = transfer->landing_pad;
        if (!pad || job->visits[pad - 1].last_thrower == index + 1)
            continue;
        job->visits[pad - 1].last_thrower = index + 1;
        if (!pfk_vec_push(&job->pending, pad - 1))
            return false;
    }
    for (uint32_t i = 0; i < block->successor_count; i++) {
        uint32_t position = is_negated ? block->successor_count - 1 - i : i;
        if (!pfk_vec_push(&job->pending,
                          job->function->successors[block->first_successor + position]))
            return false;
    }
    return true;
}

static bool run(search *job)
{
    for (uint32_t i = job->function->block_count; i--;)
        if (job->function->blocks[i].is_entry && !pfk_vec_push(&job->pending, i))
            return false;
    while (job->pending.count) {
        uint32_t next = job->pending.items[--job->pending.count];
        if (job->visits[next].is_numbered)
            continue;
        job->visits[next].is_numbered = true;
        if (!pfk_vec_push(&job->order, next) || !expand(job, next))
            return false;
    }
    return true;
}

static uint32_t by_address(const search *job, uint64_t number)
{
    return number < job->order.count ? job->order.items[number] : job->function->block_count;
}

bool pfk_number_by_address(pfk_bolt_body *body, const pfk_machine_function *function)
{
    search job = {function,
                  .visits = pfk_allocate_zeroed(function->block_count, sizeof *job.visits)};
    bool ok = job.visits && run(&job);
    for (size_t i = 0; i < body->records.count; i++) {
        pfk_bolt_record *record = &body->records.items[i];
        record->from = by_address(&job, record->from);
        record->to = record->kind == PFK_BOLT_EDGE ? by_address(&job, record->to) : record->to;
    }
    for (size_t i = 0; i < body->blocks.count; i++)
        body->blocks.items[i].index = by_address(&job, body->blocks.items[i].index);
    for (size_t i = 0; i < body->successors.count; i++)
        body->successors.items[i] = by_address(&job, body->successors.items[i]);
    for (size_t i = 0; i < body->probes.count; i++)
        body->probes.items[i].block = by_address(&job, body->probes.items[i].block);
    free(job.visits);
    free(job.order.items);
    free(job.pending.items);
    return ok;
}
