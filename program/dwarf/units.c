/* Loads a debug file's DWARF, and the common file into which dwz has moved a part of it. */
#include "program/dwarf/units.h"

/* How a file names its supplement: in .gnu_debugaltlink, or in DWARF 5's .debug_sup. */
typedef struct supplement_link {
    const char *name; /* NULL if there is no link; empty in the supplement's own .debug_sup */
    pfk_bytes id;
} supplement_link;

static bool read_link(const pfk_elf *file, supplement_link *link, pfk_error *err)
{
    bool is_standard = pfk_elf_has(file, ".debug_sup");
    pfk_cursor in;
    const uint8_t *header;
    size_t size;
    *link = (supplement_link){0};
    if (!pfk_elf_read_named(file, is_standard ? ".debug_sup" : ".gnu_debugaltlink", &in, err))
        return false;
    if (!pfk_cursor_left(&in))
        return true;
    if ((is_standard && !pfk_take_bytes(&in, "header", 3, &header)) ||
        !pfk_take_string(&in, "file name", &link->name, &size) ||
        (is_standard && !pfk_take_count(&in, "checksum size", 1, &size)))
        return false;
    link->id = (pfk_bytes){in.at, is_standard ? size : pfk_cursor_left(&in)};
    return true;
}

static bool is_supplement(const void *wanted, const pfk_elf *file, pfk_error *err)
{
    pfk_bytes id = ((const supplement_link *)wanted)->id;
    supplement_link own;
    if (!read_link(file, &own, err))
        return false;
    return (own.name ? own.id.size == id.size && !memcmp(own.id.bytes, id.bytes, id.size)
                     : pfk_elf_has_build_id(file, id)) ||
           pfk_fail(err, PFK_E_MISMATCH,
                    "this common debug file is of another build; install the one that came with "
                    "the debug file");
}

/* Packages name it as /usr/lib/debug/.dwz/NAME, which may have been unpacked anywhere. */
static bool load_supplement(pfk_dwarf *dwarf, const pfk_dwarf_source *source,
                            pfk_dwarf_loading loading, pfk_error *err)
{
    supplement_link link;
    if (!read_link(source->file, &link, err))
        return false;
    if (!link.name || !*link.name)
        return true;
    pfk_search search = {source->options};
    const char *within = strstr(link.name, "/.dwz/");
    pfk_search_beside(&search, source->path, link.name);
    pfk_search_by_build_id(&search, link.id);
    pfk_search_directories(&search, within ? within : basename(link.name));
    pfk_search_beside(&search, source->path, basename(link.name));
    pfk_elf_at found = {0};
    if (!pfk_finish_search(&search, is_supplement, &link, &found, err))
        return !err->code && pfk_fail_with(err, PFK_REMEDY_GIVE_DEBUG_DIRECTORY, PFK_E_NOT_FOUND,
                                           "dwz moved a part of the debug information to '%s', "
                                           "which was not found",
                                           pfk_excerpt_of(link.name, strlen(link.name)).text);
    dwarf->main.supplement = &dwarf->supplement;
    bool ok = pfk_load_dwarf_file(&dwarf->supplement, &found.elf, loading, err) ||
              pfk_fail_in(err, found.path);
    dwarf->supplement.path = pfk_take_path(&found);
    return ok;
}

bool pfk_dwarf_open(pfk_dwarf *dwarf, const pfk_dwarf_source *source, pfk_error *err)
{
    pfk_dwarf_loading loading = {pfk_thread_count(source->options->threads),
                                 .wants_variables = source->wants_variables};
    if (!pfk_elf_has(source->file, ".debug_info"))
        return true;
    if (source->path && !(dwarf->main.path = strdup(source->path)))
        return pfk_fail_memory(err);
    if (!load_supplement(dwarf, source, loading, err) ||
        !pfk_load_dwarf_file(&dwarf->main, source->file, loading, err))
        return false;
    for (uint32_t i = 0; i < pfk_dwarf_unit_count(dwarf); i++)
        pfk_dwarf_unit_at(dwarf, i)->number = i;
    return pfk_attach_split_units(dwarf, source, err);
}

void pfk_dwarf_close(pfk_dwarf *dwarf)
{
    pfk_dwarf_file_free(&dwarf->main);
    pfk_dwarf_file_free(&dwarf->supplement);
    pfk_dwarf_file_free(&dwarf->package);
    for (size_t i = 0; i < dwarf->split_file_count; i++)
        pfk_dwarf_file_free(&dwarf->split_files[i]);
    free(dwarf->split_files);
}
