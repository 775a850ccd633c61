/*
 * Linking a relocatable file, such as a kernel module, as it is read. Its sections get addresses,
 * which their headers and its symbols then show, and their contents are relocated.
 */
#ifndef PFK_PROGRAM_ELF_RELOCATABLE_H
#define PFK_PROGRAM_ELF_RELOCATABLE_H

#include "program/elf/elf_file.h"

/*
 * Place the code in the order and at the distances that Linux gives a module's, and all else after
 * it. False for lack of memory.
 */
PFK_NODISCARD bool pfk_lay_out_sections(pfk_elf *file);

/* `symbol` is as the file has it, at this index of its table. */
uint64_t pfk_address_of_symbol(const pfk_elf *file, const Elf64_Sym *symbol, size_t index);

/* Apply a section's relocations to its unpacked contents. */
PFK_NODISCARD bool pfk_relocate(const pfk_elf_section *section, pfk_buffer *contents,
                                pfk_error *err);

#endif
