#include "merge/align.h"

#include "base/error.h"
#include "convert/carry.h"
#include "model/scale.h"
#include "remap/bolt/versions.h"
#include "remap/families.h"
#include "remap/sample/follow.h"

#include <inttypes.h>

static uint64_t hash_of_program(pfk_aligner *aligner)
{
    pthread_mutex_lock(&aligner->lock);
    if (!aligner->program_hash)
        aligner->program_hash = pfk_program_hash(aligner->program);
    uint64_t hash = aligner->program_hash;
    pthread_mutex_unlock(&aligner->lock);
    return hash;
}

/* Without a program, nothing would bring the partial merges of two versions to one. */
static bool inherit_alignment(pfk_aligner *aligner, const pfk_profile *input, pfk_error *err)
{
    uint64_t hash = input->merge.aligned_to;
    pthread_mutex_lock(&aligner->lock);
    aligner->has_unaligned_input |= !hash;
    if (!aligner->inherited_hash)
        aligner->inherited_hash = hash;
    bool agrees = !hash || hash == aligner->inherited_hash;
    pthread_mutex_unlock(&aligner->lock);
    return agrees || pfk_fail_with(err, PFK_REMEDY_GIVE_PROGRAM, PFK_E_VERSIONS,
                                   "this partial merge was made for another version of the program "
                                   "than the others, and only you know which is current");
}

/*
 * A partial merge that was made for another program is the profile of that one build. One that was
 * made for none may be a blind sum of several builds.
 */
static bool take_as_one_input(pfk_profile *partial, const pfk_program *program,
                              const pfk_warnings *warnings, pfk_error *err)
{
    uint64_t inputs = partial->merge.inputs;
    if (partial->merge.normalization.weight)
        return pfk_fail(
            err, PFK_E_MISMATCH,
            "a normalised partial merge of line or BOLT profiles has to be made with the "
            "program that it is finished with");
    if (inputs > 1 && !partial->merge.aligned_to && !program->allow_mismatch)
        return pfk_fail_with(
            err, PFK_REMEDY_ALLOW_MISMATCH, PFK_E_MISMATCH,
            "this partial merge was made without the program and does not fit it, "
            "so it may be a sum of several builds. Make it again with the program");
    if (pfk_needs_rounding(partial))
        pfk_warn(warnings, PFK_E_VERSIONS, NULL, 0,
                 "this partial merge was not made with this program, so it was rounded before it "
                 "was remapped");
    if (!pfk_round_counts(partial))
        return pfk_fail_memory(err);
    partial->merge.inputs = inputs;
    return true;
}

static bool is_of_the_program(const pfk_profile *input, const pfk_program *program)
{
    return input->flags & PFK_BLOCKS && pfk_compare_builds(input, program) == PFK_SAME_BUILD_ID;
}

/* An ELF file has none of BOLT's hashes, so YAML waits for the sum, which may have them. */
static bool keeps_versions_apart(const pfk_profile *input, const pfk_program *program)
{
    return input->flags & PFK_BLOCKS ? !program->profile_flags : input->flags & PFK_PROBES;
}

bool pfk_align_input(pfk_aligner *aligner, pfk_version *version, pfk_profile *input,
                     const pfk_read_options *options, pfk_error *err)
{
    const pfk_program *program = aligner->program;
    if (!program)
        return inherit_alignment(aligner, input, err);
    if (is_of_the_program(input, program) ||
        (input->merge.inputs && input->merge.aligned_to == hash_of_program(aligner)))
        return true;
    bool has_checksums = keeps_versions_apart(input, program);
    if (input->merge.inputs && !has_checksums) {
        bool fits;
        if (!pfk_remapper_of(input)->check_fit(input, program, &fits))
            return pfk_fail_memory(err);
        if (fits)
            return true;
        if (!take_as_one_input(input, program, &options->warnings, err))
            return false;
    }
    pfk_carried carried = {0};
    version->program = program;
    if (!(has_checksums ? pfk_follow_renames(input, version, options->threads, &carried, err)
                        : pfk_carry_input(input, version, aligner->allow_loss, options->threads,
                                          &carried, err)))
        return false;
    pthread_mutex_lock(&aligner->lock);
    pfk_add_carried(&aligner->carried, &carried);
    pthread_mutex_unlock(&aligner->lock);
    return true;
}

void pfk_mark_aligned(pfk_aligner *aligner, pfk_profile *sum)
{
    sum->merge.aligned_to = aligner->program               ? hash_of_program(aligner)
                            : aligner->has_unaligned_input ? 0
                                                           : aligner->inherited_hash;
}

bool pfk_align_sum(pfk_aligner *aligner, pfk_profile *sum, unsigned threads, pfk_error *err)
{
    pfk_version_policy policy = {aligner->program, .allow_loss = aligner->allow_loss};
    return !aligner->program || !(sum->flags & PFK_PROBES) ||
           pfk_carry_onto(sum, &policy, threads, &aligner->carried, err);
}

static bool warn_of_kept_functions(const pfk_program *program, const pfk_profile *sum,
                                   const pfk_warnings *warnings)
{
    pfk_profiled_functions functions = {0};
    bool ok = pfk_remapper_of(sum)->list_functions(sum, program, false, &functions);
    uint64_t kept = 0;
    uint64_t samples = 0;
    for (size_t i = 0; i < functions.count; i++) {
        if (functions.items[i].name_in_program)
            continue;
        kept++;
        pfk_add_to(&samples, (uint64_t)PFK_MIN(functions.items[i].samples, UINT64_MAX));
    }
    free(functions.items);
    if (ok && kept)
        pfk_warn_with(warnings, PFK_REMEDY_ALLOW_LOSS, PFK_E_VERSIONS, NULL, 0,
                      "kept %" PRIu64 " function%s that the program lacks, with %" PRIu64
                      " sample%s",
                      kept, pfk_plural(kept), samples, pfk_plural(samples));
    return ok;
}

bool pfk_warn_of_misfits(const pfk_aligner *aligner, const pfk_profile *sum,
                         const pfk_warnings *warnings, pfk_error *err)
{
    const pfk_program *program = aligner->program;
    if (program && !program->sampled && !aligner->allow_loss && !(sum->flags & PFK_BLOCKS))
        return warn_of_kept_functions(program, sum, warnings) || pfk_fail_memory(err);
    /* Within one build, a profile merely lacks what did not run. */
    return !program || !(sum->flags & PFK_BLOCKS) ||
           (program->profile_flags && !aligner->carried.functions) ||
           pfk_check_kept_versions(sum, program, aligner->allow_loss, warnings, err);
}
