/*
 * Finding counters in debug information. With -profile-correlate=debug-info, each function has a
 * variable __profc_NAME, whose annotations give the name, the hash and the number of counters.
 */
#include "program/dwarf/units.h"
#include "program/instr/instrumented.h"

#include <dwarf.h>

#define COUNTERS_PREFIX "__profc_"

typedef struct variable_finder {
    pfk_arena *arena;
    pfk_instrumented_binary *binary;
    pfk_error *err;
} variable_finder;

static bool find_address(const pfk_dwarf_entry *entry, uint64_t *address)
{
    const pfk_dwarf_unit *unit = entry->unit;
    uint64_t offset = pfk_entry_number(entry, PFK_AT_LOCATION);
    unsigned form = offset ? entry->forms[PFK_AT_LOCATION] : 0;
    if (form != DW_FORM_exprloc && form != DW_FORM_block1)
        return false;
    const uint8_t *operation = unit->start + offset;
    pfk_error ignored;
    pfk_cursor in =
        pfk_cursor_over(operation + 1, (size_t)(entry->end - operation - 1), 0, NULL, &ignored);
    if (*operation == DW_OP_addr)
        return pfk_take_u64(&in, "address", address);
    return (*operation == DW_OP_addrx || *operation == DW_OP_GNU_addr_index) &&
           pfk_take_uleb(&in, "index", address) && pfk_indexed_address(unit, *address, address);
}

/* Annotations have no children, so they follow one another. */
static bool add_variable(variable_finder *job, const pfk_dwarf_entry *entry, const char *name)
{
    pfk_counter_variable variable = {0};
    bool has_hash = false;
    for (pfk_dwarf_entry child = *entry; child.abbreviation && child.end < entry->unit->end;) {
        const char *key;
        if (!pfk_read_entry(entry->unit, child.end, &child, job->err) ||
            !pfk_entry_string(&child, PFK_AT_NAME, &key, job->err))
            return false;
        if (!pfk_has_attribute(child.abbreviation, PFK_AT_CONST_VALUE) ||
            child.abbreviation->tag != PFK_TAG_LLVM_ANNOTATION)
            break;
        if (!strcmp(key, "Function Name") &&
            !pfk_entry_string(&child, PFK_AT_CONST_VALUE, &variable.name, job->err))
            return false;
        if (!strcmp(key, "CFG Hash")) {
            has_hash = true;
            variable.hash = child.values[PFK_AT_CONST_VALUE];
        }
        if (!strcmp(key, "Num Counters"))
            variable.counter_count = child.values[PFK_AT_CONST_VALUE];
    }
    /* The counters of code that was discarded have no address. */
    if (!find_address(entry, &variable.address))
        return true;
    if (!variable.name || !has_hash || !variable.counter_count)
        return pfk_fail(job->err, PFK_E_MALFORMED, "the debug information of %s is incomplete",
                        pfk_excerpt_of(name, strlen(name)).text);
    variable.name = pfk_arena_copy(job->arena, variable.name, strlen(variable.name));
    return (variable.name && pfk_vec_push(&job->binary->variables, variable)) ||
           pfk_fail_memory(job->err);
}

static bool search_unit(variable_finder *job, const pfk_dwarf_unit *unit)
{
    for (pfk_dwarf_entry entry = {.end = unit->root}; entry.end < unit->end;) {
        const char *name;
        if (!pfk_read_entry(unit, entry.end, &entry, job->err))
            return false;
        if (!entry.abbreviation || entry.abbreviation->tag != DW_TAG_variable ||
            !entry.abbreviation->has_children)
            continue;
        if (!pfk_entry_string(&entry, PFK_AT_NAME, &name, job->err) ||
            (!strncmp(name, COUNTERS_PREFIX, strlen(COUNTERS_PREFIX)) &&
             !add_variable(job, &entry, name)))
            return false;
    }
    return true;
}

bool pfk_read_counter_variables(const pfk_elf *file, pfk_arena *arena,
                                pfk_instrumented_binary *binary, pfk_error *err)
{
    pfk_dwarf_source source = {file, binary->path, binary->path,
                               &(pfk_program_options){.threads = 1}, .wants_variables = true};
    pfk_dwarf dwarf = {0};
    variable_finder job = {arena, binary, err};
    bool ok = pfk_dwarf_open(&dwarf, &source, err);
    for (size_t i = 0; ok && i < dwarf.main.units.count; i++) {
        const pfk_dwarf_unit *unit = &dwarf.main.units.items[i];
        ok = search_unit(&job, unit->split ? unit->split : unit);
    }
    pfk_dwarf_close(&dwarf);
    /* A correlator takes no debug directories. */
    if (!ok && err->remedy == PFK_REMEDY_GIVE_DEBUG_DIRECTORY)
        err->remedy = PFK_REMEDY_NONE;
    return ok;
}
