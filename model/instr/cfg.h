/*
 * The control-flow graph of an instrumented function as the compiler saw it when it placed the
 * counters. It says what each counter and value site of a record means.
 */
#ifndef PFK_MODEL_INSTR_CFG_H
#define PFK_MODEL_INSTR_CFG_H

#include "model/instr/program.h"

#define PFK_NO_INDEX UINT32_MAX

/* What can be recognised in another version. `operand` is PFK_NO_INDEX unless it is given here. */
typedef enum pfk_operation_kind {
    PFK_OP_CALL,           /* the callee, named as its record is */
    PFK_OP_INDIRECT_CALL,  /* the index of its value site, if it has one */
    PFK_OP_MEMORY_SIZE,    /* the same, for the length of a memcpy or the like */
    PFK_OP_VTABLE,         /* the same */
    PFK_OP_SELECT,         /* the counter of how often its condition holds */
    PFK_OP_NEGATED_SELECT, /* the counter of how often it does not */
    /* The terminators. A block's last operation is one, and no other is. */
    PFK_OP_JUMP,
    PFK_OP_BRANCH, /* to the first of two edges if its condition holds */
    PFK_OP_SWITCH, /* the first edge is the default */
    PFK_OP_INVOKE, /* the second of two edges unwinds */
    PFK_OP_RETURN,
    PFK_OP_ABORT, /* it is unreachable, or passes an exception on */
    PFK_OP_KINDS,
} pfk_operation_kind;

typedef struct pfk_operation {
    pfk_operation_kind kind;
    uint32_t operand;
    /*
     * `hash` is of the condition, or without one of the block. `code` is the set of the block's
     * instructions, and `columns` that of those which compute the condition. A jump in an otherwise
     * empty block has zeros. Descriptions store these, so how they are computed must not change.
     */
    pfk_fingerprint fingerprint;
} pfk_operation;

typedef struct pfk_counted_edge {
    uint32_t to;
    uint32_t label; /* a hash of the value of a switch's case; else 0 */
} pfk_counted_edge;

typedef struct pfk_counted_block {
    uint32_t counter; /* or PFK_NO_INDEX */
    uint32_t first_operation, operation_count;
    uint32_t first_edge, edge_count;
} pfk_counted_block;

typedef struct pfk_instr_cfg {
    pfk_instr_key key;
    const pfk_counted_block *blocks; /* in the compiler's order, the entry first */
    const pfk_operation *operations;
    const pfk_counted_edge *edges;
    uint32_t block_count, operation_count, edge_count;
    uint64_t rank; /* of several with one name and hash, the lowest is kept */
} pfk_instr_cfg;

static inline const pfk_operation *pfk_terminator_of(const pfk_instr_cfg *cfg, size_t block)
{
    return &cfg->operations[cfg->blocks[block].first_operation +
                            cfg->blocks[block].operation_count - 1];
}

/* The kind of value that an operation's site records, or PFK_VALUE_KINDS if it has no site. */
static inline unsigned pfk_value_kind_of(const pfk_operation *operation)
{
    bool has_site = operation->kind >= PFK_OP_INDIRECT_CALL && operation->kind <= PFK_OP_VTABLE &&
                    operation->operand != PFK_NO_INDEX;
    return has_site ? (unsigned)operation->kind - PFK_OP_INDIRECT_CALL : PFK_VALUE_KINDS;
}

static inline bool pfk_is_select(const pfk_operation *operation)
{
    return operation->kind == PFK_OP_SELECT || operation->kind == PFK_OP_NEGATED_SELECT;
}

/* Collects one graph, block by block. Zero it to start. */
typedef struct pfk_cfg_draft {
    PFK_VEC(pfk_counted_block) blocks;
    PFK_VEC(pfk_operation) operations;
    PFK_VEC(pfk_counted_edge) edges;
} pfk_cfg_draft;

/* The operations and edges added since the last block make another. False for lack of memory. */
PFK_NODISCARD bool pfk_close_counted_block(pfk_cfg_draft *draft, uint32_t counter);

/* The draft as a graph that borrows from it. */
pfk_instr_cfg pfk_drafted_cfg(const pfk_cfg_draft *draft, const pfk_instr_key *key);

void pfk_cfg_draft_free(pfk_cfg_draft *draft);

/* What is wrong with a graph, or NULL. */
const char *pfk_instr_cfg_fault(const pfk_instr_cfg *cfg);

/*
 * Give an unfinished program a copy of a faultless graph, unless it has one of that name and hash
 * with a lower rank. False for lack of memory.
 */
PFK_NODISCARD bool pfk_add_instr_cfg(pfk_program *program, const pfk_instr_cfg *cfg);

/*
 * After the last of them: make the program's `instrumented`, with these flags, and put the graphs
 * in the order of its records. Does nothing if there are none. False for lack of memory.
 */
PFK_NODISCARD bool pfk_finish_instr_cfgs(pfk_program *program, uint32_t flags);

#endif
