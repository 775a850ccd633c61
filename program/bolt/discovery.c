/* BOLT numbers functions as it meets them: symbols by address, then the PLT, then .eh_frame. */
#include "program/bolt/discovery.h"

#include "base/memory/table.h"
#include "model/suffixes.h"
#include "program/elf/claims.h"
#include "program/elf/unwind.h"

#include <inttypes.h>

enum {
    LONGEST_STUB = 32
};

typedef struct symbol {
    const char *name;
    const char *file; /* the source of a local symbol, or "" */
    uint64_t address, size, section_end;
    uint32_t unit; /* counts the sources from 1; 0 for a global symbol */
    uint8_t type;
    bool is_code;
} symbol;

typedef struct candidate {
    pfk_machine_function function;
    pfk_function_extent extent;
    const symbol *fragment; /* its symbol, if that names a part of another function */
} candidate;

typedef struct finder {
    pfk_discovery *discovery;
    const pfk_elf *file;
    pfk_unwind_table unwind;
    PFK_VEC(symbol) symbols;
    PFK_VEC(pfk_sort_item) symbol_order;
    PFK_VEC(candidate) found; /* in the order of their ids */
    pfk_code_claims claims;
    size_t claimed;         /* of `found` */
    pfk_ids aliases;        /* of the newest function */
    pfk_table local_counts; /* how many local symbols had a name, and a name and a file */
    pfk_table addresses;    /* of functions, by name and unit */
    pfk_buffer text;
} finder;

static uint64_t key_of(const char *name, size_t size)
{
    return pfk_hash(name, size) | 1;
}

/* There is one. */
static candidate *newest_of(const finder *job)
{
    return &job->found.items[job->found.count - 1];
}

static bool flag_address(finder *job, uint64_t address, unsigned mark)
{
    return pfk_vec_push(&job->discovery->flagged, (pfk_sort_item){address, mark});
}

/* AArch64's "$d" and "$x", which may have a suffix, say where data and code begin. */
static unsigned mapping_of(const finder *job, const symbol *entry)
{
    const char *name = entry->name;
    if (!job->discovery->image->is_aarch64 || name[0] != '$' ||
        (name[1] != 'd' && name[1] != 'x') || (name[2] && name[2] != '.'))
        return 0;
    return name[1] == 'd' ? PFK_ADDRESS_STARTS_DATA : PFK_ADDRESS_STARTS_CODE;
}

/* Keep a symbol if it lies in memory, inside its section. */
static bool add_symbol(finder *job, const pfk_elf *file, const Elf64_Sym *raw, symbol entry)
{
    GElf_Shdr section = {0};
    if (raw->st_shndx != SHN_ABS &&
        (!gelf_getshdr(elf_getscn(file->elf, raw->st_shndx), &section) ||
         !(section.sh_flags & SHF_ALLOC) || entry.address - section.sh_addr > section.sh_size ||
         entry.size > section.sh_size - (entry.address - section.sh_addr)))
        return true;
    entry.section_end = section.sh_addr + section.sh_size;
    entry.is_code = section.sh_flags & SHF_EXECINSTR && entry.address < entry.section_end;
    if (entry.type == STT_SECTION && entry.is_code) {
        const pfk_area *area = pfk_area_at(job->discovery->image, entry.address);
        entry.name = elf_strptr(file->elf, file->section_names, section.sh_name);
        if (!area || area->is_plt)
            return true;
    }
    if (!entry.address || !entry.name || !*entry.name || (!entry.is_code && !entry.unit) ||
        !strcmp(entry.name, "__hot_start") || !strcmp(entry.name, "__hot_end"))
        return true;
    if (mapping_of(job, &entry))
        return !entry.is_code || flag_address(job, entry.address, mapping_of(job, &entry));
    uint64_t rank = entry.type == STT_FUNC ? 0 : entry.type == STT_SECTION ? 2 : 1;
    return pfk_vec_push(&job->symbol_order, (pfk_sort_item){rank, job->symbols.count}) &&
           pfk_vec_push(&job->symbols, entry);
}

/* By address; at one address functions come first and sections last. */
static bool sort_symbols(finder *job)
{
    pfk_sort_item *order = job->symbol_order.items;
    if (!pfk_sort(order, job->symbols.count))
        return false;
    for (size_t i = 0; i < job->symbols.count; i++)
        order[i].key = job->symbols.items[order[i].value].address;
    return pfk_sort(order, job->symbols.count);
}

static bool read_symbols(finder *job, const pfk_elf *file, pfk_error *err)
{
    pfk_symbol_table table;
    if (!pfk_open_symbols(&table, file, ".symtab", err))
        return false;
    const char *source = "";
    uint32_t unit = 1;
    for (size_t i = 1; i < table.count; i++) {
        Elf64_Sym raw;
        const char *name;
        if (!pfk_take_symbol(&table, i, &raw, &name))
            return false;
        bool is_local = ELF64_ST_BIND(raw.st_info) == STB_LOCAL;
        symbol entry = {
            name,        is_local ? source : "",      raw.st_value,
            raw.st_size, .unit = is_local ? unit : 0, .type = ELF64_ST_TYPE(raw.st_info)};
        if (entry.type == STT_FILE) {
            source = name;
            unit++;
        } else if (!add_symbol(job, file, &raw, entry)) {
            return pfk_fail_memory(err);
        }
    }
    return sort_symbols(job) || pfk_fail_memory(err);
}

/* Intern the text, and empty it. 0 for lack of memory. */
static uint32_t take_name(finder *job)
{
    size_t size = job->text.size;
    job->text.size = 0;
    return job->text.failed
               ? 0
               : pfk_intern_string(job->discovery->program->pool, job->text.data, size);
}

/* The symbol's number among the local ones of its name, in `file` or anywhere. 0 without memory. */
static uint64_t number_local(finder *job, const symbol *entry, const char *file)
{
    uint64_t *count = pfk_table_at(&job->local_counts, key_of(entry->name, strlen(entry->name)),
                                   *file ? key_of(file, strlen(file)) : 0);
    return count ? ++*count : 0;
}

static bool add_name(finder *job, const symbol *entry, const char *file, uint64_t number)
{
    if (!strncmp(entry->name, ".L", 2))
        pfk_put_string(&job->text, "PG");
    pfk_put_string(&job->text, entry->name);
    if (*file) {
        pfk_put_char(&job->text, '/');
        pfk_put_string(&job->text, file);
    }
    if (number) {
        pfk_put_char(&job->text, '/');
        pfk_put_decimal(&job->text, number);
    }
    uint32_t name = take_name(job);
    pfk_machine_function *function = &newest_of(job)->function;
    if (function->name)
        return name && pfk_vec_push(&job->aliases, name);
    function->name = name;
    return name;
}

static bool keep_aliases(finder *job)
{
    if (!job->aliases.count)
        return true;
    pfk_machine_function *function = &newest_of(job)->function;
    function->aliases = pfk_arena_copy(&job->discovery->program->arena, job->aliases.items,
                                       job->aliases.count * sizeof(uint32_t));
    function->alias_count = (uint32_t)job->aliases.count;
    job->aliases.count = 0;
    return function->aliases;
}

static bool add_function(finder *job, uint32_t name, uint64_t address, uint64_t size,
                         pfk_function_extent extent)
{
    pfk_machine_function function = {name, (uint32_t)job->found.count + 1, address, size};
    return keep_aliases(job) && pfk_vec_push(&job->found, (candidate){function, extent});
}

/* The length of the name before ".cold" or ".warm", which a number may follow; or 0. */
static size_t parent_length(const char *name)
{
    size_t size = pfk_size_without_number(name, strlen(name));
    size_t suffix = strlen(".cold");
    return size > suffix && (!memcmp(name + size - suffix, ".cold", suffix) ||
                             !memcmp(name + size - suffix, ".warm", suffix))
               ? size - suffix
               : 0;
}

/* The last entry of .eh_frame that starts at or before an address, or NULL. */
static const pfk_unwound *unwound_before(const finder *job, uint64_t address)
{
    const pfk_unwind_table *table = &job->unwind;
    size_t before = pfk_count_below(table->order.items, table->order.count, address + 1);
    return before ? &table->entries.items[table->order.items[before - 1].value] : NULL;
}

/* Make a function of a symbol, or another name of the newest one. */
static bool define(finder *job, const symbol *entry)
{
    bool is_alias = job->found.count && newest_of(job)->function.address == entry->address;
    if (!is_alias &&
        !add_function(job, 0, entry->address, 0, (pfk_function_extent){entry->section_end}))
        return false;
    candidate *newest = newest_of(job);
    newest->function.size = PFK_MAX(newest->function.size, entry->size);
    const pfk_unwound *frame = unwound_before(job, entry->address);
    if (frame && frame->address == entry->address) {
        newest->function.size = PFK_MAX(newest->function.size, frame->size);
        newest->extent.handlers = frame->handlers;
    } else if (frame && entry->address - frame->address < frame->size) {
        newest->extent.is_ignored = true;
    }
    if (parent_length(entry->name))
        newest->fragment = entry;
    uint64_t *address =
        pfk_table_at(&job->addresses, key_of(entry->name, strlen(entry->name)), entry->unit);
    if (address)
        *address = entry->address;
    return address;
}

/* Whether a symbol only marks a place in the function before it. */
static bool is_inside(const symbol *entry, const candidate *before)
{
    const pfk_machine_function *function = &before->function;
    uint64_t offset = entry->address - function->address;
    if (offset < function->size)
        return offset || entry->type != STT_FUNC;
    return !function->size && entry->address < before->extent.limit && entry->type == STT_NOTYPE &&
           entry->unit;
}

static bool consider(finder *job, const symbol *entry)
{
    bool has_file = *entry->file && entry->type == STT_FUNC;
    uint64_t number = entry->unit ? number_local(job, entry, "") : 0;
    uint64_t number_in_file = has_file ? number_local(job, entry, entry->file) : 0;
    if ((entry->unit && !number) || (has_file && !number_in_file))
        return false;
    if (!entry->is_code)
        return true;
    if (!job->found.count || !is_inside(entry, newest_of(job)))
        return define(job, entry) && add_name(job, entry, "", number) &&
               (!has_file || add_name(job, entry, entry->file, number_in_file));
    candidate *before = newest_of(job);
    if (entry->address == before->function.address || !strncmp(entry->name, ".L", 2))
        return true;
    before->extent.is_ignored |=
        entry->size && entry->type != STT_FUNC && (entry->type != STT_NOTYPE || !entry->unit);
    return flag_address(job, entry->address, PFK_ADDRESS_IS_ENTRY);
}

/* Claim the code of the functions that were found since the last call. */
static bool grant_code(finder *job)
{
    for (; job->claimed < job->found.count; job->claimed++) {
        const pfk_machine_function *function = &job->found.items[job->claimed].function;
        pfk_range range = {function->address, function->address + PFK_MAX(function->size, 1)};
        if (!pfk_claim_code(&job->claims, range, job->claimed))
            return false;
    }
    return pfk_grant_claims(&job->claims, PFK_KEEP_LATER_CLAIM);
}

static bool is_start(const finder *job, uint64_t address)
{
    const pfk_code_claim *before = pfk_claim_up_to(&job->claims, address);
    return before && before->range.start == address;
}

/*
 * What an import leads to in this file: itself, or the resolver of an indirect function; or NULL.
 */
static const candidate *definition_of(const finder *job, const pfk_import *import)
{
    const uint64_t *address =
        import->resolver
            ? &import->resolver
            : pfk_table_find(&job->addresses, key_of(import->name, strlen(import->name)), 0);
    const pfk_code_claim *claim = address ? pfk_claim_up_to(&job->claims, *address) : NULL;
    return claim ? &job->found.items[claim->function] : NULL;
}

/* A stub is named after what it imports, and by the first of its names if that is defined here. */
static bool add_stub(finder *job, const pfk_area *area, uint64_t address, uint64_t slot)
{
    const pfk_import *import = pfk_import_at(job->discovery->image, slot);
    if (!import || is_start(job, address) ||
        (import->resolver && !job->discovery->image->is_dynamic))
        return true;
    const candidate *definition = definition_of(job, import);
    if (definition)
        pfk_put_name(&job->text, job->discovery->program->pool, definition->function.name);
    else
        pfk_put_string(&job->text, import->name);
    pfk_put_string(&job->text, "@PLT");
    uint32_t name = take_name(job);
    return name && add_function(job, name, address, 0,
                                (pfk_function_extent){area->address + area->size, .is_stub = true});
}

/*
 * A stub starts after the padding or the jump that ends the one before, and jumps through a slot.
 */
static bool add_stubs(finder *job, const pfk_area *area, pfk_instructions *code)
{
    code->count = 0;
    if (!pfk_decode(job->discovery->image, area->address, area->address + area->size, code))
        return false;
    uint64_t start = 0;
    for (size_t i = 0; i < code->count; i++) {
        const pfk_instruction *instruction = &code->items[i];
        if (!start && instruction->effect != PFK_PADS)
            start = instruction->address;
        if (instruction->effect != PFK_JUMPS)
            continue;
        if (instruction->address - start < LONGEST_STUB &&
            !add_stub(job, area, start, instruction->reference))
            return false;
        start = 0;
    }
    return true;
}

static bool add_linkage_tables(finder *job)
{
    pfk_instructions code = {0};
    bool ok = true;
    for (pfk_elf_section section = {0}; ok && pfk_elf_next(job->file, &section);) {
        const pfk_area *area = pfk_area_at(job->discovery->image, section.header.sh_addr);
        if (!area || !area->is_plt || area->offset != section.header.sh_offset ||
            !section.header.sh_size)
            continue;
        size_t first = job->found.count;
        ok = add_stubs(job, area, &code);
        if (!ok || is_start(job, area->address) ||
            (first < job->found.count && job->found.items[first].function.address == area->address))
            continue;
        pfk_put_format(&job->text, "__BOLT_PSEUDO_%s", section.name);
        uint32_t name = take_name(job);
        ok = name &&
             add_function(job, name, area->address, 0,
                          (pfk_function_extent){area->address + area->size, .is_stub = true});
    }
    free(code.items);
    return ok;
}

/* Code that has lost its symbol still has its entry in .eh_frame. */
static bool add_unnamed(finder *job)
{
    for (size_t i = 0; i < job->unwind.order.count; i++) {
        const pfk_unwound *frame = &job->unwind.entries.items[job->unwind.order.items[i].value];
        const pfk_area *area = pfk_area_at(job->discovery->image, frame->address);
        if (!area || !area->is_code ||
            pfk_is_claimed(&job->claims, (pfk_range){frame->address, frame->address + 1}))
            continue;
        pfk_put_format(&job->text, "__BOLT_FDE_FUNCat%" PRIx64, frame->address);
        uint32_t name = take_name(job);
        if (!name ||
            !add_function(job, name, frame->address, frame->size,
                          (pfk_function_extent){area->address + area->size, frame->handlers}))
            return false;
    }
    return true;
}

/* A fragment's parent is in the same source file, or else global, or else the only one so named. */
static const pfk_machine_function *parent_of(finder *job, const symbol *fragment)
{
    const pfk_program *program = job->discovery->program;
    size_t length = parent_length(fragment->name);
    uint64_t key = key_of(fragment->name, length);
    const uint64_t *address = pfk_table_find(&job->addresses, key, fragment->unit);
    if (!address)
        address = pfk_table_find(&job->addresses, key, 0);
    if (address)
        return pfk_machine_function_at(program, *address);
    pfk_put_bytes(&job->text, fragment->name, length);
    pfk_put_string(&job->text, "/1");
    uint32_t name = take_name(job);
    job->text.failed |= !name;
    return pfk_machine_function_named(program, program->pool, name);
}

/* Without relocations, BOLT gives up on a function that was split. */
static bool link_fragments(finder *job)
{
    pfk_discovery *discovery = job->discovery;
    for (size_t i = 0; i < job->claims.granted; i++) {
        const symbol *fragment = job->found.items[job->claims.list.items[i].function].fragment;
        const pfk_machine_function *parent = fragment ? parent_of(job, fragment) : NULL;
        if (!parent)
            continue;
        pfk_function_extent *extents = discovery->extents.items;
        extents[i].parent = (uint32_t)pfk_machine_index(discovery, parent);
        if (!discovery->has_relocations)
            extents[i].is_ignored = extents[extents[i].parent].is_ignored = true;
    }
    return !job->text.failed;
}

/* A function ends where the next begins, at the latest, and there if it has no size. */
static bool publish(finder *job)
{
    pfk_discovery *discovery = job->discovery;
    const pfk_code_claim *claims = job->claims.list.items;
    for (size_t i = 0; i < job->claims.granted; i++) {
        candidate *next = &job->found.items[claims[i].function];
        if (i + 1 < job->claims.granted)
            next->extent.limit = PFK_MIN(next->extent.limit, claims[i + 1].range.start);
        uint64_t room = PFK_MIN(next->extent.limit - next->function.address, UINT32_MAX);
        next->extent.is_ignored |= next->extent.is_stub || next->function.size > room;
        next->extent.parent = (uint32_t)i;
        if (!next->function.size || next->function.size > room)
            next->function.size = room;
        if (!pfk_add_machine_function(discovery->program, &next->function) ||
            !pfk_vec_push(&discovery->extents, next->extent))
            return false;
    }
    return link_fragments(job);
}

static bool list_functions(finder *job)
{
    for (size_t i = 0; i < job->symbols.count; i++)
        if (!consider(job, &job->symbols.items[job->symbol_order.items[i].value]))
            return false;
    return keep_aliases(job) && grant_code(job) && add_linkage_tables(job) && grant_code(job) &&
           add_unnamed(job) && grant_code(job) && publish(job);
}

bool pfk_discover_functions(pfk_discovery *discovery, const pfk_binary *binary,
                            pfk_program *program, pfk_error *err)
{
    const pfk_elf *file = &binary->file;
    *discovery = (pfk_discovery){&binary->symbol_index.image, program,
                                 .has_relocations = pfk_elf_has(file, ".rela.text") ||
                                                    pfk_elf_has(binary->debug, ".rela.text")};
    finder job = {discovery, file};
    bool ok =
        pfk_read_unwind_table(&job.unwind, file, err) &&
        read_symbols(&job, pfk_elf_has(binary->debug, ".symtab") ? binary->debug : file, err) &&
        (list_functions(&job) || pfk_fail_memory(err));
    free(job.unwind.entries.items);
    free(job.unwind.order.items);
    free(job.symbols.items);
    free(job.symbol_order.items);
    free(job.found.items);
    free(job.claims.list.items);
    free(job.aliases.items);
    free(job.local_counts.entries);
    free(job.addresses.entries);
    pfk_buffer_free(&job.text);
    return ok && pfk_mark_relocated(discovery, binary, err) &&
           (pfk_sort(discovery->flagged.items, discovery->flagged.count) || pfk_fail_memory(err));
}

void pfk_discovery_free(pfk_discovery *discovery)
{
    free(discovery->extents.items);
    free(discovery->flagged.items);
}
