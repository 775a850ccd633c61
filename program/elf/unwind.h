/* What the tables for exceptions tell of code: where functions lie, and where their calls land. */
#ifndef PFK_PROGRAM_ELF_UNWIND_H
#define PFK_PROGRAM_ELF_UNWIND_H

#include "program/elf/image.h"

/* An entry of .eh_frame. */
typedef struct pfk_unwound {
    uint64_t address, size;
    uint64_t handlers; /* the address of its part of .gcc_except_table, or 0 */
} pfk_unwound;

/* Zero it to start, and free() the items of both to finish. */
typedef struct pfk_unwind_table {
    PFK_VEC(pfk_unwound) entries;
    PFK_VEC(pfk_sort_item) order; /* by address, with an index into `entries` */
} pfk_unwind_table;

PFK_NODISCARD bool pfk_read_unwind_table(pfk_unwind_table *table, const pfk_elf *file,
                                         pfk_error *err);

/* An exception from a call in `calls` goes on at the address `pad`. */
typedef struct pfk_landing {
    pfk_range calls;
    uint64_t pad;
} pfk_landing;

typedef PFK_VEC(pfk_landing) pfk_landings;

/* Append those of the function at `address`, but no more than `limit`. */
PFK_NODISCARD bool pfk_read_landings(const pfk_image *image, uint64_t address, uint64_t handlers,
                                     size_t limit, pfk_landings *landings, pfk_error *err);

#endif
