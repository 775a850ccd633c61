/* Hashes each piece of a machine function, and finds its place in the source. */
#include "program/bolt/fingerprints.h"

#include "program/locations/inline_tree.h"

static void add_insn(pfk_machine_fingerprint *fingerprint, const pfk_insn *insn)
{
    if (insn->kind == PFK_INSN_BRANCH)
        fingerprint->condition = (uint16_t)(insn->operation << 1 | 2 << 14 | insn->is_opposite);
    if (insn->kind != PFK_INSN_PLAIN || !insn->value)
        return;
    fingerprint->code |= pfk_code_bit(insn->value);
    fingerprint->hash += (uint32_t)insn->value;
    fingerprint->test = (uint32_t)insn->operation << 16 | (uint16_t)insn->value;
    fingerprint->operations = (uint16_t)PFK_MIN(fingerprint->operations + 1, UINT16_MAX);
}

bool pfk_make_machine_fingerprints(pfk_machine_function *function,
                                   const pfk_disassembly *disassembly, pfk_arena *arena)
{
    size_t size =
        (function->block_count + function->transfer_count) * sizeof(pfk_machine_fingerprint);
    pfk_machine_fingerprint *fingerprints = pfk_arena_allocate(arena, size);
    if (!fingerprints)
        return false;
    function->fingerprints = memset(fingerprints, 0, size);
    const pfk_insn *insn = disassembly->insns;
    for (uint32_t i = 0; i < function->block_count; i++) {
        const pfk_machine_block *block = &function->blocks[i];
        uint32_t next = block->first_transfer;
        for (const pfk_insn *end = insn + block->instructions; insn < end; insn++) {
            add_insn(&fingerprints[i], insn);
            if (next == block->first_transfer + block->transfer_count ||
                function->transfers[next].offset != insn->offset)
                continue;
            const pfk_machine_transfer *transfer = &function->transfers[next++];
            if (pfk_is_call(transfer) && !transfer->is_conditional) {
                fingerprints[function->block_count + next - 1] = fingerprints[i];
                fingerprints[i] = (pfk_machine_fingerprint){0};
            }
        }
    }
    return true;
}

/* The fingerprints of one function, each with the last instruction that it covers. */
typedef struct search {
    pfk_instructions code;
    PFK_VEC(pfk_machine_fingerprint *) fingerprints;
    pfk_inline_tree tree;
} search;

static bool list_fingerprint(search *job, const pfk_machine_function *function, size_t fingerprint,
                             uint32_t offset, pfk_range range)
{
    pfk_instruction end = {function->address + offset, .size = 1};
    return end.address < range.start || end.address >= range.end ||
           (pfk_vec_push(&job->code, end) &&
            pfk_vec_push(&job->fingerprints, &function->fingerprints[fingerprint]));
}

static bool list_fingerprints(search *job, const pfk_machine_function *function, pfk_range range)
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
            if (pfk_is_call(transfer) && !list_fingerprint(job, function, function->block_count + i,
                                                           transfer->offset, range))
                return false;
        }
        if (!list_fingerprint(job, function, (size_t)(block - function->blocks), end, range))
            return false;
    }
    return true;
}

static pfk_fingerprint_source place_in(const pfk_scope *scope, uint32_t line, uint32_t column)
{
    return (pfk_fingerprint_source){scope->function.name, (uint16_t)(line - scope->function.line),
                                    (uint16_t)column};
}

static bool locate_in_function(search *job, const pfk_program *program,
                               const pfk_symbol_index *symbol_index,
                               const pfk_binary_function *binary_function)
{
    job->code.count = job->fingerprints.count = 0;
    for (size_t i = 0; i < binary_function->range_count; i++) {
        pfk_range range = symbol_index->ranges.items[binary_function->first_range + i];
        const pfk_machine_function *function = pfk_machine_function_at(program, range.start);
        if (function && function->fingerprints && !list_fingerprints(job, function, range))
            return false;
    }
    if (!pfk_tree_begin(&job->tree, symbol_index, binary_function->name) ||
        !pfk_tree_add(&job->tree, binary_function, &job->code))
        return false;
    const pfk_scope *scopes = pfk_scopes_of(binary_function);
    for (size_t i = 0; i < job->fingerprints.count; i++) {
        const pfk_origin *origin = &job->tree.origins.items[i];
        const pfk_scope *scope = &scopes[origin->scope];
        pfk_fingerprint_source *source = job->fingerprints.items[i]->source;
        if (!origin->row || !origin->row->line)
            continue;
        source[0] = place_in(scope, origin->row->line, origin->row->column);
        if (origin->scope)
            source[1] = place_in(&scopes[scope->parent], scope->call_line, scope->call_column);
    }
    return true;
}

static bool locate_all(pfk_program *program, const pfk_symbol_index *symbol_index)
{
    search job = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < symbol_index->binary_functions.count; i++)
        ok = !symbol_index->binary_functions.items[i].unit ||
             locate_in_function(&job, program, symbol_index,
                                &symbol_index->binary_functions.items[i]);
    free(job.code.items);
    free(job.fingerprints.items);
    pfk_tree_free(&job.tree);
    return ok;
}

bool pfk_locate_machine_code(pfk_binary *reader, pfk_program *program, pfk_error *err)
{
    const pfk_program_options *options = reader->options;
    if (!options->machine_sources || !pfk_elf_has(reader->debug, ".debug_info"))
        return true;
    bool is_read = options->machine_code != PFK_MACHINE_CODE_ONLY || pfk_index_binary(reader, err);
    if (is_read)
        pfk_preload_debug_info(&reader->symbol_index, NULL, pfk_thread_count(options->threads));
    if (is_read && pfk_check_loaded(&reader->symbol_index.debug, err))
        return locate_all(program, &reader->symbol_index) || pfk_fail_memory(err);
    if (err->code != PFK_E_MEMORY)
        pfk_warn(&options->warnings, err->code, reader->path, 0,
                 "its debug information cannot be read, so code is matched by its instructions "
                 "alone: %s",
                 err->cause);
    return err->code != PFK_E_MEMORY;
}
