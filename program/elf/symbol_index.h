/* All that was read from a binary, and which code belongs to which function. */
#ifndef PFK_PROGRAM_ELF_SYMBOL_INDEX_H
#define PFK_PROGRAM_ELF_SYMBOL_INDEX_H

#include "program/code/instructions.h"
#include "program/dwarf/debug_info.h"
#include "program/probes/probes.h"

/* Out-of-line code with one entry. A function has several if it was cloned. */
typedef struct pfk_routine {
    uint32_t name;
    uint32_t range_count;
    size_t first_range; /* in the catalog's `ranges` */
    uint64_t entry;
    const pfk_unit *unit; /* NULL, like `subprogram`, if only a symbol tells of it */
    const pfk_subprogram *subprogram;
    bool is_outlined; /* it is only a part of its function, so a call to it is no entry */
    bool lacks_lines; /* see pfk_program_function */
} pfk_routine;

static inline const pfk_scope *pfk_scopes_of(const pfk_routine *routine)
{
    return routine->unit->scopes.items + routine->subprogram->first_scope;
}

/* Zero it to start. Once filled, any number of threads may read it. */
typedef struct pfk_catalog {
    pfk_pool *pool;
    pfk_image image;
    pfk_debug_info debug;
    pfk_probes probes;
    PFK_VEC(pfk_routine) routines;
    PFK_VEC(pfk_range) ranges;      /* ascending within a routine; no two overlap */
    PFK_VEC(pfk_sort_item) callees; /* by address: the name that a call to it goes by */
    uint8_t *is_noreturn;           /* by name id, below `name_end` */
    uint32_t name_end;
} pfk_catalog;

/*
 * Fill in the rest from the image, the debug information and the probes. False for lack of memory.
 */
PFK_NODISCARD bool pfk_find_routines(pfk_catalog *catalog);

void pfk_catalog_free(pfk_catalog *catalog);

/*
 * The function that a call or jump enters, directly or through the PLT or the GOT; or 0. `scratch`
 * is the thread's own. False for lack of memory.
 */
PFK_NODISCARD bool pfk_callee_of(const pfk_catalog *catalog, const pfk_instruction *instruction,
                                 pfk_instructions *scratch, uint32_t *name);

bool pfk_is_noreturn(const pfk_catalog *catalog, uint32_t name);

#endif
