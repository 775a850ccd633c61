/*
 * The linear-sweep disassembly of one function, with its jump tables and landing pads. Its blocks
 * cannot be made at once, since other functions add entries to it, and their jump tables show where
 * its own end.
 */
#ifndef PFK_PROGRAM_BOLT_DISASSEMBLY_H
#define PFK_PROGRAM_BOLT_DISASSEMBLY_H

#include "base/memory/table.h"
#include "program/bolt/discovery.h"
#include "program/elf/unwind.h"

typedef enum pfk_insn_kind {
    PFK_INSN_PLAIN,
    PFK_INSN_CALL,
    /* The rest end a block. */
    PFK_INSN_BRANCH,
    PFK_INSN_JUMP,
    PFK_INSN_INDIRECT_JUMP,
    PFK_INSN_RETURN,
    PFK_INSN_TRAP,
} pfk_insn_kind;

/* One instruction, as LLVM divides them. */
typedef struct pfk_insn {
    uint64_t value; /* if it is plain, its pfk_hash_instruction(); else its target, or 0 */
    uint32_t offset;
    uint8_t kind; /* a pfk_insn_kind */
    bool is_indirect : 1, pops : 1, is_negated : 1, is_opposite : 1, pads : 1;
    uint16_t operation; /* a digest of the instruction's */
} pfk_insn;

/* A jump table or a pointer that the function jumps through. */
typedef struct pfk_dispatch {
    pfk_jump_table table; /* with a count of 0 if it is no jump table, but points to functions */
    uint32_t jump;        /* the jump's offset, or PFK_NO_JUMP if none is known to use the table */
    uint32_t start;       /* the offset from which the code shows that */
} pfk_dispatch;

#define PFK_NO_JUMP UINT32_MAX

/* A function has no instructions if it was not decoded, or if BOLT gives up on it. */
typedef struct pfk_disassembly {
    const pfk_insn *insns;
    pfk_dispatch *dispatches; /* those with a jump ascend by it */
    const pfk_landing *landings;
    uint32_t insn_count, dispatch_count, landing_count;
    bool is_done;
    bool has_edges_between_fragments; /* by a jump table or an exception */
} pfk_disassembly;

/* One thread's memory. Zero it to start. */
typedef struct pfk_disassembler {
    pfk_arena arena;               /* holds what disassemblies point to */
    pfk_flagged_addresses flagged; /* what the code says of addresses in any function */
    pfk_instructions code;
    PFK_VEC(pfk_insn) insns;
    PFK_VEC(pfk_dispatch) dispatches;
    pfk_landings landings;
    pfk_table wide_tables;
} pfk_disassembler;

/* Of the machine function with this index. */
PFK_NODISCARD bool pfk_disassemble(pfk_disassembler *self, const pfk_discovery *discovery,
                                   size_t index, pfk_disassembly *disassembly, pfk_error *err);
void pfk_disassembler_free(pfk_disassembler *self);

/* The index of the instruction at an offset, or the number of instructions. */
size_t pfk_insn_at(const pfk_disassembly *disassembly, uint64_t offset);

#endif
