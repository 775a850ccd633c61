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

static void complete(pfk_bytes cut, pfk_bytes whole)
{
    fuzz_file donor = fuzz_save(whole);
    pfk_read_options options = {
        .threads = 1,
        .instr = {.completes_raws = true, .donors = &(const char *){donor.path}, .donor_count = 1}};
    pfk_profile *profile;
    pfk_error err;
    if (pfk_read_memory(cut.bytes, cut.size, &options, &profile, &err))
        fuzz_require(pfk_profile_check(profile, &err), err.cause);
    pfk_profile_free(profile);
    close(donor.fd);
}

/*
 * An input is one file, or two. The second is read with the templates of the first, and is
 * completed from it if it is cut short.
 */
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
    complete(files[1], files[0]);
    return 0;
}
