/* Any bytes as a renaming file: they are refused with a place, or they can be applied. */
#include "fuzz/support.h"

#include <profkit/transform.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char text[] = "[main:1 @ f]:3:1\n 1: 3 g:2 main:1\n[main:1 @ g]:1:1\n";
    fuzz_file rules = fuzz_save((pfk_bytes){data, size});

    pfk_renames *renames;
    pfk_profile *profile = NULL;
    pfk_error err;
    if (pfk_read_renames(rules.path, NULL, &renames, &err))
        fuzz_require(pfk_read_memory(text, sizeof text - 1, NULL, &profile, &err) &&
                         pfk_apply_renames(profile, renames, NULL, &err),
                     "rules that were read can be applied");
    else
        fuzz_require(err.path[0], "a refusal names the file");
    pfk_profile_free(profile);
    pfk_renames_free(renames);
    close(rules.fd);
    return 0;
}
