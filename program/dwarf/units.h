/* All the DWARF of a binary: that of its debug file, of dwz's common file, and of split files. */
#ifndef PFK_PROGRAM_DWARF_UNITS_H
#define PFK_PROGRAM_DWARF_UNITS_H

#include "program/dwarf/dwarf_file.h"
#include "program/elf/debug_search.h"

/* Where a binary's DWARF is. The paths tell where other files may be; either may be NULL. */
typedef struct pfk_dwarf_source {
    const pfk_elf *file;
    const char *path;        /* of that file */
    const char *binary_path; /* another one if the binary is stripped */
    const pfk_program_options *options;
    bool wants_variables; /* see pfk_dwarf_format */
} pfk_dwarf_source;

/* Zero it to start. It must not move once it is open. */
typedef struct pfk_dwarf {
    pfk_dwarf_file main, supplement, package;
    pfk_dwarf_file *split_files;
    size_t split_file_count;
} pfk_dwarf;

/* Fails if any file is missing. Call pfk_dwarf_close() whatever this returns. */
PFK_NODISCARD bool pfk_dwarf_open(pfk_dwarf *dwarf, const pfk_dwarf_source *source, pfk_error *err);
void pfk_dwarf_close(pfk_dwarf *dwarf);

static inline size_t pfk_dwarf_unit_count(const pfk_dwarf *dwarf)
{
    return dwarf->main.units.count + dwarf->supplement.units.count;
}

/* By its number. Split units are reached through their skeletons. */
static inline pfk_dwarf_unit *pfk_dwarf_unit_at(const pfk_dwarf *dwarf, size_t number)
{
    size_t own = dwarf->main.units.count;
    return number < own ? &dwarf->main.units.items[number]
                        : &dwarf->supplement.units.items[number - own];
}

/* For pfk_dwarf_open(): find the split unit of each skeleton. */
PFK_NODISCARD bool pfk_attach_split_units(pfk_dwarf *dwarf, const pfk_dwarf_source *source,
                                          pfk_error *err);

#endif
