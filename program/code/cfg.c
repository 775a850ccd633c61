#include "program/code/cfg.h"

enum {
    ENTRIES_PER_INSTRUCTION = 64, /* in all tables of a routine; keeps the time linear */
};

void pfk_flow_free(pfk_flow *flow)
{
    free(flow->code.items);
    free(flow->roles.items);
    free(flow->blocks.items);
    free(flow->successors.items);
    free(flow->jumps.items);
    free(flow->scratch.items);
}

/* Until the blocks are made, an instruction's `block` only says whether it starts one. */
static void start_block(pfk_flow *flow, size_t index)
{
    if (index < flow->code.count)
        flow->roles.items[index].block = 1;
}

static bool add_jump(pfk_flow *flow, size_t from, size_t to)
{
    start_block(flow, to);
    return pfk_vec_push(&flow->jumps, (pfk_sort_item){from, to});
}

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

/* An entry for a case that cannot happen may lead just past the routine. */
static bool follow_table(pfk_flow *flow, const pfk_image *image, size_t index,
                         const pfk_jump_table *table, size_t *budget)
{
    const pfk_instructions *code = &flow->code;
    const pfk_instruction *last = &code->items[code->count - 1];
    uint64_t count = table->count ? table->count : unchecked_count(code, index, table);
    for (uint64_t i = 0; i < count && *budget; i++, --*budget) {
        uint64_t address = pfk_table_target(image, table, i);
        size_t target = pfk_instruction_at(code, address);
        if (target == code->count && !table->count && address != last->address + last->size)
            break;
        if (target < code->count && !add_jump(flow, index, target))
            return false;
    }
    return true;
}

/* Code that is hardened against speculation makes its indirect calls through one of these. */
static bool is_thunk(const pfk_catalog *catalog, uint32_t callee)
{
    static const char *const prefixes[] = {"__llvm_retpoline_", "__llvm_slsblr_thunk_",
                                           "__x86_indirect_thunk"};
    const pfk_interned *name = pfk_name_entry(catalog->pool, callee);
    for (size_t i = 0; i < PFK_COUNT_OF(prefixes); i++)
        if (name->size >= strlen(prefixes[i]) &&
            !memcmp(name->bytes, prefixes[i], strlen(prefixes[i])))
            return true;
    return false;
}

static bool follow(pfk_flow *flow, const pfk_catalog *catalog, size_t index, size_t *budget)
{
    const pfk_instruction *instruction = &flow->code.items[index];
    pfk_role_in_flow *role = &flow->roles.items[index];
    if (instruction->effect != PFK_CALLS) {
        start_block(flow, index + 1);
        size_t target = pfk_instruction_at(&flow->code, instruction->target);
        if (instruction->effect == PFK_STOPS || target < flow->code.count)
            return instruction->effect == PFK_STOPS || add_jump(flow, index, target);
        pfk_jump_table table;
        size_t jumps = flow->jumps.count;
        if (!instruction->target &&
            pfk_architecture_of(&catalog->image)
                ->find_table(&catalog->image, &flow->code, index, &table) &&
            !follow_table(flow, &catalog->image, index, &table, budget))
            return false;
        if (flow->jumps.count > jumps)
            return true;
    }
    if (!pfk_callee_of(catalog, instruction, &flow->scratch, &role->callee))
        return false;
    bool is_direct = role->callee ? !is_thunk(catalog, role->callee) : instruction->target != 0;
    role->kind = is_direct ? PFK_SITE_CALL : PFK_SITE_INDIRECT_CALL;
    if (pfk_is_noreturn(catalog, role->callee))
        start_block(flow, index + 1);
    return true;
}

/* Whether the instruction after `index` follows it in memory. */
static bool adjoins_next(const pfk_instructions *code, size_t index)
{
    const pfk_instruction *instruction = &code->items[index];
    return index + 1 < code->count &&
           instruction[1].address == instruction->address + instruction->size;
}

static bool find_jumps(pfk_flow *flow, const pfk_catalog *catalog)
{
    size_t budget = PFK_MAX_TABLE_SIZE + ENTRIES_PER_INSTRUCTION * flow->code.count;
    for (size_t i = 0; i < flow->code.count; i++) {
        pfk_effect effect = flow->code.items[i].effect;
        if (effect >= PFK_CALLS && effect <= PFK_STOPS && !follow(flow, catalog, i, &budget))
            return false;
        if (!adjoins_next(&flow->code, i))
            start_block(flow, i + 1);
    }
    return true;
}

static bool make_blocks(pfk_flow *flow)
{
    for (uint32_t i = 0; i < flow->code.count; i++) {
        pfk_role_in_flow *role = &flow->roles.items[i];
        if ((role->block || !i) &&
            !pfk_vec_push(&flow->blocks, (pfk_block){.first = i, .is_filler = true}))
            return false;
        role->block = (uint32_t)flow->blocks.count - 1;
        pfk_block *block = &flow->blocks.items[role->block];
        block->end = i + 1;
        block->is_filler &= flow->code.items[i].effect == PFK_PADS;
    }
    for (size_t i = 0; i < flow->jumps.count; i++)
        flow->blocks.items[flow->roles.items[flow->jumps.items[i].value].block].is_filler = false;
    return pfk_vec_push(&flow->blocks, (pfk_block){0});
}

/* A block's successors are added one after another. */
static bool connect(pfk_flow *flow, size_t from, size_t to)
{
    pfk_block *source = &flow->blocks.items[from];
    pfk_block *target = &flow->blocks.items[to];
    if (target->last_predecessor == from + 1)
        return true;
    target->last_predecessor = (uint32_t)from + 1;
    target->is_filler = false;
    if (!source->successor_count++)
        source->first_successor = (uint32_t)flow->successors.count;
    return pfk_vec_push(&flow->successors, (uint32_t)to);
}

static bool connect_block(pfk_flow *flow, const pfk_catalog *catalog, size_t index, size_t *jump)
{
    pfk_block *block = &flow->blocks.items[index];
    size_t last = block->end - 1;
    pfk_effect effect = flow->code.items[last].effect;
    const pfk_role_in_flow *role = &flow->roles.items[last];
    for (; *jump < flow->jumps.count && flow->jumps.items[*jump].key == last; ++*jump)
        if (!connect(flow, index, flow->roles.items[flow->jumps.items[*jump].value].block))
            return false;
    if (effect == PFK_JUMPS && role->kind == PFK_SITE_INDIRECT_CALL &&
        !connect(flow, index, flow->blocks.count - 1))
        return false;
    bool goes_on = effect != PFK_JUMPS && effect != PFK_STOPS && !block->is_filler &&
                   adjoins_next(&flow->code, last) &&
                   !(effect == PFK_CALLS && pfk_is_noreturn(catalog, role->callee));
    if (goes_on && !connect(flow, index, index + 1))
        return false;
    block->leaves = !block->successor_count || (effect != PFK_CALLS && role->kind);
    return true;
}

static bool connect_blocks(pfk_flow *flow, const pfk_catalog *catalog)
{
    size_t unknown = flow->blocks.count - 1;
    size_t jump = 0;
    flow->blocks.items[flow->entry].is_filler = false;
    for (size_t i = 0; i < unknown; i++)
        if (!connect_block(flow, catalog, i, &jump))
            return false;
    for (size_t i = 0; i < unknown && flow->blocks.items[unknown].last_predecessor; i++) {
        const pfk_block *block = &flow->blocks.items[i];
        if (!block->last_predecessor && !block->is_filler && i != flow->entry &&
            !connect(flow, unknown, i))
            return false;
    }
    return true;
}

bool pfk_trace_flow(pfk_flow *flow, const pfk_catalog *catalog, const pfk_routine *routine)
{
    flow->code.count = flow->blocks.count = flow->successors.count = flow->jumps.count = 0;
    for (size_t i = 0; i < routine->range_count; i++) {
        pfk_range range = catalog->ranges.items[routine->first_range + i];
        if (!pfk_decode(&catalog->image, range.start, range.end, &flow->code))
            return false;
    }
    if (!flow->code.count)
        return true;
    if (!pfk_vec_reserve(&flow->roles, flow->code.count))
        return false;
    memset(flow->roles.items, 0, flow->code.count * sizeof *flow->roles.items);
    size_t entry = pfk_instruction_at(&flow->code, routine->entry);
    start_block(flow, entry);
    if (!find_jumps(flow, catalog) || !make_blocks(flow))
        return false;
    flow->entry = entry < flow->code.count ? flow->roles.items[entry].block : 0;
    return connect_blocks(flow, catalog);
}
