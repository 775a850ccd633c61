/* The layout follows layout_sections() of Linux, and the relocations the two processors' ABIs. */
#include "program/elf/relocatable.h"

enum {
    FIRST_ADDRESS = 0x10000, /* not 0, which in DWARF means discarded code */
    IMPORT_SIZE = 4,         /* AArch64 can only call multiples of this */
    PAGE_BITS = 12,
};

/* A module's memory has these parts. The kernel frees the second once the module is running. */
enum part {
    CODE,
    INIT_CODE,
    DATA,
    PARTS,
};

static enum part part_of(const pfk_elf_section *section)
{
    if (!(section->header.sh_flags & SHF_ALLOC))
        return PARTS;
    if (!(section->header.sh_flags & SHF_EXECINSTR))
        return DATA;
    return strncmp(section->name, ".init", strlen(".init")) != 0 ? CODE : INIT_CODE;
}

static uint64_t aligned(uint64_t address, uint64_t alignment)
{
    return alignment ? (address + alignment - 1) & ~(alignment - 1) : address;
}

bool pfk_lay_out_sections(pfk_elf *file)
{
    uint64_t address = FIRST_ADDRESS;
    for (enum part part = CODE; part < PARTS; part++) {
        for (pfk_elf_section section = {0}; pfk_elf_next(file, &section);) {
            if (part_of(&section) != part)
                continue;
            section.header.sh_addr = aligned(address, section.header.sh_addralign);
            address = section.header.sh_addr + section.header.sh_size;
            gelf_update_shdr(section.handle, &section.header);
        }
        address = aligned(address, 1 << PAGE_BITS);
    }
    file->imports = address;
    file->relocations = pfk_allocate_zeroed(file->section_count, sizeof *file->relocations);
    for (pfk_elf_section table = {0}; file->relocations && pfk_elf_next(file, &table);)
        if (table.header.sh_type == SHT_RELA && table.header.sh_info < file->section_count)
            file->relocations[table.header.sh_info] = elf_ndxscn(table.handle);
    return file->relocations;
}

uint64_t pfk_address_of_symbol(const pfk_elf *file, const Elf64_Sym *symbol, size_t index)
{
    GElf_Shdr section;
    if (symbol->st_shndx == SHN_UNDEF)
        return index ? file->imports + index * IMPORT_SIZE : 0;
    return symbol->st_shndx < SHN_LORESERVE &&
                   gelf_getshdr(elf_getscn(file->elf, symbol->st_shndx), &section)
               ? section.sh_addr + symbol->st_value
               : symbol->st_value;
}

/* How a relocation's value is made, and which bits take it. */
typedef struct relocation_kind {
    uint32_t type;
    enum {
        ABSOLUTE,
        RELATIVE,
        PAGE_RELATIVE, /* in AArch64's adrp, which has the lowest two bits apart */
    } form;
    uint8_t size;              /* of the word that is changed, in bytes */
    uint8_t shift, bits, from; /* the value is shifted down, cut to `bits`, and put in at `from` */
} relocation_kind;

/* The numbers of the two processors do not clash. */
static const relocation_kind kinds[] = {
    {R_X86_64_32, ABSOLUTE, 4, 0, 32},
    {R_X86_64_64, ABSOLUTE, 8, 0, 64},
    {R_X86_64_32S, ABSOLUTE, 4, 0, 32},
    {R_X86_64_PC32, RELATIVE, 4, 0, 32},
    {R_X86_64_PLT32, RELATIVE, 4, 0, 32},
    {R_X86_64_PC64, RELATIVE, 8, 0, 64},
    {R_AARCH64_ABS32, ABSOLUTE, 4, 0, 32},
    {R_AARCH64_ABS64, ABSOLUTE, 8, 0, 64},
    {R_AARCH64_PREL32, RELATIVE, 4, 0, 32},
    {R_AARCH64_PREL64, RELATIVE, 8, 0, 64},
    {R_AARCH64_CALL26, RELATIVE, 4, 2, 26},
    {R_AARCH64_JUMP26, RELATIVE, 4, 2, 26},
    {R_AARCH64_CONDBR19, RELATIVE, 4, 2, 19, 5},
    {R_AARCH64_TSTBR14, RELATIVE, 4, 2, 14, 5},
    {R_AARCH64_ADR_PREL_PG_HI21, PAGE_RELATIVE, 4, PAGE_BITS + 2, 19, 5},
    {R_AARCH64_ADD_ABS_LO12_NC, ABSOLUTE, 4, 0, 12, 10},
};

/* The other kinds only give the addresses of variables, which no profile depends on. */
static const relocation_kind *kind_of(uint64_t type)
{
    for (size_t i = 0; i < PFK_COUNT_OF(kinds); i++)
        if (kinds[i].type == type)
            return &kinds[i];
    return NULL;
}

static uint64_t with_bits(uint64_t word, unsigned from, unsigned bits, uint64_t value)
{
    uint64_t mask = UINT64_MAX >> (64 - bits) << from;
    return (word & ~mask) | (value << from & mask);
}

static void patch(const relocation_kind *kind, uint8_t *bytes, uint64_t address, uint64_t value)
{
    uint64_t word = pfk_load_integer(bytes, kind->size, false);
    if (kind->form == RELATIVE)
        value -= address;
    if (kind->form == PAGE_RELATIVE) {
        value -= address >> PAGE_BITS << PAGE_BITS;
        word = with_bits(word, 29, 2, value >> PAGE_BITS);
    }
    word = htole64(with_bits(word, kind->from, kind->bits, value >> kind->shift));
    memcpy(bytes, &word, kind->size);
}

static bool apply(const pfk_elf_section *section, const pfk_elf_section *table,
                  pfk_buffer *contents, pfk_error *err)
{
    pfk_symbol_table symbols;
    pfk_cursor in;
    if (!pfk_open_symbols(&symbols, section->file, ".symtab", err) ||
        !pfk_elf_read(table, &in, err))
        return false;
    for (Elf64_Rela entry; pfk_cursor_left(&in) >= sizeof entry; in.at += sizeof entry) {
        memcpy(&entry, in.at, sizeof entry);
        const relocation_kind *kind = kind_of(ELF64_R_TYPE(entry.r_info));
        Elf64_Sym symbol;
        const char *name;
        if (!kind)
            continue;
        if (ELF64_R_SYM(entry.r_info) >= symbols.count || contents->size < kind->size ||
            entry.r_offset > contents->size - kind->size)
            return pfk_cursor_fail(&in, in.at, PFK_E_MALFORMED,
                                   "a relocation is damaged; rebuild the file");
        if (!pfk_take_symbol(&symbols, ELF64_R_SYM(entry.r_info), &symbol, &name))
            return false;
        patch(kind, (uint8_t *)contents->data + entry.r_offset,
              section->header.sh_addr + entry.r_offset, symbol.st_value + (uint64_t)entry.r_addend);
    }
    return true;
}

bool pfk_relocate(const pfk_elf_section *section, pfk_buffer *contents, pfk_error *err)
{
    size_t index = section->file->relocations[elf_ndxscn(section->handle)];
    pfk_elf_section table;
    /* Relocating these two would need themselves. */
    return !index || section->header.sh_type == SHT_RELA || pfk_section_is(section, ".symtab") ||
           !pfk_elf_section_at(section->file, index, &table) ||
           apply(section, &table, contents, err);
}
