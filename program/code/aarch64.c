/* Every word is an instruction, and masks tell those that matter apart. */
#include "base/files/cursor.h"
#include "program/code/instructions.h"

enum {
    WORD = 4,
    FRAME_POINTER = 29,
    LINK_REGISTER = 30,
    STACK_POINTER = 31,
    REGISTERS = 32,
    IF_HIGHER_OR_SAME = 2,
    IF_HIGHER = 8,
};

/* The instructions whose bits under `mask` are `value`. */
typedef struct pattern {
    uint32_t mask, value;
} pattern;

static const pattern B = {0xfc000000, 0x14000000}, BL = {0xfc000000, 0x94000000},
                     B_COND = {0xff000000, 0x54000000}, CBZ = {0x7e000000, 0x34000000},
                     TBZ = {0x7e000000, 0x36000000}, BR = {0xfefff000, 0xd61f0000},
                     BLR = {0xfefff000, 0xd63f0000}, RET = {0xfffff000, 0xd65f0000},
                     BRK = {0xffe0001f, 0xd4200000}, UDF = {0xffff0000, 0},
                     NOP = {0xffffffff, 0xd503201f}, HINT = {0xfffff01f, 0xd503201f},
                     ADR = {0x9f000000, 0x10000000}, ADRP = {0x9f000000, 0x90000000},
                     ADD_OR_SUB_IMMEDIATE = {0x1f800000, 0x11000000},
                     CMP_IMMEDIATE = {0x7fc00000, 0x71000000},
                     LOGICAL_IMMEDIATE = {0x1f800000, 0x12000000},
                     MOVE_WIDE = {0x1f800000, 0x12800000}, BITFIELD = {0x1f800000, 0x13000000},
                     MOV_REGISTER = {0x7fe0ffe0, 0x2a0003e0},
                     ADD_REGISTER = {0xff000000, 0x8b000000}, DIVIDE = {0x7fe0f800, 0x1ac00800},
                     MULTIPLY = {0x7f000000, 0x1b000000}, LOAD_OR_STORE = {0x0a000000, 0x08000000},
                     WITH_OFFSET = {0x3b000000, 0x39000000},
                     LOAD_INDEXED = {0x3f200c00, 0x38200800},
                     LOAD_POINTER = {0xffc00000, 0xf9400000}, PAIR = {0x3a000000, 0x28000000},
                     SET_FRAME_POINTER = {0xffc003ff, 0x910003fd};

static bool is(uint32_t word, pattern kind)
{
    return (word & kind.mask) == kind.value;
}

static uint32_t field(uint32_t word, unsigned low, unsigned width)
{
    return word >> low & ((1U << width) - 1);
}

static uint64_t signed_field(uint32_t word, unsigned low, unsigned width)
{
    uint64_t sign = 1ULL << (width - 1);
    return (field(word, low, width) ^ sign) - sign;
}

static unsigned destination(uint32_t word)
{
    return field(word, 0, 5);
}

static unsigned first_source(uint32_t word)
{
    return field(word, 5, 5);
}

/* False if the instruction simply goes on. */
static bool decode_control(uint32_t word, pfk_instruction *out)
{
    if (is(word, B) || is(word, BL)) {
        out->effect = is(word, B) ? PFK_JUMPS : PFK_CALLS;
        out->target = out->address + WORD * signed_field(word, 0, 26);
    } else if (is(word, B_COND) || is(word, CBZ) || is(word, TBZ)) {
        out->effect = PFK_BRANCHES;
        out->target = out->address + WORD * signed_field(word, 5, is(word, TBZ) ? 14 : 19);
        /* The layout decides which way round a condition is tested. */
        out->operation = word & (is(word, B_COND) ? 0xff00000e : CBZ.mask);
        out->quirks |= word >> (is(word, B_COND) ? 0 : 24) & 1 ? PFK_IS_OPPOSITE : 0;
    } else if (is(word, BR) || is(word, BLR)) {
        out->effect = is(word, BR) ? PFK_JUMPS : PFK_CALLS;
    } else if (is(word, RET) || is(word, BRK) || is(word, UDF)) {
        out->effect = PFK_STOPS;
        out->returns = is(word, RET);
    } else if (is(word, NOP)) {
        out->effect = PFK_PADS;
    }
    if (out->target || is(word, B) || is(word, BL))
        out->quirks |= PFK_IS_DIRECT;
    if (out->effect == PFK_CALLS)
        out->operation = BL.value;
    return out->effect != PFK_GOES_ON;
}

/* An address is made in two steps. `pages` holds the first, by register, or 0. */
static void decode_data(uint32_t word, uint64_t pages[REGISTERS], pfk_instruction *out)
{
    uint64_t offset = signed_field(word, 5, 19) << 2 | field(word, 29, 2);
    unsigned base = first_source(word);
    bool adds = is(word, ADD_OR_SUB_IMMEDIATE);
    bool accesses = is(word, LOAD_OR_STORE);
    bool on_stack = (adds || accesses) && (base == STACK_POINTER || base == FRAME_POINTER);
    if (is(word, PAIR) && base == STACK_POINTER && field(word, 22, 1) &&
        field(word, 10, 5) == LINK_REGISTER)
        out->quirks = PFK_POPS;
    if (is(word, DIVIDE))
        out->delay = PFK_DIVIDES;
    else if (is(word, MULTIPLY) || (accesses && base != STACK_POINTER && field(word, 22, 1)))
        out->delay = PFK_MAY_WAIT;
    else if (accesses)
        out->delay = PFK_STORES;
    if (is(word, SET_FRAME_POINTER))
        out->framing = PFK_ENTERS_FRAME;
    else if (accesses && field(word, 22, 1) && !field(word, 26, 1) &&
             (destination(word) == FRAME_POINTER ||
              (is(word, PAIR) && field(word, 10, 5) == FRAME_POINTER)))
        out->framing = PFK_LEAVES_FRAME;
    if (is(word, ADR)) {
        out->reference = out->address + offset;
        out->quirks = PFK_REFERS_BY_DISTANCE;
    } else if ((adds || is(word, WITH_OFFSET)) && pages[base]) {
        out->reference = pages[base] + (field(word, 10, 12) << (adds ? 0 : field(word, 30, 2)));
    } else if (!on_stack && !is(word, ADRP) && !is(word, MOV_REGISTER) && !is(word, HINT)) {
        out->operation = word >> 22 | 1U << 31;
        if (is(word, MOVE_WIDE))
            out->constant = field(word, 5, 18) + 1;
        else if (adds || is(word, WITH_OFFSET) || is(word, LOGICAL_IMMEDIATE) || is(word, BITFIELD))
            out->constant = field(word, 10, 12) + 1;
    }
    pages[destination(word)] = is(word, ADRP) ? (out->address & ~0xfffULL) + (offset << 12) : 0;
}

/* The last pointer that was loaded from a fixed address, on the straight way here. */
typedef struct loaded_pointer {
    unsigned holder; /* a register */
    uint64_t slot;   /* or 0 */
} loaded_pointer;

/* Without a PLT, a call loads its callee from the GOT into a register. */
static void follow_pointer(uint32_t word, loaded_pointer *last, pfk_instruction *out)
{
    if ((is(word, BR) || is(word, BLR)) && first_source(word) == last->holder)
        out->reference = last->slot;
    if (is(word, LOAD_POINTER) && out->reference)
        *last = (loaded_pointer){destination(word), out->reference};
    else if (out->effect > PFK_PADS || destination(word) == last->holder ||
             (is(word, PAIR) && field(word, 10, 5) == last->holder))
        last->slot = 0;
}

static bool decode(const pfk_image *image, const uint8_t *bytes, uint64_t address, size_t size,
                   pfk_instructions *code)
{
    (void)image;
    uint64_t pages[REGISTERS] = {0};
    loaded_pointer pointer = {0};
    for (size_t at = 0; size - at >= WORD; at += WORD) {
        pfk_instruction out = {.address = address + at, .size = WORD};
        uint32_t word = pfk_load_u32(bytes + at);
        if (!decode_control(word, &out))
            decode_data(word, pages, &out);
        follow_pointer(word, &pointer, &out);
        if (!pfk_vec_push(code, out))
            return false;
    }
    return true;
}

static uint32_t word_of(const pfk_image *image, const pfk_instruction *instruction)
{
    size_t size;
    const uint8_t *bytes = pfk_bytes_at(image, instruction->address, &size);
    return size >= WORD ? pfk_load_u32(bytes) : 0;
}

/* Move `*index` back to a near instruction of this kind that sets a register; give it, or 0. */
static uint32_t setter_of(const pfk_image *image, const pfk_instructions *code, size_t *index,
                          unsigned target, pattern kind)
{
    for (size_t i = *index; i-- && *index - i <= PFK_NEAR_JUMP;) {
        uint32_t word = word_of(image, &code->items[i]);
        if (is(word, kind) && destination(word) == target) {
            *index = i;
            return word;
        }
    }
    return 0;
}

/* The address that was last put in a register, or 0. */
static uint64_t address_in(const pfk_image *image, const pfk_instructions *code, size_t index,
                           unsigned target)
{
    for (size_t i = index; i-- && index - i < PFK_FAR_FROM_JUMP;) {
        uint32_t word = code->items[i].reference ? word_of(image, &code->items[i]) : 0;
        if ((is(word, ADR) || is(word, ADD_OR_SUB_IMMEDIATE)) && destination(word) == target)
            return code->items[i].reference;
    }
    return 0;
}

/* "cmp index, #last; b.hi default". */
static uint64_t checked_count(const pfk_image *image, const pfk_instructions *code, size_t index)
{
    size_t guard = pfk_guard_of(code, index);
    uint32_t branch = word_of(image, &code->items[guard]);
    uint32_t condition = field(branch, 0, 4);
    if (!is(branch, B_COND) || (condition != IF_HIGHER && condition != IF_HIGHER_OR_SAME))
        return 0;
    for (size_t i = guard; i-- && guard - i <= PFK_NEAR_JUMP;) {
        uint32_t test = word_of(image, &code->items[i]);
        if (is(test, CMP_IMMEDIATE))
            return field(test, 10, 12) + (condition == IF_HIGHER);
    }
    return 0;
}

/* "ldrb entry, [table, index]; add target, base, entry, lsl #2; br target", in any width. */
static bool find_table(const pfk_image *image, const pfk_instructions *code, size_t index,
                       pfk_jump_table *table)
{
    size_t at_sum = index;
    uint32_t jump = word_of(image, &code->items[index]);
    uint32_t sum = setter_of(image, code, &at_sum, first_source(jump), ADD_REGISTER);
    size_t at_load = at_sum;
    uint32_t load = sum ? setter_of(image, code, &at_load, field(sum, 16, 5), LOAD_INDEXED) : 0;
    if (!load)
        return false;
    bool extends = field(sum, 21, 1);
    *table = (pfk_jump_table){
        .address = address_in(image, code, at_load, first_source(load)),
        .base = address_in(image, code, at_sum, first_source(sum)),
        .count = checked_count(image, code, index),
        .entry_size = 1U << field(load, 30, 2),
        .shift = field(sum, 10, 3),
        .is_signed = field(load, 23, 1) || (extends && field(sum, 15, 1)),
    };
    /* Almost any short entry leads to an instruction, so only a check shows where those end. */
    return table->address && table->base && (table->count || table->entry_size >= WORD);
}

const pfk_architecture pfk_aarch64 = {decode, find_table};
