/*
 * An instrumented binary as a program. Its sections hold the same records and names as its raw
 * profiles. The symbol __llvm_profile_raw_version says how they are laid out; without it, the
 * layout is the one under which every record has a name.
 */
#include "program/instr/instrumented.h"

#include "formats/instr/raw/records.h"
#include "formats/instr/versions.h"
#include "model/instr/program.h"
#include "model/instr/sum.h"
#include "program/source/instr/coverage.h"
#include "program/source/instr/increments.h"

/* The version word, or 0 if the file lacks the symbol. */
static bool find_version_word(const pfk_elf *file, uint64_t *word, pfk_error *err)
{
    *word = 0;
    pfk_symbol_table table;
    if (!pfk_open_symbols(&table, file, ".symtab", err))
        return false;
    for (size_t i = 0; i < table.count; i++) {
        Elf64_Sym symbol;
        const char *name;
        if (!pfk_take_symbol(&table, i, &symbol, &name))
            return false;
        if (strcmp(name, "__llvm_profile_raw_version") != 0)
            continue;
        Elf_Scn *section = elf_getscn(file->elf, symbol.st_shndx);
        GElf_Shdr header;
        Elf_Data *data =
            section && gelf_getshdr(section, &header) ? elf_getdata(section, NULL) : NULL;
        if (data && data->d_buf && data->d_size >= sizeof *word &&
            symbol.st_value - header.sh_addr <= data->d_size - sizeof *word)
            *word = pfk_load_u64((const char *)data->d_buf + (symbol.st_value - header.sh_addr));
    }
    return true;
}

typedef struct sections {
    pfk_cursor records, names;
    size_t counters_size, bitmaps_size;
} sections;

static bool read_as(pfk_profile *shapes, const sections *found, unsigned version)
{
    pfk_raw_encoding encoding = {version, shapes->flags, .pointer_size = sizeof(uint64_t)};
    pfk_complete_encoding(&encoding);
    pfk_instr_clear(shapes->instr);
    pfk_instr_note_versions(shapes->instr, pfk_hashes_of_raw(version), version);
    /* Versions 9 and 10 differ only in where the size of the bitmap is. */
    return pfk_take_shapes(&encoding, found->records, found->names,
                           found->counters_size + found->bitmaps_size, shapes) &&
           (version < 9 || !found->bitmaps_size == !shapes->instr->bitmaps.count ||
            pfk_fail(found->records.err, PFK_E_MALFORMED,
                     "no record has the file's MC/DC bitmaps"));
}

static bool read_records(pfk_profile *shapes, const sections *found, unsigned version,
                         pfk_error *err)
{
    if (version > PFK_NEWEST_RAW_VERSION || (version && version < PFK_OLDEST_RAW_VERSION))
        return pfk_fail(err, PFK_E_UNSUPPORTED, "it writes raw version %u, which cannot be read",
                        version);
    if (version)
        return read_as(shapes, found, version);
    /* The records of all before version 8 look like its own. */
    for (version = PFK_NEWEST_RAW_VERSION; !read_as(shapes, found, version); version--)
        if (version == 8 || err->code == PFK_E_MEMORY)
            return false;
    return true;
}

/* Note where a record's counters are. A timestamp may come before them. */
static bool place_record(const pfk_profile *shapes, size_t index, uint64_t address,
                         pfk_loaded_records *placed)
{
    address += shapes->flags & PFK_TEMPORAL ? sizeof(uint64_t) : 0;
    return pfk_vec_push(placed,
                        (pfk_loaded_record){address, shapes->instr->records.items[index].key});
}

/* A loaded record points to its counters by their distance from it, and any other by address. */
static bool place_records(const pfk_profile *shapes, const pfk_elf *file, pfk_cursor records,
                          pfk_loaded_records *placed)
{
    uint64_t start = pfk_extent_of(file, "__llvm_prf_data").address;
    size_t count = shapes->instr->records.count;
    bool is_relative = start && shapes->instr->oldest_raw_version >= 8;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        size_t offset = pfk_cursor_left(&records) / count * i;
        uint64_t pointer = pfk_load_u64(records.at + offset + PFK_RAW_COUNTER_POINTER_OFFSET);
        ok = place_record(shapes, i, pointer + (is_relative ? start + offset : 0), placed);
    }
    return ok;
}

static bool read_variables(pfk_profile *shapes, const pfk_elf *file, size_t counters_size,
                           pfk_loaded_records *placed, pfk_error *err)
{
    pfk_instrumented_binary binary = {0};
    pfk_arena names = {0};
    bool ok = pfk_read_counter_variables(file, &names, &binary, err);
    for (size_t i = 0; ok && i < binary.variables.count; i++) {
        const pfk_counter_variable *variable = &binary.variables.items[i];
        pfk_instr_key key = {
            variable->hash, pfk_intern_string(shapes->pool, variable->name, strlen(variable->name)),
            (uint32_t)PFK_MIN(variable->counter_count, UINT32_MAX)};
        ok = (key.name || pfk_fail_memory(err)) && pfk_add_shape(shapes, key, counters_size, err) &&
             (place_record(shapes, i, variable->address, placed) || pfk_fail_memory(err));
    }
    free(binary.variables.items);
    pfk_arena_free(&names);
    return ok;
}

/* This bounds what records may claim, so a damaged header must not make it larger than the file. */
static size_t bounded_size_of(const pfk_elf *file, const char *section)
{
    return (size_t)PFK_MIN(pfk_extent_of(file, section).size, file->size);
}

static bool read_shapes(pfk_program *program, pfk_profile *shapes, const pfk_elf *file,
                        pfk_loaded_records *placed, pfk_error *err)
{
    uint64_t word;
    bool is_correlated = pfk_elf_has(file, "__llvm_covdata");
    sections found = {.counters_size = bounded_size_of(file, "__llvm_prf_cnts"),
                      .bitmaps_size = bounded_size_of(file, "__llvm_prf_bits")};
    if (!find_version_word(file, &word, err) ||
        !pfk_elf_read_named(file, is_correlated ? "__llvm_covdata" : "__llvm_prf_data",
                            &found.records, err) ||
        !pfk_elf_read_named(file, is_correlated ? "__llvm_covnames" : "__llvm_prf_names",
                            &found.names, err) ||
        !pfk_flags_of_version_word(&found.records, word, PFK_WORD_NEEDS_DEBUG_INFO, &shapes->flags))
        return false;
    program->lacks_instr_flags = !word;
    if (!(pfk_cursor_left(&found.records)
              ? read_records(shapes, &found, (uint32_t)word, err) &&
                    (place_records(shapes, file, found.records, placed) || pfk_fail_memory(err))
              : !found.counters_size ||
                    read_variables(shapes, file, found.counters_size, placed, err)))
        return false;
    return shapes->instr->records.count ||
           pfk_fail(err, PFK_E_MISMATCH,
                    found.counters_size
                        ? "this instrumented binary was stripped of its profile records; give the "
                          "unstripped binary, or a raw profile of it"
                        : "this binary is not instrumented; build it with -fprofile-generate or "
                          "-fprofile-instr-generate, or give a raw profile of such a build");
}

/* A coverage mapping has every line, so the debug information serves only without one. */
static bool map_lines(pfk_program *program, const pfk_profile *shapes, const pfk_elf *file,
                      pfk_input *input, const char *path, pfk_program_options options,
                      pfk_loaded_records *placed, pfk_error *err)
{
    pfk_cursor files, functions;
    if (pfk_elf_has(file, PFK_COVERAGE_FUNCTIONS))
        return pfk_elf_read_named(file, PFK_COVERAGE_FILES, &files, err) &&
               pfk_elf_read_named(file, PFK_COVERAGE_FUNCTIONS, &functions, err) &&
               pfk_map_coverage(&program->source_map, shapes, files, functions);
    pfk_binary reader;
    pfk_error unopened = {0};
    options.machine_sources = false;
    options.machine_code = PFK_MACHINE_CODE_ONLY;
    bool ok = pfk_binary_open(&reader, program->pool, input, path, &options, &unopened);
    if (ok) {
        ok = pfk_map_increments(program, &reader, placed, err);
    } else if (!(ok = unopened.remedy == PFK_REMEDY_GIVE_DEBUG_FILE)) {
        *err = unopened; /* a file that was only stripped has no lines, and is no error yet */
    }
    pfk_binary_close(&reader);
    return ok;
}

bool pfk_read_instrumented(pfk_program *program, pfk_input *input, const char *path,
                           const pfk_program_options *options, pfk_error *err)
{
    pfk_loaded_records placed = {0};
    pfk_elf file = {0};
    pfk_profile *shapes = pfk_profile_new(&pfk_instr_family, program->pool);
    bool ok =
        (shapes || pfk_fail_memory(err)) && pfk_elf_open(&file, input, err) &&
        pfk_elf_check_runnable(&file, NULL, err) &&
        read_shapes(program, shapes, &file, &placed, err) &&
        (!options->source_lines ||
         map_lines(program, shapes, &file, input, path, *options, &placed, err)) &&
        ((pfk_instr_fold(shapes) && pfk_add_instrumented(program, shapes)) || pfk_fail_memory(err));
    free(placed.items);
    pfk_profile_free(shapes);
    pfk_elf_close(&file);
    return ok;
}
