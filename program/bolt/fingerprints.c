#include "program/bolt/fingerprints.h"

#include "program/locations/inline_tree.h"

static void add_step(pfk_machine_mark *mark, const pfk_step *step)
{
    if (step->kind == PFK_STEP_BRANCH)
        mark->condition = (uint16_t)(step->operation << 1 | 2 << 14 | step->is_opposite);
    if (step->kind != PFK_STEP_PLAIN || !step->value)
        return;
    mark->code |= pfk_code_bit(step->value);
    mark->hash += (uint32_t)step->value;
    mark->test = (uint32_t)step->operation << 16 | (uint16_t)step->value;
    mark->operations = (uint16_t)PFK_MIN(mark->operations + 1, UINT16_MAX);
}

bool pfk_make_marks(pfk_machine_function *function, const pfk_outline *outline, pfk_arena *arena)
{
    size_t size = (function->block_count + function->transfer_count) * sizeof(pfk_machine_mark);
    pfk_machine_mark *marks = pfk_arena_allocate(arena, size);
    if (!marks)
        return false;
    function->marks = memset(marks, 0, size);
    const pfk_step *step = outline->steps;
    for (uint32_t i = 0; i < function->block_count; i++) {
        const pfk_machine_block *block = &function->blocks[i];
        uint32_t next = block->first_transfer;
        for (const pfk_step *end = step + block->instructions; step < end; step++) {
            add_step(&marks[i], step);
            if (next == block->first_transfer + block->transfer_count ||
                function->transfers[next].offset != step->offset)
                continue;
            const pfk_machine_transfer *transfer = &function->transfers[next++];
            if (pfk_is_call(transfer) && !transfer->is_conditional) {
                marks[function->block_count + next - 1] = marks[i];
                marks[i] = (pfk_machine_mark){0};
            }
        }
    }
    return true;
}

/* The marks of one routine, each with the instruction at which its stretch ends. */
typedef struct search {
    pfk_instructions code;
    PFK_VEC(pfk_machine_mark *) marks;
    pfk_inline_tree tree;
} search;

static bool list_mark(search *job, const pfk_machine_function *function, size_t mark,
                      uint32_t offset, pfk_range range)
{
    pfk_instruction end = {function->address + offset, .size = 1};
    return end.address < range.start || end.address >= range.end ||
           (pfk_vec_push(&job->code, end) && pfk_vec_push(&job->marks, &function->marks[mark]));
}

static bool list_marks(search *job, const pfk_machine_function *function, pfk_range range)
{
    const pfk_machine_block *first =
        pfk_machine_block_at(function, range.start - function->address);
    for (const pfk_machine_block *block = first;
         block && block < function->blocks + function->block_count &&
         function->address + block->offset < range.end;
         block++) {
        uint32_t end = block->last;
        for (uint32_t i = block->first_transfer; i < block->first_transfer + block->transfer_count;
             i++) {
            const pfk_machine_transfer *transfer = &function->transfers[i];
            end = transfer->is_conditional ? transfer->offset : end;
            if (pfk_is_call(transfer) &&
                !list_mark(job, function, function->block_count + i, transfer->offset, range))
                return false;
        }
        if (!list_mark(job, function, (size_t)(block - function->blocks), end, range))
            return false;
    }
    return true;
}

static pfk_source_place place_in(const pfk_scope *scope, uint32_t line, uint32_t column)
{
    return (pfk_source_place){scope->function.name, (uint16_t)(line - scope->function.line),
                              (uint16_t)column};
}

static bool search_routine(search *job, const pfk_program *program, const pfk_catalog *catalog,
                           const pfk_routine *routine)
{
    job->code.count = job->marks.count = 0;
    for (size_t i = 0; i < routine->range_count; i++) {
        pfk_range range = catalog->ranges.items[routine->first_range + i];
        const pfk_machine_function *function = pfk_machine_function_at(program, range.start);
        if (function && function->marks && !list_marks(job, function, range))
            return false;
    }
    if (!pfk_tree_begin(&job->tree, catalog, routine->name) ||
        !pfk_tree_add(&job->tree, routine, &job->code))
        return false;
    const pfk_scope *scopes = pfk_scopes_of(routine);
    for (size_t i = 0; i < job->marks.count; i++) {
        const pfk_origin *origin = &job->tree.origins.items[i];
        const pfk_scope *scope = &scopes[origin->scope];
        pfk_source_place *source = job->marks.items[i]->source;
        if (!origin->row || !origin->row->line)
            continue;
        source[0] = place_in(scope, origin->row->line, origin->row->column);
        if (origin->scope)
            source[1] = place_in(&scopes[scope->parent], scope->call_line, scope->call_column);
    }
    return true;
}

bool pfk_find_mark_sources(pfk_program *program, const pfk_catalog *catalog)
{
    search job = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < catalog->routines.count; i++)
        ok = !catalog->routines.items[i].unit ||
             search_routine(&job, program, catalog, &catalog->routines.items[i]);
    free(job.code.items);
    free(job.marks.items);
    pfk_tree_free(&job.tree);
    return ok;
}
