#include "formats/format.h"
#include "fuzz/support.h"

#include <unistd.h>

/* A hash of all that was read, or 0 if the file was refused. */
static uint64_t read_into(pfk_profile *profile, pfk_bytes contents)
{
    fuzz_file file = fuzz_save(contents);
    pfk_error err;
    pfk_profile_clear(profile);
    bool ok = pfk_read_into(profile, file.path, &(pfk_read_options){.threads = 1}, &err);
    close(file.fd);
    return ok && profile->family == &pfk_instr_family ? fuzz_instr_fingerprint(profile) : 0;
}

/* An input is one file, or two, of which the second is read with the templates of the first. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pfk_bytes files[2];
    size_t count = fuzz_split(data, size, files, 2);
    fuzz_reader("profraw", files[0].bytes, files[0].size);
    if (count < 2)
        return 0;
    pfk_profile *reused = pfk_profile_new(&pfk_instr_family, NULL);
    pfk_profile *fresh = pfk_profile_new(&pfk_instr_family, NULL);
    read_into(reused, files[0]);
    fuzz_require(read_into(reused, files[1]) == read_into(fresh, files[1]),
                 "a template changes nothing");
    pfk_profile_free(reused);
    pfk_profile_free(fresh);
    return 0;
}
