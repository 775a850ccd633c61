/* What is at each address of a binary's code. Code is decoded when it is first asked about. */
#ifndef PFK_GENERATE_COUNT_CODE_MAP_H
#define PFK_GENERATE_COUNT_CODE_MAP_H

#include "base/memory/table.h"
#include "program/elf/symbol_index.h"

#include <profkit/generate.h>

/* A program counter, counted from just below the start of the code. */
typedef uint32_t pfk_pc;

enum {
    PFK_OUTSIDE,   /* any address at which no instruction of the binary starts */
    PFK_LOST_CALL, /* stands for the call before a return address that has none */
    PFK_FIRST_PC,
};

/* Each byte of code has a mark: its kind in the low bits, then the flags below. 0 is not yet
 * decoded. */
typedef enum pfk_mark_kind {
    PFK_NOT_CODE = 1, /* the PLT too */
    PFK_MID_INSTRUCTION,
    PFK_PLAIN,
    PFK_INDIRECT_JUMP,
    /* These end a range. */
    PFK_DIRECT_JUMP,
    PFK_CALL,
    PFK_RETURN,
} pfk_mark_kind;

enum {
    PFK_KIND_BITS = 7,
    PFK_IN_PROLOGUE = 8, /* or an epilogue: the frame pointer is the caller's */
    PFK_DESCRIBED = 16,  /* by debug information or probes */
    PFK_IS_PATCHED = 32, /* a kernel may run other instructions in its place, or a NOP */
    PFK_RUN_SHIFT = 6, /* above: this many bytes follow without an instruction that ends a range */
};

/* Any number of threads may use it at once. */
typedef struct pfk_code_map {
    const pfk_symbol_index *symbol_index;
    bool by_probe;
    /* Count traces instead of ranges and branches. Then all code counts, described or not. */
    bool counts_traces;
    uint64_t origin; /* the address of pc 0 */
    pfk_pc end;
    _Atomic uint32_t *marks; /* by pc */
    atomic_bool failed;      /* memory ran out, so some code was taken for none */
    /* By address. */
    PFK_VEC(pfk_sort_item) starts; /* where decoding starts afresh */
    PFK_VEC(pfk_sort_item) ranges; /* of functions: indices of the function and of the range */
    pfk_table patched;     /* by one of the two below, and an address: what a kernel may rewrite */
    uint64_t return_thunk; /* or 0: a kernel may replace a jump to there by a return */
} pfk_code_map;

enum {
    PFK_PATCHED_AT = 1, /* the instruction there */
    PFK_PATCHED_TO,     /* any call or jump to there */
};

/* The addresses that its executable sections span. The end is 0 if it has none. */
pfk_range pfk_extent_of_code(const pfk_elf *file);

/* `code` spans the addresses that get a pc. Free the map whatever this returns. */
PFK_NODISCARD bool pfk_map_code(pfk_code_map *map, const pfk_symbol_index *symbol_index,
                                pfk_range code, const pfk_generate_options *options,
                                pfk_error *err);
void pfk_code_map_free(pfk_code_map *map);

/* For a kernel, before any code is asked about: mark what it may rewrite. */
PFK_NODISCARD bool pfk_find_kernel_patches(pfk_code_map *map, const pfk_elf *file,
                                           const pfk_elf *debug, pfk_error *err);

/* The range of a function that holds a pc: an item of `ranges`, or NULL. */
const pfk_sort_item *pfk_function_range_at(const pfk_code_map *map, pfk_pc pc);

static inline const pfk_binary_function *pfk_binary_function_of(const pfk_code_map *map,
                                                                const pfk_sort_item *range)
{
    return &map->symbol_index->binary_functions.items[range->value >> 32];
}

static inline pfk_range pfk_addresses_of(const pfk_code_map *map, const pfk_sort_item *range)
{
    return map->symbol_index->ranges.items[(uint32_t)range->value];
}

/* PFK_OUTSIDE if the address is not within the code. */
static inline pfk_pc pfk_pc_of(const pfk_code_map *map, uint64_t address)
{
    uint64_t pc = address - map->origin;
    return pc >= PFK_FIRST_PC && pc < map->end ? (pfk_pc)pc : PFK_OUTSIDE;
}

/*
 * Whether an address follows the code so closely that no library lies there. BOLT puts the
 * functions that it has rewritten there.
 */
static inline bool pfk_is_just_past_code(const pfk_code_map *map, uint64_t address)
{
    return address - map->origin - map->end < 512 << 20;
}

uint32_t pfk_decode_mark(pfk_code_map *map, pfk_pc pc);

/* `pc` is at most `end`. */
static inline uint32_t pfk_mark_at(pfk_code_map *map, pfk_pc pc)
{
    uint32_t mark = atomic_load_explicit(&map->marks[pc], memory_order_relaxed);
    return pfk_likely(mark) ? mark : pfk_decode_mark(map, pc);
}

static inline pfk_mark_kind pfk_kind_at(pfk_code_map *map, pfk_pc pc)
{
    return pfk_mark_at(map, pc) & PFK_KIND_BITS;
}

static inline bool pfk_is_instruction(pfk_code_map *map, pfk_pc pc)
{
    return pfk_kind_at(map, pc) >= PFK_PLAIN;
}

/* Where the next instruction may start. */
static inline pfk_pc pfk_pc_after(pfk_code_map *map, pfk_pc pc)
{
    while (pfk_kind_at(map, ++pc) == PFK_MID_INSTRUCTION)
        continue;
    return pc;
}

/*
 * What stands in the file for an address inside a patched instruction: that instruction, or for
 * where control lands, the next one. Any other pc stays as it is.
 */
pfk_pc pfk_unpatch(pfk_code_map *map, pfk_pc pc, bool is_landing);

/* The pcs [start, end) of an item of the map's ranges. */
static inline pfk_range pfk_pcs_of(const pfk_code_map *map, const pfk_sort_item *range)
{
    return (pfk_range){range->key - map->origin,
                       PFK_MIN(pfk_addresses_of(map, range).end - map->origin, map->end)};
}

bool pfk_runs_far(pfk_code_map *map, pfk_pc first, pfk_pc last);

/* Whether control can pass from one instruction to another without a taken branch. */
static inline bool pfk_is_valid_range(pfk_code_map *map, pfk_pc first, pfk_pc last)
{
    return pfk_likely(first && last - first <= pfk_mark_at(map, first) >> PFK_RUN_SHIFT) ||
           pfk_runs_far(map, first, last);
}

/* The call that returns to an instruction, or PFK_LOST_CALL. */
pfk_pc pfk_call_before(pfk_code_map *map, pfk_pc pc);

#endif
