/* What DWARF says of the code: functions, the calls inlined into them, and line tables. */
#ifndef PFK_PROGRAM_DWARF_DEBUG_INFO_H
#define PFK_PROGRAM_DWARF_DEBUG_INFO_H

#include "program/dwarf/discriminators.h"
#include "program/dwarf/line_table.h"
#include "program/elf/image.h"

/* A source function. */
typedef struct pfk_declaration {
    uint32_t name, line;
    uint32_t unit, file; /* the file is a number in that unit's line table */
    uint32_t id;         /* its offset in .debug_info, which all copies of the function refer to */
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

/* Runs of a unit's scopes and spans. The first scope is the function, and its spans come first. */
typedef struct pfk_subprogram {
    uint32_t first_scope, scope_count, first_span, span_count;
    /* pfk_resolve_source_functions() sets these. */
    uint64_t entry;
    bool is_outlined; /* it is only a part of its source function, so a call to it is no entry */
} pfk_subprogram;

/* A member function that has no first line, such as a lambda's, and the first line of its class. */
typedef struct pfk_member_line {
    uint32_t id, line;
} pfk_member_line;

/* A compilation unit. */
typedef struct pfk_unit {
    unsigned gcc_version; /* the major version of the GCC that made it, or 0 */
    pfk_discriminator_encoding encoding;
    bool is_assembly;
    uint16_t version;     /* of DWARF */
    bool describes_calls; /* some function has DW_AT_call_all_calls */
    bool is_split; /* it is in a .dwo file, so its declarations' ids may be those of another unit */
    bool lacks_first_lines; /* as with -gline-tables-only; line offsets cannot be computed */
    pfk_line_table lines;
    PFK_VEC(pfk_subprogram) subprograms; /* those with a name and with code */
    PFK_VEC(pfk_scope) scopes;
    PFK_VEC(pfk_scope_range) spans;
    PFK_VEC(pfk_member_line) member_lines;
    pfk_ids compiled; /* the names of subprograms, also of those whose code the linker dropped */
    pfk_ids noreturn; /* the names of functions that are declared so */
} pfk_unit;

/* Zero it to start. */
typedef struct pfk_debug_info {
    pfk_unit *units;
    size_t unit_count;
} pfk_debug_info;

/* A file without DWARF has no units. */
PFK_NODISCARD bool pfk_read_debug_info(pfk_debug_info *info, pfk_pool *pool, const pfk_elf *file,
                                       const pfk_image *image, unsigned threads, pfk_error *err);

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
