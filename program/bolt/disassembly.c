#include "program/bolt/disassembly.h"

enum {
    ENTRIES_PER_BYTE = 16, /* in all tables of a function; keeps the time linear */
};

/* The function being outlined. */
typedef struct subject {
    const pfk_census *census;
    const pfk_machine_function *function;
    const pfk_extent *extent;
    size_t budget;          /* of table entries */
    pfk_table *wide_tables; /* by address and base: the number of entries */
} subject;

void pfk_outliner_free(pfk_outliner *self)
{
    pfk_arena_free(&self->arena);
    free(self->landmarks.items);
    free(self->code.items);
    free(self->steps.items);
    free(self->dispatches.items);
    free(self->landings.items);
    free(self->wide_tables.entries);
}

size_t pfk_step_at(const pfk_outline *outline, uint64_t offset)
{
    size_t index = pfk_last_up_to(outline->steps, outline->step_count, offset, offset);
    return outline->step_count && outline->steps[index].offset == offset ? index
                                                                         : outline->step_count;
}

/* Decode all but the constants that AArch64 keeps among its code. */
static bool decode(const subject *of, pfk_instructions *code)
{
    const pfk_landmarks *marks = &of->census->landmarks;
    uint64_t start = of->function->address;
    uint64_t end = start + of->function->size;
    bool in_code = true;
    code->count = 0;
    for (size_t i = pfk_count_below(marks->items, marks->count, start);
         i < marks->count && marks->items[i].key < end; i++) {
        if (!(marks->items[i].value & (in_code ? PFK_MARK_DATA : PFK_MARK_CODE)))
            continue;
        if (in_code && !pfk_decode(of->census->image, start, marks->items[i].key, code))
            return false;
        start = marks->items[i].key;
        in_code = !in_code;
    }
    return !in_code || pfk_decode(of->census->image, start, end, code);
}

/* Zeros after the last instruction are padding, even if they cannot be decoded. */
static bool is_understood(const subject *of, pfk_instructions *code)
{
    for (size_t i = 0; i < code->count; i++) {
        if (code->items[i].quirks & PFK_HAS_NO_LONG_FORM)
            return false;
        if (code->items[i].effect != PFK_UNDECODED)
            continue;
        size_t size;
        const uint8_t *bytes = pfk_bytes_at(of->census->image, code->items[i].address, &size);
        bool is_padding = i + 1 == code->count && bytes && !*bytes;
        code->count = i;
        return is_padding;
    }
    return true;
}

/*
 * Count the entries that lead into the function's family. Those for cases that cannot happen lead
 * to its end. An array of function pointers may have its start, so those two make no table alone.
 */
static bool measure_table(subject *of, pfk_jump_table *table)
{
    const uint64_t *known = pfk_table_find(of->wide_tables, table->address, table->base);
    if (known)
        return table->count = *known;
    const pfk_area *area = pfk_area_at(of->census->image, table->address);
    size_t inner = 0;
    bool has_edge = false;
    for (table->count = 0; area && !area->is_code && of->budget; table->count++, of->budget--) {
        uint64_t target = pfk_table_target(of->census->image, table, table->count);
        if (target == of->function->address ||
            target == of->function->address + of->function->size) {
            has_edge = true;
            continue;
        }
        const pfk_machine_function *owner = pfk_machine_function_at(of->census->program, target);
        if (!owner || of->census->extents.items[pfk_machine_index(of->census, owner)].family !=
                          of->extent->family)
            break;
        inner++;
    }
    if (inner + has_edge < 2)
        table->count = 0;
    return table->count;
}

/* Many jumps may use one table, so a wide one is measured only once. */
static bool add_dispatch(pfk_outliner *self, const subject *of, pfk_dispatch dispatch)
{
    const pfk_jump_table *table = &dispatch.table;
    return pfk_vec_push(&self->dispatches, dispatch) &&
           (table->count <= PFK_WIDE_SWITCH ||
            pfk_table_find(of->wide_tables, table->address, table->base) ||
            pfk_table_add(of->wide_tables, table->address, table->base, table->count));
}

static bool note_indirect_jump(pfk_outliner *self, subject *of, size_t index)
{
    const pfk_image *image = of->census->image;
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
static bool note_reference(pfk_outliner *self, const subject *of, uint64_t address)
{
    const pfk_machine_function *owner = pfk_machine_function_at(of->census->program, address);
    return !owner || owner->address == address ||
           pfk_vec_push(
               &self->landmarks,
               (pfk_sort_item){address,
                               PFK_MARK_ENTRY | (owner == of->function ? PFK_MARK_ESCAPE : 0)});
}

/* With relocations, BOLT finds a relative table from its address, even if it finds no jump. */
static bool note_operand(pfk_outliner *self, subject *of, uint64_t address)
{
    pfk_jump_table table = pfk_relative_table(address);
    if (of->census->has_relocations && !of->census->image->is_aarch64 && measure_table(of, &table))
        return add_dispatch(self, of, (pfk_dispatch){table, PFK_NO_JUMP});
    return note_reference(self, of, address);
}

static pfk_step_kind kind_of(const subject *of, const pfk_instruction *instruction)
{
    /* A jump into the padding is what is left of a case that cannot happen. */
    uint64_t end = of->function->address + of->function->size;
    if (instruction->target == end && end < of->extent->limit)
        return PFK_STEP_PLAIN;
    switch (instruction->effect) {
    case PFK_CALLS:
        return PFK_STEP_CALL;
    case PFK_BRANCHES:
        return PFK_STEP_BRANCH;
    case PFK_JUMPS:
        return instruction->quirks & PFK_IS_DIRECT ? PFK_STEP_JUMP : PFK_STEP_INDIRECT_JUMP;
    case PFK_STOPS:
        return instruction->returns ? PFK_STEP_RETURN : PFK_STEP_TRAP;
    default:
        return instruction->quirks & PFK_HALTS ? PFK_STEP_TRAP : PFK_STEP_PLAIN;
    }
}

static bool add_step(pfk_outliner *self, subject *of, size_t index)
{
    const pfk_instruction *instruction = &self->code.items[index];
    pfk_step step = {instruction->target,
                     (uint32_t)(instruction->address - of->function->address),
                     (uint8_t)kind_of(of, instruction),
                     !(instruction->quirks & PFK_IS_DIRECT),
                     instruction->quirks & PFK_POPS,
                     instruction->quirks & PFK_IS_NEGATED,
                     instruction->quirks & PFK_IS_OPPOSITE,
                     instruction->effect == PFK_PADS,
                     (uint16_t)(instruction->operation ^ instruction->operation >> 20)};
    if (instruction->quirks & PFK_STARTS_WITH_LOCK &&
        !pfk_vec_push(&self->steps, (pfk_step){.offset = step.offset++}))
        return false;
    if (step.kind == PFK_STEP_PLAIN)
        step.value = pfk_hash_instruction(of->census->image, instruction);
    else if (step.value - of->function->address >= of->function->size &&
             !note_reference(self, of, step.value))
        return false;
    return pfk_vec_push(&self->steps, step) &&
           (!(instruction->quirks & PFK_REFERS_BY_DISTANCE) ||
            note_operand(self, of, instruction->reference)) &&
           (step.kind != PFK_STEP_INDIRECT_JUMP || note_indirect_jump(self, of, index));
}

static bool keep(pfk_outliner *self, pfk_outline *outline)
{
    outline->steps =
        pfk_arena_copy(&self->arena, self->steps.items, self->steps.count * sizeof(pfk_step));
    outline->dispatches = pfk_arena_copy(&self->arena, self->dispatches.items,
                                         self->dispatches.count * sizeof(pfk_dispatch));
    outline->landings = pfk_arena_copy(&self->arena, self->landings.items,
                                       self->landings.count * sizeof(pfk_landing));
    outline->step_count = (uint32_t)self->steps.count;
    outline->dispatch_count = (uint32_t)self->dispatches.count;
    outline->landing_count = (uint32_t)self->landings.count;
    return outline->steps && outline->dispatches && outline->landings;
}

bool pfk_make_outline(pfk_outliner *self, const pfk_census *census, size_t index,
                      pfk_outline *outline, pfk_error *err)
{
    free(self->wide_tables.entries);
    self->wide_tables = (pfk_table){0};
    subject of = {census, &census->program->machine_functions.items[index],
                  &census->extents.items[index], .wide_tables = &self->wide_tables};
    of.budget = PFK_MAX_TABLE_SIZE + ENTRIES_PER_BYTE * of.function->size;
    self->steps.count = self->dispatches.count = self->landings.count = 0;
    outline->is_done = true;
    if (of.extent->is_stub)
        return true;
    if (!decode(&of, &self->code))
        return pfk_fail_memory(err);
    bool has_graph = is_understood(&of, &self->code) && !of.extent->is_opaque;
    for (size_t i = 0; i < self->code.count; i++)
        if (!add_step(self, &of, i))
            return pfk_fail_memory(err);
    return !has_graph ||
           (pfk_read_landings(census->image, of.function->address, of.extent->handlers,
                              self->steps.count, &self->landings, err) &&
            (keep(self, outline) || pfk_fail_memory(err)));
}
