#include "program/elf/binary.h"

#include "program/bolt/fingerprints.h"
#include "program/bolt/graphs.h"
#include "program/elf/debug_file.h"
#include "program/elf/describe.h"

#include <sys/stat.h>

/* The file that `objcopy --add-gnu-debuglink` named, if it is beside the binary, links followed. */
static const char *linked_debug_file(pfk_binary *reader)
{
    const char *name = pfk_elf_debug_link(&reader->file);
    if (!name || !reader->path || strchr(name, '/') || pfk_elf_has(&reader->file, ".debug_info"))
        return NULL;
    char *real = realpath(reader->path, NULL);
    if (!real)
        return NULL;
    pfk_buffer *path = &reader->linked_path;
    pfk_put_bytes(path, real, (size_t)(strrchr(real, '/') + 1 - real));
    pfk_put_bytes(path, name, strlen(name) + 1);
    free(real);
    struct stat status;
    return !path->failed && !stat(path->data, &status) && S_ISREG(status.st_mode) ? path->data
                                                                                  : NULL;
}

static bool open_debug_file(pfk_binary *reader, pfk_error *err)
{
    const char *path = reader->options->debug_file;
    reader->debug_path = path ? path : linked_debug_file(reader);
    reader->debug = reader->debug_path ? &reader->separate : &reader->file;
    return !reader->debug_path ||
           (pfk_input_open(reader->debug_path, &reader->debug_input, err) &&
            pfk_elf_open(&reader->separate, reader->debug_input, err) &&
            (reader->options->allow_mismatch ||
             pfk_check_debug_file(&reader->file, &reader->separate, err))) ||
           pfk_fail_in(err, reader->debug_path);
}

/* The probe sections survive `strip`, but some builds leave them to the debug file. */
static const pfk_elf *file_with_probes(const pfk_binary *reader)
{
    if (pfk_elf_has(&reader->file, ".pseudo_probe"))
        return &reader->file;
    return pfk_elf_has(reader->debug, ".pseudo_probe") ? reader->debug : NULL;
}

static bool check_contents(const pfk_binary *reader, pfk_error *err)
{
    const pfk_image *image = &reader->catalog.image;
    const pfk_elf *probed = file_with_probes(reader);
    bool has_dwarf = pfk_elf_has(reader->debug, ".debug_info");
    pfk_machine_code machine_code = reader->options->machine_code;
    if (!image->has_symbol_table && (probed || !has_dwarf || machine_code))
        return pfk_fail_with(err, PFK_REMEDY_GIVE_DEBUG_FILE, PFK_E_NOT_FOUND,
                             "the file is stripped");
    if (image->code_start == UINT64_MAX)
        return pfk_fail(err, PFK_E_NOT_FOUND,
                        "the file has no code; if it is a debug file, give it beside its binary");
    if (machine_code == PFK_MACHINE_CODE_ONLY)
        return true;
    if (probed && !pfk_elf_has(probed, ".pseudo_probe_desc"))
        return pfk_fail(
            err, PFK_E_NOT_FOUND,
            "the file has .pseudo_probe but no .pseudo_probe_desc; rebuild it, and keep "
            "both sections");
    if (!probed && !has_dwarf)
        return pfk_fail_with(
            err, PFK_REMEDY_GIVE_DEBUG_FILE, PFK_E_NOT_FOUND,
            "the file has no debug information; rebuild it with -g and either "
            "-fdebug-info-for-profiling or -fpseudo-probe-for-profiling, unless it was stripped");
    if (!has_dwarf)
        pfk_warn_with(
            &reader->options->warnings, PFK_REMEDY_GIVE_DEBUG_FILE, PFK_E_NOT_FOUND, reader->path,
            0,
            "the file has probes but no debug information, so source lines and the sizes of "
            "inlined code are unknown; rebuild it with -g, unless it was stripped");
    return true;
}

static bool read_probes(pfk_catalog *catalog, const pfk_elf *file, pfk_error *err)
{
    const pfk_symbol *symbols = catalog->image.symbols.items;
    size_t count = catalog->image.symbols.count;
    pfk_sort_item *by_guid = pfk_allocate(count, sizeof *by_guid);
    for (size_t i = 0; by_guid && i < count; i++)
        by_guid[i] = (pfk_sort_item){pfk_guid_of(symbols[i].name, strlen(symbols[i].name)), i};
    pfk_cursor section;
    bool ok = ((by_guid && pfk_sort(by_guid, count)) || pfk_fail_memory(err)) &&
              pfk_elf_read_named(file, ".pseudo_probe_desc", &section, err) &&
              pfk_read_descriptors(&catalog->probes, catalog->pool, section) &&
              pfk_elf_read_named(file, ".pseudo_probe", &section, err) &&
              pfk_read_probes(&catalog->probes, catalog->pool, section,
                              (pfk_probe_symbols){symbols, by_guid, count});
    free(by_guid);
    return ok;
}

static bool read_catalog(pfk_binary *reader, pfk_error *err)
{
    pfk_catalog *catalog = &reader->catalog;
    const pfk_elf *probed = file_with_probes(reader);
    if (probed && !read_probes(catalog, probed, err))
        return pfk_fail_in(err, probed == &reader->file ? NULL : reader->debug_path);
    if (!pfk_read_debug_info(&catalog->debug, catalog->pool, reader->debug, &catalog->image,
                             pfk_thread_count(reader->options->threads), err))
        return pfk_fail_in(err, reader->debug_path);
    return pfk_find_routines(catalog) || pfk_fail_memory(err);
}

/* A function that has code but no symbol was not discarded, and its probes would be lost. */
static bool check_placed(const pfk_catalog *catalog, pfk_error *err)
{
    const pfk_ids *unplaced = &catalog->probes.unplaced;
    bool *is_unplaced = pfk_allocate_zeroed(catalog->name_end, sizeof(bool));
    if (!is_unplaced)
        return pfk_fail_memory(err);
    for (size_t i = 0; i < unplaced->count; i++)
        is_unplaced[unplaced->items[i]] = true;
    uint32_t lost = 0;
    for (size_t i = 0; !lost && i < catalog->routines.count; i++)
        lost = is_unplaced[catalog->routines.items[i].name] ? catalog->routines.items[i].name : 0;
    free(is_unplaced);
    return !lost ||
           pfk_fail(err, PFK_E_NOT_FOUND,
                    "the symbol of '%s' was stripped, so its probes cannot be placed; pass "
                    "the unstripped file, or link without -x",
                    pfk_name_excerpt(catalog->pool, lost).text);
}

bool pfk_binary_open(pfk_binary *reader, pfk_pool *pool, pfk_input *input, const char *path,
                     const pfk_program_options *options, pfk_error *err)
{
    *reader = (pfk_binary){path, options, .catalog.pool = pool};
    return pfk_elf_open(&reader->file, input, err) && open_debug_file(reader, err) &&
           pfk_image_read(&reader->catalog.image, &reader->file, reader->debug, err) &&
           check_contents(reader, err) &&
           (options->machine_code == PFK_MACHINE_CODE_ONLY ||
            (read_catalog(reader, err) && check_placed(&reader->catalog, err)));
}

void pfk_binary_close(pfk_binary *reader)
{
    pfk_catalog_free(&reader->catalog);
    pfk_elf_close(&reader->file);
    pfk_elf_close(&reader->separate);
    pfk_input_close(reader->debug_input);
    pfk_buffer_free(&reader->linked_path);
}

/* Machine code can be matched without, so debug information that cannot be read is no failure. */
static bool read_mark_sources(pfk_binary *reader, pfk_program *program, pfk_error *err)
{
    const pfk_program_options *options = reader->options;
    if (!options->machine_sources || !pfk_elf_has(reader->debug, ".debug_info"))
        return true;
    if (options->machine_code != PFK_MACHINE_CODE_ONLY || read_catalog(reader, err))
        return pfk_locate_machine_fingerprints(program, &reader->catalog) || pfk_fail_memory(err);
    if (err->code != PFK_E_MEMORY)
        pfk_warn(&options->warnings, err->code, reader->path, 0,
                 "its debug information is not used: %s", err->cause);
    return err->code != PFK_E_MEMORY;
}

bool pfk_read_binary(pfk_program *program, pfk_input *input, const char *path,
                     const pfk_program_options *options, pfk_error *err)
{
    pfk_binary reader;
    bool ok = pfk_binary_open(&reader, program->pool, input, path, options, err) &&
              (options->machine_code == PFK_MACHINE_CODE_ONLY ||
               pfk_describe(&reader.catalog, program, path, options, err)) &&
              (!options->machine_code || (pfk_read_machine_code(&reader, program, err) &&
                                          read_mark_sources(&reader, program, err)));
    pfk_binary_close(&reader);
    return ok;
}
