#include "fuzz/recordings.h"
#include "generate/recordings/unsymbolized/unsymbolized.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    for (int by_probe = 0; by_probe < 2 && pfk_is_unsymbolized((const char *)data, size);
         by_probe++) {
        fuzz_binary binary;
        fuzz_open_binary(&binary, data, size);
        binary.map.by_probe = by_probe;
        pfk_counts counts = {0};
        pfk_unsymbolized form = {&counts, &binary.map, 0x1000};
        pfk_error err = {0};
        pfk_buffer bytes = {0};
        pfk_list_text text;
        if (binary.input && pfk_load_lists(&text, binary.input, &bytes, &err) &&
            pfk_read_unsymbolized(&form, &text))
            fuzz_counts(&binary.map, &counts.ranges, &form.statistics.branch);
        else
            fuzz_require(err.line, "a failure is located");
        pfk_buffer_free(&bytes);
        pfk_counts_free(&counts);
        fuzz_close_binary(&binary);
    }
    return 0;
}
