/* Absolute addresses of places inside functions, as computed gotos and jump tables have them. */
#include "program/bolt/discovery.h"

static bool is_absolute(const pfk_discovery *discovery, uint64_t type)
{
    if (discovery->image->is_aarch64)
        return type == R_AARCH64_ABS64;
    return type == R_X86_64_64 || type == R_X86_64_32 || type == R_X86_64_32S;
}

/* The address that a relocation stores, or 0 if it stores none that BOLT would look at. */
static uint64_t stored_address(const pfk_discovery *discovery, const pfk_symbol_table *symbols,
                               const Elf64_Rela *relocation, bool is_dynamic)
{
    uint64_t type = ELF64_R_TYPE(relocation->r_info);
    uint64_t index = ELF64_R_SYM(relocation->r_info);
    if (is_dynamic)
        return type == R_X86_64_RELATIVE || type == R_AARCH64_RELATIVE
                   ? (uint64_t)relocation->r_addend
                   : 0;
    if (!is_absolute(discovery, type) || index >= symbols->count)
        return 0;
    const uint8_t *symbol = symbols->entries.at + index * sizeof(Elf64_Sym);
    return pfk_load_u64(symbol + offsetof(Elf64_Sym, st_value)) + (uint64_t)relocation->r_addend;
}

static bool mark_section(pfk_discovery *discovery, const pfk_symbol_table *symbols,
                         const pfk_elf_section *section, pfk_error *err)
{
    bool is_dynamic = section->header.sh_flags & SHF_ALLOC;
    pfk_cursor bytes;
    if (!pfk_elf_read(section, &bytes, err))
        return false;
    for (Elf64_Rela entry; pfk_cursor_left(&bytes) >= sizeof entry; bytes.at += sizeof entry) {
        memcpy(&entry, bytes.at, sizeof entry);
        uint64_t address = stored_address(discovery, symbols, &entry, is_dynamic);
        const pfk_machine_function *target =
            address ? pfk_machine_function_at(discovery->program, address) : NULL;
        if (!target || target->address == address)
            continue;
        const pfk_machine_function *holder =
            pfk_machine_function_at(discovery->program, entry.r_offset);
        uint64_t mark = holder || is_dynamic ? PFK_ADDRESS_IS_ENTRY : PFK_ADDRESS_IN_DATA;
        if (!pfk_vec_push(
                &discovery->flagged,
                (pfk_sort_item){address, mark | (holder == target ? PFK_ADDRESS_ESCAPES : 0)}))
            return pfk_fail_memory(err);
    }
    return true;
}

/* Of those that the linker kept, the ones in the program's own code and data count. */
static bool is_followed(const pfk_elf *file, const pfk_elf_section *section)
{
    GElf_Shdr target;
    return gelf_getshdr(elf_getscn(file->elf, section->header.sh_info), &target) &&
           target.sh_flags & SHF_ALLOC && strcmp(section->name, ".rela.eh_frame") != 0 &&
           strcmp(section->name, ".rela.gcc_except_table") != 0;
}

static bool mark_file(pfk_discovery *discovery, const pfk_elf *file, bool dynamic, pfk_error *err)
{
    pfk_symbol_table symbols;
    bool ok = pfk_open_symbols(&symbols, file, ".symtab", err);
    for (pfk_elf_section section = {0}; ok && pfk_elf_next(file, &section);)
        if (section.header.sh_type == SHT_RELA &&
            (section.header.sh_flags & SHF_ALLOC ? dynamic
                                                 : !dynamic && is_followed(file, &section)))
            ok = mark_section(discovery, &symbols, &section, err);
    return ok;
}

/* Stripping moves those that the linker kept to the debug file. */
bool pfk_mark_relocated(pfk_discovery *discovery, const pfk_binary *binary, pfk_error *err)
{
    const pfk_elf *kept = pfk_elf_has(&binary->file, ".rela.text") ? &binary->file : binary->debug;
    return mark_file(discovery, &binary->file, true, err) &&
           (!discovery->has_relocations || mark_file(discovery, kept, false, err));
}
