/*
 * An input is a binary, and then perhaps a file named "other" and a .dwp package. A seed's debug
 * link, .dwo name or dwz link names that other file.
 */
#include "fuzz/support.h"
#include "model/bolt/machine.h"
#include "program/load_binary.h"

static void fuzz_machine_function(const pfk_program *program, const pfk_machine_function *function)
{
    fuzz_require(pfk_machine_function_named(program, program->pool, function->name),
                 "it has a name");
    fuzz_require(!function->size || pfk_machine_function_at(program, function->address) == function,
                 "functions ascend, and do not overlap");
    for (uint32_t i = 0; i < function->block_count; i++) {
        const pfk_machine_block *block = &function->blocks[i];
        fuzz_require(pfk_machine_block_at(function, block->last) == block, "so do blocks");
        fuzz_require(block->landing_pad <= function->block_count, "a landing pad is a block");
        for (size_t j = 0; j < block->successor_count; j++)
            fuzz_require(function->successors[block->first_successor + j] < function->block_count,
                         "a successor is a block");
        for (size_t j = 0; j < block->transfer_count; j++)
            fuzz_require(function->transfers[block->first_transfer + j].block == i,
                         "a transfer knows its block");
    }
}

static bool fuzz_binary(pfk_bytes binary, const char *path, pfk_program_options options)
{
    pfk_program *program = pfk_program_new();
    pfk_input *input = NULL;
    pfk_error err = {0};
    options.threads = 1;
    options.source_lines = true;
    bool ok = program && pfk_input_open_memory(binary.bytes, binary.size, &input, &err) &&
              pfk_read_binary(program, input, path, &options, &err);
    pfk_input_close(input);
    if (!pfk_program_conclude(&program, ok, &err))
        return false;
    if (!options.machine_code)
        fuzz_program(program);
    for (size_t i = 0; i < program->machine_functions.count; i++)
        fuzz_machine_function(program, &program->machine_functions.items[i]);
    pfk_program_free(program);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const names[] = {"app", "other", "app.dwp"};
    pfk_bytes files[PFK_COUNT_OF(names)];
    size_t count = fuzz_split(data, size, files, PFK_COUNT_OF(files));
    if (!pfk_is_elf(files[0].bytes, files[0].size))
        return 0;
    const char *path = NULL;
    if (count > 1) {
        fuzz_fill_folder(names, files, count);
        path = fuzz_path_in_folder("app");
    }
    if (!fuzz_binary(files[0], path, (pfk_program_options){0}) && count > 1)
        fuzz_binary(files[0], NULL,
                    (pfk_program_options){.debug_file = fuzz_path_in_folder("other")});
    fuzz_binary(files[0], NULL, (pfk_program_options){.machine_code = PFK_MACHINE_CODE_ONLY});
    return 0;
}
