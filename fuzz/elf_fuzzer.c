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

static void fuzz_binary(const uint8_t *data, size_t size, pfk_machine_code machine_code)
{
    pfk_program *program = pfk_program_new();
    pfk_program_options options = {
        .threads = 1, .machine_code = machine_code, .source_lines = true};
    pfk_input *input = NULL;
    pfk_error err = {0};
    bool ok = program && pfk_is_elf((const char *)data, size) &&
              pfk_input_open_memory(data, size, &input, &err) &&
              pfk_read_binary(program, input, NULL, &options, &err);
    pfk_input_close(input);
    if (!pfk_program_conclude(&program, ok, &err))
        return;
    if (!machine_code)
        fuzz_program(program);
    for (size_t i = 0; i < program->machine_functions.count; i++)
        fuzz_machine_function(program, &program->machine_functions.items[i]);
    pfk_program_free(program);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_binary(data, size, PFK_MACHINE_CODE_NONE);
    fuzz_binary(data, size, PFK_MACHINE_CODE_ONLY);
    return 0;
}
