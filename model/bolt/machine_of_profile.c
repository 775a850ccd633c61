/* The machine code that one of BOLT's profiles shows. */
#include "base/error.h"
#include "model/bolt/machine.h"
#include "model/bolt/profile.h"

#include <math.h>

enum {
    /* A block that is not listed takes no room in the file, so there is a limit to their number. */
    FREE_BLOCKS = 1 << 18,
    BLOCKS_PER_RECORD = 1 << 8,
    FEWEST_TO_TELL = 20, /* functions, or counts */
    FAR_BRANCH = 6,      /* bytes on x86-64, where a direct call has 5 */
};

struct counts {
    double in, out, last_call;
};

typedef struct builder {
    const pfk_profile *profile;
    pfk_program *program;
    const pfk_bolt_body *body; /* the function being worked on */
    pfk_machine_graph graph;
    PFK_VEC(struct counts) counts;  /* by block */
    PFK_VEC(pfk_sort_item) targets; /* of one block */
    uint64_t block_allowance;
    uint64_t blocks, listed_blocks, highest_id;
} builder;

/* The low 16 bits of a block's hash are those of its offset. */
static uint32_t size_of(const builder *job, const pfk_listed_block *block)
{
    const pfk_listed_block *next = block + 1;
    bool is_known = !(job->profile->flags & PFK_DEPTH_FIRST) &&
                    next < job->body->blocks.items + job->body->blocks.count &&
                    next->index == block->index + 1 && block->hash && next->hash;
    return is_known ? (uint16_t)(next->hash - block->hash) : 0;
}

static bool add_successors(builder *job, const pfk_listed_block *listed)
{
    job->targets.count = 0;
    for (uint32_t i = 0; i < listed->successor_count; i++) {
        uint32_t target = job->body->successors.items[listed->first_successor + i];
        if (target < job->body->block_count &&
            !pfk_vec_push(&job->targets, (pfk_sort_item){target}))
            return false;
    }
    bool ok = job->targets.count <= 2 || pfk_sort_distinct(job->targets.items, &job->targets.count);
    for (size_t i = 0; ok && i < job->targets.count; i++)
        ok = pfk_vec_push(&job->graph.successors, (uint32_t)job->targets.items[i].key);
    return ok;
}

static bool add_blocks(builder *job)
{
    const pfk_bolt_body *body = job->body;
    pfk_machine_graph *graph = &job->graph;
    for (uint32_t i = 0; i < body->block_count; i++)
        if (!pfk_vec_push(&graph->blocks, (pfk_machine_block){.is_entry = !i, .is_unknown = true}))
            return false;
    for (size_t i = 0; i < body->blocks.count && body->blocks.items[i].index < body->block_count;
         i++) {
        const pfk_listed_block *listed = &body->blocks.items[i];
        pfk_machine_block *block = &graph->blocks.items[listed->index];
        *block = (pfk_machine_block){.size = size_of(job, listed),
                                     .instructions = listed->instructions,
                                     .first_successor = (uint32_t)graph->successors.count,
                                     .is_entry = block->is_entry,
                                     .hash = listed->hash};
        if (!add_successors(job, listed))
            return false;
        block->successor_count = (uint32_t)graph->successors.count - block->first_successor;
        job->listed_blocks++;
    }
    return true;
}

/* A profile does not say which calls are indirect, unless it has no target or several. */
static bool add_call(builder *job, pfk_machine_block *block, const pfk_bolt_record *call)
{
    pfk_machine_graph *graph = &job->graph;
    pfk_machine_transfer added = {(uint32_t)call->to, (uint32_t)call->from, PFK_TRANSFER_CALL,
                                  .is_indirect = true};
    if (block->transfer_count &&
        graph->transfers.items[graph->transfers.count - 1].offset == added.offset) {
        graph->transfers.items[graph->transfers.count - 1] = added;
        return true;
    }
    if (strcmp(pfk_name_entry(job->profile->pool, call->target)->bytes, PFK_UNKNOWN_PLACE) != 0) {
        added.is_indirect = false;
        added.callee = pfk_import_name(job->program->pool, job->profile->pool, call->target);
    }
    if (!block->transfer_count++)
        block->first_transfer = (uint32_t)graph->transfers.count;
    return (added.is_indirect || added.callee) && pfk_vec_push(&graph->transfers, added);
}

/*
 * A conditional tail call ends a block with one successor, as a plain call may. But then what
 * enters the block is the sum of the call and the edge, and not each of them.
 */
static void find_conditional_call(builder *job, size_t index)
{
    const pfk_machine_block *block = &job->graph.blocks.items[index];
    const struct counts *counts = &job->counts.items[index];
    if (block->successor_count != 1 || !block->transfer_count)
        return;
    pfk_machine_transfer *call =
        &job->graph.transfers.items[block->first_transfer + block->transfer_count - 1];
    double if_conditional = fabs(counts->in - counts->out - counts->last_call);
    double if_plain = fabs(counts->in - counts->out) + fabs(counts->in - counts->last_call);
    bool fits_size = block->size == call->offset + FAR_BRANCH;
    call->is_conditional = !call->is_indirect && !pfk_calls_noreturn(job->program, call) &&
                           (counts->in < (double)FEWEST_TO_TELL
                                ? fits_size
                                : (fits_size || !block->size) && 4 * if_conditional < if_plain);
    call->kind = call->is_conditional ? PFK_TRANSFER_TAIL_CALL : PFK_TRANSFER_CALL;
}

static void note_counts(builder *job, const pfk_bolt_record *record)
{
    struct counts *blocks = job->counts.items;
    if (record->kind == PFK_BOLT_CALL)
        blocks[record->from].last_call = (double)record->count;
    if (record->kind == PFK_BOLT_ENTRY)
        blocks[record->from].in += (double)record->count;
    if (record->kind == PFK_BOLT_EDGE && record->to < job->body->block_count) {
        blocks[record->from].out += (double)record->count;
        blocks[record->to].in += (double)record->count;
    }
}

static bool add_graph(builder *job)
{
    if (!add_blocks(job) || !pfk_vec_reserve(&job->counts, job->body->block_count))
        return false;
    memset(job->counts.items, 0, job->body->block_count * sizeof *job->counts.items);
    for (size_t i = 0; i < job->body->records.count; i++) {
        const pfk_bolt_record *record = &job->body->records.items[i];
        if (record->from >= job->body->block_count || record->to > UINT32_MAX)
            continue;
        pfk_machine_block *block = &job->graph.blocks.items[record->from];
        note_counts(job, record);
        block->is_landing_pad |= record->kind == PFK_BOLT_ENTRY && record->from;
        if (record->kind == PFK_BOLT_CALL && !block->is_unknown && !add_call(job, block, record))
            return false;
    }
    for (size_t i = 0; i < job->body->block_count; i++)
        find_conditional_call(job, i);
    return true;
}

static bool add_function(builder *job, const pfk_bolt_body *body, pfk_error *err)
{
    job->body = body;
    job->blocks += body->block_count;
    job->highest_id = PFK_MAX(job->highest_id, body->id);
    if (job->blocks > job->block_allowance)
        return pfk_fail(err, PFK_E_LIMIT,
                        "'%s' has %u blocks, far too many for how few the profile lists",
                        pfk_name_excerpt(job->profile->pool, body->name).text, body->block_count);
    pfk_machine_function machine = {
        .name = pfk_import_name(job->program->pool, job->profile->pool, body->name),
        .id = body->id,
        .hash = body->hash,
    };
    return (machine.name && add_graph(job) &&
            pfk_set_machine_graph(&machine, &job->graph, &job->program->arena) &&
            pfk_add_machine_function(job->program, &machine)) ||
           pfk_fail_memory(err);
}

/* A real run leaves out many of the functions that BOLT numbers, and many of their blocks. */
static bool is_whole_graph(const builder *job)
{
    size_t functions = job->profile->bolt->functions.count;
    return functions >= FEWEST_TO_TELL && 10 * job->listed_blocks >= 9 * job->blocks &&
           4 * functions >= 3 * job->highest_id;
}

static bool keep_build_labels(pfk_program *program, const pfk_profile *profile)
{
    const pfk_ids *labels = profile->bolt->labels;
    return pfk_import_labels(program->pool, profile->pool, &labels[PFK_LABEL_BINARY],
                             &program->binary_names) &&
           pfk_import_labels(program->pool, profile->pool, &labels[PFK_LABEL_BUILD_ID],
                             &program->build_ids);
}

bool pfk_add_machine_code_of(pfk_program *program, const pfk_profile *profile, pfk_error *err)
{
    size_t count = profile->flags & PFK_BLOCKS ? profile->bolt->functions.count : 0;
    const pfk_bolt_body **order = count ? pfk_versions_in_order(profile) : NULL;
    if (count && !order)
        return pfk_fail_memory(err);
    builder job = {profile, program, .block_allowance = FREE_BLOCKS};
    for (size_t i = 0; i < count; i++)
        job.block_allowance +=
            (3 + order[i]->records.count + order[i]->blocks.count) * BLOCKS_PER_RECORD;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = add_function(&job, order[i], err);
    ok = ok && (keep_build_labels(program, profile) || pfk_fail_memory(err));
    program->profile_flags = profile->flags;
    program->sampled = !count || !is_whole_graph(&job);
    free(order);
    free(job.counts.items);
    free(job.targets.items);
    pfk_machine_graph_free(&job.graph);
    return ok;
}
