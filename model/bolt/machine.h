/*
 * A program's machine code as BOLT sees it: its functions, names, blocks and edges. An ELF file
 * gives all of it but BOLT's hashes. A profile by blocks gives those, and only what it lists of the
 * rest. Names are ids in the program's pool. Offsets count from the start of the function.
 */
#ifndef PFK_MODEL_BOLT_MACHINE_H
#define PFK_MODEL_BOLT_MACHINE_H

#include "model/program/program.h"

typedef enum pfk_transfer_kind {
    PFK_TRANSFER_BRANCH, /* within the function, and conditional */
    PFK_TRANSFER_JUMP,   /* within the function; through a table if it is indirect */
    PFK_TRANSFER_CALL,
    PFK_TRANSFER_TAIL_CALL,
    PFK_TRANSFER_RETURN,
} pfk_transfer_kind;

/* An instruction that passes control. */
typedef struct pfk_machine_transfer {
    uint32_t offset, block;
    pfk_transfer_kind kind;
    bool is_indirect, is_conditional;
    bool is_negated; /* its condition is the opposite of a basic one of BOLT's; x86-64 only */
    /* A name and a place; of a direct call or tail call, if known. */
    uint32_t callee, callee_offset;
    uint32_t landing_pad; /* of a call: one more than the block at which exceptions land, or 0 */
} pfk_machine_transfer;

static inline bool pfk_is_call(const pfk_machine_transfer *transfer)
{
    return transfer->kind == PFK_TRANSFER_CALL || transfer->kind == PFK_TRANSFER_TAIL_CALL;
}

/*
 * A switch with more targets than this is wide. In a threaded interpreter every handler ends in the
 * same switch, so wide ones share one successor list, and only their counted edges are worked on.
 */
#define PFK_WIDE_SWITCH 256

typedef struct pfk_machine_block {
    uint32_t offset, size;
    uint32_t last;         /* the offset of its last instruction, from which its edges start */
    uint32_t instructions; /* as BOLT counts them */
    /*
     * Ranges of the function's lists. A conditional branch has its taken edge first, and both may
     * lead to one block. A jump right after such a branch belongs to the same block. More than two
     * successors ascend.
     */
    uint32_t first_successor, successor_count;
    uint32_t first_transfer, transfer_count;
    uint32_t landing_pad;  /* one more than the block at which its calls' exceptions land, or 0 */
    uint32_t leading_nops; /* in bytes */
    uint32_t list_owner; /* one more than the earlier block whose successor list it shares, or 0 */
    uint32_t case_key;   /* a hash of a wide jump table's size and its first entry for this; or 0 */
    bool is_entry, is_landing_pad;
    bool is_unknown;    /* a profile left it out, so that nothing else here is known */
    bool has_open_jump; /* it ends in an indirect jump that was not understood */
    uint64_t hash;      /* BOLT's; from a profile only */
} pfk_machine_block;

/* A no-op, or the instruction before those that end a block. BOLT lets an edge start there too. */
typedef struct pfk_machine_nop {
    uint32_t offset;
} pfk_machine_nop;

/* The part of BOLT's hash of a block that stands for the set of its mnemonics. */
static inline uint16_t pfk_opcode_digest(uint64_t hash)
{
    return (uint16_t)(hash >> 16);
}

typedef struct pfk_fingerprint_source {
    uint32_t function;     /* a name, or 0 if the place is not known */
    uint16_t line, column; /* the line counts from the function's first */
} pfk_fingerprint_source;

/*
 * What a piece of code is recognised by in another build. It runs from the start of a block, or
 * from a call, to the next call or to the end of the block.
 */
typedef struct pfk_machine_fingerprint {
    uint64_t code; /* these two as in a pfk_fingerprint */
    uint32_t hash;
    uint32_t test; /* of its last operation: 16 bits for the kind, above 16 for all of it */
    uint16_t operations;
    uint16_t condition; /* of the branch that ends it, or 0; opposites differ in the lowest bit */
    pfk_fingerprint_source source[2]; /* of its end, and of the call at which that was inlined */
} pfk_machine_fingerprint;

typedef struct pfk_machine_function {
    uint32_t name;          /* the one that BOLT writes */
    uint32_t id;            /* BOLT's number for it */
    uint64_t address, size; /* from an ELF file only */
    uint64_t hash;          /* BOLT's; from a profile only */
    /* By BOLT's index in address order. None for a PLT stub, or where BOLT builds no graph. */
    const pfk_machine_block *blocks;
    const uint32_t *successors;
    const pfk_machine_transfer *transfers; /* block by block, ascending */
    const pfk_machine_nop *nops;           /* ascending */
    uint32_t block_count, transfer_count, nop_count;
    /* From an ELF file only: one for each block's end, then one for each transfer that calls. */
    pfk_machine_fingerprint *fingerprints;
    /* From an ELF file only, if it has blocks: a bit for each offset that starts an instruction. */
    const uint8_t *instruction_starts;
    /* Its other names: symbols at the same address, and "s/file.c/M" for each local "s/N". */
    const uint32_t *aliases;
    uint32_t alias_count;
    /* From an ELF file only: BOLT understands it well enough to optimise it or call it stale. */
    bool is_simple;
} pfk_machine_function;

/* Looking things up. Each gives NULL if there is no such thing. */

/* By a name from any pool: its own or an alias, with or without a suffix like "(*2)". */
const pfk_machine_function *pfk_machine_function_named(const pfk_program *program,
                                                       const pfk_pool *pool, uint32_t name);

/* The one whose code includes this address. */
const pfk_machine_function *pfk_machine_function_at(const pfk_program *program, uint64_t address);

/* The block whose code includes this offset. Offsets and sizes must be known. */
const pfk_machine_block *pfk_machine_block_at(const pfk_machine_function *function,
                                              uint64_t offset);

/* The one that starts exactly at this offset. */
const pfk_machine_transfer *pfk_machine_transfer_at(const pfk_machine_function *function,
                                                    uint64_t offset);

bool pfk_is_nop_position(const pfk_machine_function *function, uint64_t offset);

/* The call or tail call at this offset, if it is in that block. It also serves a profile's. */
const pfk_machine_transfer *pfk_call_in_block(const pfk_machine_function *function, uint32_t block,
                                              uint64_t offset);

/* Whether the callee has the name of a runtime function that never returns. */
bool pfk_calls_noreturn(const pfk_program *program, const pfk_machine_transfer *call);

#define PFK_NO_EDGE UINT32_MAX

/* The first edge from one block to another, as an index in the successors; or PFK_NO_EDGE. */
uint32_t pfk_edge_between(const pfk_machine_function *function, uint32_t from, uint32_t to);

static inline bool pfk_leads_to(const pfk_machine_function *function, uint32_t from, uint32_t to)
{
    return pfk_edge_between(function, from, to) != PFK_NO_EDGE;
}

/* The offset at which fdata has one of a block's edges start. */
uint32_t pfk_source_of_edge(const pfk_machine_function *function, const pfk_machine_block *block,
                            uint32_t edge);

/* The family's `hash_code`. It adds nothing if the program also has source-level functions. */
uint64_t pfk_hash_machine_code(const pfk_program *program, uint64_t hash);

/* Making the list, before the program is finished. False only for lack of memory. */

/*
 * Append a copy of `function`, whose lists must last as long as the program. Functions that have
 * addresses come in their order. A name that an earlier function has stays with that one.
 */
PFK_NODISCARD bool pfk_add_machine_function(pfk_program *program,
                                            const pfk_machine_function *function);

/*
 * Give an empty program what one of BOLT's profiles shows, which by offsets is nothing. Functions
 * come in name order, and of several versions the heaviest first. All blocks have the offset 0, so
 * that those of their calls count from the block. A call with one target is taken for direct.
 */
PFK_NODISCARD bool pfk_add_machine_code_of(pfk_program *program, const pfk_profile *profile,
                                           pfk_error *err);

/* Collects one function's graph. Zero it to start. */
typedef struct pfk_machine_graph {
    PFK_VEC(pfk_machine_block) blocks;
    pfk_ids successors;
    PFK_VEC(pfk_machine_transfer) transfers;
    PFK_VEC(pfk_machine_nop) nops;
} pfk_machine_graph;

/* Give the function a copy of the graph, in `arena`, and leave the graph ready for another. */
PFK_NODISCARD bool pfk_set_machine_graph(pfk_machine_function *function, pfk_machine_graph *graph,
                                         pfk_arena *arena);

void pfk_machine_graph_free(pfk_machine_graph *graph);

#endif
