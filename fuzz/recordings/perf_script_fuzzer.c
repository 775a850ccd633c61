#include "fuzz/recordings.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_binary binary;
    fuzz_open_binary(&binary, data, size);
    if (binary.input)
        fuzz_recording(&binary, pfk_read_script);
    fuzz_close_binary(&binary);
    return 0;
}
