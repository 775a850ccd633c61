/*
 * Section 7.3.5.3 of the DWARF standard: a table of offsets and one of sizes, with a row for each
 * unit and a column for each section. The hash table before them is not needed, since each unit
 * holds its own ID.
 */
#include "program/dwarf/package_index.h"

#include <dwarf.h>

enum {
    SLOT_SIZE = 12,
    MAX_COLUMNS = 16,
    SECT_RNGLISTS = 8, /* in version 2, this is .debug_macro */
};

/* PFK_DWARF_SECTIONS for a section that is of no use here. */
static pfk_dwarf_section section_of_column(uint32_t column, uint32_t version)
{
    switch (column) {
    case DW_SECT_INFO:
        return PFK_DEBUG_INFO;
    case DW_SECT_ABBREV:
        return PFK_DEBUG_ABBREV;
    case DW_SECT_STR_OFFSETS:
        return PFK_DEBUG_STR_OFFSETS;
    default:
        return column == SECT_RNGLISTS && version == 5 ? PFK_DEBUG_RNGLISTS : PFK_DWARF_SECTIONS;
    }
}

static int compare_places(const void *a, const void *b)
{
    const uint8_t *first = ((const pfk_unit_parts *)a)->of[PFK_DEBUG_INFO].bytes;
    const uint8_t *second = ((const pfk_unit_parts *)b)->of[PFK_DEBUG_INFO].bytes;
    return (first > second) - (first < second);
}

static bool sort_units(pfk_package_index *index, const pfk_cursor *in)
{
    if (index->count)
        qsort(index->items, index->count, sizeof *index->items, compare_places);
    for (size_t i = 1; i < index->count; i++) {
        pfk_bytes before = index->items[i - 1].of[PFK_DEBUG_INFO];
        if ((const uint8_t *)before.bytes + before.size >
            (const uint8_t *)index->items[i].of[PFK_DEBUG_INFO].bytes)
            return pfk_cursor_fail(in, in->start, PFK_E_MALFORMED,
                                   "two units overlap, as in a package of more than 4 GiB; use "
                                   "the .dwo files instead");
    }
    return true;
}

bool pfk_read_package_index(pfk_package_index *index, pfk_cursor in, const pfk_unit_parts *whole)
{
    uint32_t version;
    uint32_t columns;
    uint32_t rows;
    uint32_t slots;
    if (!pfk_take_u32(&in, "version", &version) ||
        !pfk_take_u32(&in, "number of sections", &columns) ||
        !pfk_take_u32(&in, "number of units", &rows) ||
        !pfk_take_u32(&in, "number of slots", &slots))
        return false;
    if ((version != 2 && version != 5) || columns > MAX_COLUMNS || (rows && !columns))
        return pfk_cursor_fail(&in, in.start, PFK_E_UNSUPPORTED,
                               "an unknown kind of index; make the package with llvm-dwp");
    size_t row_size = columns * sizeof(uint32_t);
    const uint8_t *hash_table;
    const uint8_t *heading;
    const uint8_t *offsets;
    const uint8_t *sizes;
    if (!pfk_take_bytes(&in, "hash table", (uint64_t)slots * SLOT_SIZE, &hash_table) ||
        !pfk_take_bytes(&in, "list of sections", row_size, &heading) ||
        !pfk_take_bytes(&in, "table of offsets", rows * row_size, &offsets) ||
        !pfk_take_bytes(&in, "table of sizes", rows * row_size, &sizes))
        return false;
    for (size_t row = 0; row < rows; row++) {
        pfk_unit_parts parts = *whole;
        for (size_t column = 0; column < row_size; column += sizeof(uint32_t)) {
            pfk_dwarf_section section = section_of_column(pfk_load_u32(heading + column), version);
            if (section == PFK_DWARF_SECTIONS)
                continue;
            size_t cell = row * row_size + column;
            pfk_bytes rest = pfk_bytes_from(whole->of[section], pfk_load_u32(offsets + cell));
            parts.of[section] = (pfk_bytes){rest.bytes, pfk_load_u32(sizes + cell)};
            if (parts.of[section].size > rest.size)
                return pfk_cursor_fail(&in, offsets + cell, PFK_E_MALFORMED,
                                       "a unit lies outside its section; make the package again");
        }
        if (!pfk_vec_push(index, parts))
            return pfk_fail_memory(in.err);
    }
    return sort_units(index, &in);
}
