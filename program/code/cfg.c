/* Cuts the instructions into blocks at the leaders, and connects the blocks. */
#include "program/code/cfg.h"

void pfk_cfg_free(pfk_cfg *cfg)
{
    free(cfg->roles.items);
    free(cfg->jumps.items);
    free(cfg->blocks.items);
    free(cfg->successors.items);
    free(cfg->code.items);
    free(cfg->scratch.items);
}

bool pfk_begin_cfg(pfk_cfg *cfg, size_t instruction_count)
{
    cfg->roles.count = cfg->jumps.count = cfg->blocks.count = cfg->successors.count = 0;
    if (!pfk_vec_reserve(&cfg->roles, instruction_count + 1))
        return false;
    memset(cfg->roles.items, 0, (instruction_count + 1) * sizeof *cfg->roles.items);
    cfg->roles.count = instruction_count;
    return true;
}

bool pfk_add_cfg_jump(pfk_cfg *cfg, size_t from, size_t to)
{
    cfg->roles.items[to].is_leader = true;
    return pfk_vec_push(&cfg->jumps, (pfk_edge){(uint32_t)from, (uint32_t)to});
}

static bool make_blocks(pfk_cfg *cfg)
{
    for (uint32_t i = 0; i < cfg->roles.count; i++) {
        pfk_cfg_role *role = &cfg->roles.items[i];
        if ((role->is_leader || !i) &&
            !pfk_vec_push(&cfg->blocks, (pfk_cfg_block){.first = i, .is_filler = true}))
            return false;
        role->block = (uint32_t)cfg->blocks.count - 1;
        pfk_cfg_block *block = &cfg->blocks.items[role->block];
        block->end = i + 1;
        block->is_filler &= role->is_padding;
    }
    for (size_t i = 0; i < cfg->jumps.count; i++)
        cfg->blocks.items[cfg->roles.items[cfg->jumps.items[i].to].block].is_filler = false;
    return pfk_vec_push(&cfg->blocks, (pfk_cfg_block){0});
}

/* A block's successors are added one after another. */
static bool connect(pfk_cfg *cfg, size_t from, size_t to, pfk_parallel_edges policy)
{
    pfk_cfg_block *source = &cfg->blocks.items[from];
    pfk_cfg_block *target = &cfg->blocks.items[to];
    if (target->last_predecessor == from + 1 && policy == PFK_MERGE_PARALLEL_EDGES)
        return true;
    target->last_predecessor = (uint32_t)from + 1;
    target->is_filler = false;
    if (!source->successor_count++)
        source->first_successor = (uint32_t)cfg->successors.count;
    return pfk_vec_push(&cfg->successors, (uint32_t)to);
}

static bool connect_block(pfk_cfg *cfg, size_t index, size_t *jump, pfk_parallel_edges policy)
{
    pfk_cfg_block *block = &cfg->blocks.items[index];
    const pfk_cfg_role *last = &cfg->roles.items[block->end - 1];
    for (; *jump < cfg->jumps.count && cfg->jumps.items[*jump].from < block->end; ++*jump)
        if (!connect(cfg, index, cfg->roles.items[cfg->jumps.items[*jump].to].block, policy))
            return false;
    bool falls_through = !last->is_barrier && !block->is_filler && block->end < cfg->roles.count;
    if ((last->has_unknown_targets && !connect(cfg, index, cfg->blocks.count - 1, policy)) ||
        (falls_through && !connect(cfg, index, index + 1, policy)))
        return false;
    block->leaves = !block->successor_count || last->may_leave;
    return true;
}

bool pfk_finish_cfg(pfk_cfg *cfg, size_t entry, pfk_parallel_edges policy)
{
    cfg->roles.items[entry].is_leader = true;
    if (!make_blocks(cfg))
        return false;
    cfg->entry = cfg->roles.items[entry].block;
    cfg->blocks.items[cfg->entry].is_filler = false;
    size_t unknown = cfg->blocks.count - 1;
    for (size_t i = 0, jump = 0; i < unknown; i++)
        if (!connect_block(cfg, i, &jump, policy))
            return false;
    for (size_t i = 0; i < unknown && cfg->blocks.items[unknown].last_predecessor; i++) {
        const pfk_cfg_block *block = &cfg->blocks.items[i];
        if (!block->last_predecessor && !block->is_filler && i != cfg->entry &&
            !connect(cfg, unknown, i, policy))
            return false;
    }
    return true;
}
