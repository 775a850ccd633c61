/* Loading the debug sections of one ELF file, and listing their units. */
#ifndef PFK_PROGRAM_DWARF_DWARF_FILE_H
#define PFK_PROGRAM_DWARF_DWARF_FILE_H

#include "program/dwarf/entries.h"
#include "program/elf/elf_file.h"

typedef struct pfk_dwarf_loading {
    unsigned threads;
    bool is_split;        /* read the sections whose names end in .dwo */
    bool wants_variables; /* see pfk_dwarf_format */
} pfk_dwarf_loading;

/*
 * Fill a zeroed file, which does not need `elf` afterwards. Its units are ready to be read, except
 * that split ones lack what their skeletons give them. Free it whatever this returns.
 */
PFK_NODISCARD bool pfk_load_dwarf_file(pfk_dwarf_file *file, const pfk_elf *elf,
                                       pfk_dwarf_loading loading, pfk_error *err);

/* This leaves it zeroed. */
void pfk_dwarf_file_free(pfk_dwarf_file *file);

#endif
