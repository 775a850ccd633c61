/* Finds a function's leaders and jumps, jump tables included, for the builder in cfg.h. */
#include "program/code/function_cfg.h"

enum {
    ENTRIES_PER_INSTRUCTION = 64, /* in all tables of a function; keeps the time linear */
};

/* Without a bounds check, a table ends before the next thing that the code nearby refers to. */
static uint64_t unchecked_count(const pfk_instructions *code, size_t index,
                                const pfk_jump_table *table)
{
    uint64_t count = PFK_MAX_TABLE_SIZE;
    size_t end = PFK_MIN(code->count, index + PFK_FAR_FROM_JUMP);
    for (size_t i = index - PFK_MIN(index, PFK_FAR_FROM_JUMP); i < end; i++)
        if (code->items[i].reference > table->address)
            count = PFK_MIN(count, (code->items[i].reference - table->address) / table->entry_size);
    return count;
}

/* An entry for a case that cannot happen may lead just past the function. */
static bool follow_table(pfk_cfg *cfg, const pfk_image *image, size_t index,
                         const pfk_jump_table *table, size_t *budget)
{
    const pfk_instructions *code = &cfg->code;
    const pfk_instruction *last = &code->items[code->count - 1];
    uint64_t count = table->count ? table->count : unchecked_count(code, index, table);
    for (uint64_t i = 0; i < count && *budget; i++, --*budget) {
        uint64_t address = pfk_table_target(image, table, i);
        size_t target = pfk_instruction_at(code, address);
        if (target == code->count && !table->count && address != last->address + last->size)
            break;
        if (target < code->count && !pfk_add_cfg_jump(cfg, index, target))
            return false;
    }
    return true;
}

/* Code that is hardened against speculation makes its indirect calls through one of these. */
static bool is_thunk(const pfk_symbol_index *symbol_index, uint32_t callee)
{
    static const char *const prefixes[] = {"__llvm_retpoline_", "__llvm_slsblr_thunk_",
                                           "__x86_indirect_thunk"};
    const pfk_interned *name = pfk_name_entry(symbol_index->pool, callee);
    for (size_t i = 0; i < PFK_COUNT_OF(prefixes); i++)
        if (name->size >= strlen(prefixes[i]) &&
            !memcmp(name->bytes, prefixes[i], strlen(prefixes[i])))
            return true;
    return false;
}

static bool follow(pfk_cfg *cfg, const pfk_symbol_index *symbol_index, size_t index, size_t *budget)
{
    const pfk_instruction *instruction = &cfg->code.items[index];
    pfk_cfg_role *role = &cfg->roles.items[index];
    if (instruction->effect != PFK_CALLS) {
        role[1].is_leader = true;
        role->is_barrier = instruction->effect != PFK_BRANCHES;
        size_t target = pfk_instruction_at(&cfg->code, instruction->target);
        if (instruction->effect == PFK_STOPS || target < cfg->code.count)
            return instruction->effect == PFK_STOPS || pfk_add_cfg_jump(cfg, index, target);
        pfk_jump_table table;
        size_t jumps = cfg->jumps.count;
        if (!instruction->target &&
            pfk_architecture_of(&symbol_index->image)
                ->find_table(&symbol_index->image, &cfg->code, index, &table) &&
            !follow_table(cfg, &symbol_index->image, index, &table, budget))
            return false;
        if (cfg->jumps.count > jumps)
            return true;
    }
    if (!pfk_callee_of(symbol_index, instruction, &cfg->scratch, &role->callee))
        return false;
    bool is_direct =
        role->callee ? !is_thunk(symbol_index, role->callee) : instruction->target != 0;
    role->kind = is_direct ? PFK_SITE_CALL : PFK_SITE_INDIRECT_CALL;
    role->may_leave = instruction->effect != PFK_CALLS;
    role->has_unknown_targets = instruction->effect == PFK_JUMPS && !is_direct;
    if (instruction->effect == PFK_CALLS && pfk_is_noreturn(symbol_index, role->callee))
        role->is_barrier = role[1].is_leader = true;
    return true;
}

static bool mark_instructions(pfk_cfg *cfg, const pfk_symbol_index *symbol_index)
{
    size_t budget = PFK_MAX_TABLE_SIZE + ENTRIES_PER_INSTRUCTION * cfg->code.count;
    for (size_t i = 0; i < cfg->code.count; i++) {
        const pfk_instruction *at = &cfg->code.items[i];
        pfk_cfg_role *role = &cfg->roles.items[i];
        role->is_padding = at->effect == PFK_PADS;
        if (at->effect >= PFK_CALLS && at->effect <= PFK_STOPS &&
            !follow(cfg, symbol_index, i, &budget))
            return false;
        if (i + 1 < cfg->code.count && at[1].address != at->address + at->size)
            role->is_barrier = role[1].is_leader = true;
    }
    return true;
}

bool pfk_build_function_cfg(pfk_cfg *cfg, const pfk_symbol_index *symbol_index,
                            const pfk_binary_function *binary_function)
{
    cfg->code.count = 0;
    for (size_t i = 0; i < binary_function->range_count; i++) {
        pfk_range range = symbol_index->ranges.items[binary_function->first_range + i];
        if (!pfk_decode(&symbol_index->image, range.start, range.end, &cfg->code))
            return false;
    }
    size_t entry = pfk_instruction_at(&cfg->code, binary_function->entry);
    return pfk_begin_cfg(cfg, cfg->code.count) && mark_instructions(cfg, symbol_index) &&
           (!cfg->code.count ||
            pfk_finish_cfg(cfg, entry < cfg->code.count ? entry : 0, PFK_MERGE_PARALLEL_EDGES));
}
