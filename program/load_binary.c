/* Reads the parts of an ELF file that the options ask for into a program. */
#include "program/load_binary.h"

#include "program/bolt/fingerprints.h"
#include "program/bolt/graphs.h"
#include "program/elf/describe.h"
#include "program/instr/instrumented.h"
#include "program/source/from_dwarf.h"

static bool read_code(pfk_program *program, pfk_input *input, const char *path,
                      const pfk_program_options *options, pfk_error *err)
{
    pfk_binary reader;
    bool ok = pfk_binary_open(&reader, program->pool, input, path, options, err);
    reader.symbol_index.debug.skips_statements = true;
    ok = ok &&
         (options->machine_code == PFK_MACHINE_CODE_ONLY ||
          pfk_describe(&reader.symbol_index, program, path, options, err)) &&
         (!options->machine_code || (pfk_read_machine_code(&reader, program, err) &&
                                     pfk_locate_machine_code(&reader, program, err))) &&
         pfk_map_binary(&reader, program, err);
    pfk_binary_close(&reader);
    return ok;
}

static bool read_symbols(pfk_program *program, pfk_input *input, const char *path,
                         pfk_program_options options, pfk_error *err)
{
    pfk_binary reader;
    options.machine_code = PFK_MACHINE_CODE_ONLY;
    bool ok = pfk_binary_open(&reader, program->pool, input, path, &options, err);
    for (size_t i = 0; ok && i < reader.symbol_index.image.symbols.count; i++) {
        const pfk_symbol *symbol = &reader.symbol_index.image.symbols.items[i];
        pfk_sized_symbol added = {
            pfk_intern_string(program->pool, symbol->name, strlen(symbol->name)), symbol->size};
        ok = (added.name && pfk_vec_push(&program->symbols, added)) || pfk_fail_memory(err);
    }
    pfk_binary_close(&reader);
    return ok;
}

bool pfk_read_binary(pfk_program *program, pfk_input *input, const char *path,
                     const pfk_program_options *options, pfk_error *err)
{
    if (options->symbols_only)
        return read_symbols(program, input, path, *options, err);
    if (options->instrumentation)
        return pfk_read_instrumented(program, input, path, options, err);
    return read_code(program, input, path, options, err);
}
