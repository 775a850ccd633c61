/* A profile, a program and perhaps the old program: the report accounts for every sample. */
#include "fuzz/support.h"

#include "model/bolt/fit.h"
#include "model/sample/attributes.h"

#include <profkit/remap.h>

/* The report counts such an inlinee, while a profile's sum believes the mark. */
static bool has_mark_without_base(const pfk_profile *profile)
{
    pfk_bases bases;
    fuzz_require(pfk_find_bases(profile, &bases), "there is memory");
    bool found = false;
    for (size_t i = 0; i < profile->sample->functions.count; i++) {
        const pfk_function *function = &profile->sample->functions.items[i];
        for (const pfk_record *node = pfk_head(function); node < pfk_end(function); node++)
            found |= pfk_meta_of(profile->pool, node).attributes & PFK_COUNTED_IN_BASE &&
                     !pfk_base_counts(&bases, node);
    }
    pfk_bases_free(&bases);
    return found;
}

/* Onto an ELF file, where nothing is kept for want of knowledge. */
static void require_fit(const pfk_profile *profile, const pfk_program *program)
{
    pfk_misfits misfits;
    fuzz_require(program->profile_flags ||
                     (pfk_count_misfits(profile, program, &misfits) && !misfits.stale),
                 "no remapped function is stale");
}

static void remap(pfk_profile *profile, const pfk_program *program, const pfk_program *old)
{
    uint64_t before = fuzz_samples(profile);
    bool counts_more = profile->family == &pfk_sample_family && has_mark_without_base(profile);
    pfk_remap_options options = {.threads = 1, .old_program = old, .full_report = before % 2};
    pfk_remap_report report;
    pfk_error err;
    if (!pfk_remap(profile, program, &options, &report, &err)) {
        fuzz_require_refusal(&err);
        return;
    }
    const pfk_remapped_samples *fate = &report.samples;
    uint64_t kept =
        pfk_saturating_add(pfk_saturating_add(fate->unchanged, fate->moved), fate->renamed);
    uint64_t total = pfk_saturating_add(kept, fate->dropped);
    fuzz_require(counts_more ? total >= before : total == before,
                 "the report accounts for each sample");
    /* Another function's counters are on other edges. */
    if (profile->flags & PFK_INSTRUMENTED) {
        fuzz_samples(profile);
        return;
    }
    /* Flow need not pass as many edges in the new code as it did in the old. */
    bool is_flow = profile->flags & PFK_BOLT;
    uint64_t promised = pfk_saturating_add(kept, report.inferred_samples);
    fuzz_require(promised == UINT64_MAX ||
                     (counts_more || is_flow ? fuzz_samples(profile) <= promised
                                             : fuzz_samples(profile) == promised),
                 "the result has the samples that the report says");
    if (is_flow)
        require_fit(profile, program);
    else
        fuzz_require(pfk_merge_inlinees(profile, program, 1, &err), err.cause);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pfk_bytes files[3];
    size_t count = fuzz_split(data, size, files, PFK_COUNT_OF(files));
    pfk_profile *profile = count > 1 ? fuzz_profile_from(files[0]) : NULL;
    pfk_program *program = profile ? fuzz_program_from(files[1]) : NULL;
    pfk_program *old = program && count > 2 ? fuzz_program_from(files[2]) : NULL;
    if (program)
        remap(profile, program, old);
    pfk_program_free(old);
    pfk_program_free(program);
    pfk_profile_free(profile);
    return 0;
}
