#include "fuzz/support.h"
#include "model/instr/cfg.h"
#include "program/ir/read.h"

/* An input is one file, or else those of a directory. */
static pfk_program *load(const uint8_t *data, size_t size)
{
    static const char *const names[] = {"a.ll", "b.ll", "c.ll.gz"};
    pfk_bytes files[PFK_COUNT_OF(names)];
    size_t count = fuzz_split(data, size, files, PFK_COUNT_OF(files));
    pfk_program *program = NULL;
    pfk_error err;
    if (count > 1) {
        pfk_program_options options = {.threads = 2, .instrumentation = size % 2};
        bool ok = pfk_program_load(fuzz_fill_folder(names, files, count), &options, &program, &err);
        return ok ? program : NULL;
    }
    pfk_input *input = NULL;
    bool ok = (program = pfk_program_new()) && pfk_input_open_memory(data, size, &input, &err) &&
              pfk_read_ir(program, input, &(pfk_ir_options){1, .source_lines = true}, &err);
    pfk_input_close(input);
    return pfk_program_conclude(&program, ok, &err) ? program : NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pfk_program *program = load(data, size);
    if (!program)
        return 0;
    for (size_t i = 0; i < program->functions.count; i++) {
        uint32_t attributes = program->functions.items[i].attributes;
        fuzz_require(!attributes || attributes == PFK_ALWAYS_INLINE || attributes == PFK_NOINLINE,
                     "a function has at most one attribute");
    }
    for (size_t i = 0; i < program->cfgs.count; i++)
        fuzz_require(!pfk_instr_cfg_fault(&program->cfgs.items[i]), "a graph is well formed");
    fuzz_program(program);
    pfk_program_free(program);
    return 0;
}
