/*
 * One walk over each function's instructions. An instrumented function's lines all belong to its
 * record, each with the copy that it is in, since the compiler inlines some calls before it places
 * the counters. In other IR, each line belongs to the function that it was written in.
 */
#include "program/source/from_ir.h"

#include "program/dwarf/discriminators.h"
#include "program/ir/debug_locations.h"

typedef struct mapping {
    pfk_source_map *map;
    pfk_pool *pool;
    uint64_t rank;
    pfk_ir_metadata metadata;
    pfk_buffer scratch;
    pfk_table functions; /* by subprogram: its number in the map */
    pfk_table copies;    /* by the location of an inlined call, and the subprogram: its number */
    PFK_VEC(const pfk_ir_node *) stack;
    /* Of the current function. */
    uint32_t record; /* its number in the map, if it is instrumented */
    uint32_t own_copy;
    uint32_t block;
    uint32_t probe; /* the latest of the block, or 0 */
    const pfk_ir_node *probe_location;
} mapping;

static int hex_digit(char c)
{
    return pfk_is_digit(c) ? c - '0' : ((c | ' ') - 'a' + 10) & 0xf;
}

/* `node` is a DIFile, or NULL. */
static bool read_file(mapping *job, const pfk_ir_node *node, pfk_source_file *file)
{
    pfk_ir_span rest = node ? node->text : (pfk_ir_span){"", 0};
    for (pfk_ir_span key = {0}, token; (token = pfk_ir_token(&rest)).size; key = token) {
        pfk_ir_span value = *token.bytes == ':' ? pfk_ir_token(&rest) : (pfk_ir_span){0};
        uint32_t *path = pfk_ir_is(key, "filename")    ? &file->name
                         : pfk_ir_is(key, "directory") ? &file->directory
                                                       : NULL;
        if (path && value.size > 2 &&
            !(*path = pfk_ir_intern_string(job->pool, value, &job->scratch)))
            return false;
        /* Other kinds of checksum are longer. */
        if (!pfk_ir_is(key, "checksum") || value.size != 2 * PFK_CHECKSUM_SIZE + 2)
            continue;
        file->has_checksum = true;
        for (size_t i = 0; i < PFK_CHECKSUM_SIZE; i++)
            file->checksum[i] = (uint8_t)(hex_digit(value.bytes[2 * i + 1]) << 4 |
                                          hex_digit(value.bytes[2 * i + 2]));
    }
    return true;
}

/* The number of a subprogram, which goes by `name` unless that is empty. 0 for lack of memory. */
static uint32_t declare(mapping *job, const pfk_ir_node *subprogram, pfk_ir_span name)
{
    uint64_t *number = pfk_table_at(&job->functions, (uintptr_t)subprogram, 0);
    if (!number || *number)
        return number ? (uint32_t)*number : 0;
    name = name.size ? name : subprogram->name.size ? subprogram->name : (pfk_ir_span){"_", 1};
    pfk_source_function function = {pfk_ir_intern_name(job->pool, name, &job->scratch),
                                    subprogram->line, .rank = job->rank};
    if (function.name && read_file(job, subprogram->file, &function.file))
        *number = pfk_declare_source_function(job->map, job->pool, &function);
    return (uint32_t)*number;
}

/* A location, as a line of its own function by offset. `function` stays 0 if it is in none. */
static bool line_of(mapping *job, const pfk_ir_node *location, pfk_code_line *line)
{
    const pfk_ir_node *subprogram = pfk_ir_subprogram_of(&job->metadata, location);
    *line = (pfk_code_line){0};
    if (!subprogram)
        return true;
    *line = (pfk_code_line){declare(job, subprogram, (pfk_ir_span){0}), PFK_KEY_OFFSET,
                            (location->line - subprogram->line) & PFK_MAX_LINE};
    if (location->scope->file == subprogram->file && location->line >= subprogram->line) {
        line->line = location->line;
        line->column = location->column;
    }
    return line->function && pfk_add_code_line(job->map, *line);
}

static bool add_as(const mapping *job, pfk_code_line line, pfk_line_key key, uint32_t index)
{
    line.key = key;
    line.index = index;
    return !line.function || pfk_add_code_line(job->map, line);
}

/* The discriminator of a call, inlined or not, has its probe. */
static bool add_call_probe(const mapping *job, const pfk_ir_node *location, pfk_code_line line)
{
    uint32_t probe = line.function ? pfk_probe_in(location->scope->discriminator) : 0;
    return !probe || add_as(job, line, PFK_KEY_PROBE, probe);
}

/* Map the inlined calls that lead to a location, and give the copy that it is in. */
static bool copy_of(mapping *job, const pfk_ir_node *location, uint32_t *copy)
{
    *copy = job->own_copy;
    for (job->stack.count = 0; location->inlined_at && job->stack.count < PFK_MAX_DEPTH;
         location = pfk_ir_parsed(&job->metadata, location->inlined_at)) {
        const uint64_t *known =
            pfk_table_find(&job->copies, (uintptr_t)location->inlined_at, job->record);
        if (known) {
            *copy = (uint32_t)*known;
            break;
        }
        if (!pfk_vec_push(&job->stack, location))
            return false;
    }
    while (job->stack.count) {
        location = job->stack.items[--job->stack.count];
        pfk_code_line callee, call;
        if (!line_of(job, location, &callee) || !line_of(job, location->inlined_at, &call) ||
            !add_call_probe(job, location->inlined_at, call))
            return false;
        if (job->record && callee.function) {
            if (!pfk_vec_push(&job->map->copies,
                              (pfk_code_copy){callee.function, *copy, call.line}))
                return false;
            *copy = (uint32_t)job->map->copies.count;
        }
        if (!pfk_table_add(&job->copies, (uintptr_t)location->inlined_at, job->record, *copy))
            return false;
    }
    return true;
}

/* An integer argument of an intrinsic, counted from the last, which is 0. */
static uint32_t argument_from_end(pfk_ir_span arguments, size_t place)
{
    uint32_t numbers[4] = {0};
    size_t depth = 0;
    for (pfk_ir_span last = {0}, token; (token = pfk_ir_token(&arguments)).size; last = token) {
        if (!depth && (*token.bytes == ',' || *token.bytes == ')')) {
            memmove(numbers + 1, numbers, sizeof numbers - sizeof *numbers);
            numbers[0] = (uint32_t)pfk_ir_integer(last);
        }
        if (*token.bytes == ')' && !depth--)
            break;
        depth += *token.bytes == '(';
    }
    return numbers[place];
}

static bool add_counted(mapping *job, pfk_code_line line, pfk_ir_call_kind call, pfk_ir_span callee,
                        pfk_ir_span arguments)
{
    line.function = job->record;
    /* Its last two arguments are the kind of value, of which 0 is a call's target, and the site. */
    if (pfk_ir_is(callee, "llvm.instrprof.value.profile"))
        return argument_from_end(arguments, 1) ||
               add_as(job, line, PFK_KEY_VALUE_SITE, argument_from_end(arguments, 0));
    if (call == PFK_IR_DIRECT_CALL && !pfk_ir_starts(callee, "llvm.") &&
        !pfk_ir_is(callee, "\"\"") &&
        !(line.callee = pfk_ir_intern_name(job->pool, callee, &job->scratch)))
        return false;
    return add_as(job, line, PFK_KEY_BLOCK, job->block);
}

static bool map_instruction(mapping *job, const pfk_ir_instruction *instruction)
{
    pfk_ir_span callee = {0}, arguments = {0};
    pfk_ir_call_kind call = pfk_ir_call_of(instruction, &callee, &arguments);
    const pfk_ir_node *location = pfk_ir_debug_node(&job->metadata, instruction->operands);
    /* These run no code where their locations say. */
    if (!location || pfk_ir_is(instruction->opcode, "phi") || pfk_ir_starts(callee, "llvm.dbg.") ||
        pfk_ir_starts(callee, "llvm.lifetime."))
        return true;
    pfk_code_line line;
    if (!line_of(job, location, &line) || !copy_of(job, location, &line.copy))
        return false;
    if (job->record)
        return !line.function || add_counted(job, line, call, callee, arguments);
    /* Its arguments are a GUID, the probe, attributes and a factor. */
    if (pfk_ir_is(callee, "llvm.pseudoprobe")) {
        job->probe = argument_from_end(arguments, 2);
        job->probe_location = location;
    }
    return (!call || add_call_probe(job, location, line)) &&
           (!job->probe || location->inlined_at != job->probe_location->inlined_at ||
            add_as(job, line, PFK_KEY_PROBE, job->probe));
}

/* `*is_wanted` is false if an earlier module has the record. */
static bool begin_record(mapping *job, uint32_t declared, pfk_ir_record record, bool *is_wanted)
{
    pfk_source_function function = *pfk_source_function_at(job->map, declared);
    function.name = record.name;
    function.hash = record.hash;
    function.rank = job->rank;
    uint32_t known = pfk_source_function_named(job->map, record.name, record.hash);
    *is_wanted = !known || job->rank < pfk_source_function_at(job->map, known)->rank;
    job->record = pfk_declare_source_function(job->map, job->pool, &function);
    if (!job->record || !*is_wanted)
        return job->record;
    job->own_copy = pfk_begin_record(job->map, job->record, declared);
    return job->own_copy &&
           pfk_add_code_line(job->map, (pfk_code_line){job->record, PFK_KEY_BLOCK, 0, function.line,
                                                       .copy = job->own_copy});
}

static bool map_function(mapping *job, const pfk_ir_module *module, const pfk_ir_function *function,
                         pfk_ir_record record)
{
    const pfk_ir_node *subprogram = pfk_ir_debug_node(&job->metadata, function->header);
    if (!subprogram || !subprogram->is_subprogram || !subprogram->line)
        return true;
    uint32_t declared = declare(job, subprogram, function->name);
    bool is_wanted = true;
    job->record = job->own_copy = 0;
    bool ok = declared && (!record.name || begin_record(job, declared, record, &is_wanted));
    for (job->block = 0; ok && is_wanted && job->block < function->block_count; job->block++) {
        const pfk_ir_block *block = &module->blocks.items[function->first_block + job->block];
        job->probe = 0;
        for (size_t i = 0; ok && i < block->instruction_count; i++)
            ok = map_instruction(job, &module->instructions.items[block->first_instruction + i]);
    }
    return ok;
}

bool pfk_map_ir_module(pfk_source_map *map, pfk_pool *pool, const pfk_ir_module *module,
                       const pfk_ir_record *records, uint64_t rank)
{
    mapping job = {map, pool, rank};
    bool ok = pfk_ir_index_metadata(&job.metadata, module);
    for (size_t i = 0; ok && i < module->functions.count; i++)
        ok = map_function(&job, module, &module->functions.items[i], records[i]);
    pfk_ir_metadata_free(&job.metadata);
    pfk_buffer_free(&job.scratch);
    free(job.functions.entries);
    free(job.copies.entries);
    free(job.stack.items);
    return ok;
}
