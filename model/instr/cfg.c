/* Building and checking the graphs of instrumented functions. */
#include "model/instr/cfg.h"

enum {
    MAX_COUNTERS_PER_OPERATION = 64 /* a front end may put several in a block */
};

bool pfk_close_counted_block(pfk_cfg_draft *draft, uint32_t counter)
{
    pfk_counted_block block = {counter};
    if (draft->blocks.count) {
        const pfk_counted_block *last = &draft->blocks.items[draft->blocks.count - 1];
        block.first_operation = last->first_operation + last->operation_count;
        block.first_edge = last->first_edge + last->edge_count;
    }
    block.operation_count = (uint32_t)draft->operations.count - block.first_operation;
    block.edge_count = (uint32_t)draft->edges.count - block.first_edge;
    return pfk_vec_push(&draft->blocks, block);
}

pfk_instr_cfg pfk_drafted_cfg(const pfk_cfg_draft *draft, const pfk_instr_key *key)
{
    return (pfk_instr_cfg){*key,
                           draft->blocks.items,
                           draft->operations.items,
                           draft->edges.items,
                           (uint32_t)draft->blocks.count,
                           (uint32_t)draft->operations.count,
                           (uint32_t)draft->edges.count};
}

void pfk_cfg_draft_free(pfk_cfg_draft *draft)
{
    free(draft->blocks.items);
    free(draft->operations.items);
    free(draft->edges.items);
}

static const char *block_fault(const pfk_instr_cfg *cfg, const pfk_counted_block *block)
{
    if (block->counter != PFK_NO_INDEX && block->counter >= cfg->key.counter_count)
        return "a counter is out of range";
    if (!block->operation_count)
        return "a block has no terminator";
    const pfk_operation *operation = &cfg->operations[block->first_operation];
    for (size_t left = block->operation_count; left--; operation++) {
        unsigned kind = pfk_value_kind_of(operation);
        if ((operation->kind >= PFK_OP_JUMP) != !left)
            return "a block must end with its only terminator";
        if (pfk_is_select(operation) && operation->operand >= cfg->key.counter_count)
            return "a counter is out of range";
        if (kind < PFK_VALUE_KINDS && operation->operand >= cfg->key.site_counts[kind])
            return "a value site is out of range";
        if ((operation->kind == PFK_OP_BRANCH || operation->kind == PFK_OP_INVOKE) &&
            block->edge_count != 2)
            return "a branch or an invoke must have two successors";
    }
    return NULL;
}

const char *pfk_instr_cfg_fault(const pfk_instr_cfg *cfg)
{
    if (!cfg->block_count || !cfg->key.counter_count)
        return "it has no blocks or no counters";
    /* A record is allocated by these numbers, so they have to be in proportion to the input. */
    if (cfg->key.counter_count > MAX_COUNTERS_PER_OPERATION * (size_t)cfg->operation_count ||
        pfk_instr_site_count(&cfg->key) > cfg->operation_count)
        return "it has more counters or value sites than places for them";
    for (size_t i = 0; i < cfg->edge_count; i++)
        if (!cfg->edges[i].to || cfg->edges[i].to >= cfg->block_count)
            return "a successor is the entry, or is out of range";
    const char *fault = NULL;
    for (size_t i = 0; !fault && i < cfg->block_count; i++)
        fault = block_fault(cfg, &cfg->blocks[i]);
    return fault;
}

bool pfk_add_instr_cfg(pfk_program *program, const pfk_instr_cfg *cfg)
{
    uint64_t *place = pfk_table_at(&program->cfg_by_key, cfg->key.name, cfg->key.hash);
    if (!place)
        return false;
    if (*place && program->cfgs.items[*place - 1].rank <= cfg->rank)
        return true;
    pfk_arena *arena = &program->arena;
    pfk_instr_cfg copy = *cfg;
    copy.blocks = pfk_arena_copy(arena, cfg->blocks, cfg->block_count * sizeof *cfg->blocks);
    copy.operations =
        pfk_arena_copy(arena, cfg->operations, cfg->operation_count * sizeof *cfg->operations);
    copy.edges = pfk_arena_copy(arena, cfg->edge_count ? (const void *)cfg->edges : "",
                                cfg->edge_count * sizeof *cfg->edges);
    if (!copy.blocks || !copy.operations || !copy.edges ||
        (!*place && !pfk_vec_push(&program->cfgs, copy)))
        return false;
    *place = *place ? *place : program->cfgs.count;
    program->cfgs.items[*place - 1] = copy;
    return true;
}

bool pfk_finish_instr_cfgs(pfk_program *program, uint32_t flags)
{
    size_t count = program->cfgs.count;
    if (!count)
        return true;
    pfk_profile *shapes = pfk_profile_new(&pfk_instr_family, program->pool);
    pfk_instr_cfg *sorted = pfk_allocate(count, sizeof *sorted);
    bool ok = shapes && sorted;
    if (ok)
        shapes->flags = flags;
    for (size_t i = 0; ok && i < count; i++)
        ok = pfk_instr_append(shapes->instr, &program->cfgs.items[i].key);
    ok = ok && pfk_add_instrumented(program, shapes);
    for (size_t i = 0; ok && i < count; i++) {
        const pfk_instr_key *key = &program->instrumented->instr->records.items[i].key;
        sorted[i] =
            program->cfgs.items[*pfk_table_find(&program->cfg_by_key, key->name, key->hash) - 1];
    }
    if (ok)
        memcpy(program->cfgs.items, sorted, count * sizeof *sorted);
    free(sorted);
    free(program->cfg_by_key.entries);
    program->cfg_by_key = (pfk_table){0};
    pfk_profile_free(shapes);
    return ok;
}
