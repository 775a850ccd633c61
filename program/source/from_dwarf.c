/* Goes through the instructions of each function with their rows of the line table. */
#include "program/source/from_dwarf.h"

#include "program/code/function_cfg.h"
#include "program/source/probe_lines.h"

pfk_source_function pfk_source_function_of(const pfk_mapped_code *code, uint32_t scope)
{
    const pfk_debug_info *debug = &code->symbol_index->debug;
    const pfk_declaration *declared = &pfk_scopes_of(code->binary_function)[scope].function;
    pfk_source_function function = {scope ? declared->name : code->binary_function->name,
                                    declared->line,
                                    .file.name = pfk_declared_file(debug, declared)};
    if (!function.file.name)
        return function;
    const pfk_line_table *table = pfk_lines_of(&debug->units[declared->unit]);
    const uint8_t *checksum = table->checksums.items[declared->file];
    function.file.directory = table->directory;
    function.file.has_checksum = checksum;
    if (checksum)
        memcpy(function.file.checksum, checksum, PFK_CHECKSUM_SIZE);
    return function;
}

pfk_code_line pfk_position_of(const pfk_mapped_code *code, size_t instruction)
{
    const pfk_origin *origin = &code->tree.origins.items[instruction];
    const pfk_declaration *function = &pfk_scopes_of(code->binary_function)[origin->scope].function;
    const pfk_ids *files = &pfk_lines_of(code->binary_function->unit)->files;
    const pfk_line_row *row = origin->row;
    if (!row || row->line < function->line || row->file >= files->count ||
        !pfk_is_same_file_name(code->symbol_index->pool, files->items[row->file],
                               pfk_declared_file(&code->symbol_index->debug, function)))
        return (pfk_code_line){0};
    return (pfk_code_line){.line = row->line, .column = row->column};
}

bool pfk_map_each_function(pfk_binary *reader, pfk_source_map *map, pfk_code_mapper *mapper,
                           void *context, pfk_error *err)
{
    const pfk_symbol_index *index = &reader->symbol_index;
    pfk_mapped_code code = {map, index, .context = context};
    bool ok = true;
    for (size_t i = 0; ok && i < index->binary_functions.count; i++) {
        const pfk_binary_function *function = &index->binary_functions.items[i];
        code.binary_function = function;
        if (!function->unit || function->lacks_lines)
            continue;
        ok = pfk_build_function_cfg(&code.cfg, index, function) &&
             (!code.cfg.code.count ||
              (pfk_tree_begin(&code.tree, index, function->name) &&
               pfk_tree_add(&code.tree, function, &code.cfg.code) && mapper(&code)));
    }
    pfk_cfg_free(&code.cfg);
    pfk_tree_free(&code.tree);
    return ok || pfk_fail_memory(err);
}

typedef struct mapping {
    bool with_addresses;
    pfk_ids functions; /* by scope: its number in the map */
} mapping;

static bool add_line(const pfk_mapped_code *code, uint32_t scope, pfk_line_key key, uint32_t index,
                     pfk_code_line position)
{
    const mapping *job = code->context;
    return pfk_add_code_line(code->map, (pfk_code_line){job->functions.items[scope], key, index,
                                                        position.line, position.column});
}

static uint32_t offset_in(const pfk_scope *scope, uint32_t line)
{
    return (line - scope->function.line) & PFK_MAX_LINE;
}

/* Declare the function of each scope, and map the line of each inlined call. */
static bool map_scopes(const pfk_mapped_code *code)
{
    mapping *job = code->context;
    const pfk_scope *scopes = pfk_scopes_of(code->binary_function);
    uint32_t first_copy = (uint32_t)code->map->copies.count + 1;
    job->functions.count = 0;
    for (uint32_t i = 0; i < pfk_inlining_of(code->binary_function)->scope_count; i++) {
        pfk_source_function function = pfk_source_function_of(code, i);
        uint32_t number =
            pfk_declare_source_function(code->map, code->symbol_index->pool, &function);
        uint32_t parent = scopes[i].parent;
        pfk_code_line call = {.line = scopes[i].call_line, .column = scopes[i].call_column};
        if (call.line < scopes[parent].function.line)
            call = (pfk_code_line){0};
        pfk_code_copy copy = {number, i ? first_copy + parent : 0, call.line};
        if (!number || !pfk_vec_push(&job->functions, number) ||
            (job->with_addresses && !pfk_vec_push(&code->map->copies, copy)))
            return false;
        uint32_t probe = pfk_line_of(code->tree.instances.items[code->tree.scope_instances.items[i]]
                                         .called_at[PFK_BY_PROBE]);
        if (call.line &&
            (!add_line(code, parent, PFK_KEY_OFFSET, offset_in(&scopes[parent], call.line), call) ||
             (probe && !add_line(code, parent, PFK_KEY_PROBE, probe, call))))
            return false;
    }
    return true;
}

static bool map_rows(const pfk_mapped_code *code)
{
    const mapping *job = code->context;
    const pfk_scope *scopes = pfk_scopes_of(code->binary_function);
    const pfk_instruction *instructions = code->cfg.code.items;
    size_t earlier_copies = code->map->copies.count - job->functions.count;
    bool ok = true;
    for (size_t i = 0, count = code->cfg.code.count; ok && i < count; i++) {
        const pfk_origin *origin = &code->tree.origins.items[i];
        uint64_t end = instructions[i].address + instructions[i].size;
        if (!i || origin->row != origin[-1].row || origin->scope != origin[-1].scope) {
            pfk_code_line position = pfk_position_of(code, i);
            pfk_address_row row = {instructions[i].address,
                                   (uint32_t)earlier_copies + origin->scope + 1, position.line};
            ok = (!origin->row ||
                  add_line(code, origin->scope, PFK_KEY_OFFSET,
                           offset_in(&scopes[origin->scope], origin->row->line), position)) &&
                 (!job->with_addresses || pfk_vec_push(&code->map->rows, row));
        }
        if (ok && job->with_addresses && (i + 1 == count || instructions[i + 1].address != end))
            ok = pfk_vec_push(&code->map->rows, (pfk_address_row){end});
    }
    return ok;
}

static bool map_function(pfk_mapped_code *code)
{
    const mapping *job = code->context;
    return map_scopes(code) && map_rows(code) && pfk_map_probes(code, job->functions.items);
}

bool pfk_map_binary(pfk_binary *reader, pfk_program *program, pfk_error *err)
{
    const pfk_program_options *options = reader->options;
    if (!options->source_lines || !pfk_elf_has(reader->debug, ".debug_info"))
        return true;
    mapping job = {.with_addresses = options->machine_code};
    bool is_indexed = options->machine_code != PFK_MACHINE_CODE_ONLY || options->machine_sources;
    bool ok = (is_indexed || pfk_index_binary(reader, err)) &&
              pfk_map_each_function(reader, &program->source_map, map_function, &job, err) &&
              pfk_check_loaded(&reader->symbol_index.debug, err);
    free(job.functions.items);
    return ok;
}
