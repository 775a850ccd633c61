/*
 * DWARF line tables, versions 2 to 5. libdw cannot be used for them: it refuses or cuts the
 * discriminators of 2^24 and more that probe and flow-sensitive builds have.
 */
#ifndef PFK_PROGRAM_DWARF_LINE_TABLE_H
#define PFK_PROGRAM_DWARF_LINE_TABLE_H

#include "base/files/cursor.h"
#include "model/program/program.h"

typedef struct pfk_line_sections {
    pfk_cursor lines, strings, line_strings; /* .debug_line, .debug_str and .debug_line_str */
    uint64_t code_start; /* a sequence that starts below this is of discarded code */
} pfk_line_sections;

typedef struct pfk_line_row {
    uint64_t address;
    uint32_t line, discriminator, column;
    int16_t first_line_delta; /* from `line` to that of the first row at this address */
    uint16_t file : 15;       /* DWARF's file number, up to PFK_LAST_ROW_FILE */
    bool ends_sequence : 1;
} pfk_line_row;

#define PFK_LAST_ROW_FILE 0x7fff

/* Right in its low 16 bits, which are all that a line offset has. */
static inline uint32_t pfk_row_first_line(const pfk_line_row *row)
{
    return (uint32_t)((int64_t)row->line + row->first_line_delta);
}

/* Zero it to start. */
typedef struct pfk_line_table {
    bool wants_statements, wants_only_files; /* set these before reading */
    /* By address: the line and the discriminator of each row that has is_stmt. */
    PFK_VEC(pfk_sort_item) statements;
    pfk_ids files;                      /* by DWARF's file number: its path in the pool, or 0 */
    PFK_VEC(const uint8_t *) checksums; /* by file number: its MD5 in the section, or NULL */
    uint32_t directory; /* where the compiler ran, in the pool; or 0. The unit's reader sets it. */
    PFK_VEC(pfk_line_row) rows;
    PFK_VEC(pfk_sort_item) sequences; /* by address: the first row above the number of rows */
} pfk_line_table;

/* Read the table at `offset` in .debug_line. Several threads may use `sections` at once. */
PFK_NODISCARD bool pfk_read_line_table(pfk_line_table *table, pfk_pool *pool,
                                       const pfk_line_sections *sections, uint64_t offset,
                                       pfk_error *err);

void pfk_line_table_free(pfk_line_table *table);

/*
 * The row that covers an address, or NULL. It is quick if `near`, which may be NULL, is close
 * before.
 */
const pfk_line_row *pfk_row_at(const pfk_line_table *table, uint64_t address,
                               const pfk_line_row *near);

#endif
