/*
 * Indexing the debug information, units in parallel. One quick pass over all entries finds the
 * functions. A second names them, since a declaration may be in another unit.
 */
#include "program/dwarf/debug_info.h"

#include <dwarf.h>

enum {
    FIRST_HIERARCHICAL_GCC = 16,
    LAST_GCC_VERSION = 99,
    MAX_NESTING = 2 * PFK_MAX_DEPTH,
    HAS_CODE = 1 << PFK_AT_LOW_PC | 1 << PFK_AT_RANGES,
};

/* An entry whose children are being visited. */
typedef struct open_entry {
    const uint8_t *start;
    uint32_t functions; /* how many subprograms with code it is, or is in */
    bool is_class;
} open_entry;

/* By the number of subprograms with code around it: the offset of a subprogram in its unit. */
typedef PFK_VEC(pfk_sort_item) found_subprograms;

typedef struct index_job {
    pfk_debug_info *info;
    bool fs_discriminators;
    found_subprograms *found; /* by unit: those that have code or do not return */
} index_job;

/* GCC calls itself "GNU C17 12.2.0", "GNU GIMPLE 16.1.0" and so on, followed by its options. */
static unsigned gcc_version_of(const char *producer)
{
    if (strncmp(producer, "GNU ", strlen("GNU ")) != 0)
        return 0;
    const char *version = strchr(producer + strlen("GNU "), ' ');
    return version ? (unsigned)strtoul(version, NULL, 10) : 0;
}

static bool identify_compiler(const index_job *job, pfk_unit *unit, pfk_error *err)
{
    pfk_dwarf_entry root;
    const char *producer;
    if (!pfk_read_entry(unit->entries, unit->entries->root, &root, err) ||
        !pfk_entry_string(&root, PFK_AT_PRODUCER, &producer, err))
        return false;
    unit->is_assembly = pfk_entry_number(&root, PFK_AT_LANGUAGE) == DW_LANG_Mips_Assembler;
    unit->gcc_version = unit->is_assembly ? 0 : gcc_version_of(producer);
    if (unit->gcc_version >= FIRST_HIERARCHICAL_GCC)
        unit->encoding = PFK_HIERARCHICAL_ENCODING;
    else if (unit->gcc_version || job->fs_discriminators)
        unit->encoding = PFK_PLAIN_ENCODING;
    return true;
}

/* A partial unit has no code, but may name its files by the line table of a unit that has. */
static bool locate_line_table(pfk_unit *unit, pfk_error *err)
{
    pfk_dwarf_entry root;
    const char *directory;
    if (!pfk_read_entry(unit->skeleton, unit->skeleton->root, &root, err) ||
        !pfk_entry_string(&root, PFK_AT_COMP_DIR, &directory, err))
        return false;
    unit->line_offset = pfk_has_attribute(root.abbreviation, PFK_AT_STMT_LIST)
                            ? root.values[PFK_AT_STMT_LIST]
                            : PFK_NO_OFFSET;
    unit->line_table.wants_only_files = unit->skeleton->type == DW_UT_partial;
    return !*directory ||
           (unit->line_table.directory =
                pfk_intern_string(unit->info->pool, directory, strlen(directory))) ||
           pfk_fail_memory(err);
}

static bool note_subprogram(pfk_unit *unit, found_subprograms *found, const uint8_t *at,
                            uint32_t attributes, const open_entry *parent)
{
    const uint8_t *start = unit->entries->start;
    unit->describes_calls |= attributes >> PFK_AT_ALL_CALLS & 1;
    bool lacks_line = !(attributes & (1 << PFK_AT_DECL_LINE | 1 << PFK_AT_ORIGIN));
    return (!lacks_line || !parent->is_class ||
            pfk_vec_push(&unit->members,
                         (pfk_sort_item){(uintptr_t)at, (uint64_t)(parent->start - start)})) &&
           (!(attributes & (HAS_CODE | 1 << PFK_AT_NORETURN)) ||
            pfk_vec_push(found, (pfk_sort_item){parent->functions, (uint64_t)(at - start)}));
}

/* `enclosing` has room for the deepest nesting. Its first item stands for the file. */
static bool find_subprograms(pfk_unit *unit, found_subprograms *found, open_entry *enclosing,
                             pfk_error *err)
{
    const pfk_dwarf_unit *entries = unit->entries;
    open_entry *parent = enclosing;
    *parent = (open_entry){0};
    const uint8_t *at = entries->root;
    do {
        const pfk_abbreviation *abbreviation;
        const uint8_t *next = pfk_skip_entry(entries, at, &abbreviation, err);
        if (!next)
            return false;
        unsigned tag = abbreviation ? abbreviation->tag : 0;
        if (tag == DW_TAG_subprogram &&
            !note_subprogram(unit, found, at, abbreviation->attributes, parent))
            return pfk_fail_memory(err);
        if (!abbreviation) {
            parent -= parent > enclosing;
        } else if (abbreviation->has_children) {
            if (parent == enclosing + MAX_NESTING)
                return pfk_fail(err, PFK_E_LIMIT, ".debug_info: entries nested more than %d deep",
                                MAX_NESTING);
            bool has_code = tag == DW_TAG_subprogram && abbreviation->attributes & HAS_CODE;
            parent[1] = (open_entry){at, parent->functions + has_code,
                                     tag == DW_TAG_structure_type || tag == DW_TAG_class_type};
            parent++;
        }
        at = next;
    } while (parent > enclosing && at < entries->end);
    return pfk_sort(found->items, found->count) || pfk_fail_memory(err);
}

static bool scan_unit(void *context, unsigned worker, size_t index, pfk_error *err)
{
    (void)worker;
    const index_job *job = context;
    pfk_unit *unit = &job->info->units[index];
    open_entry *enclosing = pfk_allocate(MAX_NESTING + 1, sizeof *enclosing);
    bool ok = (enclosing || pfk_fail_memory(err)) && identify_compiler(job, unit, err) &&
              locate_line_table(unit, err) &&
              find_subprograms(unit, &job->found[index], enclosing, err);
    free(enclosing);
    return ok;
}

static bool add_subprogram(pfk_unit *unit, const uint8_t *at, pfk_error *err)
{
    pfk_dwarf_entry entry;
    pfk_subprogram added = {.start = at, .first_range = (uint32_t)unit->ranges.count};
    if (!pfk_read_entry(unit->entries, at, &entry, err) ||
        !pfk_read_declaration(unit, entry, &added.own.function, err))
        return false;
    uint32_t name = added.own.function.name;
    if (!name)
        return true;
    if (!pfk_append_entry_ranges(&entry, unit->info->code_start, &unit->ranges, err))
        return false;
    added.range_count = (uint32_t)unit->ranges.count - added.first_range;
    return ((!pfk_has_attribute(entry.abbreviation, PFK_AT_NORETURN) ||
             pfk_vec_push(&unit->noreturn, name)) &&
            (!(entry.abbreviation->attributes & HAS_CODE) || pfk_vec_push(&unit->compiled, name)) &&
            (!added.range_count || pfk_vec_push(&unit->subprograms, added))) ||
           pfk_fail_memory(err);
}

static bool has_first_line(const pfk_scope *scope)
{
    return scope->function.line || scope->function.has_linkage_name;
}

/* Functions that the compiler made up have no first line in any build, but have linkage names. */
static bool lacks_first_lines(const pfk_unit *unit)
{
    if (unit->is_assembly || unit->gcc_version)
        return false;
    for (size_t i = 0; i < unit->subprograms.count; i++)
        if (has_first_line(&unit->subprograms.items[i].own))
            return false;
    for (size_t i = 0; i < unit->subprograms.count; i++) {
        const pfk_inlining *inlining = pfk_inlining_in(unit, &unit->subprograms.items[i]);
        for (size_t j = 1; j < inlining->scope_count; j++)
            if (has_first_line(&inlining->scopes[j]))
                return false;
    }
    return !unit->line_table.wants_only_files && pfk_lines_of(unit)->sequences.count;
}

static bool list_subprograms(void *context, unsigned worker, size_t index, pfk_error *err)
{
    (void)worker;
    const index_job *job = context;
    pfk_unit *unit = &job->info->units[index];
    for (size_t i = 0; i < job->found[index].count; i++)
        if (!add_subprogram(unit, unit->entries->start + job->found[index].items[i].value, err))
            return false;
    unit->lacks_first_lines = lacks_first_lines(unit);
    return true;
}

bool pfk_read_debug_info(pfk_debug_info *info, pfk_pool *pool, const pfk_dwarf_source *source,
                         const pfk_image *image, pfk_error *err)
{
    *info = (pfk_debug_info){
        .pool = pool, .code_start = image->code_start, .lock = PTHREAD_MUTEX_INITIALIZER};
    if (!pfk_dwarf_open(&info->dwarf, source, err))
        return false;
    size_t count = pfk_dwarf_unit_count(&info->dwarf);
    index_job job = {info, image->fs_discriminators,
                     pfk_allocate_zeroed(count, sizeof(found_subprograms))};
    info->units = pfk_allocate(count, sizeof(pfk_unit));
    bool ok = (job.found && info->units) || pfk_fail_memory(err);
    for (; ok && info->unit_count < count; info->unit_count++) {
        const pfk_dwarf_unit *own = pfk_dwarf_unit_at(&info->dwarf, info->unit_count);
        info->units[info->unit_count] = (pfk_unit){.info = info,
                                                   .skeleton = own,
                                                   .entries = own->split ? own->split : own,
                                                   .lock = PTHREAD_MUTEX_INITIALIZER};
    }
    unsigned threads = pfk_thread_count(source->options->threads);
    ok = ok && pfk_parallel_for(count, threads, scan_unit, &job, err) &&
         pfk_parallel_for(count, threads, list_subprograms, &job, err);
    for (size_t i = 0; job.found && i < count; i++)
        free(job.found[i].items);
    free(job.found);
    return ok;
}

void pfk_debug_info_free(pfk_debug_info *info)
{
    for (pfk_unit *unit = info->units; unit && unit < info->units + info->unit_count; unit++) {
        pfk_line_table_free(&unit->line_table);
        free(unit->subprograms.items);
        free(unit->ranges.items);
        free(unit->members.items);
        free(unit->compiled.items);
        free(unit->noreturn.items);
        free(unit->corrections.entries);
        free(unit->origins.entries);
        free(unit->declarations.items);
        pfk_arena_free(&unit->arena);
    }
    free(info->units);
    pfk_dwarf_close(&info->dwarf);
}

uint32_t pfk_declared_file(const pfk_debug_info *info, const pfk_declaration *declaration)
{
    if (declaration->unit >= info->unit_count)
        return 0;
    const pfk_ids *files = &pfk_lines_of(&info->units[declaration->unit])->files;
    return declaration->file < files->count ? files->items[declaration->file] : 0;
}

void pfk_count_optimised(const pfk_debug_info *info, size_t *optimised, size_t *unoptimised)
{
    *optimised = *unoptimised = 0;
    for (size_t i = 0; i < info->unit_count; i++) {
        const pfk_unit *unit = &info->units[i];
        if (unit->entries->format.version >= 5 && !unit->gcc_version && !unit->is_assembly)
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
            functions[version] += !counted || counted[unit->subprograms.items[i].own.function.name];
        most = functions[version] > functions[most] ? version : most;
    }
    return most;
}
