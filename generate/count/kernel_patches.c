/*
 * Finding the instructions of a kernel or module that are rewritten when it starts or while it
 * runs. Some are known by what they call: ftrace, static calls and retpolines. The kernel lists the
 * others in tables: static keys, alternatives for the processor, and paravirtual operations.
 */
#include "generate/count/code_map.h"

enum {
    JUMP_ENTRY_SIZE = 16,     /* it starts with the offset, from itself, of its instruction */
    PARAVIRT_ENTRY_SIZE = 16, /* it starts with the address of its instruction */
};

/* An entry of .altinstructions starts with the offsets of the original and of its replacement. */
static const struct alternative_layout {
    size_t size, length_at;
} alternative_layouts[] = {
    {14, 12}, /* x86 since Linux 6.3 */
    {12, 10}, /* x86 since 5.13, and AArch64 */
    {13, 10},
};

static uint64_t address_at(const pfk_cursor *table, uint64_t start, size_t at)
{
    return start + at + (uint64_t)(int32_t)(uint32_t)pfk_load_u64(table->at + at);
}

static bool add_span(pfk_code_map *map, uint64_t address, size_t size)
{
    for (size_t i = 0; i < size; i++)
        if (!pfk_table_at(&map->patched, PFK_PATCHED_AT, address + i))
            return false;
    return true;
}

static bool add_static_keys(pfk_code_map *map, const pfk_cursor *table, uint64_t start)
{
    for (size_t at = 0; at + JUMP_ENTRY_SIZE <= pfk_cursor_left(table); at += JUMP_ENTRY_SIZE)
        if (!add_span(map, address_at(table, start, at), 1))
            return false;
    return true;
}

static bool add_paravirtual_calls(pfk_code_map *map, const pfk_cursor *table)
{
    for (size_t at = 0; at + PARAVIRT_ENTRY_SIZE <= pfk_cursor_left(table);
         at += PARAVIRT_ENTRY_SIZE)
        if (!add_span(map, pfk_load_u64(table->at + at), 1))
            return false;
    return true;
}

/* The file does not say which layout it has, but only the right one points to code throughout. */
static bool has_layout(const pfk_code_map *map, const pfk_cursor *table, uint64_t start,
                       size_t size)
{
    bool fits = pfk_cursor_left(table) % size == 0;
    for (size_t at = 0; fits && at < pfk_cursor_left(table); at += size) {
        const pfk_area *area = pfk_area_at(&map->symbol_index->image, address_at(table, start, at));
        fits = area && area->is_code;
    }
    return fits;
}

static bool add_alternatives(pfk_code_map *map, const pfk_cursor *table, uint64_t start)
{
    for (size_t i = 0; i < PFK_COUNT_OF(alternative_layouts); i++) {
        struct alternative_layout layout = alternative_layouts[i];
        if (!has_layout(map, table, start, layout.size))
            continue;
        for (size_t at = 0; at < pfk_cursor_left(table); at += layout.size)
            if (!add_span(map, address_at(table, start, at), table->at[at + layout.length_at]))
                return false;
        break;
    }
    return true;
}

/* A module has a section for each table. vmlinux has that of static keys between two symbols. */
static bool add_tables(pfk_code_map *map, const pfk_elf *file, pfk_range jump_table, pfk_error *err)
{
    for (pfk_elf_section section = {0}; pfk_elf_next(file, &section);) {
        uint64_t start = section.header.sh_addr;
        bool has_keys = jump_table.start < jump_table.end
                            ? jump_table.start - start < section.header.sh_size
                            : !strcmp(section.name, "__jump_table");
        bool has_alternatives = !strcmp(section.name, ".altinstructions");
        if (section.header.sh_type != SHT_PROGBITS || !(section.header.sh_flags & SHF_ALLOC) ||
            !(has_keys || has_alternatives || !strcmp(section.name, ".parainstructions")))
            continue;
        pfk_cursor table;
        if (!pfk_elf_read(&section, &table, err))
            return false;
        if (has_keys && jump_table.start < jump_table.end) {
            table.at += PFK_MIN(jump_table.start - start, pfk_cursor_left(&table));
            table.end =
                table.at + PFK_MIN(jump_table.end - jump_table.start, pfk_cursor_left(&table));
            start = jump_table.start;
        }
        if (!(has_keys           ? add_static_keys(map, &table, start)
              : has_alternatives ? add_alternatives(map, &table, start)
                                 : add_paravirtual_calls(map, &table)))
            return pfk_fail_memory(err);
    }
    return true;
}

static bool is_patched_callee(const char *name)
{
    return !strcmp(name, "__fentry__") || !strcmp(name, "mcount") || !strcmp(name, "_mcount") ||
           !strncmp(name, "__SCT__", strlen("__SCT__")) ||
           !strncmp(name, "__x86_indirect_", strlen("__x86_indirect_"));
}

bool pfk_find_kernel_patches(pfk_code_map *map, const pfk_elf *file, const pfk_elf *debug,
                             pfk_error *err)
{
    pfk_symbol_table symbols;
    pfk_range jump_table = {0};
    if (!pfk_open_symbols(&symbols, pfk_elf_has(file, ".symtab") ? file : debug, ".symtab", err))
        return false;
    for (size_t i = 0; i < symbols.count; i++) {
        Elf64_Sym symbol;
        const char *name;
        if (!pfk_take_symbol(&symbols, i, &symbol, &name))
            return false;
        if (!strcmp(name, "__start___jump_table"))
            jump_table.start = symbol.st_value;
        if (!strcmp(name, "__stop___jump_table"))
            jump_table.end = symbol.st_value;
        if (!strcmp(name, "__x86_return_thunk"))
            map->return_thunk = symbol.st_value;
        if (is_patched_callee(name) &&
            !pfk_table_at(&map->patched, PFK_PATCHED_TO, symbol.st_value))
            return pfk_fail_memory(err);
    }
    return add_tables(map, file, jump_table, err);
}
