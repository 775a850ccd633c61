/*
 * A patch, and perhaps a profile and its program: the patch is refused with its name, or the report
 * accounts for every sample.
 */
#include "fuzz/support.h"

#include <profkit/remap.h>
#include <unistd.h>

static const char default_profile[] = "f:9:1\n 1: 2\n 2: 3 _Z1gv:3\n 3: _Z1gv:4\n  1: 4\n";
static const char default_program[] =
    "format: profkit-program\nformat-version: 1\nfunctions:\n"
    "- {name: f, source-file: src/a.c, source-line: 1,\n"
    "   lines: [{at: 1}, {at: 2, calls: [_Z1gv]}, {at: 3, calls: [_Z1gv]}]}\n"
    "- {name: _Z1gv, source-file: /root/src/b.h, source-line: 4, lines: [{at: 1}]}\n";

static void remap(pfk_profile *profile, const pfk_patch *patch, const pfk_program *program)
{
    uint64_t before = fuzz_samples(profile);
    pfk_remap_report report;
    pfk_error err;
    if (!pfk_remap_by_patch(profile, patch, &(pfk_remap_options){1, program}, &report, &err)) {
        fuzz_require_refusal(&err);
        return;
    }
    const pfk_remapped_samples *fate = &report.samples;
    pfk_u128 total = (pfk_u128)fate->unchanged + fate->moved + fate->renamed + fate->dropped;
    fuzz_require(total >= before, "the report accounts for each sample");
    fuzz_require(fuzz_samples(profile) <= total - fate->dropped, "a patch adds no samples");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pfk_bytes files[] = {{data, 0},
                         {default_profile, sizeof default_profile - 1},
                         {default_program, sizeof default_program - 1}};
    (void)fuzz_split(data, size, files, PFK_COUNT_OF(files));
    fuzz_file saved = fuzz_save(files[0]);
    pfk_patch *patch;
    pfk_error err;
    if (!pfk_read_patch(saved.path, &patch, &err))
        fuzz_require(err.path[0], "a refusal names the file");
    pfk_profile *profile = patch ? fuzz_profile_from(files[1]) : NULL;
    pfk_program *program = profile ? fuzz_program_from(files[2]) : NULL;
    if (program)
        remap(profile, patch, program);
    pfk_program_free(program);
    pfk_profile_free(profile);
    pfk_patch_free(patch);
    close(saved.fd);
    return 0;
}
