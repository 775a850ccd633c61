/* x86-64: Zydis decodes, and jump tables are found by matching the code before an indirect jump. */
#include "base/memory/intern.h"
#include "program/code/instructions.h"

#include <Zydis/Zydis.h>

enum {
    STACK_POINTER = 4,
    FRAME_POINTER = 5,
    HAS_SIB = 4,     /* in ModRM's r/m */
    NO_BASE = 5,     /* in r/m or in the SIB's base, with mod 0 */
    IS_REGISTER = 3, /* in mod */
    LOCK = 0xf0,
    NO_TRACK = 0x3e,
    /* The last byte of an opcode. Those of branches have the condition in their lower half. */
    SHORT_JUMP = 0xeb,
    NEAR_JUMP = 0xe9,
    SHORT_BRANCH = 0x70,
    NEAR_BRANCH = 0x80,
};

static ZydisDecoder new_decoder(bool minimal)
{
    ZydisDecoder decoder;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    ZydisDecoderEnableMode(&decoder, ZYDIS_DECODER_MODE_MINIMAL, minimal);
    return decoder;
}

static pfk_effect effect_of(const ZydisDecodedInstruction *decoded)
{
    switch (decoded->mnemonic) {
    case ZYDIS_MNEMONIC_CALL:
        return PFK_CALLS;
    case ZYDIS_MNEMONIC_JMP:
        return PFK_JUMPS;
    case ZYDIS_MNEMONIC_RET:
    case ZYDIS_MNEMONIC_IRETQ:
    case ZYDIS_MNEMONIC_UD1:
    case ZYDIS_MNEMONIC_UD2:
        return PFK_STOPS;
    case ZYDIS_MNEMONIC_NOP:
    case ZYDIS_MNEMONIC_INT3:
        return PFK_PADS;
    default:
        return decoded->raw.imm[0].is_relative ? PFK_BRANCHES : PFK_GOES_ON;
    }
}

/* By name, because Zydis numbers its mnemonics anew in each release. */
static uint32_t operation_of(const ZydisDecodedInstruction *decoded, pfk_effect effect)
{
    switch (decoded->mnemonic) {
    case ZYDIS_MNEMONIC_PUSH:
    case ZYDIS_MNEMONIC_POP:
    case ZYDIS_MNEMONIC_ENDBR64:
        return 0;
    default:
        break;
    }
    if (effect == PFK_PADS || effect == PFK_JUMPS || effect == PFK_STOPS)
        return 0;
    /* The layout decides which way round a condition is tested: the opcode's lowest bit. */
    if (effect == PFK_BRANCHES)
        return 1 + (decoded->opcode & 0xeU);
    const ZydisShortString *name = ZydisMnemonicGetStringWrapped(decoded->mnemonic);
    return (uint32_t)pfk_hash(name->data, name->size) | 1;
}

static void note_constant(const pfk_image *image, uint64_t value, pfk_instruction *out)
{
    if (value >= image->fixed.start && value < image->fixed.end)
        out->reference = value;
    else
        out->constant = out->constant * 31 + (uint32_t)(value ^ value >> 32) + 1;
}

/* Whether the instruction works on the stack, or only on registers. */
static bool note_operands(const pfk_image *image, const ZydisDecodedInstruction *decoded,
                          pfk_instruction *out)
{
    const ZydisDecodedInstructionRaw *raw = &decoded->raw;
    bool has_modrm = decoded->attributes & ZYDIS_ATTRIB_HAS_MODRM;
    bool in_memory = has_modrm && raw->modrm.mod != IS_REGISTER;
    bool extended = decoded->attributes & ZYDIS_ATTRIB_HAS_REX && raw->rex.B;
    unsigned base = in_memory && raw->modrm.rm == HAS_SIB ? raw->sib.base : raw->modrm.rm;
    bool on_stack = has_modrm && !extended && base == STACK_POINTER;
    bool by_distance = in_memory && !raw->modrm.mod && raw->modrm.rm == NO_BASE;
    if (by_distance)
        out->reference = out->address + out->size + (uint64_t)raw->disp.value;
    else if (in_memory && !extended && base == FRAME_POINTER && raw->modrm.mod &&
             raw->disp.value < 0)
        on_stack = true;
    else if (in_memory && !on_stack)
        note_constant(image, (uint64_t)raw->disp.value, out);
    if (raw->imm[0].is_relative)
        out->target = out->address + out->size + raw->imm[0].value.u;
    else if (raw->imm[0].size && (in_memory || !on_stack))
        note_constant(image, raw->imm[0].value.u, out);
    else if (on_stack && !in_memory)
        out->operation = 0;
    if (by_distance && out->reference == out->address + out->size + (uint64_t)raw->disp.value)
        out->quirks |= PFK_REFERS_BY_DISTANCE;
    return on_stack || !in_memory;
}

static bool only_copies(ZydisMnemonic mnemonic)
{
    return mnemonic == ZYDIS_MNEMONIC_MOV || mnemonic == ZYDIS_MNEMONIC_LEA ||
           mnemonic == ZYDIS_MNEMONIC_MOVAPS || mnemonic == ZYDIS_MNEMONIC_MOVAPD ||
           mnemonic == ZYDIS_MNEMONIC_VMOVAPS || mnemonic == ZYDIS_MNEMONIC_VMOVAPD;
}

/* The usual moves to memory, of integers and of vectors. */
static bool only_stores(const ZydisDecodedInstruction *decoded)
{
    if (decoded->opcode_map == ZYDIS_OPCODE_MAP_DEFAULT)
        return (decoded->opcode | 1) == 0x89 || (decoded->opcode | 1) == 0xc7;
    return decoded->opcode == 0x11 || decoded->opcode == 0x29 || decoded->opcode == 0x7f;
}

static pfk_delay delay_of(const ZydisDecodedInstruction *decoded)
{
    switch (decoded->mnemonic) {
    case ZYDIS_MNEMONIC_DIV:
    case ZYDIS_MNEMONIC_IDIV:
    case ZYDIS_MNEMONIC_DIVSS:
    case ZYDIS_MNEMONIC_DIVSD:
    case ZYDIS_MNEMONIC_VDIVSS:
    case ZYDIS_MNEMONIC_VDIVSD:
    case ZYDIS_MNEMONIC_SQRTSD:
    case ZYDIS_MNEMONIC_VSQRTSD:
        return PFK_DIVIDES;
    case ZYDIS_MNEMONIC_MUL:
    case ZYDIS_MNEMONIC_IMUL:
    case ZYDIS_MNEMONIC_MULSD:
    case ZYDIS_MNEMONIC_VMULSD:
        return PFK_MAY_WAIT;
    case ZYDIS_MNEMONIC_LEA:
    case ZYDIS_MNEMONIC_NOP:
        return PFK_QUICK;
    case ZYDIS_MNEMONIC_PUSH:
    case ZYDIS_MNEMONIC_POP:
        return PFK_STORES;
    default:
        if (!(decoded->attributes & ZYDIS_ATTRIB_HAS_MODRM) ||
            decoded->raw.modrm.mod == IS_REGISTER)
            return PFK_QUICK;
        return decoded->attributes & ZYDIS_ATTRIB_HAS_LOCK ? PFK_DIVIDES
               : only_stores(decoded)                      ? PFK_STORES
                                                           : PFK_MAY_WAIT;
    }
}

/* "mov %rsp, %rbp" in its two encodings; "pop %rbp" and "leave". */
static pfk_framing framing_of(const uint8_t *bytes, size_t size)
{
    if (size == 3 && (!memcmp(bytes, "\x48\x89\xe5", 3) || !memcmp(bytes, "\x48\x8b\xec", 3)))
        return PFK_ENTERS_FRAME;
    return *bytes == 0x5d || *bytes == 0xc9 ? PFK_LEAVES_FRAME : PFK_KEEPS_FRAME;
}

static uint8_t quirks_of(const ZydisDecodedInstruction *decoded, uint8_t first_byte)
{
    switch (decoded->mnemonic) {
    case ZYDIS_MNEMONIC_POP:
    case ZYDIS_MNEMONIC_LEAVE:
        return PFK_POPS;
    case ZYDIS_MNEMONIC_HLT:
        return PFK_HALTS;
    case ZYDIS_MNEMONIC_LOOP:
    case ZYDIS_MNEMONIC_LOOPE:
    case ZYDIS_MNEMONIC_LOOPNE:
    case ZYDIS_MNEMONIC_JECXZ:
    case ZYDIS_MNEMONIC_JRCXZ:
        return PFK_HAS_NO_LONG_FORM;
    case ZYDIS_MNEMONIC_JNZ:
    case ZYDIS_MNEMONIC_JNL:
    case ZYDIS_MNEMONIC_JLE:
    case ZYDIS_MNEMONIC_JNB:
    case ZYDIS_MNEMONIC_JBE:
    case ZYDIS_MNEMONIC_JNS:
    case ZYDIS_MNEMONIC_JNP:
    case ZYDIS_MNEMONIC_JNO:
        return PFK_IS_DIRECT | PFK_IS_NEGATED;
    default:
        return first_byte == LOCK                ? PFK_STARTS_WITH_LOCK
               : decoded->raw.imm[0].is_relative ? PFK_IS_DIRECT
                                                 : 0;
    }
}

/* `out` has its address and is otherwise zero. A copy would wait for each of its small fields. */
static void decode_one(const ZydisDecoder *decoder, const pfk_image *image, const uint8_t *bytes,
                       size_t size, pfk_instruction *out)
{
    ZydisDecodedInstruction decoded;
    if (!ZYAN_SUCCESS(ZydisDecoderDecodeInstruction(decoder, NULL, bytes, size, &decoded))) {
        out->size = 1;
        out->effect = PFK_UNDECODED;
        return;
    }
    pfk_effect effect = effect_of(&decoded);
    out->operation = operation_of(&decoded, effect);
    out->size = decoded.length;
    out->effect = (uint8_t)effect;
    out->quirks = quirks_of(&decoded, *bytes);
    out->quirks |= effect == PFK_BRANCHES && decoded.opcode & 1 ? PFK_IS_OPPOSITE : 0;
    out->returns =
        decoded.mnemonic == ZYDIS_MNEMONIC_RET || decoded.mnemonic == ZYDIS_MNEMONIC_IRETQ;
    bool is_local = note_operands(image, &decoded, out);
    out->delay = (uint8_t)delay_of(&decoded);
    out->framing = (uint8_t)framing_of(bytes, decoded.length);
    if (is_local && !out->constant && only_copies(decoded.mnemonic))
        out->operation = 0;
}

static bool decode(const pfk_image *image, const uint8_t *bytes, uint64_t address, size_t size,
                   pfk_instructions *code)
{
    ZydisDecoder decoder = new_decoder(true);
    for (size_t at = 0; at < size; at += code->items[code->count++].size) {
        if (!pfk_vec_reserve(code, 1))
            return false;
        code->items[code->count] = (pfk_instruction){address + at};
        decode_one(&decoder, image, bytes + at, size - at, &code->items[code->count]);
    }
    return true;
}

/* An instruction with its operands. */
typedef struct detail {
    ZydisDecodedInstruction is;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
} detail;

static bool look_at(const pfk_image *image, const pfk_instruction *instruction, detail *out)
{
    ZydisDecoder decoder = new_decoder(false);
    size_t size;
    const uint8_t *bytes = pfk_bytes_at(image, instruction->address, &size);
    return ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, bytes, size, &out->is, out->operands));
}

static ZydisRegister register_of(const detail *instruction, size_t operand)
{
    return operand < instruction->is.operand_count_visible &&
                   instruction->operands[operand].type == ZYDIS_OPERAND_TYPE_REGISTER
               ? instruction->operands[operand].reg.value
               : ZYDIS_REGISTER_NONE;
}

/* "table(,%index,8)", in code that is not position-independent. */
static bool is_absolute_table(const ZydisDecodedOperand *operand, pfk_jump_table *table)
{
    if (operand->type != ZYDIS_OPERAND_TYPE_MEMORY || operand->mem.base != ZYDIS_REGISTER_NONE ||
        operand->mem.scale != sizeof(uint64_t))
        return false;
    *table = (pfk_jump_table){(uint64_t)operand->mem.disp.value, .entry_size = sizeof(uint64_t)};
    return true;
}

static bool writes(const detail *instruction, ZydisRegister whole)
{
    for (size_t i = 0; i < instruction->is.operand_count; i++) {
        const ZydisDecodedOperand *operand = &instruction->operands[i];
        if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER &&
            operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE &&
            ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, operand->reg.value) ==
                whole)
            return true;
    }
    return false;
}

/* Move `*index` back, in address order, to the last instruction that writes either register. */
static bool find_writer(const pfk_image *image, const pfk_instructions *code, size_t *index,
                        size_t reach, ZydisRegister one, ZydisRegister other, detail *writer)
{
    for (size_t i = *index; i-- && *index - i <= reach;) {
        if (look_at(image, &code->items[i], writer) &&
            (writes(writer, one) || writes(writer, other))) {
            *index = i;
            return true;
        }
    }
    return false;
}

typedef enum jump_shape {
    UNKNOWN_SHAPE,
    ABSOLUTE_ENTRY, /* of `table` */
    SUM,            /* of a relative table's base and an entry, by the instruction in `step` */
} jump_shape;

/* Move `*index` from the indirect jump in `step` back to where its target is made. */
static jump_shape shape_of_jump(const pfk_image *image, const pfk_instructions *code, size_t *index,
                                size_t reach, detail *step, pfk_jump_table *table)
{
    ZydisRegister target = register_of(step, 0);
    if (target && !find_writer(image, code, index, reach, target, target, step))
        return UNKNOWN_SHAPE;
    if (step->is.mnemonic == ZYDIS_MNEMONIC_ADD)
        return SUM;
    bool loads = !target || step->is.mnemonic == ZYDIS_MNEMONIC_MOV;
    return loads && is_absolute_table(&step->operands[target ? 1 : 0], table) ? ABSOLUTE_ENTRY
                                                                              : UNKNOWN_SHAPE;
}

/* "lea table(%rip), %base", where the table's first entry leads into this code. */
static bool loads_table(const pfk_image *image, const pfk_instructions *code, size_t index,
                        const detail *sum, pfk_jump_table *table)
{
    const pfk_instruction *load = &code->items[index];
    detail lea;
    if (!load->reference || load->effect != PFK_GOES_ON)
        return false;
    *table = pfk_relative_table(load->reference);
    return pfk_instruction_at(code, pfk_table_target(image, table, 0)) < code->count &&
           look_at(image, load, &lea) && lea.is.mnemonic == ZYDIS_MNEMONIC_LEA &&
           (register_of(&lea, 0) == register_of(sum, 0) ||
            register_of(&lea, 0) == register_of(sum, 1));
}

/* "add %base, %entry" at `index`. The block that sets the base may be laid out after it. */
static bool find_relative_table(const pfk_image *image, const pfk_instructions *code, size_t index,
                                const detail *sum, pfk_jump_table *table)
{
    for (size_t i = index; i-- && index - i < PFK_FAR_FROM_JUMP;)
        if (loads_table(image, code, i, sum, table))
            return true;
    for (size_t i = index; i < code->count && i - index < PFK_FAR_FROM_JUMP; i++)
        if (loads_table(image, code, i, sum, table))
            return true;
    return false;
}

/* "cmp $last, %index; ja default". */
static uint64_t checked_count(const pfk_image *image, const pfk_instructions *code, size_t index)
{
    size_t guard = pfk_guard_of(code, index);
    detail branch;
    detail test;
    if (!guard || !look_at(image, &code->items[guard], &branch) ||
        (branch.is.mnemonic != ZYDIS_MNEMONIC_JNBE && branch.is.mnemonic != ZYDIS_MNEMONIC_JNB))
        return 0;
    for (size_t i = guard; i-- && guard - i <= PFK_NEAR_JUMP;) {
        if (!look_at(image, &code->items[i], &test) || !test.is.cpu_flags ||
            !test.is.cpu_flags->modified)
            continue;
        bool compares =
            test.is.mnemonic == ZYDIS_MNEMONIC_CMP || test.is.mnemonic == ZYDIS_MNEMONIC_SUB;
        if (!compares || test.operands[1].type != ZYDIS_OPERAND_TYPE_IMMEDIATE)
            return 0;
        uint64_t limit =
            test.operands[1].imm.value.u & (test.is.operand_width == 8 ? 0xff : 0xffff);
        return limit + (branch.is.mnemonic == ZYDIS_MNEMONIC_JNBE);
    }
    return 0;
}

static bool find_table(const pfk_image *image, const pfk_instructions *code, size_t index,
                       pfk_jump_table *table)
{
    detail step;
    size_t first = index;
    jump_shape shape = look_at(image, &code->items[index], &step)
                           ? shape_of_jump(image, code, &first, PFK_NEAR_JUMP, &step, table)
                           : UNKNOWN_SHAPE;
    if (!shape || (shape == SUM && !find_relative_table(image, code, first, &step, table)))
        return false;
    table->count = checked_count(image, code, index);
    return true;
}

/*
 * "lea table(%rip), %base; movslq (%base,%index,4), %entry", before their sum at `source->first`.
 */
static bool find_relative_source(const pfk_image *image, const pfk_instructions *code,
                                 const detail *sum, pfk_jump_source *source)
{
    ZydisRegister left = register_of(sum, 0);
    ZydisRegister right = register_of(sum, 1);
    detail step;
    if (!right || right == left ||
        !find_writer(image, code, &source->first, PFK_FAR_FROM_JUMP, left, right, &step) ||
        step.is.mnemonic != ZYDIS_MNEMONIC_MOVSXD ||
        step.operands[1].type != ZYDIS_OPERAND_TYPE_MEMORY)
        return false;
    ZydisRegister base = register_of(&step, 0) == left ? right : left;
    ZydisDecodedOperandMem entry = step.operands[1].mem;
    if (entry.base != base || entry.scale != sizeof(int32_t) || entry.disp.value ||
        !find_writer(image, code, &source->first, PFK_FAR_FROM_JUMP, base, base, &step))
        return false;
    const pfk_instruction *load = &code->items[source->first];
    source->table = pfk_relative_table(load->reference);
    return step.is.mnemonic == ZYDIS_MNEMONIC_LEA && load->quirks & PFK_REFERS_BY_DISTANCE;
}

static bool find_source(const pfk_image *image, const pfk_instructions *code, size_t index,
                        pfk_jump_source *source)
{
    const pfk_instruction *jump = &code->items[index];
    *source = (pfk_jump_source){{jump->reference}, index};
    detail step;
    if (jump->quirks & PFK_REFERS_BY_DISTANCE)
        return true;
    if (!look_at(image, jump, &step))
        return false;
    /* LLVM reads "notrack" as a segment, and BOLT follows no address that has one. */
    if (!register_of(&step, 0) && step.is.raw.prefix_count &&
        step.is.raw.prefixes[0].value == NO_TRACK)
        return false;
    jump_shape shape =
        shape_of_jump(image, code, &source->first, PFK_FAR_FROM_JUMP, &step, &source->table);
    return shape == SUM ? find_relative_source(image, code, &step, source)
                        : shape == ABSOLUTE_ENTRY;
}

static bool may_jump_into(const uint8_t *bytes, uint64_t address, size_t size, pfk_range places)
{
    for (size_t at = 1; at < size; at++) {
        uint8_t opcode = bytes[at - 1];
        bool is_near = opcode == NEAR_JUMP || (opcode & 0xf0) == NEAR_BRANCH;
        unsigned width = is_near ? sizeof(int32_t) : sizeof(int8_t);
        if ((is_near || opcode == SHORT_JUMP || (opcode & 0xf0) == SHORT_BRANCH) &&
            width <= size - at &&
            address + at + width + pfk_load_integer(bytes + at, width, true) - places.start <
                places.end - places.start)
            return true;
    }
    return false;
}

const pfk_architecture pfk_x86_64 = {decode, find_table, find_source, may_jump_into};
