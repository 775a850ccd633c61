/* Machine instructions, reduced to what they mean for control flow and for fingerprints. */
#ifndef PFK_PROGRAM_CODE_INSTRUCTIONS_H
#define PFK_PROGRAM_CODE_INSTRUCTIONS_H

#include "program/elf/image.h"

typedef enum pfk_effect {
    PFK_GOES_ON,
    PFK_PADS,
    PFK_CALLS,
    PFK_BRANCHES, /* or goes on */
    PFK_JUMPS,
    PFK_STOPS, /* a return or a trap */
    PFK_UNDECODED,
} pfk_effect;

/* What may hold up the instructions that follow. */
typedef enum pfk_delay {
    PFK_QUICK,
    PFK_STORES,   /* or pushes or pops */
    PFK_MAY_WAIT, /* it loads or multiplies */
    PFK_DIVIDES,  /* or locks memory */
} pfk_delay;

/* What an instruction does to the frame pointer, by which stacks are walked. */
typedef enum pfk_framing {
    PFK_KEEPS_FRAME,
    PFK_ENTERS_FRAME, /* it points it at the function's own frame */
    PFK_LEAVES_FRAME, /* it restores the caller's */
} pfk_framing;

/* What BOLT's view of code depends on, besides the effect. */
enum pfk_quirk {
    PFK_REFERS_BY_DISTANCE = 1, /* `reference` is surely an address, not a constant */
    PFK_STARTS_WITH_LOCK = 2,   /* which LLVM takes for an instruction of its own */
    PFK_POPS = 4,               /* as an epilogue does */
    PFK_HALTS = 8,
    PFK_HAS_NO_LONG_FORM = 16, /* a branch that BOLT cannot rewrite */
    PFK_IS_DIRECT = 32,        /* it has a target, though that of a missing weak symbol is 0 */
    PFK_IS_NEGATED = 64,   /* a branch on the opposite of a condition that BOLT takes as basic */
    PFK_IS_OPPOSITE = 128, /* of two branches with one operation, it is the second kind */
};

typedef struct pfk_instruction {
    uint64_t address;
    uint64_t target;    /* of a direct call, branch or jump; else 0 */
    uint64_t reference; /* the address that it computes or reads from, if that is fixed; else 0 */
    /* These two leave out what changes from build to build: registers, the stack, addresses. */
    uint32_t operation; /* 0 if it only moves values about */
    uint32_t constant;
    uint8_t size;
    uint8_t effect;  /* a pfk_effect */
    uint8_t delay;   /* a pfk_delay */
    uint8_t framing; /* a pfk_framing */
    uint8_t quirks;  /* of pfk_quirk */
    bool returns;
} pfk_instruction;

typedef PFK_VEC(pfk_instruction) pfk_instructions;

/* Entry i leads to `base` + (its value << `shift`). */
typedef struct pfk_jump_table {
    uint64_t address, base;
    uint64_t count; /* 0 if no bounds check says */
    unsigned entry_size, shift;
    bool is_signed;
} pfk_jump_table;

/* The usual one of position-independent code on x86-64: distances from its own start. */
static inline pfk_jump_table pfk_relative_table(uint64_t address)
{
    return (pfk_jump_table){address, address, .entry_size = sizeof(int32_t), .is_signed = true};
}

enum {
    PFK_MAX_TABLE_SIZE = 1 << 16, /* entries */
    /* How many instructions before its jump a table's entry is loaded and its index checked... */
    PFK_NEAR_JUMP = 12,
    /* ...and how far away its address may have been computed, outside a loop. */
    PFK_FAR_FROM_JUMP = 4096,
};

/* Where an indirect jump reads its target, if it has one of the few shapes that BOLT knows. */
typedef struct pfk_jump_source {
    pfk_jump_table table; /* without an entry size, it is a single pointer */
    size_t first;         /* the earliest instruction of the shape */
} pfk_jump_source;

typedef struct pfk_architecture {
    /* Append the instructions in `size` bytes. False for lack of memory. */
    bool (*decode)(const pfk_image *image, const uint8_t *bytes, uint64_t address, size_t size,
                   pfk_instructions *code);
    /* Whether the indirect jump at `index` goes through a table. */
    bool (*find_table)(const pfk_image *image, const pfk_instructions *code, size_t index,
                       pfk_jump_table *table);
    /* The narrower search that BOLT makes. NULL where it follows no indirect jump. */
    bool (*find_source)(const pfk_image *image, const pfk_instructions *code, size_t index,
                        pfk_jump_source *source);
    /* A quick guess that errs towards yes, without decoding. NULL where decoding is as quick. */
    bool (*may_jump_into)(const uint8_t *bytes, uint64_t address, size_t size, pfk_range places);
} pfk_architecture;

extern const pfk_architecture pfk_x86_64, pfk_aarch64;

static inline const pfk_architecture *pfk_architecture_of(const pfk_image *image)
{
    return image->is_aarch64 ? &pfk_aarch64 : &pfk_x86_64;
}

/* Append the instructions of a range, as far as it is code. False for lack of memory. */
PFK_NODISCARD bool pfk_decode(const pfk_image *image, uint64_t start, uint64_t end,
                              pfk_instructions *code);

/* The index of the instruction at `address` in ascending code, or the number of instructions. */
size_t pfk_instruction_at(const pfk_instructions *code, uint64_t address);

/* Where an entry leads, or 0 if it is not in the file. */
uint64_t pfk_table_target(const pfk_image *image, const pfk_jump_table *table, uint64_t entry);

/* The last conditional branch on the straight way to `index`, if it is near; else 0. */
size_t pfk_guard_of(const pfk_instructions *code, size_t index);

/* What an instruction adds to the hash of a pfk_fingerprint, or 0 if it has no part in one. */
uint64_t pfk_hash_instruction(const pfk_image *image, const pfk_instruction *instruction);

#endif
