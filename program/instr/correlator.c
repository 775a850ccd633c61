/* Loading the binaries that correlated raw profiles need. */
#include "program/instr/instrumented.h"

pfk_section_extent pfk_extent_of(const pfk_elf *file, const char *name)
{
    for (pfk_elf_section section = {0}; pfk_elf_next(file, &section);)
        if (!strcmp(section.name, name))
            return (pfk_section_extent){section.header.sh_addr, section.header.sh_size};
    return (pfk_section_extent){0};
}

static bool keep(pfk_arena *arena, const void *bytes, size_t size, pfk_bytes *kept, pfk_error *err)
{
    *kept = (pfk_bytes){pfk_arena_copy(arena, bytes, size), size};
    return kept->bytes || pfk_fail_memory(err);
}

static bool keep_section(pfk_arena *arena, const pfk_elf *file, const char *name, pfk_bytes *kept,
                         pfk_error *err)
{
    pfk_cursor bytes;
    return pfk_elf_read_named(file, name, &bytes, err) &&
           keep(arena, bytes.at, pfk_cursor_left(&bytes), kept, err);
}

static bool describe(pfk_arena *arena, const pfk_elf *file, pfk_instrumented_binary *binary,
                     pfk_error *err)
{
    pfk_bytes id = pfk_elf_build_id(file);
    binary->counters = pfk_extent_of(file, "__llvm_prf_cnts");
    binary->bitmaps = pfk_extent_of(file, "__llvm_prf_bits");
    if (!binary->counters.size)
        return pfk_fail(err, PFK_E_MISMATCH, "this file is not instrumented: it has no counters");
    if (!keep(arena, id.bytes, id.size, &binary->build_id, err) ||
        !keep_section(arena, file, "__llvm_covdata", &binary->records, err) ||
        !keep_section(arena, file, "__llvm_covnames", &binary->names, err) ||
        (!binary->records.size && !pfk_read_counter_variables(file, arena, binary, err)))
        return false;
    return binary->records.size || binary->variables.count ||
           pfk_fail(err, PFK_E_MISMATCH,
                    "this file has no records to correlate with: it was stripped, or built without "
                    "-mllvm -profile-correlate");
}

static bool add_binary(pfk_correlator *correlator, const char *path, pfk_error *err)
{
    pfk_instrumented_binary empty = {pfk_arena_copy(&correlator->arena, path, strlen(path))};
    if (!empty.path || !pfk_vec_push(&correlator->binaries, empty))
        return pfk_fail_memory(err);
    pfk_input *input;
    pfk_elf file = {0};
    bool ok = pfk_input_open(path, &input, err) && pfk_elf_open(&file, input, err) &&
              pfk_elf_check_runnable(&file, NULL, err) &&
              describe(&correlator->arena, &file,
                       &correlator->binaries.items[correlator->binaries.count - 1], err);
    pfk_elf_close(&file);
    pfk_input_close(input);
    return ok || pfk_fail_in(err, pfk_input_name(path));
}

bool pfk_correlator_load(const char *const *paths, size_t count, pfk_correlator **correlator,
                         pfk_error *err)
{
    *correlator = calloc(1, sizeof **correlator);
    bool ok = *correlator || pfk_fail_memory(err);
    for (size_t i = 0; ok && i < count; i++)
        ok = add_binary(*correlator, paths[i], err);
    if (!ok) {
        pfk_correlator_free(*correlator);
        *correlator = NULL;
    }
    return ok;
}

void pfk_correlator_free(pfk_correlator *correlator)
{
    if (!correlator)
        return;
    if (correlator->release)
        correlator->release(correlator);
    for (size_t i = 0; i < correlator->binaries.count; i++)
        free(correlator->binaries.items[i].variables.items);
    free(correlator->binaries.items);
    pfk_arena_free(&correlator->arena);
    free(correlator);
}
