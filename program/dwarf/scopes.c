/*
 * Reading on demand: a function's declaration, the calls inlined into it, and a unit's line table.
 * Each unit has a lock, under which its parts are read once and then published.
 */
#include "model/suffixes.h"
#include "program/dwarf/debug_info.h"

#include <dwarf.h>

enum {
    MAX_REFERENCES = 16, /* to follow from one entry to its name */
    DECLARING = 1 << PFK_AT_NAME | 1 << PFK_AT_LINKAGE_NAME | 1 << PFK_AT_DECL_FILE |
                1 << PFK_AT_DECL_LINE | 1 << PFK_AT_DECL_COLUMN,
};

#define NO_SCOPE UINT32_MAX

/* Take what an entry has of the attributes in `wanted`, which are bits. */
static bool inherit(const pfk_dwarf_entry *entry, uint32_t wanted, pfk_declaration *declaration,
                    const char **name, pfk_error *err)
{
    uint32_t taken = entry->abbreviation->attributes & wanted;
    if (taken >> PFK_AT_DECL_FILE & 1) {
        declaration->unit = entry->unit->number;
        declaration->file = (uint32_t)entry->values[PFK_AT_DECL_FILE];
    }
    if (taken >> PFK_AT_DECL_LINE & 1)
        declaration->line = (uint32_t)entry->values[PFK_AT_DECL_LINE];
    if (taken >> PFK_AT_DECL_COLUMN & 1)
        declaration->column = (uint16_t)entry->values[PFK_AT_DECL_COLUMN];
    if (taken >> PFK_AT_LINKAGE_NAME & 1) {
        declaration->has_linkage_name = true;
        return pfk_entry_string(entry, PFK_AT_LINKAGE_NAME, name, err);
    }
    return declaration->has_linkage_name || !(taken >> PFK_AT_NAME & 1) ||
           pfk_entry_string(entry, PFK_AT_NAME, name, err);
}

/* An entry takes what it lacks from the entries that it refers to. It becomes the last of those. */
static bool follow_origins(pfk_dwarf_entry *entry, pfk_declaration *declaration, const char **name,
                           pfk_error *err)
{
    *declaration = (pfk_declaration){.unit = UINT32_MAX};
    *name = "";
    uint32_t wanted = DECLARING;
    for (int i = 0; entry->abbreviation; i++) {
        if (!inherit(entry, wanted, declaration, name, err))
            return false;
        wanted &= ~entry->abbreviation->attributes;
        const pfk_dwarf_unit *unit;
        const uint8_t *origin;
        if (i == MAX_REFERENCES || !pfk_has_attribute(entry->abbreviation, PFK_AT_ORIGIN) ||
            entry->forms[PFK_AT_ORIGIN] == DW_FORM_ref_sig8)
            return true;
        if (!pfk_entry_origin(entry, &unit, &origin, err) ||
            !pfk_read_entry(unit, origin, entry, err))
            return false;
    }
    return pfk_fail_dwarf(entry->unit, entry->start, "a function's declaration is missing", err);
}

/* GCC leaves out the first line of the members that it makes up, which is that of their class. */
static bool take_line_of_class(const pfk_debug_info *info, const pfk_dwarf_entry *member,
                               uint32_t *line, pfk_error *err)
{
    if (member->unit->number >= info->unit_count)
        return true;
    const pfk_unit *unit = &info->units[member->unit->number];
    const pfk_sort_item *found =
        pfk_find_key(unit->members.items, unit->members.count, (uintptr_t)member->start);
    pfk_dwarf_entry class;
    pfk_declaration declaration;
    const char *name;
    if (!found)
        return true;
    if (!pfk_read_entry(member->unit, member->unit->start + found->value, &class, err) ||
        !follow_origins(&class, &declaration, &name, err))
        return false;
    *line = declaration.line;
    return true;
}

bool pfk_read_declaration(const pfk_unit *unit, pfk_dwarf_entry entry, pfk_declaration *declaration,
                          pfk_error *err)
{
    const char *name;
    if (!follow_origins(&entry, declaration, &name, err) ||
        (!declaration->line && unit->gcc_version &&
         !take_line_of_class(unit->info, &entry, &declaration->line, err)))
        return false;
    declaration->id = (uintptr_t)entry.start;
    /* LLVM describes the parts of a coroutine under their own symbols. */
    declaration->name = *name ? pfk_function_of_symbol(unit->info->pool, name) : 0;
    return declaration->name || !*name || pfk_fail_memory(err);
}

/* Collects the scopes of one subprogram. */
typedef struct scope_reader {
    pfk_unit *unit;
    pfk_error *err;
    PFK_VEC(pfk_scope) scopes;
    PFK_VEC(pfk_scope_range) spans;
    pfk_entry_ranges ranges;
    pfk_ids enclosing; /* the scope of each entry whose children are being visited */
} scope_reader;

/* Thousands of inlined calls may share one origin. */
static bool declaration_of(scope_reader *reader, const pfk_dwarf_entry *entry,
                           pfk_declaration *declaration)
{
    pfk_unit *unit = reader->unit;
    if (entry->abbreviation->attributes & DECLARING ||
        !pfk_has_attribute(entry->abbreviation, PFK_AT_ORIGIN))
        return pfk_read_declaration(unit, *entry, declaration, reader->err);
    uint64_t *known = pfk_table_at(&unit->origins, entry->forms[PFK_AT_ORIGIN] + 1U,
                                   entry->values[PFK_AT_ORIGIN]);
    if (known && *known) {
        *declaration = unit->declarations.items[*known - 1];
        return true;
    }
    if (!pfk_read_declaration(unit, *entry, declaration, reader->err))
        return false;
    if (!known || !pfk_vec_push(&unit->declarations, *declaration))
        return pfk_fail_memory(reader->err);
    *known = unit->declarations.count;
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
static bool add_scope(scope_reader *reader, const pfk_dwarf_entry *entry, uint32_t *scope)
{
    pfk_scope added = {
        .parent = *scope == NO_SCOPE ? 0 : *scope,
        .call_line = (uint32_t)pfk_entry_number(entry, PFK_AT_CALL_LINE),
        .call_column = (uint32_t)pfk_entry_number(entry, PFK_AT_CALL_COLUMN),
        .call_discriminator = (uint32_t)pfk_entry_number(entry, PFK_AT_DISCRIMINATOR),
    };
    if (!declaration_of(reader, entry, &added.function))
        return false;
    if (*scope != NO_SCOPE &&
        (!added.function.name ||
         (reader->unit->gcc_version && is_rejoined_part(&added, &reader->scopes.items[*scope]))))
        return true;
    *scope = (uint32_t)reader->scopes.count;
    reader->ranges.count = 0;
    if (!pfk_append_entry_ranges(entry, reader->unit->info->code_start, &reader->ranges,
                                 reader->err))
        return false;
    bool ok = pfk_vec_push(&reader->scopes, added);
    for (size_t i = 0; ok && i < reader->ranges.count; i++)
        ok = pfk_vec_push(&reader->spans, (pfk_scope_range){reader->ranges.items[i], *scope});
    return ok || pfk_fail_memory(reader->err);
}

/* Visit a subprogram and all below it, in file order. One that is nested in it is no part of it. */
static bool read_scopes(scope_reader *reader, const uint8_t *at)
{
    const pfk_dwarf_unit *entries = reader->unit->entries;
    pfk_ids *enclosing = &reader->enclosing;
    do {
        const pfk_abbreviation *abbreviation;
        const uint8_t *next = pfk_skip_entry(entries, at, &abbreviation, reader->err);
        if (!next)
            return false;
        uint32_t scope = enclosing->count ? enclosing->items[enclosing->count - 1] : NO_SCOPE;
        pfk_dwarf_entry entry;
        if (!abbreviation) {
            enclosing->count -= enclosing->count > 0;
        } else if (!enclosing->count ||
                   (abbreviation->tag == DW_TAG_inlined_subroutine && scope != NO_SCOPE)) {
            if (!pfk_read_entry(entries, at, &entry, reader->err) ||
                !add_scope(reader, &entry, &scope))
                return false;
        } else if (abbreviation->tag == DW_TAG_subprogram) {
            scope = NO_SCOPE;
        }
        if (abbreviation && abbreviation->has_children && !pfk_vec_push(enclosing, scope))
            return pfk_fail_memory(reader->err);
        at = next;
    } while (enclosing->count && at < entries->end);
    return true;
}

void pfk_correct_declaration(const pfk_unit *unit, pfk_declaration *declaration)
{
    const uint64_t *correction = pfk_table_find(&unit->corrections, 1, declaration->id);
    if (correction) {
        declaration->name = (uint32_t)(*correction >> 32);
        declaration->line = (uint32_t)*correction;
    }
}

static bool read_inlining(pfk_unit *unit, pfk_subprogram *subprogram, pfk_error *err)
{
    scope_reader reader = {unit, err};
    bool ok = read_scopes(&reader, subprogram->start);
    for (size_t i = 0; unit->corrections.count && i < reader.scopes.count; i++)
        pfk_correct_declaration(unit, &reader.scopes.items[i].function);
    if (ok) {
        pfk_inlining kept = {pfk_arena_copy(&unit->arena, reader.scopes.items,
                                            reader.scopes.count * sizeof(pfk_scope)),
                             pfk_arena_copy(&unit->arena, reader.spans.items,
                                            reader.spans.count * sizeof(pfk_scope_range)),
                             (uint32_t)reader.scopes.count, (uint32_t)reader.spans.count};
        ok = (kept.scopes && kept.spans) || pfk_fail_memory(err);
        subprogram->inlining = ok ? kept : subprogram->inlining;
    }
    free(reader.scopes.items);
    free(reader.spans.items);
    free(reader.ranges.items);
    free(reader.enclosing.items);
    return ok;
}

/* Of several failures, that of the first unit is kept, whichever thread meets it. */
static void note_failure(const pfk_unit *unit, const pfk_error *err)
{
    pfk_debug_info *info = unit->info;
    pthread_mutex_lock(&info->lock);
    if (!info->failed_unit || unit < info->failed_unit) {
        info->failed_unit = unit;
        info->failure = *err;
        pfk_error_set_path(&info->failure, info->dwarf.main.path);
    }
    pthread_mutex_unlock(&info->lock);
}

/* To its users a unit is constant: what is read here was only not yet known. */
static pfk_unit *lock_unit(const pfk_unit *constant)
{
    pfk_unit *unit = &constant->info->units[constant - constant->info->units];
    pthread_mutex_lock(&unit->lock);
    return unit;
}

void pfk_load_inlining(const pfk_unit *of, const pfk_subprogram *wanted)
{
    pfk_unit *unit = lock_unit(of);
    pfk_subprogram *subprogram = &unit->subprograms.items[wanted - unit->subprograms.items];
    pfk_error err;
    if (!subprogram->has_inlining) {
        subprogram->inlining = (pfk_inlining){&subprogram->own, .scope_count = 1};
        if (!read_inlining(unit, subprogram, &err))
            note_failure(unit, &err);
        subprogram->has_inlining = true;
    }
    pthread_mutex_unlock(&unit->lock);
}

void pfk_load_lines(const pfk_unit *of)
{
    pfk_unit *unit = lock_unit(of);
    const pfk_dwarf_file *file = unit->skeleton->file;
    pfk_line_sections sections = {file->sections[PFK_DEBUG_LINE], file->sections[PFK_DEBUG_STR],
                                  file->sections[PFK_DEBUG_LINE_STR], unit->info->code_start};
    pfk_error err;
    unit->line_table.wants_statements = unit->gcc_version && !unit->info->skips_statements;
    if (!unit->has_lines && unit->line_offset != PFK_NO_OFFSET &&
        !pfk_read_line_table(&unit->line_table, unit->info->pool, &sections, unit->line_offset,
                             &err)) {
        pfk_line_table_free(&unit->line_table);
        unit->line_table = (pfk_line_table){0};
        pfk_error_set_path(&err, file->path);
        note_failure(unit, &err);
    }
    unit->has_lines = true;
    pthread_mutex_unlock(&unit->lock);
}

bool pfk_check_loaded(const pfk_debug_info *info, pfk_error *err)
{
    if (info->failed_unit)
        *err = info->failure;
    return !info->failed_unit;
}
