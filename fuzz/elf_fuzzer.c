#include "binary/binary.h"
#include "fuzz/support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pfk_program *program = pfk_program_new();
    pfk_input *input = NULL;
    pfk_error err = {0};
    bool ok = program && pfk_is_elf((const char *)data, size) &&
              pfk_input_open_memory(data, size, &input, &err) &&
              pfk_read_binary(program, input, NULL, &(pfk_program_options){.threads = 1}, &err);
    pfk_input_close(input);
    if (pfk_program_conclude(&program, ok, &err))
        fuzz_program(program);
    pfk_program_free(program);
    return 0;
}
