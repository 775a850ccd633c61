/* Reading .debug_info with libdw: one pass over the entries of each unit, units in parallel. */
#include "program/dwarf/debug_info.h"

#include "model/suffixes.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

enum {
    AT_GNU_DISCRIMINATOR = 0x2136, /* older versions of dwarf.h lack it */
    MAX_REFERENCES = 16,           /* to follow from one entry to its name */
    ORIGIN_CACHE_SIZE = 1 << 12,
    FIRST_HIERARCHICAL_GCC = 16,
    LAST_GCC_VERSION = 99,
};

#define NO_SCOPE UINT32_MAX

/* Those attributes of an entry that matter here. A missing one has no `valp`. */
typedef struct entry_attributes {
    Dwarf_Attribute linkage_name, name, origin, file, line, column;
    Dwarf_Attribute call_line, call_column, discriminator;
    bool has_code, is_noreturn, describes_calls;
} entry_attributes;

/* An entry whose children are being visited. */
typedef struct open_entry {
    void *address;
    uint32_t scope;
} open_entry;

/* One thread's. libdw takes no locks, so each has its own handle. */
typedef struct unit_reader {
    _Alignas(PFK_CACHE_LINE) Dwarf *dwarf;
    struct dwarf_job *job;
    pfk_unit *unit;
    uint32_t unit_index;
    const uint8_t *unit_end;
    pfk_error *err;
    PFK_VEC(Dwarf_Die) subprograms; /* found, but not yet read */
    PFK_VEC(open_entry) enclosing;
    struct known_origin {
        const void *entry;
        pfk_declaration declaration;
    } origins[ORIGIN_CACHE_SIZE];
} unit_reader;

typedef struct dwarf_job {
    pfk_debug_info *info;
    pfk_pool *pool;
    bool fs_discriminators;
    pfk_line_sections sections;
    PFK_VEC(pfk_sort_item) units; /* the offset of each unit's first entry */
    unit_reader *readers;
} dwarf_job;

static bool fail_dwarf(pfk_error *err, const char *what)
{
    return pfk_fail(err, PFK_E_MALFORMED, ".debug_info: cannot read %s (%s); rebuild the file",
                    what, dwarf_errmsg(-1));
}

static int note_attribute(Dwarf_Attribute *attribute, void *context)
{
    entry_attributes *found = context;
    switch (attribute->code) {
    case DW_AT_linkage_name:
    case DW_AT_MIPS_linkage_name:
        found->linkage_name = *attribute;
        break;
    case DW_AT_name:
        found->name = *attribute;
        break;
    case DW_AT_abstract_origin:
    case DW_AT_specification:
        found->origin = *attribute;
        break;
    case DW_AT_decl_file:
        found->file = *attribute;
        break;
    case DW_AT_decl_line:
        found->line = *attribute;
        break;
    case DW_AT_decl_column:
        found->column = *attribute;
        break;
    case DW_AT_call_line:
        found->call_line = *attribute;
        break;
    case DW_AT_call_column:
        found->call_column = *attribute;
        break;
    case AT_GNU_DISCRIMINATOR:
        found->discriminator = *attribute;
        break;
    default:
        found->has_code |= attribute->code == DW_AT_low_pc || attribute->code == DW_AT_ranges;
        found->is_noreturn |= attribute->code == DW_AT_noreturn;
        found->describes_calls |= attribute->code == DW_AT_call_all_calls;
    }
    return DWARF_CB_OK;
}

static bool read_attributes(unit_reader *reader, Dwarf_Die *entry, entry_attributes *found)
{
    *found = (entry_attributes){0};
    return dwarf_getattrs(entry, note_attribute, found, 0) == 1 ||
           fail_dwarf(reader->err, "an entry");
}

static uint32_t number_of(Dwarf_Attribute *attribute)
{
    Dwarf_Word value;
    return attribute->valp && !dwarf_formudata(attribute, &value) ? (uint32_t)value : 0;
}

/* After link-time optimisation, a declaration may be in another unit. */
static uint32_t unit_of(const unit_reader *reader, const Dwarf_Attribute *attribute)
{
    const dwarf_job *job = reader->job;
    Dwarf_Die first;
    if (dwarf_cu_getdwarf(attribute->cu) != reader->dwarf)
        return dwarf_cu_getdwarf(attribute->cu) == dwarf_getalt(reader->dwarf) ? UINT32_MAX
                                                                               : reader->unit_index;
    if (!dwarf_cu_die(attribute->cu, &first, NULL, NULL, NULL, NULL, NULL, NULL))
        return UINT32_MAX;
    const pfk_sort_item *unit =
        pfk_find_key(job->units.items, job->units.count, dwarf_dieoffset(&first));
    return unit ? (uint32_t)(unit - job->units.items) : UINT32_MAX;
}

static void inherit(Dwarf_Attribute *attribute, const Dwarf_Attribute *from)
{
    if (!attribute->valp)
        *attribute = *from;
}

/* An entry takes what it lacks from the entries that it refers to. The name may stay 0. */
static bool resolve(unit_reader *reader, Dwarf_Die entry, entry_attributes own,
                    pfk_declaration *declaration)
{
    for (int i = 0; i < MAX_REFERENCES && own.origin.valp; i++) {
        entry_attributes origin;
        if (!dwarf_formref_die(&own.origin, &entry))
            return fail_dwarf(reader->err, "a function's declaration");
        if (!read_attributes(reader, &entry, &origin))
            return false;
        inherit(&own.linkage_name, &origin.linkage_name);
        inherit(&own.name, &origin.name);
        inherit(&own.file, &origin.file);
        inherit(&own.line, &origin.line);
        inherit(&own.column, &origin.column);
        own.origin = origin.origin;
    }
    bool has_linkage_name = own.linkage_name.valp;
    inherit(&own.linkage_name, &own.name);
    const char *name = own.linkage_name.valp ? dwarf_formstring(&own.linkage_name) : "";
    if (!name)
        return fail_dwarf(reader->err, "a function's name");
    /* LLVM describes the parts of a coroutine under their own symbols. */
    *declaration = (pfk_declaration){
        .name = *name ? pfk_function_of_symbol(reader->job->pool, name) : 0,
        .line = number_of(&own.line),
        .unit = own.file.valp ? unit_of(reader, &own.file) : UINT32_MAX,
        .file = number_of(&own.file),
        .id = (uint32_t)dwarf_dieoffset(&entry),
        .column = (uint16_t)number_of(&own.column),
        .has_linkage_name = has_linkage_name,
    };
    return declaration->name || !*name || pfk_fail_memory(reader->err);
}

/* Thousands of inlined calls may share one origin. */
static bool declaration_of(unit_reader *reader, Dwarf_Die *entry, entry_attributes *own,
                           pfk_declaration *declaration)
{
    Dwarf_Die origin;
    if (!own->origin.valp || own->linkage_name.valp || own->name.valp || own->file.valp ||
        own->line.valp || !dwarf_formref_die(&own->origin, &origin))
        return resolve(reader, *entry, *own, declaration);
    struct known_origin *known = &reader->origins[(uintptr_t)origin.addr / 4 % ORIGIN_CACHE_SIZE];
    if (known->entry != origin.addr && !resolve(reader, *entry, *own, &known->declaration))
        return false;
    known->entry = origin.addr;
    *declaration = known->declaration;
    return true;
}

static bool add_spans(unit_reader *reader, Dwarf_Die *entry, uint32_t scope)
{
    Dwarf_Addr base = 0;
    pfk_range range;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(entry, next, &base, &range.start, &range.end));) {
        if (next < 0)
            return fail_dwarf(reader->err, "a function's addresses");
        if (range.start >= reader->job->sections.code_start && range.start < range.end &&
            !pfk_vec_push(&reader->unit->spans, (pfk_scope_range){range, scope}))
            return pfk_fail_memory(reader->err);
    }
    return true;
}

/*
 * GCC splits a function in two, and may then inline the second part back into the first. That looks
 * like a recursive call at the function's own name, but no such call exists when GCC reads a
 * profile.
 */
static bool is_rejoined_part(const pfk_scope *call, const pfk_scope *caller)
{
    const pfk_declaration *function = &caller->function;
    return call->function.id == function->id && call->call_line == function->line &&
           call->call_column == function->column;
}

/*
 * `*scope` is the enclosing scope, or NO_SCOPE for a subprogram. It becomes the new scope, unless
 * the entry has no name or is no real call.
 */
static bool add_scope(unit_reader *reader, Dwarf_Die *entry, size_t first_scope, uint32_t *scope)
{
    pfk_unit *unit = reader->unit;
    entry_attributes own;
    pfk_scope added = {.parent = *scope == NO_SCOPE ? 0 : *scope};
    if (!read_attributes(reader, entry, &own) ||
        !declaration_of(reader, entry, &own, &added.function))
        return false;
    if (!added.function.name)
        return true;
    added.call_line = number_of(&own.call_line);
    added.call_column = number_of(&own.call_column);
    added.call_discriminator = number_of(&own.discriminator);
    if (unit->gcc_version && *scope != NO_SCOPE &&
        is_rejoined_part(&added, &unit->scopes.items[first_scope + *scope]))
        return true;
    *scope = (uint32_t)(unit->scopes.count - first_scope);
    return (pfk_vec_push(&unit->scopes, added) || pfk_fail_memory(reader->err)) &&
           add_spans(reader, entry, *scope);
}

/* GCC leaves out the first line of the members that it makes up, which is that of their class. */
static bool note_member_line(unit_reader *reader, Dwarf_Die *member)
{
    Dwarf_Die parent = {.addr = reader->enclosing.items[reader->enclosing.count - 1].address,
                        .cu = member->cu};
    int tag = dwarf_tag(&parent);
    int line;
    return (tag != DW_TAG_structure_type && tag != DW_TAG_class_type) ||
           dwarf_decl_line(&parent, &line) ||
           pfk_vec_push(&reader->unit->member_lines,
                        (pfk_member_line){(uint32_t)dwarf_dieoffset(member), (uint32_t)line});
}

/* One with code is read later, so that its scopes are not mixed with those of one around it. */
static bool find_subprogram(unit_reader *reader, Dwarf_Die *entry, bool *descend)
{
    entry_attributes own;
    pfk_declaration declaration = {0};
    if (!read_attributes(reader, entry, &own) ||
        (own.is_noreturn && !resolve(reader, *entry, own, &declaration)))
        return false;
    *descend = !own.has_code;
    reader->unit->describes_calls |= own.describes_calls;
    bool lacks_line = reader->unit->gcc_version && !own.line.valp && !own.origin.valp;
    return ((!lacks_line || note_member_line(reader, entry)) &&
            (!declaration.name || pfk_vec_push(&reader->unit->noreturn, declaration.name)) &&
            (!own.has_code || pfk_vec_push(&reader->subprograms, *entry))) ||
           pfk_fail_memory(reader->err);
}

/*
 * Move to what follows in the file: the first child, or else the next sibling or the null byte
 * that stands in its place. libdw leaves no address at the end of the unit.
 */
static bool step(unit_reader *reader, Dwarf_Die *entry, bool descend, uint32_t scope)
{
    Dwarf_Die next;
    int status = descend ? dwarf_child(entry, &next) : 1;
    if (status == 0 && !pfk_vec_push(&reader->enclosing, (open_entry){entry->addr, scope}))
        return pfk_fail_memory(reader->err);
    if (status > 0)
        status = dwarf_siblingof(entry, &next);
    if (status < 0)
        return fail_dwarf(reader->err, "an entry");
    *entry = (Dwarf_Die){.addr = next.addr, .cu = entry->cu};
    return true;
}

/*
 * Visit all below `entry`, whose scope is `scope`, in file order. Asking libdw for the sibling of
 * an entry that has children would read those again, at each level.
 */
static bool walk(unit_reader *reader, Dwarf_Die entry, size_t first_scope, uint32_t scope)
{
    reader->enclosing.count = 0;
    if (!step(reader, &entry, true, scope))
        return false;
    while (reader->enclosing.count && entry.addr &&
           (const uint8_t *)entry.addr < reader->unit_end) {
        if (!*(const uint8_t *)entry.addr) {
            entry.addr = (uint8_t *)entry.addr + 1;
            reader->enclosing.count--;
            continue;
        }
        if (reader->enclosing.count > 2UL * PFK_MAX_DEPTH)
            return pfk_fail(reader->err, PFK_E_LIMIT,
                            ".debug_info: entries nested more than %d deep", 2 * PFK_MAX_DEPTH);
        scope = reader->enclosing.items[reader->enclosing.count - 1].scope;
        int tag = dwarf_tag(&entry);
        bool descend = true;
        if (tag == DW_TAG_subprogram) {
            scope = NO_SCOPE;
            if (!find_subprogram(reader, &entry, &descend))
                return false;
        } else if (tag == DW_TAG_inlined_subroutine && scope != NO_SCOPE &&
                   !add_scope(reader, &entry, first_scope, &scope)) {
            return false;
        }
        if (!step(reader, &entry, descend, scope))
            return false;
    }
    return true;
}

static bool read_subprogram(unit_reader *reader, Dwarf_Die entry)
{
    pfk_unit *unit = reader->unit;
    pfk_subprogram added = {.first_scope = (uint32_t)unit->scopes.count,
                            .first_span = (uint32_t)unit->spans.count};
    uint32_t scope = NO_SCOPE;
    if (!add_scope(reader, &entry, added.first_scope, &scope))
        return false;
    if (scope != NO_SCOPE &&
        !pfk_vec_push(&unit->compiled, unit->scopes.items[added.first_scope].function.name))
        return pfk_fail_memory(reader->err);
    if (unit->spans.count == added.first_span) {
        unit->scopes.count = added.first_scope;
        return walk(reader, entry, 0, NO_SCOPE);
    }
    if (!walk(reader, entry, added.first_scope, scope))
        return false;
    added.scope_count = (uint32_t)unit->scopes.count - added.first_scope;
    added.span_count = (uint32_t)unit->spans.count - added.first_span;
    return pfk_vec_push(&unit->subprograms, added) || pfk_fail_memory(reader->err);
}

static bool read_entries(unit_reader *reader, Dwarf_Die *first)
{
    Dwarf_Off offset = dwarf_dieoffset(first);
    Dwarf_Off end;
    if (dwarf_next_unit(dwarf_cu_getdwarf(first->cu), offset - dwarf_cuoffset(first), &end, NULL,
                        NULL, NULL, NULL, NULL, NULL, NULL))
        return fail_dwarf(reader->err, "a unit");
    reader->unit_end = (const uint8_t *)first->addr + (end - offset);
    reader->subprograms.count = 0;
    if (!walk(reader, *first, 0, NO_SCOPE))
        return false;
    for (size_t i = 0; i < reader->subprograms.count; i++)
        if (!read_subprogram(reader, reader->subprograms.items[i]))
            return false;
    return true;
}

/* libdw does not count a missing split unit as an error. */
static bool fail_split(Dwarf_Die *skeleton, pfk_error *err)
{
    Dwarf_Attribute attribute;
    const char *name = dwarf_formstring(dwarf_attr(skeleton, DW_AT_dwo_name, &attribute));
    if (!name)
        name = dwarf_formstring(dwarf_attr(skeleton, DW_AT_GNU_dwo_name, &attribute));
    if (!name)
        name = "";
    return pfk_fail(err, PFK_E_NOT_FOUND,
                    "the split debug information '%s' is missing, unreadable or of another build; "
                    "put the .dwo files where the compiler wrote them or beside the binary, or "
                    "rebuild without -gsplit-dwarf",
                    pfk_excerpt_of(name, strlen(name)).text);
}

/* GCC calls itself "GNU C17 12.2.0", "GNU GIMPLE 16.1.0" and so on, followed by its options. */
static unsigned gcc_version_of(const char *producer)
{
    if (!producer || strncmp(producer, "GNU ", strlen("GNU ")) != 0)
        return 0;
    const char *version = strchr(producer + strlen("GNU "), ' ');
    return version ? (unsigned)strtoul(version, NULL, 10) : 0;
}

static void identify_compiler(const dwarf_job *job, pfk_unit *unit, Dwarf_Die *root)
{
    Dwarf_Attribute attribute;
    unit->is_assembly = dwarf_srclang(root) == DW_LANG_Mips_Assembler;
    if (!unit->is_assembly)
        unit->gcc_version =
            gcc_version_of(dwarf_formstring(dwarf_attr(root, DW_AT_producer, &attribute)));
    if (unit->gcc_version >= FIRST_HIERARCHICAL_GCC)
        unit->encoding = PFK_HIERARCHICAL_ENCODING;
    else if (unit->gcc_version || job->fs_discriminators)
        unit->encoding = PFK_PLAIN_ENCODING;
}

/* Functions that the compiler made up have no first line in any build, but have linkage names. */
static bool lacks_first_lines(const pfk_unit *unit)
{
    for (size_t i = 0; i < unit->scopes.count; i++)
        if (unit->scopes.items[i].function.line || unit->scopes.items[i].function.has_linkage_name)
            return false;
    return !unit->is_assembly && !unit->gcc_version && unit->lines.sequences.count;
}

static bool read_unit(void *context, unsigned worker, size_t index, pfk_error *err)
{
    dwarf_job *job = context;
    unit_reader *reader = &job->readers[worker];
    reader->unit = &job->info->units[index];
    reader->unit_index = (uint32_t)index;
    reader->err = err;
    Dwarf_Die first;
    Dwarf_Die split;
    uint8_t type;
    if (!dwarf_offdie(reader->dwarf, job->units.items[index].key, &first) ||
        dwarf_cu_info(first.cu, &reader->unit->version, &type, NULL, &split, NULL, NULL, NULL))
        return fail_dwarf(err, "a unit");
    if (type == DW_UT_type)
        return true;
    if (type == DW_UT_skeleton && !split.addr)
        return fail_split(&first, err);
    Dwarf_Die *root = type == DW_UT_skeleton ? &split : &first;
    reader->unit->is_split = type == DW_UT_skeleton;
    identify_compiler(job, reader->unit, root);
    reader->unit->lines.wants_statements = reader->unit->gcc_version;
    Dwarf_Attribute attribute;
    Dwarf_Word lines;
    const char *directory = dwarf_formstring(dwarf_attr(&first, DW_AT_comp_dir, &attribute));
    if (directory && *directory &&
        !(reader->unit->lines.directory =
              pfk_intern_string(job->pool, directory, strlen(directory))))
        return pfk_fail_memory(err);
    if (dwarf_attr(&first, DW_AT_stmt_list, &attribute)) {
        if (dwarf_formudata(&attribute, &lines))
            return fail_dwarf(err, "the place of a line table in .debug_line");
        if (!pfk_read_line_table(&reader->unit->lines, job->pool, &job->sections, lines, err))
            return false;
    }
    if (!read_entries(reader, root))
        return false;
    reader->unit->lacks_first_lines = lacks_first_lines(reader->unit);
    return true;
}

/* libdw hands out the strings of a section without looking for their ends. */
static bool is_terminated(const pfk_cursor *strings)
{
    return !pfk_cursor_left(strings) || !strings->end[-1];
}

/* libdw would take a section that it cannot unpack for a missing one. */
static bool read_sections(dwarf_job *job, const pfk_elf *file, pfk_error *err)
{
    if (!pfk_elf_read_named(file, ".debug_line", &job->sections.lines, err) ||
        !pfk_elf_read_named(file, ".debug_str", &job->sections.strings, err) ||
        !pfk_elf_read_named(file, ".debug_line_str", &job->sections.line_strings, err))
        return false;
    if (!is_terminated(&job->sections.strings) || !is_terminated(&job->sections.line_strings))
        return pfk_fail(err, PFK_E_TRUNCATED,
                        "the last string of the debug information has no end");
    pfk_cursor bytes;
    for (pfk_elf_section section = {0}; pfk_elf_next(file, &section);)
        if (!strncmp(section.name, ".debug_", strlen(".debug_")) &&
            section.header.sh_flags & SHF_COMPRESSED && !pfk_elf_read(&section, &bytes, err))
            return false;
    return true;
}

static bool list_units(dwarf_job *job, Dwarf *dwarf, size_t section_size, pfk_error *err)
{
    for (Dwarf_Off offset = 0, next; offset < section_size; offset = next) {
        size_t header_size;
        int status =
            dwarf_next_unit(dwarf, offset, &next, &header_size, NULL, NULL, NULL, NULL, NULL, NULL);
        if (status > 0)
            break;
        if (status < 0 || next > section_size || next <= offset)
            return pfk_fail(err, PFK_E_MALFORMED,
                            ".debug_info: the unit at 0x%llx is damaged; rebuild the file",
                            (unsigned long long)offset);
        if (!pfk_vec_push(&job->units, (pfk_sort_item){.key = offset + header_size}))
            return pfk_fail_memory(err);
    }
    job->info->units = pfk_allocate_zeroed(job->units.count, sizeof(pfk_unit));
    job->info->unit_count = job->info->units ? job->units.count : 0;
    return job->info->units || pfk_fail_memory(err);
}

/* The handles share the sections, which the first one loads. */
static bool open_reader(dwarf_job *job, unsigned worker, const pfk_elf *file, pfk_error *err)
{
    job->readers[worker].job = job;
    job->readers[worker].dwarf = dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
    return job->readers[worker].dwarf || fail_dwarf(err, "the debug sections");
}

bool pfk_read_debug_info(pfk_debug_info *info, pfk_pool *pool, const pfk_elf *file,
                         const pfk_image *image, unsigned threads, pfk_error *err)
{
    pfk_cursor entries;
    if (!pfk_elf_read_named(file, ".debug_info", &entries, err))
        return false;
    if (!pfk_cursor_left(&entries))
        return true;
    dwarf_job job = {info, pool, image->fs_discriminators, .sections.code_start = image->code_start,
                     .readers = pfk_allocate_per_thread(threads, sizeof(unit_reader))};
    if (!job.readers)
        return pfk_fail_memory(err);
    bool ok = read_sections(&job, file, err) && open_reader(&job, 0, file, err) &&
              list_units(&job, job.readers[0].dwarf, pfk_cursor_left(&entries), err);
    threads = (unsigned)PFK_MAX(PFK_MIN(threads, job.units.count), 1);
    for (unsigned i = 1; ok && i < threads; i++)
        ok = open_reader(&job, i, file, err);
    ok = ok && pfk_parallel_for(job.units.count, threads, read_unit, &job, err);
    for (unsigned i = 0; i < threads; i++) {
        dwarf_end(job.readers[i].dwarf);
        free(job.readers[i].subprograms.items);
        free(job.readers[i].enclosing.items);
    }
    free(job.readers);
    free(job.units.items);
    return ok;
}

void pfk_debug_info_free(pfk_debug_info *info)
{
    for (pfk_unit *unit = info->units; unit && unit < info->units + info->unit_count; unit++) {
        pfk_line_table_free(&unit->lines);
        free(unit->subprograms.items);
        free(unit->scopes.items);
        free(unit->spans.items);
        free(unit->member_lines.items);
        free(unit->compiled.items);
        free(unit->noreturn.items);
    }
    free(info->units);
}

uint32_t pfk_declared_file(const pfk_debug_info *info, const pfk_declaration *declaration)
{
    if (declaration->unit >= info->unit_count)
        return 0;
    const pfk_ids *files = &info->units[declaration->unit].lines.files;
    return declaration->file < files->count ? files->items[declaration->file] : 0;
}

void pfk_count_optimised(const pfk_debug_info *info, size_t *optimised, size_t *unoptimised)
{
    *optimised = *unoptimised = 0;
    for (size_t i = 0; i < info->unit_count; i++) {
        const pfk_unit *unit = &info->units[i];
        if (unit->version >= 5 && !unit->gcc_version && !unit->is_assembly)
            *(unit->describes_calls ? optimised : unoptimised) += unit->subprograms.count;
    }
}

unsigned pfk_main_gcc_version(const pfk_debug_info *info, const uint8_t *counted)
{
    size_t functions[LAST_GCC_VERSION + 1] = {0};
    unsigned most = 0;
    for (const pfk_unit *unit = info->units; unit && unit < info->units + info->unit_count;
         unit++) {
        unsigned version = PFK_MIN(unit->gcc_version, LAST_GCC_VERSION);
        for (size_t i = 0; !unit->is_assembly && i < unit->subprograms.count; i++)
            functions[version] +=
                !counted ||
                counted[unit->scopes.items[unit->subprograms.items[i].first_scope].function.name];
        most = functions[version] > functions[most] ? version : most;
    }
    return most;
}
