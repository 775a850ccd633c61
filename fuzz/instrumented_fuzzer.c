#include "fuzz/support.h"
#include "model/program/program.h"

#include <profkit/instr.h>

#include <unistd.h>

/* An input is an instrumented ELF file, and then perhaps a raw profile to correlate with it. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pfk_bytes files[2];
    size_t count = fuzz_split(data, size, files, 2);
    fuzz_file binary = fuzz_save(files[0]);
    pfk_error err;
    pfk_program *program;
    if (pfk_program_load(binary.path,
                         &(pfk_program_options){1, .instrumentation = true, .source_lines = true},
                         &program, &err))
        fuzz_require(!program->instrumented || pfk_profile_check(program->instrumented, &err),
                     err.cause);
    pfk_program_free(program);

    pfk_correlator *correlator = NULL;
    pfk_profile *profile = NULL;
    if (count == 2 && pfk_correlator_load(&(const char *){binary.path}, 1, &correlator, &err) &&
        pfk_read_memory(files[1].bytes, files[1].size,
                        &(pfk_read_options){.threads = 1, .instr.correlator = correlator}, &profile,
                        &err))
        fuzz_require(pfk_profile_check(profile, &err), err.cause);
    pfk_profile_free(profile);
    pfk_correlator_free(correlator);
    close(binary.fd);
    return 0;
}
