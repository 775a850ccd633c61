#include "fuzz/support.h"

#include "base/memory/buffer.h"
#include "base/memory/intern.h"

/* An input is a file without its final hash, which a fuzzer could never guess. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pfk_buffer file = {0};
    pfk_put_bytes(&file, data, size);
    pfk_put_u64(&file, pfk_hash(file.data, file.size));
    fuzz_reader("partial", (const uint8_t *)file.data, file.size);
    pfk_buffer_free(&file);
    return 0;
}
