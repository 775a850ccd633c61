#include "fuzz/support.h"
#include "model/instr/cfg.h"
#include "program/ir/read.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pfk_program *program = pfk_program_new();
    pfk_input *input = NULL;
    pfk_error err;
    bool ok = program && pfk_input_open_memory(data, size, &input, &err) &&
              pfk_read_ir(program, input, &(pfk_ir_options){1, .source_lines = true}, &err);
    pfk_input_close(input);
    if (!pfk_program_conclude(&program, ok, &err))
        return 0;
    for (size_t i = 0; i < program->functions.count; i++) {
        uint32_t attributes = program->functions.items[i].attributes;
        fuzz_require(!attributes || attributes == PFK_ALWAYS_INLINE || attributes == PFK_NOINLINE,
                     "a function has at most one attribute");
    }
    for (size_t i = 0; i < program->cfgs.count; i++)
        fuzz_require(!pfk_instr_cfg_fault(&program->cfgs.items[i]), "a graph is well formed");
    pfk_program_free(program);
    return 0;
}
