/* Unpacks a file's sections in parallel, reads the header of each unit, and then its first entry.
 */
#include "program/dwarf/dwarf_file.h"

#include "program/dwarf/package_index.h"

#include <dwarf.h>

/* The largest come first, which suits unpacking them in parallel. Split files need only some. */
static const char *const section_names[PFK_DWARF_SECTIONS][2] = {
    [PFK_DEBUG_INFO] = {".debug_info", ".debug_info.dwo"},
    [PFK_DEBUG_STR] = {".debug_str", ".debug_str.dwo"},
    [PFK_DEBUG_LINE] = {".debug_line"},
    [PFK_DEBUG_RNGLISTS] = {".debug_rnglists", ".debug_rnglists.dwo"},
    [PFK_DEBUG_RANGES] = {".debug_ranges"},
    [PFK_DEBUG_ABBREV] = {".debug_abbrev", ".debug_abbrev.dwo"},
    [PFK_DEBUG_STR_OFFSETS] = {".debug_str_offsets", ".debug_str_offsets.dwo"},
    [PFK_DEBUG_ADDR] = {".debug_addr"},
    [PFK_DEBUG_LINE_STR] = {".debug_line_str"},
};

typedef struct file_loader {
    pfk_dwarf_file *file;
    pfk_dwarf_loading loading;
    pfk_elf_section found[PFK_DWARF_SECTIONS]; /* one that is missing has no handle */
    PFK_VEC(pfk_sort_item) by_table;           /* units, by the start of their abbreviations */
} file_loader;

/* In an object file each type unit may have a section of its own. The last has the code's unit. */
static void find_sections(file_loader *job, const pfk_elf *elf)
{
    for (pfk_elf_section section = {0}; pfk_elf_next(elf, &section);)
        for (size_t i = 0; i < PFK_DWARF_SECTIONS; i++) {
            const char *name = section_names[i][job->loading.is_split];
            if (name && pfk_section_is(&section, name) &&
                !(job->found[i].handle && section.header.sh_flags & SHF_GROUP))
                job->found[i] = section;
        }
}

static bool load_section(void *context, unsigned worker, size_t index, pfk_error *err)
{
    (void)worker;
    file_loader *job = context;
    pfk_cursor *bytes = &job->file->sections[index];
    *bytes = pfk_cursor_over("", 0, 0, NULL, NULL);
    if (job->found[index].handle &&
        !pfk_elf_load(&job->found[index], &job->file->storage[index], bytes, err))
        return false;
    bytes->region = section_names[index][job->loading.is_split];
    bytes->err = NULL;
    return (index != PFK_DEBUG_STR && index != PFK_DEBUG_LINE_STR) || !pfk_cursor_left(bytes) ||
           !bytes->end[-1] ||
           pfk_fail(err, PFK_E_TRUNCATED, "the last string of the debug information has no end");
}

static bool take_number(pfk_cursor *in, const char *what, size_t size, uint64_t *value)
{
    const uint8_t *bytes;
    if (!pfk_take_bytes(in, what, size, &bytes))
        return false;
    *value = pfk_load_integer(bytes, size, false);
    return true;
}

/* Read the header of the unit at the cursor, and step over the unit. */
static bool take_unit(pfk_cursor *section, pfk_dwarf_unit *unit, uint64_t *abbreviations)
{
    uint64_t size;
    const uint8_t *contents;
    unit->start = section->at;
    if (!take_number(section, "unit length", 4, &size))
        return false;
    size_t offset_size = size == UINT32_MAX ? 8 : 4;
    if ((size == UINT32_MAX && !pfk_take_u64(section, "unit length", &size)) ||
        !pfk_take_bytes(section, "unit", size, &contents))
        return false;
    pfk_cursor in = *section;
    in.at = contents;
    in.end = unit->end = section->at;
    uint64_t version;
    uint64_t type = DW_UT_compile;
    uint64_t address_size = 0;
    if (!take_number(&in, "version", 2, &version))
        return false;
    if (version < 2 || version > 5)
        return pfk_cursor_fail(&in, contents, PFK_E_UNSUPPORTED,
                               "DWARF version %u; rebuild with -gdwarf-5", (unsigned)version);
    if ((version == 5 && !(take_number(&in, "unit type", 1, &type) &&
                           take_number(&in, "address size", 1, &address_size))) ||
        !take_number(&in, "abbreviation offset", offset_size, abbreviations) ||
        (version < 5 && !take_number(&in, "address size", 1, &address_size)) ||
        ((type == DW_UT_skeleton || type == DW_UT_split_compile) &&
         !pfk_take_u64(&in, "unit ID", &unit->id)))
        return false;
    if ((address_size != 4 && address_size != 8) || !type || type > DW_UT_split_type)
        return pfk_cursor_fail(&in, contents, PFK_E_MALFORMED,
                               "the header of a unit is damaged; rebuild the file");
    unit->format.version = (uint8_t)version;
    unit->format.offset_size = (uint8_t)offset_size;
    unit->format.address_size = (uint8_t)address_size;
    unit->type = (uint8_t)type;
    unit->root = in.at;
    return true;
}

/* Add the units in `parts`, which are all of each section unless the file is a package. */
static bool list_units(file_loader *job, const pfk_bytes *parts, pfk_error *err)
{
    pfk_dwarf_file *file = job->file;
    pfk_cursor in = file->sections[PFK_DEBUG_INFO];
    in.at = parts[PFK_DEBUG_INFO].bytes;
    in.end = in.at + parts[PFK_DEBUG_INFO].size;
    in.err = err;
    while (pfk_cursor_left(&in)) {
        pfk_dwarf_unit unit = {file, .format.wants_variables = job->loading.wants_variables,
                               .number = UINT32_MAX};
        uint64_t abbreviations;
        if (!take_unit(&in, &unit, &abbreviations))
            return false;
        if (unit.type == DW_UT_type || unit.type == DW_UT_split_type || unit.root == unit.end)
            continue;
        unit.abbreviations_start = pfk_bytes_from(parts[PFK_DEBUG_ABBREV], abbreviations).bytes;
        unit.string_offsets = parts[PFK_DEBUG_STR_OFFSETS];
        unit.addresses = parts[PFK_DEBUG_ADDR];
        unit.ranges = parts[unit.format.version < 5 ? PFK_DEBUG_RANGES : PFK_DEBUG_RNGLISTS];
        pfk_sort_item table = {(uintptr_t)unit.abbreviations_start, file->units.count};
        if (!pfk_vec_push(&job->by_table, table) || !pfk_vec_push(&file->units, unit))
            return pfk_fail_memory(err);
    }
    return true;
}

static bool list_all_units(file_loader *job, const pfk_elf *elf, pfk_error *err)
{
    pfk_unit_parts whole;
    for (pfk_dwarf_section i = 0; i < PFK_DWARF_SECTIONS; i++)
        whole.of[i] = pfk_section_bytes(job->file, i);
    if (!job->loading.is_split || !pfk_elf_has(elf, ".debug_cu_index"))
        return list_units(job, whole.of, err);
    pfk_cursor section;
    pfk_package_index index = {0};
    bool ok = pfk_elf_read_named(elf, ".debug_cu_index", &section, err) &&
              pfk_read_package_index(&index, section, &whole);
    for (size_t i = 0; ok && i < index.count; i++)
        ok = list_units(job, index.items[i].of, err);
    free(index.items);
    return ok;
}

/* A split unit's string offsets and range lists start after the headers of those sections. */
static void skip_split_headers(pfk_dwarf_unit *unit)
{
    size_t length_size = unit->format.offset_size == 8 ? 12 : 4;
    unit->string_offsets = pfk_bytes_from(unit->string_offsets, length_size + 4);
    unit->ranges_base = length_size + 8;
}

static bool read_root(const file_loader *job, pfk_dwarf_unit *unit, pfk_error *err)
{
    pfk_dwarf_entry root;
    if (!pfk_read_entry(unit, unit->root, &root, err))
        return false;
    if (root.abbreviation && root.abbreviation->tag == DW_TAG_partial_unit)
        unit->type = DW_UT_partial;
    if (unit->format.version < 5 && pfk_has_attribute(root.abbreviation, PFK_AT_DWO_ID)) {
        unit->type = job->loading.is_split ? DW_UT_split_compile : DW_UT_skeleton;
        unit->id = root.values[PFK_AT_DWO_ID];
    }
    if (job->loading.is_split) {
        if (unit->format.version == 5)
            skip_split_headers(unit);
        return true;
    }
    unit->string_offsets =
        pfk_bytes_from(unit->string_offsets, pfk_entry_number(&root, PFK_AT_STR_OFFSETS_BASE));
    unit->addresses = pfk_bytes_from(unit->addresses, pfk_entry_number(&root, PFK_AT_ADDR_BASE));
    unit->ranges_base = pfk_entry_number(&root, PFK_AT_RANGES_BASE);
    return pfk_entry_address(&root, PFK_AT_LOW_PC, &unit->base_address, err);
}

/* Thousands of units may share a table of abbreviations. The first of them prepares them all. */
static bool prepare_units(void *context, unsigned worker, size_t first, pfk_error *err)
{
    (void)worker;
    const file_loader *job = context;
    const pfk_sort_item *order = job->by_table.items;
    pfk_dwarf_unit *units = job->file->units.items;
    if (first && order[first - 1].key == order[first].key)
        return true;
    size_t end = pfk_count_below(order, job->by_table.count, order[first].key + 1);
    pfk_dwarf_unit *owner = &units[order[first].value];
    pfk_cursor in = job->file->sections[PFK_DEBUG_ABBREV];
    in.at = owner->abbreviations_start;
    in.end = end < job->by_table.count ? units[order[end].value].abbreviations_start : in.end;
    in.err = err;
    for (size_t i = first; i < end; i++) {
        pfk_dwarf_unit *unit = &units[order[i].value];
        unit->owns_abbreviations =
            i == first || memcmp(&unit->format, &owner->format, sizeof unit->format) != 0;
        if (unit->owns_abbreviations)
            owner = unit;
        else
            unit->abbreviations = owner->abbreviations;
        if ((unit == owner && !pfk_read_abbreviations(&unit->abbreviations, in, unit->format)) ||
            !read_root(job, unit, err))
            return false;
    }
    return true;
}

bool pfk_load_dwarf_file(pfk_dwarf_file *file, const pfk_elf *elf, pfk_dwarf_loading loading,
                         pfk_error *err)
{
    file_loader job = {file, loading};
    find_sections(&job, elf);
    bool ok =
        pfk_parallel_for(PFK_DWARF_SECTIONS, pfk_elf_is_relocatable(elf) ? 1 : loading.threads,
                         load_section, &job, err) &&
        list_all_units(&job, elf, err) &&
        (pfk_sort(job.by_table.items, job.by_table.count) || pfk_fail_memory(err)) &&
        pfk_parallel_for(job.by_table.count, loading.threads, prepare_units, &job, err);
    free(job.by_table.items);
    return ok;
}

void pfk_dwarf_file_free(pfk_dwarf_file *file)
{
    for (size_t i = 0; i < file->units.count; i++) {
        if (!file->units.items[i].owns_abbreviations)
            continue;
        free(file->units.items[i].abbreviations.list.items);
        free(file->units.items[i].abbreviations.fields.items);
    }
    for (size_t i = 0; i < PFK_DWARF_SECTIONS; i++)
        pfk_section_contents_free(&file->storage[i]);
    free(file->units.items);
    free(file->path);
    *file = (pfk_dwarf_file){0};
}
