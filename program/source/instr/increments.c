/*
 * Finds the instructions that add one to a counter. Such a counter says how often their machine
 * block ran, and so counts its lines. The optimiser keeps the counters of some loops in registers
 * and adds them up elsewhere. Those get no line, and neither do blocks without a counter.
 */
#include "program/source/instr/increments.h"

#include "model/suffixes.h"
#include "program/source/from_dwarf.h"

enum {
    COUNTER_SIZE = 8,
    /* An opcode is followed by ModRM and, where it refers to a counter, by a distance of 4 bytes.
     */
    INCREMENT_OPCODE = 0xff,
    STORE_OPCODE = 0x89,
    OPCODE_FROM_END = 6,
    ONE = 2, /* the `constant` of an instruction whose only one is 1 */
};

typedef struct mapping {
    const pfk_loaded_records *records;
    pfk_table copies; /* by record and a hash of the inlined calls */
} mapping;

static bool has_opcode(const pfk_mapped_code *code, const pfk_instruction *instruction,
                       uint8_t opcode)
{
    size_t size;
    const uint8_t *bytes = pfk_bytes_at(&code->symbol_index->image, instruction->address, &size);
    return bytes && size >= instruction->size && instruction->size >= OPCODE_FROM_END &&
           bytes[instruction->size - OPCODE_FROM_END] == opcode;
}

/* `inc` or `add $1` in memory, or without optimisation the last of a load, `add $1` and a store. */
static bool adds_one(const pfk_mapped_code *code, size_t index)
{
    const pfk_instruction *instruction = &code->cfg.code.items[index];
    if (!instruction->constant && has_opcode(code, instruction, STORE_OPCODE))
        return index >= 2 && instruction[-1].constant == ONE &&
               instruction[-2].reference == instruction->reference;
    return instruction->constant ? instruction->constant == ONE && instruction->operation
                                 : has_opcode(code, instruction, INCREMENT_OPCODE);
}

/* The record that has a counter at this address, or NULL. */
static const pfk_loaded_record *record_at(const pfk_loaded_records *records, uint64_t address)
{
    const pfk_loaded_record *record =
        &records->items[pfk_last_up_to(records->items, records->count, address, address)];
    return address - record->address < (uint64_t)record->key.counter_count * COUNTER_SIZE ? record
                                                                                          : NULL;
}

static bool is_record_of(const pfk_pool *pool, uint32_t record_name, uint32_t function_name)
{
    const pfk_interned *record = pfk_name_entry(pool, record_name);
    const pfk_interned *function = pfk_name_entry(pool, function_name);
    size_t prefix = pfk_size_of_file_prefix(record);
    return record->size - prefix == function->size &&
           !memcmp(record->bytes + prefix, function->bytes, function->size);
}

/* The number in the map of the function that a scope is a copy of; 0 for lack of memory. */
static uint32_t declare_scope(const pfk_mapped_code *code, uint32_t scope)
{
    pfk_source_function function = pfk_source_function_of(code, scope);
    return pfk_declare_source_function(code->map, code->symbol_index->pool, &function);
}

/* The number of a record whose function is that of `scope`; 0 for lack of memory. */
static uint32_t declare_record(const pfk_mapped_code *code, uint32_t scope, pfk_instr_key key)
{
    pfk_source_function function = pfk_source_function_of(code, scope);
    function.name = key.name;
    function.hash = key.hash;
    function.lacks_counters = true;
    uint32_t record = pfk_declare_source_function(code->map, code->symbol_index->pool, &function);
    uint32_t declared = record ? declare_scope(code, scope) : 0;
    return declared && (pfk_source_function_at(code->map, record)->copy ||
                        pfk_begin_record(code->map, record, declared))
               ? record
               : 0;
}

/*
 * A call that was inlined before the counters were placed is counted by its caller's record. It is
 * one copy, however often that caller was inlined in turn. 0 for lack of memory.
 */
static uint32_t copy_of(const pfk_mapped_code *code, uint32_t record, uint64_t call_path,
                        uint32_t scope)
{
    if (!call_path)
        return pfk_source_function_at(code->map, record)->copy;
    uint64_t *copy = pfk_table_at(&((mapping *)code->context)->copies, record, call_path);
    if (copy && !*copy) {
        pfk_code_copy added = {declare_scope(code, scope)};
        *copy =
            added.function && pfk_vec_push(&code->map->copies, added) ? code->map->copies.count : 0;
    }
    return copy ? (uint32_t)*copy : 0;
}

static bool map_increment(const pfk_mapped_code *code, size_t instruction,
                          const pfk_loaded_record *placed)
{
    const pfk_scope *scopes = pfk_scopes_of(code->binary_function);
    uint32_t scope = code->tree.origins.items[instruction].scope, owner = scope;
    uint64_t call_path = 0;
    for (; !is_record_of(code->symbol_index->pool, placed->key.name,
                         pfk_source_function_of(code, owner).name);
         owner = scopes[owner].parent) {
        if (!owner)
            return true;
        call_path =
            pfk_mix(call_path, pfk_pair(scopes[owner].call_line, scopes[owner].call_column)) | 1;
    }
    uint32_t record = declare_record(code, owner, placed->key);
    uint32_t copy = record ? copy_of(code, record, call_path, scope) : 0;
    uint64_t counter =
        (code->cfg.code.items[instruction].reference - placed->address) / COUNTER_SIZE;
    const pfk_cfg_block *block = &code->cfg.blocks.items[code->cfg.roles.items[instruction].block];
    for (size_t i = block->first; copy && i < block->end; i++) {
        pfk_code_line at = pfk_position_of(code, i);
        if (code->tree.origins.items[i].scope == scope && at.line &&
            !pfk_add_code_line(
                code->map,
                (pfk_code_line){record, PFK_KEY_COUNTER, (uint32_t)counter, at.line, .copy = copy}))
            return false;
    }
    return copy;
}

static bool map_function(pfk_mapped_code *code)
{
    const mapping *job = code->context;
    for (size_t i = 0; i < code->cfg.code.count; i++) {
        const pfk_loaded_record *record =
            record_at(job->records, code->cfg.code.items[i].reference);
        if (record && adds_one(code, i) && !map_increment(code, i, record))
            return false;
    }
    return true;
}

static int compare_addresses(const void *left, const void *right)
{
    const pfk_loaded_record *a = left, *b = right;
    return (a->address > b->address) - (a->address < b->address);
}

bool pfk_map_increments(pfk_program *program, pfk_binary *reader, pfk_loaded_records *records,
                        pfk_error *err)
{
    if (!records->count || reader->symbol_index.image.is_aarch64 ||
        !pfk_elf_has(reader->debug, ".debug_info"))
        return true;
    qsort(records->items, records->count, sizeof *records->items, compare_addresses);
    mapping job = {records};
    bool ok = pfk_map_binary(reader, program, err) &&
              pfk_map_each_function(reader, &program->source_map, map_function, &job, err);
    free(job.copies.entries);
    return ok;
}
