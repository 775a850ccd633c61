#include "fuzz/support.h"
#include "program/ir/inline_attributes.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pfk_program *program = pfk_program_new();
    pfk_error err;
    bool ok =
        program && pfk_read_ir_attributes(program, size ? (const char *)data : "", size, &err);
    for (size_t i = 0; ok && i < program->functions.count; i++) {
        uint32_t attributes = program->functions.items[i].attributes;
        fuzz_require(!attributes || attributes == PFK_ALWAYS_INLINE || attributes == PFK_NOINLINE,
                     "a function has at most one attribute");
    }
    pfk_program_free(program);
    return 0;
}
