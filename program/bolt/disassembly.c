/* Disassembles one function by linear sweep; see disassembly.h. */
#include "program/bolt/disassembly.h"

enum {
    ENTRIES_PER_BYTE = 16, /* in all tables of a function; keeps the time linear */
};

/* The function being disassembled. */
typedef struct function_job {
    const pfk_discovery *discovery;
    const pfk_machine_function *function;
    const pfk_function_extent *extent;
    size_t budget;          /* of table entries */
    pfk_table *wide_tables; /* by address and base: the number of entries */
} function_job;

void pfk_disassembler_free(pfk_disassembler *self)
{
    pfk_arena_free(&self->arena);
    free(self->flagged.items);
    free(self->code.items);
    free(self->insns.items);
    free(self->dispatches.items);
    free(self->landings.items);
    free(self->wide_tables.entries);
}

size_t pfk_insn_at(const pfk_disassembly *disassembly, uint64_t offset)
{
    size_t index = pfk_last_up_to(disassembly->insns, disassembly->insn_count, offset, offset);
    return disassembly->insn_count && disassembly->insns[index].offset == offset
               ? index
               : disassembly->insn_count;
}

/* Decode all but the constants that AArch64 keeps among its code. */
static bool decode(const function_job *of, pfk_instructions *code)
{
    const pfk_flagged_addresses *flagged = &of->discovery->flagged;
    uint64_t start = of->function->address;
    uint64_t end = start + of->function->size;
    bool in_code = true;
    code->count = 0;
    for (size_t i = pfk_count_below(flagged->items, flagged->count, start);
         i < flagged->count && flagged->items[i].key < end; i++) {
        if (!(flagged->items[i].value &
              (in_code ? PFK_ADDRESS_STARTS_DATA : PFK_ADDRESS_STARTS_CODE)))
            continue;
        if (in_code && !pfk_decode(of->discovery->image, start, flagged->items[i].key, code))
            return false;
        start = flagged->items[i].key;
        in_code = !in_code;
    }
    return !in_code || pfk_decode(of->discovery->image, start, end, code);
}

/* Zeros after the last instruction are padding, even if they cannot be decoded. */
static bool is_understood(const function_job *of, pfk_instructions *code)
{
    for (size_t i = 0; i < code->count; i++) {
        if (code->items[i].quirks & PFK_HAS_NO_LONG_FORM)
            return false;
        if (code->items[i].effect != PFK_UNDECODED)
            continue;
        size_t size;
        const uint8_t *bytes = pfk_bytes_at(of->discovery->image, code->items[i].address, &size);
        bool is_padding = i + 1 == code->count && bytes && !*bytes;
        code->count = i;
        return is_padding;
    }
    return true;
}

/*
 * Count the entries that lead into the function or its fragments. Those for cases that cannot
 * happen lead to its end. An array of function pointers may have its start, so those two make no
 * table alone.
 */
static bool measure_table(function_job *of, pfk_jump_table *table)
{
    const uint64_t *known = pfk_table_find(of->wide_tables, table->address, table->base);
    if (known) {
        table->count = *known;
        return true;
    }
    const pfk_area *area = pfk_area_at(of->discovery->image, table->address);
    size_t inner = 0;
    bool has_edge = false;
    for (table->count = 0; area && !area->is_code && of->budget; table->count++, of->budget--) {
        uint64_t target = pfk_table_target(of->discovery->image, table, table->count);
        if (target == of->function->address ||
            target == of->function->address + of->function->size) {
            has_edge = true;
            continue;
        }
        const pfk_machine_function *owner = pfk_machine_function_at(of->discovery->program, target);
        if (!owner ||
            of->discovery->extents.items[pfk_machine_index(of->discovery, owner)].parent !=
                of->extent->parent)
            break;
        inner++;
    }
    if (inner + has_edge < 2)
        table->count = 0;
    return table->count;
}

/* Many jumps may use one table, so a wide one is measured only once. */
static bool add_dispatch(pfk_disassembler *self, const function_job *of, pfk_dispatch dispatch)
{
    const pfk_jump_table *table = &dispatch.table;
    return pfk_vec_push(&self->dispatches, dispatch) &&
           (table->count <= PFK_WIDE_SWITCH ||
            pfk_table_find(of->wide_tables, table->address, table->base) ||
            pfk_table_add(of->wide_tables, table->address, table->base, table->count));
}

static bool note_indirect_jump(pfk_disassembler *self, function_job *of, size_t index)
{
    const pfk_image *image = of->discovery->image;
    const pfk_architecture *architecture = pfk_architecture_of(image);
    pfk_jump_source source;
    if (!architecture->find_source ||
        !architecture->find_source(image, &self->code, index, &source))
        return true;
    /* BOLT takes a jump through one pointer for a tail call, unless that is in initialised data. */
    uint64_t slot = source.table.address;
    bool is_known = source.table.entry_size
                        ? measure_table(of, &source.table) || !source.table.base
                        : slot < image->initialised.start || slot >= image->initialised.end;
    uint64_t address = of->function->address;
    return !is_known ||
           add_dispatch(
               self, of,
               (pfk_dispatch){source.table, (uint32_t)(self->code.items[index].address - address),
                              (uint32_t)(self->code.items[source.first].address - address)});
}

/* A place inside a function is an entry if another function refers to it, or code computes it. */
static bool note_reference(pfk_disassembler *self, const function_job *of, uint64_t address)
{
    const pfk_machine_function *owner = pfk_machine_function_at(of->discovery->program, address);
    return !owner || owner->address == address ||
           pfk_vec_push(
               &self->flagged,
               (pfk_sort_item){address, PFK_ADDRESS_IS_ENTRY |
                                            (owner == of->function ? PFK_ADDRESS_ESCAPES : 0)});
}

/* With relocations, BOLT finds a relative table from its address, even if it finds no jump. */
static bool note_operand(pfk_disassembler *self, function_job *of, uint64_t address)
{
    pfk_jump_table table = pfk_relative_table(address);
    if (of->discovery->has_relocations && !of->discovery->image->is_aarch64 &&
        measure_table(of, &table))
        return add_dispatch(self, of, (pfk_dispatch){table, PFK_NO_JUMP});
    return note_reference(self, of, address);
}

static pfk_insn_kind kind_of(const function_job *of, const pfk_instruction *instruction)
{
    /* A jump into the padding is what is left of a case that cannot happen. */
    uint64_t end = of->function->address + of->function->size;
    if (instruction->target == end && end < of->extent->limit)
        return PFK_INSN_PLAIN;
    switch (instruction->effect) {
    case PFK_CALLS:
        return PFK_INSN_CALL;
    case PFK_BRANCHES:
        return PFK_INSN_BRANCH;
    case PFK_JUMPS:
        return instruction->quirks & PFK_IS_DIRECT ? PFK_INSN_JUMP : PFK_INSN_INDIRECT_JUMP;
    case PFK_STOPS:
        return instruction->returns ? PFK_INSN_RETURN : PFK_INSN_TRAP;
    default:
        return instruction->quirks & PFK_HALTS ? PFK_INSN_TRAP : PFK_INSN_PLAIN;
    }
}

static bool add_insn(pfk_disassembler *self, function_job *of, size_t index)
{
    const pfk_instruction *instruction = &self->code.items[index];
    pfk_insn insn = {instruction->target,
                     (uint32_t)(instruction->address - of->function->address),
                     (uint8_t)kind_of(of, instruction),
                     !(instruction->quirks & PFK_IS_DIRECT),
                     instruction->quirks & PFK_POPS,
                     instruction->quirks & PFK_IS_NEGATED,
                     instruction->quirks & PFK_IS_OPPOSITE,
                     instruction->effect == PFK_PADS,
                     (uint16_t)(instruction->operation ^ instruction->operation >> 20)};
    if (instruction->quirks & PFK_STARTS_WITH_LOCK &&
        !pfk_vec_push(&self->insns, (pfk_insn){.offset = insn.offset++}))
        return false;
    if (insn.kind == PFK_INSN_PLAIN)
        insn.value = pfk_hash_instruction(of->discovery->image, instruction);
    else if (insn.value - of->function->address >= of->function->size &&
             !note_reference(self, of, insn.value))
        return false;
    return pfk_vec_push(&self->insns, insn) &&
           (!(instruction->quirks & PFK_REFERS_BY_DISTANCE) ||
            note_operand(self, of, instruction->reference)) &&
           (insn.kind != PFK_INSN_INDIRECT_JUMP || note_indirect_jump(self, of, index));
}

static bool keep(pfk_disassembler *self, pfk_disassembly *disassembly)
{
    disassembly->insns =
        pfk_arena_copy(&self->arena, self->insns.items, self->insns.count * sizeof(pfk_insn));
    disassembly->dispatches = pfk_arena_copy(&self->arena, self->dispatches.items,
                                             self->dispatches.count * sizeof(pfk_dispatch));
    disassembly->landings = pfk_arena_copy(&self->arena, self->landings.items,
                                           self->landings.count * sizeof(pfk_landing));
    disassembly->insn_count = (uint32_t)self->insns.count;
    disassembly->dispatch_count = (uint32_t)self->dispatches.count;
    disassembly->landing_count = (uint32_t)self->landings.count;
    return disassembly->insns && disassembly->dispatches && disassembly->landings;
}

bool pfk_disassemble(pfk_disassembler *self, const pfk_discovery *discovery, size_t index,
                     pfk_disassembly *disassembly, pfk_error *err)
{
    free(self->wide_tables.entries);
    self->wide_tables = (pfk_table){0};
    function_job of = {discovery, &discovery->program->machine_functions.items[index],
                       &discovery->extents.items[index], .wide_tables = &self->wide_tables};
    of.budget = PFK_MAX_TABLE_SIZE + ENTRIES_PER_BYTE * of.function->size;
    self->insns.count = self->dispatches.count = self->landings.count = 0;
    disassembly->is_done = true;
    if (of.extent->is_stub)
        return true;
    if (!decode(&of, &self->code))
        return pfk_fail_memory(err);
    bool has_graph = is_understood(&of, &self->code) && !of.extent->is_ignored;
    for (size_t i = 0; i < self->code.count; i++)
        if (!add_insn(self, &of, i))
            return pfk_fail_memory(err);
    return !has_graph ||
           (pfk_read_landings(discovery->image, of.function->address, of.extent->handlers,
                              self->insns.count, &self->landings, err) &&
            (keep(self, disassembly) || pfk_fail_memory(err)));
}
