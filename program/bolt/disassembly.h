/*
 * One function's code, in brief. Its blocks cannot be made at once, since other functions add
 * entries to it, and their jump tables show where its own end.
 */
#ifndef PFK_PROGRAM_BOLT_DISASSEMBLY_H
#define PFK_PROGRAM_BOLT_DISASSEMBLY_H

#include "base/memory/table.h"
#include "program/bolt/discovery.h"
#include "program/elf/unwind.h"

typedef enum pfk_step_kind {
    PFK_STEP_PLAIN,
    PFK_STEP_CALL,
    /* The rest end a block. */
    PFK_STEP_BRANCH,
    PFK_STEP_JUMP,
    PFK_STEP_INDIRECT_JUMP,
    PFK_STEP_RETURN,
    PFK_STEP_TRAP,
} pfk_step_kind;

/* One instruction, as LLVM divides them. */
typedef struct pfk_step {
    uint64_t value; /* if it is plain, its pfk_hash_instruction(); else its target, or 0 */
    uint32_t offset;
    uint8_t kind; /* a pfk_step_kind */
    bool is_indirect : 1, pops : 1, is_negated : 1, is_opposite : 1, pads : 1;
    uint16_t operation; /* a digest of the instruction's */
} pfk_step;

/* What the function reads an address to jump to from. */
typedef struct pfk_dispatch {
    pfk_jump_table table; /* with a count of 0 if it is no jump table, but points to functions */
    uint32_t jump;        /* the jump's offset, or PFK_NO_JUMP if none is known to use the table */
    uint32_t start;       /* the offset from which the code shows that */
} pfk_dispatch;

#define PFK_NO_JUMP UINT32_MAX

/* A function has no steps if it was not decoded, or if BOLT gives up on it. */
typedef struct pfk_outline {
    const pfk_step *steps;
    pfk_dispatch *dispatches; /* those with a jump ascend by it */
    const pfk_landing *landings;
    uint32_t step_count, dispatch_count, landing_count;
    bool is_done;
    bool is_tangled; /* a jump table or an exception leads from one part of its family to another */
} pfk_outline;

/* One thread's memory. Zero it to start. */
typedef struct pfk_outliner {
    pfk_arena arena;         /* holds what outlines point to */
    pfk_landmarks landmarks; /* what the code says of places in any function */
    pfk_instructions code;
    PFK_VEC(pfk_step) steps;
    PFK_VEC(pfk_dispatch) dispatches;
    pfk_landings landings;
    pfk_table wide_tables;
} pfk_outliner;

/* Of the machine function with this index. */
PFK_NODISCARD bool pfk_make_outline(pfk_outliner *self, const pfk_census *census, size_t index,
                                    pfk_outline *outline, pfk_error *err);
void pfk_outliner_free(pfk_outliner *self);

/* The index of the step at an offset, or the number of steps. */
size_t pfk_step_at(const pfk_outline *outline, uint64_t offset);

#endif
