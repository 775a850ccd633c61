/* The index of a .dwp file, which says where in each section each unit has its part. */
#ifndef PFK_PROGRAM_DWARF_PACKAGE_INDEX_H
#define PFK_PROGRAM_DWARF_PACKAGE_INDEX_H

#include "program/dwarf/entries.h"

typedef struct pfk_unit_parts {
    pfk_bytes of[PFK_DWARF_SECTIONS];
} pfk_unit_parts;

/* Zero it to start, and free() its items. Their parts of .debug_info ascend, and do not overlap. */
typedef PFK_VEC(pfk_unit_parts) pfk_package_index;

/* Read .debug_cu_index, in GNU's version 2 or DWARF's version 5. `whole` has the sections. */
PFK_NODISCARD bool pfk_read_package_index(pfk_package_index *index, pfk_cursor in,
                                          const pfk_unit_parts *whole);

#endif
