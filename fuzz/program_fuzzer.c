#include "fuzz/support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pfk_program *program;
    pfk_error err;
    if (pfk_program_parse(data, size, &program, &err))
        fuzz_program(program);
    else
        fuzz_require(err.code != PFK_OK && err.cause[0], "a failure has a cause");
    pfk_program_free(program);
    return 0;
}
