#include "fuzz/recordings.h"

/* An input is one file, or else those that `perf record --threads` leaves in a directory. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const names[] = {"data", "data.0", "data.1"};
    pfk_bytes files[PFK_COUNT_OF(names)];
    size_t count = fuzz_split(data, size, files, PFK_COUNT_OF(files));
    fuzz_binary binary;
    fuzz_open_binary(&binary, data, files[0].size);
    if (count > 1) {
        fuzz_fill_folder(names, files, count);
        binary.path = fuzz_path_in_folder("data");
    }
    if (binary.input && pfk_is_perf_data(files[0].bytes, files[0].size))
        fuzz_recording(&binary, pfk_read_perf_data);
    fuzz_close_binary(&binary);
    return 0;
}
