/* One ELF file, open for reading: its sections by name, and its symbols. */
#ifndef PFK_PROGRAM_ELF_ELF_FILE_H
#define PFK_PROGRAM_ELF_ELF_FILE_H

#include "base/files/cursor.h"
#include "base/files/input.h"
#include "base/memory/intern.h"
#include "program/elf/contents.h"
#include "program/load_binary.h"

#include <gelf.h>

/* Zero it to start. */
typedef struct pfk_elf {
    Elf *elf;
    const pfk_input *input;
    uint64_t size;
    GElf_Ehdr header;
    size_t section_names;
    void *contents; /* of an input that libelf cannot read by itself */
    size_t section_count;
    pfk_section_contents *storage; /* by section: the bytes that pfk_elf_read() has loaded */
    /* Of a relocatable file. */
    uint64_t imports;    /* undefined symbols get addresses from here on */
    size_t *relocations; /* by section: the index of its table of relocations, or 0 */
} pfk_elf;

/*
 * Accepts 64-bit files for x86-64 and AArch64. `input` has to outlast `file`, which must not move.
 * A relocatable file is linked as it is read: see relocatable.h.
 */
PFK_NODISCARD bool pfk_elf_open(pfk_elf *file, pfk_input *input, pfk_error *err);
void pfk_elf_close(pfk_elf *file);

static inline bool pfk_elf_is_relocatable(const pfk_elf *file)
{
    return file->header.e_type == ET_REL;
}

/* Refuse a relocatable file that is not a kernel module. `path` may be NULL. */
PFK_NODISCARD bool pfk_elf_check_runnable(const pfk_elf *file, const char *path, pfk_error *err);

/* Empty if the file has none. */
pfk_bytes pfk_elf_build_id(const pfk_elf *file);

static inline bool pfk_elf_has_build_id(const pfk_elf *file, pfk_bytes id)
{
    pfk_bytes own = pfk_elf_build_id(file);
    return own.size == id.size && !memcmp(own.bytes, id.bytes, id.size);
}

typedef struct pfk_elf_section {
    const pfk_elf *file;
    Elf_Scn *handle;
    GElf_Shdr header;
    const char *name;
} pfk_elf_section;

/* The older way to compress turns .debug_info into .zdebug_info. */
static inline bool pfk_is_packed_by_name(const pfk_elf_section *section)
{
    return !strncmp(section->name, ".zdebug_", strlen(".zdebug_"));
}

static inline bool pfk_is_packed_section(const pfk_elf_section *section)
{
    return section->header.sh_flags & SHF_COMPRESSED || pfk_is_packed_by_name(section);
}

/* Step to the next section; start with a zeroed one. False after the last. */
bool pfk_elf_next(const pfk_elf *file, pfk_elf_section *section);

/* By its index. False if there is none. */
bool pfk_elf_section_at(const pfk_elf *file, size_t index, pfk_elf_section *section);

/* Whether a section has this name, and has its contents in the file. */
bool pfk_section_is(const pfk_elf_section *section, const char *name);

/* Whether the file has the contents of a section with this name. */
bool pfk_elf_find(const pfk_elf *file, const char *name, pfk_elf_section *section);
bool pfk_elf_has(const pfk_elf *file, const char *name);

/* A section's bytes, unpacked. They last as long as the file. Not for concurrent use. */
PFK_NODISCARD bool pfk_elf_read(const pfk_elf_section *section, pfk_cursor *bytes, pfk_error *err);

/*
 * The same into the caller's contents, which may outlast the file. Several threads may do this
 * at once, unless the file is relocatable.
 */
PFK_NODISCARD bool pfk_elf_load(const pfk_elf_section *section, pfk_section_contents *contents,
                                pfk_cursor *bytes, pfk_error *err);

/* As pfk_elf_read(), by name. A missing section has no bytes. */
PFK_NODISCARD bool pfk_elf_read_named(const pfk_elf *file, const char *name, pfk_cursor *bytes,
                                      pfk_error *err);

typedef struct pfk_symbol_table {
    const pfk_elf *file;
    pfk_cursor entries;
    size_t count, strings;
} pfk_symbol_table;

/* A missing table has no symbols. */
PFK_NODISCARD bool pfk_open_symbols(pfk_symbol_table *table, const pfk_elf *file, const char *name,
                                    pfk_error *err);

/* `index` is below the count. An error goes where those of opening went. */
PFK_NODISCARD bool pfk_take_symbol(const pfk_symbol_table *table, size_t index, Elf64_Sym *symbol,
                                   const char **name);

#endif
