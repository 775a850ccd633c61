/* Reads a binary's sections, symbols and dynamic relocations, and looks them up by bisection. */
#include "program/elf/image.h"

void pfk_image_free(pfk_image *image)
{
    free(image->areas.items);
    free(image->symbols.items);
    free(image->area_order.items);
    free(image->slots.items);
    free(image->imports.items);
}

const pfk_area *pfk_area_at(const pfk_image *image, uint64_t address)
{
    size_t before = pfk_count_below(image->area_order.items, image->area_order.count, address + 1);
    if (!before)
        return NULL;
    const pfk_area *area = &image->areas.items[image->area_order.items[before - 1].value];
    return address - area->address < area->size ? area : NULL;
}

const uint8_t *pfk_bytes_at(const pfk_image *image, uint64_t address, size_t *size)
{
    const pfk_area *area = pfk_area_at(image, address);
    *size = area ? area->size - (address - area->address) : 0;
    return area ? area->bytes + (address - area->address) : NULL;
}

const pfk_import *pfk_import_at(const pfk_image *image, uint64_t address)
{
    const pfk_sort_item *slot = pfk_find_key(image->slots.items, image->slots.count, address);
    return slot ? &image->imports.items[slot->value] : NULL;
}

static bool read_area(pfk_image *image, const pfk_elf_section *section, pfk_error *err)
{
    pfk_cursor bytes;
    if (!pfk_elf_read(section, &bytes, err))
        return false;
    pfk_area area = {
        .address = section->header.sh_addr,
        .size = pfk_cursor_left(&bytes),
        .offset = bytes.origin,
        .bytes = bytes.at,
        .is_code = section->header.sh_flags & SHF_EXECINSTR,
        .is_plt = !strncmp(section->name, ".plt", 4) || !strcmp(section->name, ".iplt"),
    };
    if (area.address + area.size < area.address)
        return pfk_cursor_fail(&bytes, bytes.at, PFK_E_MALFORMED, "lies past the last address");
    if (area.is_code)
        image->code_start = PFK_MIN(image->code_start, area.address);
    return (pfk_vec_push(&image->area_order, (pfk_sort_item){area.address, image->areas.count}) &&
            pfk_vec_push(&image->areas, area)) ||
           pfk_fail_memory(err);
}

static bool read_areas(pfk_image *image, const pfk_elf *file, pfk_error *err)
{
    image->code_start = UINT64_MAX;
    for (pfk_elf_section section = {0}; pfk_elf_next(file, &section);) {
        uint64_t flags = section.header.sh_flags;
        if (section.header.sh_type == SHT_PROGBITS && section.header.sh_size && flags & SHF_ALLOC &&
            (flags & SHF_EXECINSTR || !(flags & SHF_WRITE)) &&
            strncmp(section.name, ".eh_frame", strlen(".eh_frame")) != 0 &&
            !read_area(image, &section, err))
            return false;
    }
    return pfk_sort(image->area_order.items, image->area_order.count) || pfk_fail_memory(err);
}

/* Of the sections that have all of `flags`, and if `with_contents`, bytes in the file. */
static pfk_range extent_of(const pfk_elf *file, uint64_t flags, bool with_contents)
{
    pfk_range extent = {UINT64_MAX, 0};
    for (pfk_elf_section section = {0}; pfk_elf_next(file, &section);) {
        if ((section.header.sh_flags & flags) != flags ||
            (with_contents && section.header.sh_type == SHT_NOBITS))
            continue;
        extent.start = PFK_MIN(extent.start, section.header.sh_addr);
        extent.end = PFK_MAX(extent.end, section.header.sh_addr + section.header.sh_size);
    }
    return extent;
}

static bool read_symbols(pfk_image *image, const pfk_elf *file, pfk_error *err)
{
    pfk_symbol_table table;
    if (!pfk_open_symbols(&table, file, ".symtab", err))
        return false;
    for (size_t i = 1; i < table.count; i++) {
        Elf64_Sym symbol;
        const char *name;
        if (!pfk_take_symbol(&table, i, &symbol, &name))
            return false;
        unsigned type = ELF64_ST_TYPE(symbol.st_info);
        image->fs_discriminators |= !strcmp(name, "__llvm_fs_discriminator__");
        if ((type != STT_FUNC && type != STT_GNU_IFUNC) || symbol.st_shndx == SHN_UNDEF || !*name)
            continue;
        if (!pfk_vec_push(&image->symbols,
                          (pfk_symbol){name, symbol.st_value, symbol.st_size, type == STT_GNU_IFUNC,
                                       ELF64_ST_BIND(symbol.st_info) != STB_LOCAL}))
            return pfk_fail_memory(err);
    }
    image->has_symbol_table = table.count;
    return true;
}

/* A module calls the kernel's functions directly. They become symbols without a size. */
static bool read_undefined_symbols(pfk_image *image, const pfk_elf *file, pfk_error *err)
{
    pfk_symbol_table table;
    if (!pfk_open_symbols(&table, file, ".symtab", err))
        return false;
    for (size_t i = 1; i < table.count; i++) {
        Elf64_Sym symbol;
        const char *name;
        if (!pfk_take_symbol(&table, i, &symbol, &name))
            return false;
        if (symbol.st_shndx == SHN_UNDEF && *name &&
            !pfk_vec_push(&image->symbols, (pfk_symbol){name, symbol.st_value, .is_global = true}))
            return pfk_fail_memory(err);
    }
    return true;
}

typedef struct import_search {
    pfk_symbol_table dynamic;
    PFK_VEC(pfk_sort_item) resolvers; /* by address, with an index into the image's symbols */
} import_search;

/* `*import` is left alone unless the relocation fills a slot with the address of a named symbol. */
static bool name_slot(const pfk_image *image, const import_search *search,
                      const Elf64_Rela *relocation, pfk_import *import)
{
    uint64_t type = ELF64_R_TYPE(relocation->r_info);
    uint64_t index = ELF64_R_SYM(relocation->r_info);
    if (type == R_X86_64_IRELATIVE || type == R_AARCH64_IRELATIVE) {
        const pfk_sort_item *resolver = pfk_find_key(
            search->resolvers.items, search->resolvers.count, (uint64_t)relocation->r_addend);
        if (resolver)
            *import = (pfk_import){image->symbols.items[resolver->value].name, resolver->key};
        return true;
    }
    Elf64_Sym symbol;
    bool is_slot = type == R_X86_64_JUMP_SLOT || type == R_X86_64_GLOB_DAT ||
                   type == R_AARCH64_JUMP_SLOT || type == R_AARCH64_GLOB_DAT;
    return !is_slot || index >= search->dynamic.count ||
           pfk_take_symbol(&search->dynamic, index, &symbol, &import->name);
}

static bool read_relocations(pfk_image *image, const import_search *search,
                             const pfk_elf_section *section, pfk_error *err)
{
    pfk_cursor bytes;
    if (!pfk_elf_read(section, &bytes, err))
        return false;
    for (Elf64_Rela entry; pfk_cursor_left(&bytes) >= sizeof entry; bytes.at += sizeof entry) {
        memcpy(&entry, bytes.at, sizeof entry);
        pfk_import import = {""};
        if (!name_slot(image, search, &entry, &import))
            return false;
        if (*import.name &&
            !(pfk_vec_push(&image->slots, (pfk_sort_item){entry.r_offset, image->imports.count}) &&
              pfk_vec_push(&image->imports, import)))
            return pfk_fail_memory(err);
    }
    return true;
}

static bool read_imports(pfk_image *image, const pfk_elf *file, pfk_error *err)
{
    import_search search = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < image->symbols.count; i++)
        ok = !image->symbols.items[i].is_resolver ||
             pfk_vec_push(&search.resolvers, (pfk_sort_item){image->symbols.items[i].address, i});
    ok = (ok && pfk_sort(search.resolvers.items, search.resolvers.count)) || pfk_fail_memory(err);
    ok = ok && pfk_open_symbols(&search.dynamic, file, ".dynsym", err);
    for (pfk_elf_section section = {0}; ok && pfk_elf_next(file, &section);)
        if (section.header.sh_type == SHT_RELA && section.header.sh_flags & SHF_ALLOC)
            ok = read_relocations(image, &search, &section, err);
    free(search.resolvers.items);
    return ok && (pfk_sort(image->slots.items, image->slots.count) || pfk_fail_memory(err));
}

bool pfk_image_read(pfk_image *image, const pfk_elf *file, const pfk_elf *debug, pfk_error *err)
{
    image->is_aarch64 = file->header.e_machine == EM_AARCH64;
    if (file->header.e_type != ET_DYN)
        image->fixed = extent_of(file, SHF_ALLOC, false);
    image->initialised = extent_of(file, SHF_ALLOC | SHF_WRITE, true);
    image->is_dynamic = pfk_elf_has(file, ".dynamic");
    return read_areas(image, file, err) &&
           read_symbols(image, pfk_elf_has(debug, ".symtab") ? debug : file, err) &&
           (pfk_elf_is_relocatable(file) ? read_undefined_symbols : read_imports)(image, file, err);
}
