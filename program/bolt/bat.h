/* BAT (BOLT address translation): maps the code of a binary that BOLT rewrote back to its input. */
#ifndef PFK_PROGRAM_BOLT_BAT_H
#define PFK_PROGRAM_BOLT_BAT_H

#include "base/memory/sort.h"
#include "program/elf/elf_file.h"

/* A function, or a fragment of one, that BOLT moved. */
typedef struct pfk_bat_fragment {
    uint64_t address;
    uint64_t parent;     /* the address of the function's first fragment */
    size_t first, count; /* its entries */
} pfk_bat_fragment;

/* Zero it to start. */
typedef struct pfk_bat {
    bool is_present;
    PFK_VEC(pfk_bat_fragment) fragments;
    PFK_VEC(pfk_sort_item) order; /* of those, by address */
    /* Sorted by output address. The value is twice the input offset, plus 1 for a branch. */
    PFK_VEC(pfk_sort_item) entries;
} pfk_bat;

/* Whether llvm-bolt wrote this file, to optimise or to instrument it. */
bool pfk_was_rewritten_by_bolt(const pfk_elf *file);

/* Fails for a binary that BOLT rewrote without --enable-bat. Free it whatever this returns. */
PFK_NODISCARD bool pfk_read_bat(pfk_bat *bat, const pfk_elf *file, pfk_error *err);
void pfk_bat_free(pfk_bat *bat);

/* The same from the bytes of the section. */
PFK_NODISCARD bool pfk_parse_bat(pfk_bat *bat, pfk_cursor note);

/* What starts at this address, or NULL if BOLT left that as it was. */
const pfk_bat_fragment *pfk_bat_fragment_at(const pfk_bat *bat, uint64_t address);

/* The number of the fragment's entries at or before an address. */
static inline size_t pfk_bat_entries_up_to(const pfk_bat *bat, const pfk_bat_fragment *fragment,
                                           uint64_t address)
{
    return fragment->count
               ? pfk_count_below(bat->entries.items + fragment->first, fragment->count, address + 1)
               : 0;
}

/* BOLT may have changed a block's instructions, so a branch source maps to the entry before it. */
uint64_t pfk_bat_input_offset(const pfk_bat *bat, const pfk_bat_fragment *fragment,
                              uint64_t address, bool is_source);

#endif
