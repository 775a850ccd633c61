/*
 * Reads the calls that LLVM's instrumentation pass leaves in the IR:
 *
 *     llvm.instrprof.increment(name, hash, counters, index)            counts its block
 *     llvm.instrprof.increment.step(name, hash, counters, index, step) counts the next select
 *     llvm.instrprof.value.profile(name, hash, value, kind, index)     marks a value site
 *
 * `name` is a global string, which for a local function has the source file in front.
 */
#include "program/ir/instr/counters.h"

#include "formats/instr/blocks.h"
#include "program/ir/instr/fingerprint.h"

enum {
    /* The keys of `names`. */
    NAME_STRING = 1,
    FUNCTION_NAME,
    MAX_ARGUMENTS = 5,
};

/* One function while it is read. */
typedef struct reading {
    pfk_ir_counters *reader;
    pfk_ir_scope scope;
    pfk_instr_key key;
    uint32_t skipped_counters; /* a timestamp takes the first, and profiles leave those out */
    uint32_t counter, select_counter, call_site;
    const char *fault;
} reading;

static uint64_t *name_slot(pfk_ir_counters *reader, unsigned kind, pfk_ir_span global)
{
    return pfk_table_at(&reader->names, kind, pfk_hash(global.bytes, global.size));
}

static uint32_t flags_of_version(uint64_t word)
{
    uint32_t flags = 0;
    for (uint32_t flag = 1; flag; flag <<= 1)
        flags |= word & pfk_version_word(0, flag) ? flag : 0;
    return flags;
}

/* IR prints all integers as signed. */
static bool parse_integer(pfk_ir_span token, uint64_t *value)
{
    bool is_negative = *token.bytes == '-';
    bool ok =
        token.size && pfk_scan_number(token.bytes + is_negative, value) == token.bytes + token.size;
    if (ok && is_negative)
        *value = -*value;
    return ok;
}

static bool read_global(pfk_ir_counters *reader, pfk_ir_span rest)
{
    const char *start = rest.bytes + (*rest.bytes == '"');
    reader->is_lowered |= pfk_skip_literal(&start, "__profc_");
    bool is_name = pfk_skip_literal(&start, "__profn_");
    if (!is_name && !pfk_skip_literal(&start, "__llvm_profile_raw_version "))
        return true;
    pfk_ir_span global = pfk_ir_token(&rest);
    for (pfk_ir_span token; (token = pfk_ir_token(&rest)).size;) {
        uint64_t word;
        if (!is_name && parse_integer(token, &word))
            reader->flags |= flags_of_version(word);
        if (is_name && *token.bytes == '"' && token.size > 2 && token.size <= PFK_MAX_NAME_SIZE) {
            uint64_t *slot = name_slot(reader, NAME_STRING, global);
            return slot && (*slot = pfk_ir_intern_string(reader->pool, token, &reader->scratch));
        }
    }
    return true;
}

/* The last token of each argument, except that the first is the global that it mentions. */
static size_t split_arguments(pfk_ir_span rest, pfk_ir_span arguments[MAX_ARGUMENTS])
{
    size_t count = 0;
    size_t depth = 0;
    for (pfk_ir_span token; count < MAX_ARGUMENTS && (token = pfk_ir_token(&rest)).size;) {
        char c = *token.bytes;
        if (!depth && c == ')')
            return count + 1;
        depth += (size_t)(c == '(') - (c == ')');
        if (!depth && c == ',')
            count++;
        else if (count)
            arguments[count] = token;
        else if (c == '@')
            arguments[0] = pfk_ir_token(&rest);
    }
    return 0;
}

/* The record's name that the arguments of an intrinsic give, or 0. */
static uint32_t record_name(const pfk_ir_counters *reader, const pfk_ir_span *arguments)
{
    const uint64_t *name = arguments[0].size
                               ? pfk_table_find(&reader->names, NAME_STRING,
                                                pfk_hash(arguments[0].bytes, arguments[0].size))
                               : NULL;
    return name ? (uint32_t)*name : 0;
}

/* Calls name a function by its symbol, so note what its record is called. */
static bool name_function(pfk_ir_counters *reader, const pfk_ir_function *function)
{
    pfk_ir_scope scope = pfk_ir_scope_of(reader->module, function, NULL);
    for (size_t i = scope.first; i < scope.end; i++) {
        pfk_ir_span callee;
        pfk_ir_span rest;
        pfk_ir_span arguments[MAX_ARGUMENTS] = {0};
        if (pfk_ir_call_of(&scope.instructions[i], &callee, &rest) != PFK_IR_DIRECT_CALL ||
            !pfk_ir_starts(callee, "llvm.instrprof."))
            continue;
        uint64_t *slot = name_slot(reader, FUNCTION_NAME, function->name);
        if (slot && split_arguments(rest, arguments))
            *slot = record_name(reader, arguments);
        return slot;
    }
    return true;
}

bool pfk_ir_counters_start(pfk_ir_counters *reader, const pfk_ir_module *module)
{
    free(reader->names.entries);
    reader->names = (pfk_table){0};
    pfk_ir_locals_free(&reader->values);
    reader->module = module;
    reader->flags = PFK_INSTRUMENTED;
    reader->is_lowered = false;
    bool ok = true;
    for (size_t i = 0; ok && i < module->globals.count; i++)
        ok = read_global(reader, module->globals.items[i]);
    for (size_t i = 0; ok && reader->names.count && i < module->functions.count; i++)
        ok = name_function(reader, &module->functions.items[i]);
    return ok;
}

static bool add_operation(reading *r, pfk_operation_kind kind, uint32_t operand,
                          pfk_fingerprint fingerprint)
{
    return pfk_vec_push(&r->reader->draft.operations, (pfk_operation){kind, operand, fingerprint});
}

static bool read_value_site(reading *r, uint64_t kind, uint32_t index, pfk_ir_span value)
{
    if (kind >= PFK_VALUE_KINDS) {
        r->fault = "it profiles an unknown kind of value";
        return true;
    }
    r->key.site_counts[kind] = PFK_MAX(r->key.site_counts[kind], index + 1);
    if (!kind) {
        r->call_site = index;
        return true;
    }
    pfk_operation_kind operation = (pfk_operation_kind)(PFK_OP_INDIRECT_CALL + kind);
    return add_operation(r, operation, index,
                         pfk_ir_value_fingerprint(&r->scope, value, operation));
}

static bool read_intrinsic(reading *r, pfk_ir_span callee, pfk_ir_span rest)
{
    pfk_ir_span arguments[MAX_ARGUMENTS] = {0};
    bool is_site = pfk_ir_is(callee, "llvm.instrprof.value.profile");
    bool is_step = pfk_ir_is(callee, "llvm.instrprof.increment.step");
    uint64_t hash;
    uint64_t number; /* of counters, or the kind of value */
    uint64_t index;
    if (!is_site && !pfk_ir_starts(callee, "llvm.instrprof.increment") &&
        !pfk_ir_is(callee, "llvm.instrprof.cover") &&
        !pfk_ir_is(callee, "llvm.instrprof.timestamp"))
        return true;
    if (split_arguments(rest, arguments) != 4U + (is_site || is_step) || !arguments[1].size ||
        !arguments[2].size || !arguments[3].size || !arguments[3 + is_site].size ||
        !parse_integer(arguments[1], &hash) || !parse_integer(arguments[2 + is_site], &number) ||
        !parse_integer(arguments[3 + is_site], &index) || (number | index) > INT32_MAX) {
        r->fault = "a call of llvm.instrprof has unexpected arguments";
        return true;
    }
    if (r->key.counter_count && hash != r->key.hash)
        r->fault = "it has the counters of another function too, so this IR is from after inlining";
    r->key.hash = hash;
    if (is_site)
        return read_value_site(r, number, (uint32_t)index, arguments[2]);
    if (pfk_ir_is(callee, "llvm.instrprof.timestamp")) {
        r->skipped_counters = r->reader->flags & PFK_BYTE_COVERAGE ? 8 : 1;
        /* The entry block's own counter comes before it. */
        r->counter -= r->counter == PFK_NO_INDEX ? 0 : r->skipped_counters;
    } else {
        *(is_step ? &r->select_counter : &r->counter) = (uint32_t)index - r->skipped_counters;
    }
    r->key.counter_count = (uint32_t)number - r->skipped_counters;
    return true;
}

static bool add_call(reading *r, pfk_ir_span callee)
{
    pfk_ir_counters *reader = r->reader;
    uint64_t *name = name_slot(reader, FUNCTION_NAME, callee);
    if (name && !*name)
        *name = pfk_ir_intern_string(reader->pool, callee, &reader->scratch);
    return name && *name && add_operation(r, PFK_OP_CALL, (uint32_t)*name, (pfk_fingerprint){0});
}

/* Adds what the instruction does to `code`, the fingerprint of its block. */
static bool read_instruction(reading *r, const pfk_ir_instruction *instruction,
                             pfk_fingerprint *code)
{
    pfk_ir_span callee;
    pfk_ir_span rest;
    pfk_ir_call_kind call = pfk_ir_call_of(instruction, &callee, &rest);
    bool is_intrinsic = call == PFK_IR_DIRECT_CALL && pfk_ir_starts(callee, "llvm.");
    if (is_intrinsic && pfk_ir_starts(callee, "llvm.instrprof."))
        return read_intrinsic(r, callee, rest);
    pfk_ir_add_instruction(code, instruction, is_intrinsic ? callee : (pfk_ir_span){0});
    if (call == PFK_IR_DIRECT_CALL)
        return is_intrinsic || callee.size > PFK_MAX_NAME_SIZE || pfk_ir_is(callee, "\"\"") ||
               add_call(r, callee);
    if (call == PFK_IR_INDIRECT_CALL) {
        uint32_t site = r->call_site;
        r->call_site = PFK_NO_INDEX;
        return add_operation(r, PFK_OP_INDIRECT_CALL, site,
                             pfk_ir_value_fingerprint(&r->scope, callee, PFK_OP_INDIRECT_CALL));
    }
    if (r->select_counter == PFK_NO_INDEX || !pfk_ir_is(instruction->opcode, "select"))
        return true;
    bool is_negated;
    uint32_t counter = r->select_counter;
    r->select_counter = PFK_NO_INDEX;
    pfk_fingerprint condition = pfk_ir_condition(&r->scope, instruction, &is_negated);
    return add_operation(r, is_negated ? PFK_OP_NEGATED_SELECT : PFK_OP_SELECT, counter, condition);
}

static pfk_operation_kind terminator_kind(pfk_ir_span opcode, size_t successors)
{
    if (!successors)
        return pfk_ir_is(opcode, "ret") ? PFK_OP_RETURN : PFK_OP_ABORT;
    if (successors == 2 && pfk_ir_is(opcode, "br"))
        return PFK_OP_BRANCH;
    if (successors == 2 && pfk_ir_is(opcode, "invoke"))
        return PFK_OP_INVOKE;
    return successors == 1 ? PFK_OP_JUMP : PFK_OP_SWITCH;
}

static bool read_block(reading *r, const pfk_ir_function *function, const pfk_ir_block *block)
{
    pfk_cfg_draft *draft = &r->reader->draft;
    size_t first_operation = draft->operations.count;
    const pfk_ir_instruction *instructions = r->scope.instructions + block->first_instruction;
    const pfk_ir_instruction *last = instructions + block->instruction_count - 1;
    pfk_fingerprint code = {0};
    r->counter = r->select_counter = r->call_site = PFK_NO_INDEX;
    for (const pfk_ir_instruction *instruction = instructions; instruction <= last; instruction++)
        if (!read_instruction(r, instruction, &code))
            return false;
    pfk_operation_kind kind = terminator_kind(last->opcode, block->successor_count);
    bool is_negated = false;
    pfk_fingerprint end = code;
    if (kind == PFK_OP_BRANCH || kind == PFK_OP_SWITCH)
        end = pfk_ir_condition(&r->scope, last, &is_negated);
    if (!add_operation(r, kind, PFK_NO_INDEX, end))
        return false;
    for (size_t i = first_operation; i < draft->operations.count; i++)
        draft->operations.items[i].fingerprint.code = code.code;
    for (size_t i = 0; i < block->successor_count; i++) {
        size_t taken = block->first_successor + (i ^ (is_negated && kind == PFK_OP_BRANCH));
        const pfk_ir_successor *successor = &r->reader->module->successors.items[taken];
        pfk_counted_edge edge = {successor->block - function->first_block};
        if (successor->value.size)
            edge.label = pfk_ir_stable_hash(successor->value) | 1;
        if (!pfk_vec_push(&draft->edges, edge))
            return false;
    }
    return pfk_close_counted_block(draft, r->counter);
}

bool pfk_ir_read_cfg(pfk_ir_counters *reader, const pfk_ir_function *function, pfk_instr_cfg *cfg,
                     pfk_error *err)
{
    *cfg = (pfk_instr_cfg){0};
    const uint64_t *name = pfk_table_find(&reader->names, FUNCTION_NAME,
                                          pfk_hash(function->name.bytes, function->name.size));
    if (!name || !*name)
        return true;
    reading r = {reader, pfk_ir_scope_of(reader->module, function, &reader->values),
                 .key.name = (uint32_t)*name};
    pfk_cfg_draft *draft = &reader->draft;
    draft->blocks.count = draft->operations.count = draft->edges.count = 0;
    bool ok = pfk_ir_index_values(&r.scope);
    for (size_t i = 0; ok && i < function->block_count; i++)
        ok = read_block(&r, function, &reader->module->blocks.items[function->first_block + i]);
    if (!ok || r.scope.failed)
        return pfk_fail_memory(err);
    if (!r.key.counter_count && !r.fault)
        return true;
    *cfg = pfk_drafted_cfg(draft, &r.key);
    const char *fault = r.fault ? r.fault : pfk_instr_cfg_fault(cfg);
    return !fault || pfk_fail_at_line(err, PFK_E_MALFORMED, function->line,
                                      "cannot use the counters of this function: %s", fault);
}

void pfk_ir_counters_free(pfk_ir_counters *reader)
{
    free(reader->names.entries);
    pfk_ir_locals_free(&reader->values);
    pfk_cfg_draft_free(&reader->draft);
    pfk_buffer_free(&reader->scratch);
}
