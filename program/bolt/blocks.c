/* Cuts a disassembled function into basic blocks as llvm-bolt does; see blocks.h. */
#include "program/bolt/blocks.h"

enum {
    IS_TARGET = PFK_ADDRESS_STARTS_CODE << 1, /* of a branch or call in the function itself */
    STARTS_BLOCK = PFK_ADDRESS_IS_ENTRY | PFK_ADDRESS_IN_DATA | PFK_ADDRESS_IN_TABLE |
                   PFK_ADDRESS_IS_PAD | IS_TARGET,
};

typedef struct function_job {
    const pfk_discovery *discovery;
    const pfk_disassembly *disassembly;
    pfk_machine_function *function;
    size_t next_dispatch;
    pfk_table list_owners; /* by the address of a wide table: the first jump that uses it */
} function_job;

void pfk_block_maker_free(pfk_block_maker *self)
{
    pfk_arena_free(&self->arena);
    pfk_machine_graph_free(&self->graph);
    pfk_cfg_free(&self->cfg);
    free(self->flags.items);
    free(self->targets.items);
}

static size_t insn_of(const function_job *of, uint64_t address)
{
    return pfk_insn_at(of->disassembly, address - of->function->address);
}

static bool stays_inside(const function_job *of, const pfk_insn *insn)
{
    return insn->kind != PFK_INSN_PLAIN && insn->value - of->function->address < of->function->size;
}

static bool jumps_inside(const function_job *of, const pfk_insn *insn)
{
    return insn->kind != PFK_INSN_CALL && stays_inside(of, insn);
}

/* False if control would enter the middle of an instruction. */
static bool flag_instructions(uint32_t *flags, const function_job *of)
{
    const pfk_disassembly *disassembly = of->disassembly;
    const pfk_flagged_addresses *flagged = &of->discovery->flagged;
    uint64_t end = of->function->address + of->function->size;
    memset(flags, 0, (disassembly->insn_count + 1) * sizeof *flags);
    for (size_t i = pfk_count_below(flagged->items, flagged->count, of->function->address);
         i < flagged->count && flagged->items[i].key < end; i++)
        flags[insn_of(of, flagged->items[i].key)] |= (uint32_t)flagged->items[i].value;
    for (size_t i = 0; i < disassembly->insn_count; i++)
        if (stays_inside(of, &disassembly->insns[i]))
            flags[insn_of(of, disassembly->insns[i].value)] |= IS_TARGET;
    flags[0] |= PFK_ADDRESS_IS_ENTRY;
    uint32_t misplaced = flags[disassembly->insn_count];
    return !(misplaced & IS_TARGET) &&
           (!(misplaced & PFK_ADDRESS_IS_ENTRY) || misplaced & PFK_ADDRESS_STARTS_DATA);
}

/* A jump within the function stays in the block of a branch, trap or tail call just before it. */
static bool starts_block(const function_job *of, const pfk_insn *insn)
{
    const pfk_insn *before = insn - 1;
    if (before->kind <= PFK_INSN_CALL)
        return false;
    bool takes_jump = before->kind == PFK_INSN_TRAP ||
                      (before->kind == PFK_INSN_BRANCH && stays_inside(of, before)) ||
                      (before->kind == PFK_INSN_JUMP && !stays_inside(of, before));
    return !(takes_jump && insn->kind == PFK_INSN_JUMP && stays_inside(of, insn));
}

/* BOLT leaves a function alone if it cannot account for all ways into its blocks. */
static bool is_accounted_for(const function_job *of, uint32_t flags)
{
    return !(flags & PFK_ADDRESS_ESCAPES) &&
           (!(flags & PFK_ADDRESS_IN_DATA) || flags & PFK_ADDRESS_IN_TABLE) &&
           (!(flags & PFK_ADDRESS_IS_ENTRY) || of->discovery->has_relocations);
}

/* Jumps are asked about in their order. NULL if the jump's source was not understood. */
static const pfk_dispatch *dispatch_of(function_job *of, const pfk_insn *jump)
{
    for (; of->next_dispatch < of->disassembly->dispatch_count; of->next_dispatch++) {
        const pfk_dispatch *dispatch = &of->disassembly->dispatches[of->next_dispatch];
        if (dispatch->jump != PFK_NO_JUMP && dispatch->jump >= jump->offset)
            return dispatch->jump == jump->offset ? dispatch : NULL;
    }
    return NULL;
}

/* In address order, each once. A wide table is followed only from its first jump. */
static bool follow_table(pfk_block_maker *self, function_job *of, size_t jump,
                         const pfk_jump_table *table)
{
    if (pfk_table_find(&of->list_owners, table->address, 0))
        return true;
    self->targets.count = 0;
    for (uint64_t i = 0; i < table->count; i++) {
        size_t target = insn_of(of, pfk_table_target(of->discovery->image, table, i));
        if (target < of->disassembly->insn_count &&
            !pfk_vec_push(&self->targets, (pfk_sort_item){target}))
            return false;
    }
    bool ok = pfk_sort_distinct(self->targets.items, &self->targets.count);
    for (size_t i = 0; ok && i < self->targets.count; i++)
        ok = pfk_add_cfg_jump(&self->cfg, jump, self->targets.items[i].key);
    return ok && (self->targets.count <= PFK_WIDE_SWITCH ||
                  pfk_table_add(&of->list_owners, table->address, 0, jump));
}

/* A call is taken to return, whatever it calls. */
static bool build_cfg(pfk_block_maker *self, function_job *of)
{
    bool ok = pfk_begin_cfg(&self->cfg, of->disassembly->insn_count);
    for (size_t i = 0; ok && i < of->disassembly->insn_count; i++) {
        const pfk_insn *insn = &of->disassembly->insns[i];
        uint32_t flags = self->flags.items[i];
        pfk_cfg_role *role = &self->cfg.roles.items[i];
        of->function->is_simple &= !i || is_accounted_for(of, flags);
        role->is_leader |= flags & STARTS_BLOCK || starts_block(of, insn);
        role->is_barrier = insn->kind > PFK_INSN_BRANCH;
        if (insn->kind == PFK_INSN_INDIRECT_JUMP) {
            const pfk_dispatch *dispatch = dispatch_of(of, insn);
            ok = !dispatch || !dispatch->table.count || follow_table(self, of, i, &dispatch->table);
        } else if (jumps_inside(of, insn)) {
            ok = pfk_add_cfg_jump(&self->cfg, i, insn_of(of, insn->value));
        }
    }
    of->next_dispatch = 0;
    return ok && pfk_finish_cfg(&self->cfg, 0, PFK_KEEP_PARALLEL_EDGES);
}

static bool ends_epilogue(const pfk_machine_block *block, const pfk_insn *last)
{
    for (size_t i = 0; i < block->instructions; i++)
        if ((last - i)->pops)
            return true;
    return false;
}

static void classify_indirect_jump(pfk_block_maker *self, function_job *of, const pfk_insn *jump,
                                   pfk_machine_transfer *transfer)
{
    pfk_machine_block *block = &self->graph.blocks.items[transfer->block];
    const pfk_dispatch *dispatch = dispatch_of(of, jump);
    bool is_alone = self->cfg.blocks.items->end == of->disassembly->insn_count;
    block->has_open_jump = !dispatch && !is_alone && !ends_epilogue(block, jump);
    of->function->is_simple &= dispatch ? dispatch->start >= block->offset : !block->has_open_jump;
    bool has_table = dispatch && dispatch->table.count;
    transfer->kind = has_table || block->has_open_jump ? PFK_TRANSFER_JUMP : PFK_TRANSFER_TAIL_CALL;
    const uint64_t *first_jump =
        has_table ? pfk_table_find(&of->list_owners, dispatch->table.address, 0) : NULL;
    uint32_t owner = first_jump ? self->cfg.roles.items[*first_jump].block : transfer->block;
    if (owner == transfer->block)
        return;
    block->list_owner = owner + 1;
    block->first_successor = self->graph.blocks.items[owner].first_successor;
    block->successor_count = self->graph.blocks.items[owner].successor_count;
}

static bool add_transfer(pfk_block_maker *self, function_job *of, const pfk_insn *insn,
                         uint32_t block)
{
    pfk_machine_transfer transfer = {insn->offset, block, PFK_TRANSFER_RETURN,
                                     .is_conditional = insn->kind == PFK_INSN_BRANCH,
                                     .is_negated = insn->is_negated};
    if (insn->kind == PFK_INSN_INDIRECT_JUMP) {
        transfer.is_indirect = true;
        classify_indirect_jump(self, of, insn, &transfer);
    } else if (jumps_inside(of, insn)) {
        transfer.kind = transfer.is_conditional ? PFK_TRANSFER_BRANCH : PFK_TRANSFER_JUMP;
    } else if (insn->kind != PFK_INSN_RETURN) {
        const pfk_machine_function *callee =
            pfk_machine_function_at(of->discovery->program, insn->value);
        transfer.kind = insn->kind == PFK_INSN_CALL ? PFK_TRANSFER_CALL : PFK_TRANSFER_TAIL_CALL;
        transfer.is_indirect = insn->is_indirect;
        transfer.callee = callee ? callee->name : 0;
        transfer.callee_offset = callee ? (uint32_t)(insn->value - callee->address) : 0;
    }
    return pfk_vec_push(&self->graph.transfers, transfer);
}

static bool note_nops(pfk_machine_graph *graph, pfk_machine_block *block, const pfk_insn *insns)
{
    size_t first = 0;
    size_t end = block->instructions;
    while (first < end && insns[first].pads)
        first++;
    while (end > first && insns[end - 1].pads)
        end--;
    block->leading_nops = first < end ? insns[first].offset - block->offset : 0;
    for (size_t i = 0; i < block->instructions; i++)
        if ((insns[i].pads || (i + 1 == end && end < block->instructions)) &&
            !pfk_vec_push(&graph->nops, (pfk_machine_nop){insns[i].offset}))
            return false;
    return true;
}

static bool add_block(pfk_block_maker *self, function_job *of, uint32_t index)
{
    pfk_machine_graph *graph = &self->graph;
    const pfk_cfg_block *made = &self->cfg.blocks.items[index];
    const pfk_insn *first = &of->disassembly->insns[made->first];
    const pfk_insn *end = &of->disassembly->insns[made->end];
    uint64_t limit = made->end < of->disassembly->insn_count ? end->offset : of->function->size;
    if (!pfk_vec_push(
            &graph->blocks,
            (pfk_machine_block){first->offset, (uint32_t)limit - first->offset, end[-1].offset,
                                made->end - made->first, made->first_successor,
                                made->successor_count, (uint32_t)graph->transfers.count,
                                .is_entry = self->flags.items[made->first] & PFK_ADDRESS_IS_ENTRY}))
        return false;
    pfk_machine_block *block = &graph->blocks.items[index];
    for (const pfk_insn *insn = first; insn < end; insn++)
        if (insn->kind != PFK_INSN_PLAIN && insn->kind != PFK_INSN_TRAP &&
            !add_transfer(self, of, insn, index))
            return false;
    block->transfer_count = (uint32_t)graph->transfers.count - block->first_transfer;
    return note_nops(graph, block, first);
}

static void number_cases(pfk_block_maker *self, const function_job *of,
                         const pfk_dispatch *dispatch)
{
    const pfk_jump_table *table = &dispatch->table;
    const uint64_t *first_jump = pfk_table_find(&of->list_owners, table->address, 0);
    if (!first_jump || of->disassembly->insns[*first_jump].offset != dispatch->jump)
        return;
    for (uint64_t i = table->count; i--;) {
        size_t target = insn_of(of, pfk_table_target(of->discovery->image, table, i));
        if (target < of->disassembly->insn_count)
            self->graph.blocks.items[self->cfg.roles.items[target].block].case_key =
                (uint32_t)pfk_mix(table->count, i + 1) | 1;
    }
}

static bool add_blocks(pfk_block_maker *self, function_job *of)
{
    bool ok = true;
    for (uint32_t i = 0; ok && i + 1 < self->cfg.blocks.count; i++)
        ok = add_block(self, of, i);
    for (size_t i = 0; ok && i < self->cfg.successors.count; i++)
        ok = pfk_vec_push(&self->graph.successors, self->cfg.successors.items[i]);
    for (size_t i = 0; ok && i < of->disassembly->dispatch_count; i++)
        number_cases(self, of, &of->disassembly->dispatches[i]);
    return ok;
}

/* The ranges ascend. A block whose calls land in several places keeps the first. */
static void attach_landing_pads(pfk_block_maker *self, const function_job *of)
{
    pfk_machine_graph *graph = &self->graph;
    const pfk_landing *landing = of->disassembly->landings;
    const pfk_landing *end = landing + of->disassembly->landing_count;
    for (size_t i = 0; i < graph->transfers.count; i++) {
        pfk_machine_transfer *call = &graph->transfers.items[i];
        uint64_t address = of->function->address + call->offset;
        while (landing < end && landing->calls.end <= address)
            landing++;
        if (landing == end || address < landing->calls.start || call->kind != PFK_TRANSFER_CALL)
            continue;
        size_t pad = insn_of(of, landing->pad);
        if (pad == of->disassembly->insn_count)
            continue;
        call->landing_pad = self->cfg.roles.items[pad].block + 1;
        graph->blocks.items[call->landing_pad - 1].is_landing_pad = true;
        if (!graph->blocks.items[call->block].landing_pad)
            graph->blocks.items[call->block].landing_pad = call->landing_pad;
    }
}

static bool mark_instruction_starts(pfk_block_maker *self, const function_job *of)
{
    size_t size = of->function->size / 8 + 1;
    uint8_t *bits = pfk_arena_allocate(&self->arena, size);
    if (!bits)
        return false;
    of->function->instruction_starts = memset(bits, 0, size);
    for (size_t i = 0; i < of->disassembly->insn_count; i++)
        bits[of->disassembly->insns[i].offset / 8] |=
            (uint8_t)(1U << of->disassembly->insns[i].offset % 8);
    return true;
}

bool pfk_make_blocks(pfk_block_maker *self, const pfk_discovery *discovery,
                     const pfk_disassembly *disassembly, pfk_machine_function *function)
{
    function_job of = {discovery, disassembly, function};
    if (!pfk_vec_reserve(&self->flags, disassembly->insn_count + 1))
        return false;
    if (!disassembly->insn_count || !flag_instructions(self->flags.items, &of))
        return true;
    function->is_simple = !disassembly->has_edges_between_fragments;
    bool ok = build_cfg(self, &of) && add_blocks(self, &of) && mark_instruction_starts(self, &of);
    free(of.list_owners.entries);
    if (!ok)
        return false;
    attach_landing_pads(self, &of);
    return pfk_set_machine_graph(function, &self->graph, &self->arena);
}
