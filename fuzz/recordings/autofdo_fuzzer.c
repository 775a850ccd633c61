#include "fuzz/recordings.h"
#include "generate/recordings/autofdo/autofdo.h"

static bool read_text(pfk_recording *recording, pfk_error *err)
{
    pfk_buffer bytes = {0};
    pfk_list_text text;
    bool ok = pfk_load_lists(&text, recording->input, &bytes, err) && pfk_is_autofdo_text(text) &&
              pfk_read_autofdo_text(recording, &text);
    pfk_buffer_free(&bytes);
    return ok;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_binary binary;
    fuzz_open_binary(&binary, data, size);
    if (binary.input)
        fuzz_recording(&binary, read_text);
    fuzz_close_binary(&binary);
    return 0;
}
