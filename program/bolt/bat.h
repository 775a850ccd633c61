/* The way back from the code of a binary that BOLT rewrote to that of the binary it was given. */
#ifndef PFK_PROGRAM_BOLT_BAT_H
#define PFK_PROGRAM_BOLT_BAT_H

#include "base/memory/sort.h"
#include "program/elf/elf_file.h"

/* A function, or a fragment of one, that BOLT moved. */
typedef struct pfk_moved_code {
    uint64_t address;
    uint64_t parent;     /* the address of the function's first fragment */
    size_t first, count; /* its points */
} pfk_moved_code;

/* Zero it to start. */
typedef struct pfk_translation {
    bool is_needed;
    PFK_VEC(pfk_moved_code) pieces;
    PFK_VEC(pfk_sort_item) order; /* of those, by address */
    /*
     * Where blocks start and branches lie: by address, twice the old offset, plus 1 for a branch.
     */
    PFK_VEC(pfk_sort_item) points;
} pfk_translation;

/* Whether llvm-bolt wrote this file, to optimise or to instrument it. */
bool pfk_was_rewritten_by_bolt(const pfk_elf *file);

/*
 * Fails for a binary that BOLT rewrote without leaving the way back. Free it whatever this returns.
 */
PFK_NODISCARD bool pfk_read_translation(pfk_translation *translation, const pfk_elf *file,
                                        pfk_error *err);
void pfk_translation_free(pfk_translation *translation);

/* The same from the bytes of the section. */
PFK_NODISCARD bool pfk_parse_translation(pfk_translation *translation, pfk_cursor note);

/* What starts at this address, or NULL if BOLT left that as it was. */
const pfk_moved_code *pfk_moved_code_at(const pfk_translation *translation, uint64_t address);

/* The number of the piece's points at or before an address. */
static inline size_t pfk_points_up_to(const pfk_translation *translation,
                                      const pfk_moved_code *piece, uint64_t address)
{
    return piece->count ? pfk_count_below(translation->points.items + piece->first, piece->count,
                                          address + 1)
                        : 0;
}

/* BOLT may have changed a block's instructions, so a source goes back to the point before it. */
uint64_t pfk_old_offset(const pfk_translation *translation, const pfk_moved_code *piece,
                        uint64_t address, bool is_source);

#endif
