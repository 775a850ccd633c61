/*
 * What DWARF says of the code. Its functions are listed at once. The calls inlined into them and
 * the line tables, which are far larger, are read when they are first asked for, by any thread.
 */
#ifndef PFK_PROGRAM_DWARF_DEBUG_INFO_H
#define PFK_PROGRAM_DWARF_DEBUG_INFO_H

#include "base/memory/table.h"
#include "program/dwarf/discriminators.h"
#include "program/dwarf/line_table.h"
#include "program/dwarf/units.h"
#include "program/elf/image.h"

/* A source function. */
typedef struct pfk_declaration {
    uint32_t name, line;
    uint32_t unit, file; /* the file is a number in that unit's line table */
    uint64_t id;         /* of the entry that all copies of the function refer to */
    uint16_t column;
    bool has_linkage_name; /* else DWARF has only its plain name */
} pfk_declaration;

/* A function's out-of-line code, or one inlined call. */
typedef struct pfk_scope {
    pfk_declaration function;
    uint32_t parent; /* an earlier scope of its subprogram, counted from the first */
    uint32_t call_line, call_column, call_discriminator;
} pfk_scope;

/* Addresses of a scope, which include those of the scopes inside it. */
typedef struct pfk_scope_range {
    pfk_range range;
    uint32_t scope; /* counted from the first of its subprogram */
} pfk_scope_range;

/* The scopes of a subprogram. The first is the function itself, and its spans come first. */
typedef struct pfk_inlining {
    pfk_scope *scopes;
    const pfk_scope_range *spans;
    uint32_t scope_count, span_count;
} pfk_inlining;

/* The out-of-line code of a function. */
typedef struct pfk_subprogram {
    pfk_scope own;
    uint32_t first_range, range_count; /* in its unit's `ranges` */
    /* pfk_resolve_source_functions() sets these. */
    uint64_t entry;
    bool is_outlined; /* it is only a part of its source function, so a call to it is no entry */
    /* For pfk_inlining_in(). */
    atomic_bool has_inlining;
    const uint8_t *start; /* of its entry in DWARF */
    pfk_inlining inlining;
} pfk_subprogram;

/* A compilation unit. */
typedef struct pfk_unit {
    unsigned gcc_version; /* the major version of the GCC that made it, or 0 */
    pfk_discriminator_encoding encoding;
    bool is_assembly;
    bool describes_calls;   /* some function has DW_AT_call_all_calls */
    bool lacks_first_lines; /* as with -gline-tables-only; line offsets cannot be computed */
    PFK_VEC(pfk_subprogram) subprograms; /* those with a name and with code */
    pfk_entry_ranges ranges;
    pfk_ids compiled; /* the names of subprograms, also of those whose code the linker dropped */
    pfk_ids noreturn; /* the names of functions that are declared so */
    pfk_table corrections; /* by 1 and a declaration's id: the name and first line to give it */

    /* For reading on demand. */
    struct pfk_debug_info *info;
    const pfk_dwarf_unit *skeleton, *entries; /* the same unless it is split */
    /* By id: member functions without a first line, such as a lambda's, and their classes' offsets.
     */
    PFK_VEC(pfk_sort_item) members;
    uint64_t line_offset; /* in .debug_line, or PFK_NO_OFFSET */
    pthread_mutex_t lock; /* guards the rest */
    atomic_bool has_lines;
    pfk_line_table line_table;
    pfk_table origins; /* by the form and value of a reference: an index into the next, plus 1 */
    PFK_VEC(pfk_declaration) declarations;
    pfk_arena arena;
} pfk_unit;

/* Zero it to start. It must not move once it is read. */
typedef struct pfk_debug_info {
    pfk_unit *units; /* by number */
    size_t unit_count;
    pfk_dwarf dwarf;
    pfk_pool *pool;
    uint64_t code_start;
    bool skips_statements; /* to save time, line tables that are read from now on list none */
    pthread_mutex_t lock;  /* guards the rest */
    const pfk_unit *failed_unit;
    pfk_error failure;
} pfk_debug_info;

/* A file without DWARF has no units. */
PFK_NODISCARD bool pfk_read_debug_info(pfk_debug_info *info, pfk_pool *pool,
                                       const pfk_dwarf_source *source, const pfk_image *image,
                                       pfk_error *err);

/* For the two calls below. */
void pfk_load_inlining(const pfk_unit *of, const pfk_subprogram *wanted);
void pfk_load_lines(const pfk_unit *of);

/*
 * These two may add names to the pool. What cannot be read seems to be empty, so call
 * pfk_check_loaded() before you hand on anything that was made from them.
 */

static inline const pfk_inlining *pfk_inlining_in(const pfk_unit *unit,
                                                  const pfk_subprogram *subprogram)
{
    if (pfk_unlikely(!subprogram->has_inlining))
        pfk_load_inlining(unit, subprogram);
    return &subprogram->inlining;
}

static inline const pfk_line_table *pfk_lines_of(const pfk_unit *unit)
{
    if (pfk_unlikely(!unit->has_lines))
        pfk_load_lines(unit);
    return &unit->line_table;
}

/* Fails if anything that was asked for could not be read. No other thread may be reading. */
PFK_NODISCARD bool pfk_check_loaded(const pfk_debug_info *info, pfk_error *err);

/* What an entry of the unit declares. The name is 0 if it has none. */
PFK_NODISCARD bool pfk_read_declaration(const pfk_unit *unit, pfk_dwarf_entry entry,
                                        pfk_declaration *declaration, pfk_error *err);

/* Apply the unit's `corrections`. */
void pfk_correct_declaration(const pfk_unit *unit, pfk_declaration *declaration);

void pfk_debug_info_free(pfk_debug_info *info);

/*
 * The version of the GCC that compiled the most functions, or 0 if another compiler did. Unless
 * `counted` is NULL, only the names for which it is not 0 count.
 */
unsigned pfk_main_gcc_version(const pfk_debug_info *info, const uint8_t *counted);

/*
 * How many functions clang is known to have compiled with optimisation and without. From DWARF 5
 * on, it describes the calls of a function if and only if it optimises.
 */
void pfk_count_optimised(const pfk_debug_info *info, size_t *optimised, size_t *unoptimised);

/* The name of the source file, or 0. */
uint32_t pfk_declared_file(const pfk_debug_info *info, const pfk_declaration *declaration);

#endif
