/*
 * The input is cut at each "\nCUT\n" into the sections below, which are put into an ELF file. It is
 * read as a binary's DWARF, all functions decoded, and again as a .dwo file or package.
 */
#include "fuzz/support.h"
#include "program/dwarf/debug_info.h"

static const char *const section_names[] = {
    ".debug_info",     ".debug_abbrev",   ".debug_str",    ".debug_str_offsets",
    ".debug_addr",     ".debug_rnglists", ".debug_ranges", ".debug_line",
    ".debug_line_str", ".debug_cu_index", ".debug_sup"};

enum {
    SECTIONS = PFK_COUNT_OF(section_names),
    SPLIT_SECTIONS = 6, /* so many of them are renamed in a split file */
};

static void make_elf(pfk_buffer *out, const uint8_t *data, size_t size, bool is_split)
{
    static const char cut[] = "\nCUT\n";
    Elf64_Shdr sections[SECTIONS + 2] = {0};
    Elf64_Ehdr header = {{ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
                         ET_EXEC,
                         EM_X86_64,
                         EV_CURRENT,
                         .e_shoff = sizeof header,
                         .e_shentsize = sizeof *sections,
                         .e_shnum = SECTIONS + 2,
                         .e_shstrndx = SECTIONS + 1};
    const size_t start = sizeof header + sizeof sections;
    pfk_buffer names = {0};
    pfk_put_char(&names, '\0');
    for (size_t i = 0, at = 0; i < SECTIONS && at < size; i++) {
        const uint8_t *end = memmem(data + at, size - at, cut, strlen(cut));
        size_t length = end ? (size_t)(end - data) - at : size - at;
        if (length)
            sections[i + 1] = (Elf64_Shdr){(uint32_t)names.size, SHT_PROGBITS,
                                           .sh_offset = start + at, .sh_size = length};
        pfk_put_format(&names, "%s%s%c", section_names[i],
                       is_split && i < SPLIT_SECTIONS ? ".dwo" : "", '\0');
        at += length + strlen(cut);
    }
    sections[SECTIONS + 1] =
        (Elf64_Shdr){0, SHT_STRTAB, .sh_offset = start + size, .sh_size = names.size};
    pfk_put_bytes(out, &header, sizeof header);
    pfk_put_bytes(out, sections, sizeof sections);
    pfk_put_bytes(out, data, size);
    pfk_put_bytes(out, names.data, names.size);
    pfk_buffer_free(&names);
}

static void fuzz_subprogram(const pfk_unit *unit, const pfk_subprogram *subprogram)
{
    const pfk_inlining *inlining = pfk_inlining_in(unit, subprogram);
    fuzz_require(inlining->scope_count && inlining->scopes->function.name,
                 "the first scope is the function");
    for (size_t i = 1; i < inlining->scope_count; i++) {
        fuzz_require(inlining->scopes[i].parent < i, "a scope comes after its parent");
        pfk_declared_file(unit->info, &inlining->scopes[i].function);
    }
    for (size_t i = 0; i < inlining->span_count; i++)
        fuzz_require(inlining->spans[i].scope < inlining->scope_count &&
                         inlining->spans[i].range.start < inlining->spans[i].range.end,
                     "a span is of a scope, and is not empty");
}

static void fuzz_whole(const pfk_elf *elf)
{
    pfk_pool *pool = pfk_pool_new();
    pfk_dwarf_source source = {elf, .options = &(pfk_program_options){.threads = 1}};
    pfk_debug_info info = {0};
    pfk_error err;
    if (pool && pfk_read_debug_info(&info, pool, &source, &(pfk_image){.code_start = 1}, &err))
        for (const pfk_unit *unit = info.units; unit < info.units + info.unit_count; unit++)
            for (size_t i = 0; i < unit->subprograms.count; i++)
                fuzz_subprogram(unit, &unit->subprograms.items[i]);
    pfk_debug_info_free(&info);
    pfk_pool_release(pool);
}

static void fuzz_split_file(const pfk_elf *elf)
{
    pfk_dwarf_file file = {0};
    pfk_error err;
    bool ok = pfk_load_dwarf_file(&file, elf, (pfk_dwarf_loading){1, true, true}, &err);
    for (size_t i = 0; ok && i < file.units.count; i++) {
        const pfk_dwarf_unit *unit = &file.units.items[i];
        fuzz_require(!i || unit[-1].end <= unit->start, "units ascend");
        for (pfk_dwarf_entry entry = {.end = unit->root}; ok && entry.end < unit->end;) {
            const char *name;
            ok = pfk_read_entry(unit, entry.end, &entry, &err) &&
                 pfk_entry_string(&entry, PFK_AT_NAME, &name, &err);
            fuzz_require(!ok || entry.end <= unit->end, "an entry lies in its unit");
        }
    }
    pfk_dwarf_file_free(&file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    for (int is_split = 0; size && is_split < 2; is_split++) {
        pfk_buffer bytes = {0};
        pfk_input *input = NULL;
        pfk_elf elf = {0};
        pfk_error err;
        make_elf(&bytes, data, size, is_split);
        fuzz_require(pfk_input_open_memory(bytes.data, bytes.size, &input, &err) &&
                         pfk_elf_open(&elf, input, &err),
                     "the file that was made is ELF");
        (is_split ? fuzz_split_file : fuzz_whole)(&elf);
        pfk_elf_close(&elf);
        pfk_input_close(input);
        pfk_buffer_free(&bytes);
    }
    return 0;
}
