/* Opens a binary and its debug file, and refuses one that lacks what a profile needs. */
#include "program/elf/binary.h"

#include "program/elf/debug_file.h"

/* If the search finds none, `*absence` says why. That is no failure yet: none may be needed. */
static bool open_debug_file(pfk_binary *reader, pfk_error *absence, pfk_error *err)
{
    const pfk_program_options *options = reader->options;
    if (options->debug_file) {
        if (!pfk_open_debug_file(&reader->separate, &reader->file, options, err))
            return false;
    } else if (!pfk_elf_has(&reader->file, ".debug_info") &&
               !pfk_find_debug_file(&reader->separate, &reader->file, reader->path, options,
                                    absence) &&
               absence->code == PFK_E_MEMORY) {
        return pfk_fail_memory(err);
    }
    reader->debug = reader->separate.path ? &reader->separate.elf : &reader->file;
    return true;
}

/* Fail for the lack of a debug file, and name the one that was refused or that is missing. */
static bool fail_without_debug_file(const pfk_binary *reader, const pfk_error *absence,
                                    const char *problem, pfk_error *err)
{
    bool is_absent = !reader->separate.path && absence->code;
    if (is_absent && absence->code != PFK_E_NOT_FOUND) {
        *err = *absence;
        return false;
    }
    return is_absent && *absence->cause
               ? pfk_fail_with(err, PFK_REMEDY_GIVE_DEBUG_FILE, PFK_E_NOT_FOUND,
                               "%s; its debug file would be %.500s, which was not found", problem,
                               absence->cause)
               : pfk_fail_with(err, PFK_REMEDY_GIVE_DEBUG_FILE, PFK_E_NOT_FOUND, "%s", problem);
}

/* The probe sections survive `strip`, but some builds leave them to the debug file. */
static const pfk_elf *file_with_probes(const pfk_binary *reader)
{
    if (pfk_elf_has(&reader->file, ".pseudo_probe"))
        return &reader->file;
    return pfk_elf_has(reader->debug, ".pseudo_probe") ? reader->debug : NULL;
}

static bool check_contents(const pfk_binary *reader, const pfk_error *absence, pfk_error *err)
{
    const pfk_image *image = &reader->symbol_index.image;
    const pfk_elf *probed = file_with_probes(reader);
    bool has_dwarf = pfk_elf_has(reader->debug, ".debug_info");
    pfk_machine_code machine_code = reader->options->machine_code;
    if (!image->has_symbol_table && (probed || !has_dwarf || machine_code))
        return fail_without_debug_file(reader, absence, "the file is stripped", err);
    if (image->code_start == UINT64_MAX)
        return pfk_fail(err, PFK_E_NOT_FOUND,
                        "the file has no code; if it is a debug file, give its binary as the "
                        "program, and this as the debug file");
    if (machine_code == PFK_MACHINE_CODE_ONLY)
        return !pfk_elf_is_relocatable(&reader->file) ||
               pfk_fail(
                   err, PFK_E_UNSUPPORTED,
                   "a kernel module is not linked, so only a sample profile can be made for it");
    if (probed && !pfk_elf_has(probed, ".pseudo_probe_desc"))
        return pfk_fail(
            err, PFK_E_NOT_FOUND,
            "the file has .pseudo_probe but no .pseudo_probe_desc; rebuild it, and keep "
            "both sections");
    if (!probed && !has_dwarf)
        return fail_without_debug_file(
            reader, absence,
            "the file has no debug information; rebuild it with -g and either "
            "-fdebug-info-for-profiling or -fpseudo-probe-for-profiling, unless it was stripped",
            err);
    if (!has_dwarf && absence->code != PFK_E_NOT_FOUND && !reader->separate.path)
        return fail_without_debug_file(reader, absence, "", err);
    if (!has_dwarf)
        pfk_warn_with(
            &reader->options->warnings, PFK_REMEDY_GIVE_DEBUG_FILE, PFK_E_NOT_FOUND, reader->path,
            0,
            "the file has probes but no debug information, so source lines and the sizes of "
            "inlined code are unknown; rebuild it with -g, unless it was stripped");
    return true;
}

/* A relocatable file may have many sections of one name, which the linker would have joined. */
static bool read_joined(const pfk_elf *file, const char *name, pfk_buffer *joined,
                        pfk_cursor *bytes, pfk_error *err)
{
    if (!pfk_elf_is_relocatable(file))
        return pfk_elf_read_named(file, name, bytes, err);
    joined->size = 0;
    for (pfk_elf_section section = {0}; pfk_elf_next(file, &section);) {
        if (!pfk_section_is(&section, name))
            continue;
        if (!pfk_elf_read(&section, bytes, err))
            return false;
        pfk_put_bytes(joined, bytes->at, pfk_cursor_left(bytes));
    }
    *bytes = pfk_cursor_over(joined->size ? joined->data : "", joined->size, 0, name, err);
    return !joined->failed || pfk_fail_memory(err);
}

static bool read_probes(pfk_symbol_index *symbol_index, const pfk_elf *file, pfk_error *err)
{
    const pfk_symbol *symbols = symbol_index->image.symbols.items;
    size_t count = symbol_index->image.symbols.count;
    pfk_sort_item *by_guid = pfk_allocate(count, sizeof *by_guid);
    for (size_t i = 0; by_guid && i < count; i++)
        by_guid[i] = (pfk_sort_item){pfk_guid_of(symbols[i].name, strlen(symbols[i].name)), i};
    pfk_cursor section;
    pfk_buffer joined = {0};
    bool ok = ((by_guid && pfk_sort(by_guid, count)) || pfk_fail_memory(err)) &&
              read_joined(file, ".pseudo_probe_desc", &joined, &section, err) &&
              pfk_read_descriptors(&symbol_index->probes, symbol_index->pool, section) &&
              read_joined(file, ".pseudo_probe", &joined, &section, err) &&
              pfk_read_probes(&symbol_index->probes, symbol_index->pool, section,
                              (pfk_probe_symbols){symbols, by_guid, count});
    free(by_guid);
    pfk_buffer_free(&joined);
    return ok;
}

bool pfk_index_binary(pfk_binary *reader, pfk_error *err)
{
    pfk_symbol_index *symbol_index = &reader->symbol_index;
    const pfk_elf *probed = file_with_probes(reader);
    if (probed && !read_probes(symbol_index, probed, err))
        return pfk_fail_in(err, probed == &reader->file ? NULL : reader->separate.path);
    pfk_dwarf_source source = {reader->debug,
                               reader->separate.path ? reader->separate.path : reader->path,
                               reader->path, reader->options};
    if (!pfk_read_debug_info(&symbol_index->debug, symbol_index->pool, &source,
                             &symbol_index->image, err))
        return pfk_fail_in(err, reader->separate.path);
    return (pfk_discover_binary_functions(symbol_index,
                                          pfk_thread_count(reader->options->threads)) ||
            pfk_fail_memory(err)) &&
           pfk_check_loaded(&symbol_index->debug, err);
}

/* A function that has code but no symbol was not discarded, and its probes would be lost. */
static bool check_placed(const pfk_symbol_index *symbol_index, pfk_error *err)
{
    const pfk_ids *unplaced = &symbol_index->probes.unplaced;
    bool *is_unplaced = pfk_allocate_zeroed(symbol_index->name_end, sizeof(bool));
    if (!is_unplaced)
        return pfk_fail_memory(err);
    for (size_t i = 0; i < unplaced->count; i++)
        is_unplaced[unplaced->items[i]] = true;
    uint32_t lost = 0;
    for (size_t i = 0; !lost && i < symbol_index->binary_functions.count; i++)
        lost = is_unplaced[symbol_index->binary_functions.items[i].name]
                   ? symbol_index->binary_functions.items[i].name
                   : 0;
    free(is_unplaced);
    return !lost ||
           pfk_fail(err, PFK_E_NOT_FOUND,
                    "the symbol of '%s' was stripped, so its probes cannot be placed; pass "
                    "the unstripped file, or link without -x",
                    pfk_name_excerpt(symbol_index->pool, lost).text);
}

bool pfk_binary_open(pfk_binary *reader, pfk_pool *pool, pfk_input *input, const char *path,
                     const pfk_program_options *options, pfk_error *err)
{
    *reader = (pfk_binary){path, options, .symbol_index.pool = pool};
    pfk_error absence = {0};
    return pfk_elf_open(&reader->file, input, err) &&
           pfk_elf_check_runnable(&reader->file, path, err) &&
           open_debug_file(reader, &absence, err) &&
           pfk_image_read(&reader->symbol_index.image, &reader->file, reader->debug, err) &&
           check_contents(reader, &absence, err) &&
           (options->machine_code == PFK_MACHINE_CODE_ONLY ||
            (pfk_index_binary(reader, err) && check_placed(&reader->symbol_index, err)));
}

void pfk_binary_close(pfk_binary *reader)
{
    pfk_symbol_index_free(&reader->symbol_index);
    pfk_elf_close(&reader->file);
    pfk_elf_close_at(&reader->separate);
}
