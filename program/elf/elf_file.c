/* A thin layer over libelf, which reads the headers. */
#include "program/elf/elf_file.h"

#include "program/elf/relocatable.h"

#include <elfutils/libdwelf.h>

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
    if (header->e_type != ET_EXEC && header->e_type != ET_DYN && header->e_type != ET_REL)
        return pfk_fail(err, PFK_E_UNSUPPORTED,
                        "not a program; pass the linked executable or shared library");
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
    if (elf_getshdrstrndx(file->elf, &file->section_names) ||
        elf_getshdrnum(file->elf, &file->section_count))
        return pfk_fail_at_offset(err, PFK_E_MALFORMED, file->header.e_shoff, "section table: %s",
                                  elf_errmsg(-1));
    if (!(file->storage = pfk_allocate_zeroed(file->section_count, sizeof *file->storage)))
        return pfk_fail_memory(err);
    return !pfk_elf_is_relocatable(file) || pfk_lay_out_sections(file) || pfk_fail_memory(err);
}

bool pfk_elf_check_runnable(const pfk_elf *file, const char *path, pfk_error *err)
{
    const char *suffix = path ? strstr(basename(path), ".ko") : NULL;
    return !pfk_elf_is_relocatable(file) || pfk_elf_has(file, ".gnu.linkonce.this_module") ||
           (suffix && (!suffix[3] || suffix[3] == '.')) ||
           pfk_fail(err, PFK_E_UNSUPPORTED,
                    "an object file; pass the linked executable or shared library");
}

void pfk_elf_close(pfk_elf *file)
{
    for (size_t i = 0; file->storage && i < file->section_count; i++)
        pfk_section_contents_free(&file->storage[i]);
    free(file->storage);
    free(file->relocations);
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

static bool describe_section(const pfk_elf *file, Elf_Scn *handle, pfk_elf_section *section)
{
    section->file = file;
    section->handle = handle;
    if (!section->handle || !gelf_getshdr(section->handle, &section->header))
        return false;
    const char *name = elf_strptr(file->elf, file->section_names, section->header.sh_name);
    section->name = name ? name : "";
    return true;
}

bool pfk_elf_next(const pfk_elf *file, pfk_elf_section *section)
{
    return describe_section(file, elf_nextscn(file->elf, section->handle), section);
}

bool pfk_elf_section_at(const pfk_elf *file, size_t index, pfk_elf_section *section)
{
    return describe_section(file, elf_getscn(file->elf, index), section);
}

bool pfk_section_is(const pfk_elf_section *section, const char *name)
{
    return section->header.sh_type != SHT_NOBITS &&
           (!strcmp(section->name, name) ||
            (pfk_is_packed_by_name(section) && !strcmp(section->name + 2, name + 1)));
}

bool pfk_elf_find(const pfk_elf *file, const char *name, pfk_elf_section *section)
{
    for (*section = (pfk_elf_section){0}; pfk_elf_next(file, section);)
        if (pfk_section_is(section, name))
            return true;
    return false;
}

bool pfk_elf_has(const pfk_elf *file, const char *name)
{
    pfk_elf_section section;
    return pfk_elf_find(file, name, &section);
}

bool pfk_elf_load(const pfk_elf_section *section, pfk_section_contents *contents, pfk_cursor *bytes,
                  pfk_error *err)
{
    if (!contents->bytes && !(pfk_load_contents(section, contents, err) &&
                              (!pfk_elf_is_relocatable(section->file) ||
                               pfk_relocate(section, &contents->buffer, err)))) {
        pfk_section_contents_free(contents);
        return false;
    }
    *bytes = pfk_cursor_over(contents->bytes, contents->size, section->header.sh_offset,
                             section->name, err);
    bytes->unpacked = pfk_is_packed_section(section);
    return true;
}

bool pfk_elf_read(const pfk_elf_section *section, pfk_cursor *bytes, pfk_error *err)
{
    return pfk_elf_load(section, &section->file->storage[elf_ndxscn(section->handle)], bytes, err);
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
    if (pfk_elf_is_relocatable(table->file))
        symbol->st_value = pfk_address_of_symbol(table->file, symbol, index);
    *name = elf_strptr(table->file->elf, table->strings, symbol->st_name);
    return *name || pfk_cursor_fail(&table->entries, entry, PFK_E_MALFORMED,
                                    "the name of symbol %zu is not in the string table", index);
}
