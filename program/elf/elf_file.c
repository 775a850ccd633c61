/* A thin layer over libelf, which checks the header and unpacks compressed sections. */
#include "program/elf/elf_file.h"

#include <elfutils/libdwelf.h>

bool pfk_is_elf(const char *head, size_t size)
{
    return size >= SELFMAG && !memcmp(head, ELFMAG, SELFMAG);
}

/* libelf writes to memory that it is given, so it gets a copy. */
static bool begin(pfk_elf *file, pfk_input *input, uint64_t size, pfk_error *err)
{
    elf_version(EV_CURRENT);
    file->input = input;
    file->size = size;
    if (pfk_input_descriptor(input) >= 0) {
        file->elf = elf_begin(pfk_input_descriptor(input), ELF_C_READ, NULL);
        return true;
    }
    size_t got;
    file->contents = pfk_allocate(size, 1);
    if (!file->contents)
        return pfk_fail_memory(err);
    if (!pfk_input_read(input, file->contents, size, &got, err))
        return false;
    file->elf = elf_memory(file->contents, got);
    return true;
}

static bool check_header(const GElf_Ehdr *header, uint64_t size, pfk_error *err)
{
    if (header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_ident[EI_DATA] != ELFDATA2LSB ||
        (header->e_machine != EM_X86_64 && header->e_machine != EM_AARCH64))
        return pfk_fail(err, PFK_E_UNSUPPORTED,
                        "an ELF file for another processor; profkit reads 64-bit, little-endian "
                        "files for x86-64 and AArch64");
    if (header->e_type != ET_EXEC && header->e_type != ET_DYN)
        return pfk_fail(err, PFK_E_UNSUPPORTED, "%s; pass the linked executable or shared library",
                        header->e_type == ET_REL ? "an object file" : "not a program");
    if (header->e_shoff > size || header->e_shnum * sizeof(Elf64_Shdr) > size - header->e_shoff)
        return pfk_fail_at_offset(err, PFK_E_TRUNCATED, size,
                                  "the ELF file is cut short: its section table is missing");
    return true;
}

bool pfk_elf_open(pfk_elf *file, pfk_input *input, pfk_error *err)
{
    size_t head_size;
    const char *head = pfk_input_head(input, &head_size);
    if (!pfk_is_elf(head, head_size))
        return pfk_fail(err, PFK_E_UNSUPPORTED, "not an ELF file");
    uint64_t size;
    if (!pfk_input_size(input, &size, err) || !begin(file, input, size, err))
        return false;
    if (!file->elf || !gelf_getehdr(file->elf, &file->header))
        return pfk_fail_at_offset(err, PFK_E_MALFORMED, 0,
                                  "the ELF header is damaged or cut short");
    if (!check_header(&file->header, size, err))
        return false;
    return !elf_getshdrstrndx(file->elf, &file->section_names) ||
           pfk_fail_at_offset(err, PFK_E_MALFORMED, file->header.e_shoff, "section table: %s",
                              elf_errmsg(-1));
}

void pfk_elf_close(pfk_elf *file)
{
    elf_end(file->elf);
    free(file->contents);
    *file = (pfk_elf){0};
}

pfk_bytes pfk_elf_build_id(const pfk_elf *file)
{
    const void *id;
    ssize_t size = dwelf_elf_gnu_build_id(file->elf, &id);
    return size > 0 ? (pfk_bytes){id, (size_t)size} : (pfk_bytes){""};
}

bool pfk_elf_next(const pfk_elf *file, pfk_elf_section *section)
{
    section->handle = elf_nextscn(file->elf, section->handle);
    if (!section->handle || !gelf_getshdr(section->handle, &section->header))
        return false;
    const char *name = elf_strptr(file->elf, file->section_names, section->header.sh_name);
    section->name = name ? name : "";
    return true;
}

/* The older way to compress turns .debug_info into .zdebug_info. */
static bool is_packed_by_name(const pfk_elf_section *section)
{
    return !strncmp(section->name, ".zdebug_", strlen(".zdebug_"));
}

bool pfk_elf_find(const pfk_elf *file, const char *name, pfk_elf_section *section)
{
    for (*section = (pfk_elf_section){0}; pfk_elf_next(file, section);)
        if (section->header.sh_type != SHT_NOBITS &&
            (!strcmp(section->name, name) ||
             (is_packed_by_name(section) && !strcmp(section->name + 2, name + 1))))
            return true;
    return false;
}

bool pfk_elf_has(const pfk_elf *file, const char *name)
{
    pfk_elf_section section;
    return pfk_elf_find(file, name, &section);
}

bool pfk_elf_read(const pfk_elf_section *section, pfk_cursor *bytes, pfk_error *err)
{
    pfk_excerpt name = pfk_excerpt_of(section->name, strlen(section->name));
    uint64_t offset = section->header.sh_offset;
    bool packed = section->header.sh_flags & SHF_COMPRESSED;
    if (packed && elf_compress(section->handle, 0, 0) < 0)
        return pfk_fail_at_offset(err, PFK_E_UNSUPPORTED, offset,
                                  "%s: cannot unpack it (%s); rebuild with -gz=zlib, or pass the "
                                  "result of 'objcopy --decompress-debug-sections'",
                                  name.text, elf_errmsg(-1));
    /* This fails if it was unpacked before. */
    packed |= is_packed_by_name(section) && elf_compress_gnu(section->handle, 0, 0) > 0;
    const Elf_Data *data = elf_getdata(section->handle, NULL);
    if (section->header.sh_size && (!data || !data->d_buf))
        return pfk_fail_at_offset(err, PFK_E_MALFORMED, offset, "%s: cannot read the section: %s",
                                  name.text, data ? "it has no contents" : elf_errmsg(-1));
    *bytes = data && data->d_buf
                 ? pfk_cursor_over(data->d_buf, data->d_size, offset, section->name, err)
                 : pfk_cursor_over("", 0, offset, section->name, err);
    bytes->unpacked = packed;
    return true;
}

bool pfk_elf_read_named(const pfk_elf *file, const char *name, pfk_cursor *bytes, pfk_error *err)
{
    pfk_elf_section section;
    *bytes = pfk_cursor_over("", 0, 0, name, err);
    return !pfk_elf_find(file, name, &section) || pfk_elf_read(&section, bytes, err);
}

bool pfk_open_symbols(pfk_symbol_table *table, const pfk_elf *file, const char *name,
                      pfk_error *err)
{
    pfk_elf_section section;
    *table = (pfk_symbol_table){.file = file};
    if (!pfk_elf_find(file, name, &section))
        return true;
    if (!pfk_elf_read(&section, &table->entries, err))
        return false;
    table->count = pfk_cursor_left(&table->entries) / sizeof(Elf64_Sym);
    table->strings = section.header.sh_link;
    return true;
}

bool pfk_take_symbol(const pfk_symbol_table *table, size_t index, Elf64_Sym *symbol,
                     const char **name)
{
    const uint8_t *entry = table->entries.at + index * sizeof *symbol;
    memcpy(symbol, entry, sizeof *symbol);
    *name = elf_strptr(table->file->elf, table->strings, symbol->st_name);
    return *name || pfk_cursor_fail(&table->entries, entry, PFK_E_MALFORMED,
                                    "the name of symbol %zu is not in the string table", index);
}
