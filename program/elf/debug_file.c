/*
 * Finds a debug file as gdb does: by build ID, and then by debug link. Whether a file is the right
 * one, build IDs decide where the binary has one. Otherwise everything that both files hold has to
 * agree: the sections' places, their contents if the debug file kept them, the checksum in
 * .gnu_debuglink, and the extents of functions.
 */
#include "program/elf/debug_file.h"

#include "program/elf/unwind.h"

#include <libdeflate.h>
#include <limits.h>
#include <stdio.h>

/* The symbols of hand-written assembly may differ from its unwind information, but seldom do. */
enum {
    AGREEING_PER_DIFFERING = 20
};

/* The file name in .gnu_debuglink, or NULL. */
static const char *debug_link_of(const pfk_elf *file)
{
    pfk_error ignored;
    pfk_cursor bytes;
    const char *name;
    size_t size;
    return pfk_elf_read_named(file, ".gnu_debuglink", &bytes, &ignored) &&
                   pfk_take_string(&bytes, "name", &name, &size) && size
               ? name
               : NULL;
}

static bool refuse(const char *evidence, pfk_error *err)
{
    return pfk_fail_with(err, PFK_REMEDY_ALLOW_MISMATCH, PFK_E_MISMATCH,
                         "this debug file is of another build: %s", evidence);
}

static bool next_code_section(const pfk_elf *file, pfk_elf_section *section)
{
    while (pfk_elf_next(file, section))
        if (section->header.sh_flags & SHF_EXECINSTR)
            return true;
    return false;
}

/* A debug file keeps the addresses and sizes of the sections whose contents it lacks. */
static bool check_code(const pfk_elf *binary, const pfk_elf *debug, pfk_error *err)
{
    pfk_elf_section own = {0};
    pfk_elf_section other = {0};
    while (next_code_section(binary, &own)) {
        if (!next_code_section(debug, &other) || own.header.sh_addr != other.header.sh_addr ||
            own.header.sh_size != other.header.sh_size)
            return refuse("its code has other addresses than the binary's", err);
        if (own.header.sh_type == SHT_NOBITS || other.header.sh_type == SHT_NOBITS)
            continue;
        pfk_cursor code;
        pfk_cursor other_code;
        if (!pfk_elf_read(&own, &code, err) || !pfk_elf_read(&other, &other_code, err))
            return false;
        if (pfk_cursor_left(&code) != pfk_cursor_left(&other_code) ||
            memcmp(code.at, other_code.at, pfk_cursor_left(&code)) != 0)
            return refuse("its code differs from the binary's", err);
    }
    return true;
}

static bool checksum(const pfk_elf *file, uint32_t *crc, pfk_error *err)
{
    enum {
        PIECE = 1 << 20
    };
    pfk_buffer scratch = {0};
    bool ok = true;
    *crc = 0;
    for (uint64_t at = 0; ok && at < file->size; at += PIECE) {
        size_t size = (size_t)PFK_MIN(file->size - at, PIECE);
        const char *bytes;
        ok = pfk_input_range(file->input, at, size, &scratch, &bytes, err);
        *crc = ok ? libdeflate_crc32(*crc, bytes, size) : 0;
    }
    pfk_buffer_free(&scratch);
    return ok;
}

/* The section ends with the CRC-32 of the debug file. The unstripped binary has another. */
static bool check_link(const pfk_elf *binary, const pfk_elf *debug, pfk_error *err)
{
    pfk_cursor link;
    if (!pfk_elf_read_named(binary, ".gnu_debuglink", &link, err))
        return false;
    if (pfk_cursor_left(&link) < sizeof(uint32_t) || pfk_elf_has(debug, ".text"))
        return true;
    uint32_t crc;
    if (!checksum(debug, &crc, err))
        return false;
    return crc == pfk_load_u32(link.end - sizeof(uint32_t)) ||
           refuse("its checksum is not the one in the binary's .gnu_debuglink", err);
}

/* Stripping leaves .eh_frame, which has the extent of each function. */
static bool check_functions(const pfk_elf *binary, const pfk_elf *debug, pfk_error *err)
{
    pfk_unwind_table frames = {0};
    pfk_symbol_table symbols = {0};
    bool ok = pfk_read_unwind_table(&frames, binary, err) &&
              pfk_open_symbols(&symbols, debug, ".symtab", err);
    size_t agreeing = 0;
    size_t differing = 0;
    for (size_t i = 1; ok && i < symbols.count; i++) {
        Elf64_Sym symbol;
        const char *name;
        ok = pfk_take_symbol(&symbols, i, &symbol, &name);
        size_t before =
            pfk_count_below(frames.order.items, frames.order.count, symbol.st_value + 1);
        if (!before || ELF64_ST_TYPE(symbol.st_info) != STT_FUNC || !symbol.st_size)
            continue;
        const pfk_unwound *frame = &frames.entries.items[frames.order.items[before - 1].value];
        if (frame->address == symbol.st_value && frame->size == symbol.st_size)
            agreeing++;
        else
            differing += symbol.st_value - frame->address < frame->size;
    }
    free(frames.entries.items);
    free(frames.order.items);
    return ok && (differing * AGREEING_PER_DIFFERING <= agreeing ||
                  refuse("its functions have other sizes than the binary's", err));
}

static bool is_debug_file_of(const void *binary, const pfk_elf *debug, pfk_error *err)
{
    pfk_bytes id = pfk_elf_build_id(binary);
    if (id.size)
        return pfk_elf_has_build_id(debug, id) ||
               refuse("it does not have the binary's build ID", err);
    return check_code(binary, debug, err) && check_link(binary, debug, err) &&
           check_functions(binary, debug, err);
}

bool pfk_open_debug_file(pfk_elf_at *debug, const pfk_elf *binary,
                         const pfk_program_options *options, pfk_error *err)
{
    return pfk_elf_open_at(debug, options->debug_file, err) &&
           (options->allow_mismatch || is_debug_file_of(binary, &debug->elf, err) ||
            pfk_fail_in(err, debug->path));
}

static void search_by_link(pfk_search *search, const char *path, const char *name)
{
    char real[PATH_MAX];
    char place[2 * PATH_MAX];
    if (path && realpath(path, real)) {
        /* A debug file in another directory may have the name of its binary. */
        if (strcmp(name, basename(real)) != 0)
            pfk_search_beside(search, path, name);
        snprintf(place, sizeof place, ".debug/%s", name);
        pfk_search_beside(search, path, place);
        snprintf(place, sizeof place, "%.*s/%s", (int)(strrchr(real, '/') - real), real, name);
        pfk_search_directories(search, place);
    }
    pfk_search_directories(search, name);
}

static bool fail_missing(pfk_bytes id, const char *link, pfk_error *err)
{
    return pfk_fail(err, PFK_E_NOT_FOUND, "%s%s%s", id.size ? pfk_build_id_path(id).text : "",
                    id.size && link ? " or " : "",
                    link ? pfk_excerpt_of(link, strlen(link)).text : "");
}

bool pfk_find_debug_file(pfk_elf_at *debug, const pfk_elf *binary, const char *path,
                         const pfk_program_options *options, pfk_error *err)
{
    pfk_search search = {options};
    pfk_bytes id = pfk_elf_build_id(binary);
    const char *link = debug_link_of(binary);
    pfk_search_by_build_id(&search, id);
    if (link && !strchr(link, '/'))
        search_by_link(&search, path, link);
    if (pfk_finish_search(&search, is_debug_file_of, binary, debug, err))
        return true;
    if (err->code == PFK_E_MISMATCH && options->allow_mismatch) {
        pfk_error refusal = *err;
        return pfk_elf_open_at(debug, refusal.path, err);
    }
    return !err->code && fail_missing(id, link, err);
}
