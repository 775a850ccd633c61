/* Giving each basic block its timer samples, and a length that is weighted by likely stalls. */
#include "generate/timer/timing.h"

/*
 * An interrupt names the instruction after the one that was being waited for. After a likely stall,
 * samples say less of how often code ran, and the instruction adds less to the length of its block.
 */
typedef struct weighting {
    float worth, length;
} weighting;

static const weighting after_delay[] = {
    [PFK_QUICK] = {1, 1},
    [PFK_MAY_WAIT] = {0.5F, 0.33F},
    [PFK_DIVIDES] = {0.1F, 0.1F},
};
static const weighting after_branch = {0.5F, 0.2F};
static const weighting after_return = {1, 0.25F};
static const weighting soon_after_branch = {0.5F, 0.33F}; /* multiplies the others */
static const float fused_branch = 0.67F;
static const double block_overhead = 0.3;

static weighting weighting_of(const pfk_cfg *cfg, uint32_t index)
{
    const pfk_instruction *code = cfg->code.items + index;
    weighting weight = after_branch;
    if (index && code[-1].effect <= PFK_CALLS)
        weight = code[-1].effect == PFK_CALLS ? after_return : after_delay[code[-1].delay];
    if (index > 1 && code[-1].effect < PFK_CALLS && code[-2].effect > PFK_CALLS)
        weight = (weighting){weight.worth * soon_after_branch.worth,
                             weight.length * soon_after_branch.length};
    weight.length *= code->effect == PFK_BRANCHES ? fused_branch : 1;
    return weight;
}

typedef struct timing {
    const pfk_cfg *cfg;
    pfk_timed_function *timed;
    pfk_code_map *map;
    const pfk_table *hits;
    pfk_timed_instruction *sampled; /* the next free one */
} timing;

static void add_instruction(timing *job, uint32_t index)
{
    const pfk_instruction *instruction = &job->cfg->code.items[index];
    const pfk_cfg_role *role = &job->cfg->roles.items[index];
    pfk_timed_block *block = &job->timed->blocks[role->block];
    pfk_pc pc = pfk_pc_of(job->map, instruction->address);
    pfk_pc target = pfk_pc_of(job->map, instruction->target);
    const uint64_t *samples = pc ? pfk_table_find(job->hits, pc, 0) : NULL;
    weighting weight = weighting_of(job->cfg, index);
    block->length += weight.length + (block->first ? 0 : block_overhead);
    block->first = block->first ? block->first : pc;
    block->last = pc;
    if (samples) {
        *job->sampled++ = (pfk_timed_instruction){(float)*samples, weight.worth, weight.length};
        block->sampled_count++;
    }
    if (role->kind == PFK_SITE_CALL && pfk_is_instruction(job->map, target))
        job->timed->calls[job->timed->call_count++] =
            (pfk_timed_call){pc, target, role->block, instruction->effect != PFK_CALLS};
}

bool pfk_time_function(pfk_timer *timer, pfk_timed_function *timed, pfk_code_map *map,
                       const pfk_table *hits)
{
    const pfk_cfg *cfg = &timer->cfg;
    if (!pfk_build_function_cfg(&timer->cfg, map->symbol_index, timed->binary_function))
        return false;
    if (!cfg->blocks.count)
        return true;
    size_t calls = 0;
    for (size_t i = 0; i < cfg->code.count; i++)
        calls += cfg->roles.items[i].kind == PFK_SITE_CALL;
    timing job = {cfg, timed, map, hits,
                  pfk_arena_allocate(&timer->arena, cfg->code.count * sizeof *job.sampled)};
    timed->blocks = pfk_arena_allocate(&timer->arena, cfg->blocks.count * sizeof *timed->blocks);
    timed->edges =
        pfk_arena_allocate(&timer->arena, (cfg->successors.count + 1) * sizeof *timed->edges);
    timed->calls = pfk_arena_allocate(&timer->arena, (calls + 1) * sizeof *timed->calls);
    if (!job.sampled || !timed->blocks || !timed->edges || !timed->calls)
        return false;
    timed->entry = cfg->entry;
    for (; timed->block_count < cfg->blocks.count; timed->block_count++) {
        const pfk_cfg_block *block = &cfg->blocks.items[timed->block_count];
        timed->blocks[timed->block_count] =
            (pfk_timed_block){.sampled = job.sampled, .leaves = block->leaves};
        for (uint32_t i = block->first; i < block->end; i++)
            add_instruction(&job, i);
        for (uint32_t i = 0; i < block->successor_count; i++)
            timed->edges[timed->edge_count++] =
                (pfk_edge){timed->block_count, cfg->successors.items[block->first_successor + i]};
    }
    return true;
}
