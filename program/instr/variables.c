/*
 * Finding counters in debug information. With -profile-correlate=debug-info, each function has a
 * variable __profc_NAME, whose annotations give the name, the hash and the number of counters.
 */
#include "program/instr/instrumented.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

#define COUNTERS_PREFIX "__profc_"

enum {
    TAG_LLVM_ANNOTATION = 0x6000,
};

typedef struct walking {
    pfk_arena *arena;
    pfk_instrumented_binary *binary;
    pfk_error *err;
} walking;

static bool fail_dwarf(pfk_error *err)
{
    return pfk_fail(err, PFK_E_MALFORMED, "the debug information is damaged: %s", dwarf_errmsg(-1));
}

static bool find_address(Dwarf_Die *die, uint64_t *address)
{
    Dwarf_Attribute location;
    Dwarf_Attribute entry;
    Dwarf_Op *operations;
    size_t count;
    if (!dwarf_attr(die, DW_AT_location, &location) ||
        dwarf_getlocation(&location, &operations, &count) || !count)
        return false;
    *address = operations->number;
    return operations->atom == DW_OP_addr ||
           ((operations->atom == DW_OP_addrx || operations->atom == DW_OP_GNU_addr_index) &&
            !dwarf_getlocation_attr(&location, operations, &entry) &&
            !dwarf_formaddr(&entry, address));
}

static bool add_variable(walking *job, Dwarf_Die *die)
{
    pfk_counter_variable variable = {0};
    bool has_hash = false;
    Dwarf_Die child;
    for (int end = dwarf_child(die, &child); !end; end = dwarf_siblingof(&child, &child)) {
        const char *key = dwarf_tag(&child) == TAG_LLVM_ANNOTATION ? dwarf_diename(&child) : NULL;
        Dwarf_Attribute value;
        if (!key || !dwarf_attr(&child, DW_AT_const_value, &value))
            continue;
        if (!strcmp(key, "Function Name"))
            variable.name = dwarf_formstring(&value);
        else if (!strcmp(key, "CFG Hash"))
            has_hash = !dwarf_formudata(&value, &variable.hash);
        else if (!strcmp(key, "Num Counters") && dwarf_formudata(&value, &variable.counter_count))
            return fail_dwarf(job->err);
    }
    /* The counters of code that was discarded have no address. */
    if (!find_address(die, &variable.address))
        return true;
    if (!variable.name || !has_hash || !variable.counter_count)
        return pfk_fail(job->err, PFK_E_MALFORMED, "the debug information of %.600s is incomplete",
                        dwarf_diename(die));
    variable.name = pfk_arena_copy(job->arena, variable.name, strlen(variable.name));
    return (variable.name && pfk_vec_push(&job->binary->variables, variable)) ||
           pfk_fail_memory(job->err);
}

static bool walk(walking *job, Dwarf_Die *parent, size_t depth)
{
    if (depth > PFK_MAX_DEPTH / 10)
        return pfk_fail(job->err, PFK_E_LIMIT, "the debug information nests too deeply");
    bool in_function = dwarf_tag(parent) == DW_TAG_subprogram;
    Dwarf_Die die;
    int end = dwarf_child(parent, &die);
    for (; !end; end = dwarf_siblingof(&die, &die)) {
        if (dwarf_haschildren(&die) <= 0)
            continue;
        const char *name =
            in_function && dwarf_tag(&die) == DW_TAG_variable ? dwarf_diename(&die) : NULL;
        bool is_counters = name && !strncmp(name, COUNTERS_PREFIX, strlen(COUNTERS_PREFIX));
        if (!(is_counters ? add_variable(job, &die) : walk(job, &die, depth + 1)))
            return false;
    }
    return end > 0 || fail_dwarf(job->err);
}

bool pfk_read_counter_variables(const pfk_elf *file, pfk_arena *arena,
                                pfk_instrumented_binary *binary, pfk_error *err)
{
    if (!pfk_elf_has(file, ".debug_info"))
        return true;
    Dwarf *dwarf = dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
    if (!dwarf)
        return fail_dwarf(err);
    walking job = {arena, binary, err};
    Dwarf_CU *unit = NULL;
    Dwarf_Die top;
    Dwarf_Die split;
    uint8_t type;
    int end;
    bool ok = true;
    while (ok && !(end = dwarf_get_units(dwarf, unit, &unit, NULL, &type, &top, &split))) {
        if (type == DW_UT_skeleton && !split.addr)
            ok = pfk_fail(err, PFK_E_UNSUPPORTED,
                          "the debug information is split, and one of its .dwo files is missing");
        else
            ok = !top.addr || walk(&job, type == DW_UT_skeleton ? &split : &top, 0);
    }
    ok = ok && (end > 0 || fail_dwarf(err));
    dwarf_end(dwarf);
    return ok;
}
