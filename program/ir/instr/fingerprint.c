/*
 * An instruction is reduced to its opcode, scalar type, predicate and integer constants. A value is
 * hashed with the tree of instructions that compute it, to a fixed depth, as in value numbering.
 */
#include "program/ir/instr/fingerprint.h"

enum {
    MAX_OPERANDS = 2,
    DEPTH = 4,
};

typedef struct shape {
    uint32_t operation; /* the opcode, type and predicate */
    uint64_t constants;
    pfk_ir_span operands[MAX_OPERANDS]; /* the first local values */
    size_t operand_count;
    bool is_negated;
    bool is_address; /* its constants are offsets, which change whenever a struct does */
} shape;

uint32_t pfk_ir_stable_hash(pfk_ir_span text)
{
    uint32_t hash = 2166136261; /* FNV-1a */
    for (size_t i = 0; i < text.size; i++)
        hash = (hash ^ (unsigned char)text.bytes[i]) * 16777619;
    return hash;
}

pfk_ir_scope pfk_ir_scope_of(const pfk_ir_module *module, const pfk_ir_function *function,
                             pfk_ir_locals *values)
{
    if (!function->block_count)
        return (pfk_ir_scope){.values = values};
    const pfk_ir_block *first = &module->blocks.items[function->first_block];
    const pfk_ir_block *last = first + function->block_count - 1;
    return (pfk_ir_scope){module->instructions.items, first->first_instruction,
                          last->first_instruction + last->instruction_count, values};
}

bool pfk_ir_index_values(const pfk_ir_scope *scope)
{
    for (size_t i = scope->first; i < scope->end; i++) {
        if (!scope->instructions[i].result.size)
            continue;
        uint64_t *known = pfk_ir_local(scope->values, scope->instructions[i].result);
        if (!known)
            return false;
        *known = i + 1;
    }
    return true;
}

/* NULL for a parameter. */
static const pfk_ir_instruction *definition_of(pfk_ir_scope *scope, pfk_ir_span value)
{
    const uint64_t *known = pfk_ir_local(scope->values, value);
    scope->failed |= !known;
    return known && *known > scope->first ? &scope->instructions[*known - 1] : NULL;
}

/* Rewrite a comparison of integers as "equal" or "less", perhaps negated, whatever its sign. */
static void normalize_comparison(shape *found, pfk_ir_span predicate)
{
    if (predicate.size != 3) {
        found->is_negated = pfk_ir_is(predicate, "ne");
        return;
    }
    bool is_greater = predicate.bytes[1] == 'g';
    bool is_strict = predicate.bytes[2] == 't';
    found->operation++;
    if (found->operand_count < 2) { /* x > 3 is not x < 4 */
        found->is_negated = is_greater;
        found->constants += is_greater == is_strict;
        return;
    }
    found->is_negated = !is_strict;
    if (is_greater == is_strict) {
        pfk_ir_span first = found->operands[0];
        found->operands[0] = found->operands[1];
        found->operands[1] = first;
    }
}

static bool is_scalar_type(pfk_ir_span word)
{
    return (*word.bytes == 'i' && pfk_is_digit(word.bytes[1])) || pfk_ir_is(word, "double") ||
           pfk_ir_is(word, "float");
}

static shape shape_of(const pfk_ir_instruction *instruction)
{
    pfk_ir_span opcode = instruction->opcode;
    if (pfk_ir_is(opcode, "call") || pfk_ir_is(opcode, "invoke"))
        return (shape){1};
    shape found = {pfk_ir_stable_hash(opcode)};
    if (pfk_ir_is(opcode, "phi"))
        return found;
    pfk_ir_span rest = instruction->operands;
    pfk_ir_span predicate = {0};
    if (pfk_ir_is(opcode, "icmp") || pfk_ir_is(opcode, "fcmp"))
        while ((predicate = pfk_ir_token(&rest)).size > 3 || pfk_ir_is(predicate, "nsz"))
            continue;
    found.is_address = pfk_ir_is(opcode, "getelementptr");
    bool has_type = found.is_address;
    for (pfk_ir_span token; (token = pfk_ir_token(&rest)).size;) {
        char c = *token.bytes;
        uint64_t number;
        if (c == '!' || pfk_ir_is(token, "align") || pfk_ir_is(token, "label"))
            break;
        if (c == '%' || c == '@') {
            token = pfk_ir_token(&rest);
            bool is_type = *token.bytes == '"' || pfk_ir_starts(token, "struct.") ||
                           pfk_ir_starts(token, "class.");
            if (c == '%' && !is_type && found.operand_count < MAX_OPERANDS)
                found.operands[found.operand_count++] = token;
        } else if (pfk_scan_number(token.bytes + (c == '-'), &number)) {
            found.constants = 31 * found.constants + (c == '-' ? -number : number);
        } else if (!has_type && is_scalar_type(token)) {
            found.operation += 2 * pfk_ir_stable_hash(token);
            has_type = true;
        }
    }
    if (pfk_ir_is(opcode, "icmp"))
        normalize_comparison(&found, predicate);
    else
        found.operation += pfk_ir_stable_hash(predicate);
    return found;
}

static uint64_t bit_of(uint64_t a, uint64_t b)
{
    return 1ULL << pfk_mix(a, b) % 64;
}

/* These come and go with debug information, inlining and the placing of counters. */
static bool is_incidental(pfk_ir_span opcode, pfk_ir_span intrinsic)
{
    if (intrinsic.size)
        return pfk_ir_starts(intrinsic, "llvm.dbg.") ||
               pfk_ir_starts(intrinsic, "llvm.lifetime.") ||
               pfk_ir_starts(intrinsic, "llvm.experimental.noalias.") ||
               pfk_ir_is(intrinsic, "llvm.assume") || pfk_ir_is(intrinsic, "llvm.pseudoprobe");
    return pfk_ir_is(opcode, "br") || pfk_ir_is(opcode, "phi") || pfk_ir_is(opcode, "alloca") ||
           pfk_ir_is(opcode, "bitcast");
}

void pfk_ir_add_instruction(pfk_fingerprint *block, const pfk_ir_instruction *instruction,
                            pfk_ir_span intrinsic)
{
    if (is_incidental(instruction->opcode, intrinsic))
        return;
    shape found = intrinsic.size ? (shape){pfk_ir_stable_hash(intrinsic)} : shape_of(instruction);
    block->hash = (uint32_t)(block->hash + pfk_mix(found.operation, found.constants));
    block->code |= bit_of(found.operation, found.constants);
}

/* Adds the tree's instructions to the set `*parts`: each with its constants, and with its user. */
/* NOLINTNEXTLINE(misc-no-recursion): no deeper than DEPTH. */
static uint64_t hash_tree(pfk_ir_scope *scope, const pfk_ir_instruction *instruction, uint32_t user,
                          unsigned depth, uint64_t *parts)
{
    shape found = instruction ? shape_of(instruction) : (shape){0};
    uint64_t hash = pfk_mix(found.operation, found.is_address ? 0 : found.constants);
    *parts |= bit_of(pfk_mix(found.operation, found.constants), 0) | bit_of(found.operation, user);
    uint64_t operands = 0;
    for (size_t i = 0; depth > 1 && i < found.operand_count; i++)
        operands += hash_tree(scope, definition_of(scope, found.operands[i]), found.operation,
                              depth - 1, parts);
    return pfk_mix(hash, operands);
}

pfk_fingerprint pfk_ir_value_fingerprint(pfk_ir_scope *scope, pfk_ir_span value, unsigned use)
{
    pfk_fingerprint found = {0};
    const pfk_ir_instruction *definition = value.size ? definition_of(scope, value) : NULL;
    found.hash = (uint32_t)pfk_mix(hash_tree(scope, definition, use, DEPTH, &found.columns), use);
    return found;
}

pfk_fingerprint pfk_ir_condition(pfk_ir_scope *scope, const pfk_ir_instruction *user,
                                 bool *is_negated)
{
    pfk_ir_span value = shape_of(user).operands[0];
    const pfk_ir_instruction *definition = value.size ? definition_of(scope, value) : NULL;
    *is_negated = definition && shape_of(definition).is_negated;
    return pfk_ir_value_fingerprint(scope, value, pfk_ir_is(user->opcode, "switch"));
}
