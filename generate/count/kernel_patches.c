/*
 * Finding the calls and jumps of vmlinux that the running kernel may have replaced by NOPs: those
 * of ftrace, static calls and static keys.
 */
#include "generate/count/code_map.h"

enum {
    JUMP_ENTRY_SIZE = 16 /* it starts with the offset, from itself, of its instruction */
};

static bool add_static_keys(pfk_code_map *map, pfk_range table)
{
    size_t size = 0;
    const uint8_t *entries = table.start < table.end
                                 ? pfk_bytes_at(&map->symbol_index->image, table.start, &size)
                                 : NULL;
    for (size_t at = 0; entries && at + JUMP_ENTRY_SIZE <= PFK_MIN(size, table.end - table.start);
         at += JUMP_ENTRY_SIZE) {
        int32_t offset = (int32_t)(uint32_t)pfk_load_u64(entries + at);
        if (!pfk_table_at(&map->patched, PFK_PATCHED_AT, table.start + at + (uint64_t)offset))
            return false;
    }
    return true;
}

static bool is_optional_callee(const char *name)
{
    return !strcmp(name, "__fentry__") || !strcmp(name, "mcount") || !strcmp(name, "_mcount") ||
           !strncmp(name, "__SCT__", strlen("__SCT__"));
}

bool pfk_find_kernel_patches(pfk_code_map *map, const pfk_elf *file, pfk_error *err)
{
    pfk_symbol_table symbols;
    pfk_range jump_table = {0};
    if (!pfk_open_symbols(&symbols, file, ".symtab", err))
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
        if (is_optional_callee(name) &&
            !pfk_table_at(&map->patched, PFK_PATCHED_TO, symbol.st_value))
            return pfk_fail_memory(err);
    }
    return add_static_keys(map, jump_table) || pfk_fail_memory(err);
}
