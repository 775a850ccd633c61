#include "fuzz/support.h"

#include <profkit/bolt.h>

static void require_sample_profile(const pfk_profile *profile)
{
    pfk_profile *samples;
    pfk_error err;
    if (!pfk_bolt_to_probes(profile, NULL, NULL, &samples, &err)) {
        fuzz_require_refusal(&err);
        return;
    }
    char *bytes;
    size_t size;
    fuzz_require(pfk_write_memory(samples, &(pfk_write_options){.threads = 1}, &bytes, &size, &err),
                 err.cause);
    fuzz_reader("extbinary", (const uint8_t *)bytes, size);
    free(bytes);
    pfk_profile_free(samples);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_reader("bolt-yaml", data, size);
    pfk_profile *profile = fuzz_profile_from((pfk_bytes){data, size});
    if (profile && pfk_profile_flags(profile) & PFK_BLOCKS)
        require_sample_profile(profile);
    pfk_profile_free(profile);
    return 0;
}
