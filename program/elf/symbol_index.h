/* The symbol index: a binary's image, DWARF and probes, and which code belongs to which function.
 */
#ifndef PFK_PROGRAM_ELF_SYMBOL_INDEX_H
#define PFK_PROGRAM_ELF_SYMBOL_INDEX_H

#include "program/code/instructions.h"
#include "program/dwarf/debug_info.h"
#include "program/probes/probes.h"

/* A binary function is out-of-line code with one entry. A cloned source function has several. */
typedef struct pfk_binary_function {
    uint32_t name;
    uint32_t range_count;
    size_t first_range; /* in the symbol index's `ranges` */
    uint64_t entry;
    const pfk_unit *unit; /* NULL, like `subprogram`, if only a symbol tells of it */
    const pfk_subprogram *subprogram;
    bool is_outlined; /* it is only a part of its function, so a call to it is no entry */
    bool lacks_lines; /* see pfk_program_function */
} pfk_binary_function;

/* These are for a binary function that has a unit. See pfk_inlining_in(). */

static inline const pfk_inlining *pfk_inlining_of(const pfk_binary_function *binary_function)
{
    return pfk_inlining_in(binary_function->unit, binary_function->subprogram);
}

static inline const pfk_scope *pfk_scopes_of(const pfk_binary_function *binary_function)
{
    return pfk_inlining_of(binary_function)->scopes;
}

/* Zero it to start. Once filled, any number of threads may read it. */
typedef struct pfk_symbol_index {
    pfk_pool *pool;
    pfk_image image;
    pfk_debug_info debug;
    pfk_probes probes;
    PFK_VEC(pfk_binary_function) binary_functions;
    PFK_VEC(pfk_range) ranges;      /* ascending within a binary function; no two overlap */
    PFK_VEC(pfk_sort_item) callees; /* by address: the name that a call to it goes by */
    uint8_t *is_noreturn;           /* by name id, below `name_end` */
    uint32_t name_end; /* above the names of binary functions and probes, but not of all inlinees */
} pfk_symbol_index;

/*
 * Fill in the rest from the image, the debug information and the probes. False for lack of memory.
 */
PFK_NODISCARD bool pfk_discover_binary_functions(pfk_symbol_index *symbol_index, unsigned threads);

/*
 * Read, in parallel, the inlined calls and the lines of the functions that will be asked about.
 * Those are the names for which `wanted` is not 0, or all if it is NULL. This only saves time.
 */
void pfk_preload_debug_info(const pfk_symbol_index *symbol_index, const uint8_t *wanted,
                            unsigned threads);

void pfk_symbol_index_free(pfk_symbol_index *symbol_index);

/*
 * The function that a call or jump enters, directly or through the PLT or the GOT; or 0. `scratch`
 * is the thread's own. False for lack of memory.
 */
PFK_NODISCARD bool pfk_callee_of(const pfk_symbol_index *symbol_index,
                                 const pfk_instruction *instruction, pfk_instructions *scratch,
                                 uint32_t *name);

bool pfk_is_noreturn(const pfk_symbol_index *symbol_index, uint32_t name);

#endif
